package history

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

const (
	hidden = "…"
	// A long text is recognised by its beginning, which is all that a label shows.
	maxTypedRunes = 24
	maxKeptRunes  = 200
)

// tokenLike matches a long run of letters and digits with both in it, or a UUID, such as in a link to reset a password.
func tokenLike(segment string) bool {
	return uuid.MatchString(segment) || slices.ContainsFunc(longWord.FindAllString(segment, -1), func(word string) bool {
		return strings.ContainsAny(word, "0123456789") || len(capital.FindAllString(word, -1)) > len(word)/4
	})
}

var (
	uuid     = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	longWord = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	capital  = regexp.MustCompile(`[A-Z]`)
)

// typedTexts are the latest texts typed, in lower case. They stay in memory, to
// catch a page that repeats one in a label or a path, as search pages do.
type typedTexts struct{ mask.Masker }

func (t *typedTexts) add(texts []string) {
	for _, text := range texts {
		if text = clip(fold(clip(text, maxKeptRunes)), maxTypedRunes); utf8.RuneCountInString(text) >= protocol.Masking.MinSearched {
			t.Learn(text)
		}
	}
}

var separators = strings.NewReplacer("+", " ", "-", " ", "_", " ", `\`, "")

// fold undoes what pages do to a text when they put it in a path or a quoted label.
func fold(text string) string { return oneLine(separators.Replace(strings.ToLower(text))) }

func (t *typedTexts) repeatedIn(text string) bool { return t.Search(fold(text)) != fold(text) }

// cleanLabel keeps only the ref of a target whose label repeats typed text.
func (t *typedTexts) cleanLabel(target string) string {
	if ref, label, _ := strings.Cut(target, " "); t.repeatedIn(label) {
		return ref + " " + hidden
	}
	return clip(target, maxKeptRunes)
}

// cleanURL keeps a web address's site and path. Credentials, query and fragment go, since forms and sign-ins fill them.
func (t *typedTexts) cleanURL(address string) string {
	if address == "" || address == "about:blank" {
		return address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return hidden
	}
	segments := strings.Split(parsed.Path, "/")
	for i, segment := range segments {
		if t.repeatedIn(segment) {
			segments[i] = hidden
		}
	}
	if t.repeatedIn(strings.Join(segments, "/")) {
		segments = []string{"", hidden} // The text had a slash in it.
	}
	for i, segment := range segments {
		if segments[i], _, _ = strings.Cut(segment, ";"); tokenLike(segments[i]) {
			segments[i] = hidden
		}
	}
	path := strings.Join(segments, "/")
	return clip(parsed.Scheme+"://"+parsed.Host+path, maxKeptRunes)
}

func clip(text string, limit int) string { return fmt.Sprintf("%.*s", limit, text) }
