package trace

import (
	"net/url"
	"regexp"
	"strings"

	"tabwire/host/internal/mask"
)

// Each pattern has a fixed start, which is searched far faster on a large sheet.
var cssLinks = []*regexp.Regexp{
	regexp.MustCompile(`(url\(\s*)("[^"]*"|'[^']*'|[^\s"')]+)`),
	regexp.MustCompile(`(@import\s*)("[^"]*"|'[^']*')`),
}

const maxNumbered = 20_000

// assetMask masks the addresses of styles, images and fonts. The viewer finds each by its address, so different
// secrets need different stand-ins. They are numbered in the order of appearance, which says nothing of their text.
type assetMask struct {
	masker  *mask.Masker
	numbers map[digest]int
	last    int
}

func (a *assetMask) url(address string) string {
	return a.masker.NumberedURL(address, func(secret string) int {
		// A page may write in full what its request has escaped.
		if plain, err := url.PathUnescape(secret); err == nil {
			secret = plain
		}
		key := digestOf([]byte(secret))
		if a.numbers[key] == 0 {
			if len(a.numbers) >= maxNumbered {
				clear(a.numbers)
			}
			a.last++
			a.numbers[key] = a.last
		}
		return a.numbers[key]
	})
}

func (w *Writer) linkerAt(base string) *linker {
	return &linker{masker: w.masker, assets: w.assetMask, base: parseURL(base)}
}

// linker masks the addresses in a document or a style sheet, and collects them as they were.
// Requests are masked in the same way, so the viewer still finds each one's response.
type linker struct {
	masker *mask.Masker
	assets *assetMask
	base   *url.URL
	found  []string
}

func (l *linker) url(link string) string {
	if !strings.HasPrefix(link, "data:") && !strings.HasPrefix(link, "#") {
		if resolved, err := l.base.Parse(strings.TrimSpace(link)); err == nil {
			resolved.Fragment = ""
			l.found = append(l.found, resolved.String())
		}
	}
	return l.assets.url(link)
}

func (l *linker) css(text string) string {
	for _, pattern := range cssLinks {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string {
			groups := pattern.FindStringSubmatch(match)
			link := strings.Trim(groups[2], `"'`)
			if masked := l.url(link); masked != link {
				return groups[1] + `"` + strings.ReplaceAll(masked, `"`, "%22") + `"`
			}
			return match
		})
	}
	return text
}
