package mask

import (
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

var escapes = compile(policy.Escapes, func(escape string) string { return "^(?:" + escape + ")" })

func compile[Item any](items []Item, pattern func(Item) string) (compiled []*regexp.Regexp) {
	for _, item := range items {
		compiled = append(compiled, regexp.MustCompile(pattern(item)))
	}
	return compiled
}

// throughEscapes looks at a text and at each reading of it. One kind of escape is undone
// at a time, since a password may itself look like an escape of another kind.
func throughEscapes(text string, depth int, seen map[string]int, look func(string) []span) []span {
	spans := look(text)
	// A named value ends where the first reading says, unless at an escape: with its own quotes unescaped, it would run on.
	named := map[int]bool{}
	for _, s := range spans {
		named[s.start] = named[s.start] || s.standIn == "" && !strings.HasPrefix(text[s.end:], `\`)
	}
	for kind := 0; depth > 0 && kind < len(escapes); kind++ {
		if plain, origin := unescape(text, kind); plain != text && seen[plain] < depth {
			seen[plain] = depth
			for _, s := range throughEscapes(plain, depth-1, seen, look) {
				if s.start, s.end, s.quote = origin(s.start), origin(s.end), false; s.standIn != "" || !named[s.start] {
					spans = append(spans, s)
				}
			}
		}
	}
	return spans
}

// unescape also gives the way back from a place in its result to that place in text.
func unescape(text string, kind int) (string, func(int) int) {
	var plain strings.Builder
	after, before := []int{0}, []int{0}
	// Trying the pattern only where an escape can start is several times as fast as searching with it.
	starts := [][2]byte{{'%', '+'}, {'\\', '\\'}, {'&', '&'}}[kind]
	for at := range len(text) {
		if copied := before[len(before)-1]; (text[at] == starts[0] || text[at] == starts[1]) && at >= copied {
			if escape := escapes[kind].FindString(text[at:min(len(text), at+12)]); escape != "" {
				plain.WriteString(text[copied:at] + meaning(escape))
				after, before = append(after, plain.Len()), append(before, at+len(escape))
			}
		}
	}
	return plain.String() + text[before[len(before)-1]:], func(at int) int {
		i := sort.SearchInts(after, at+1) - 1
		return before[i] + at - after[i]
	}
}

func meaning(escape string) (text string) {
	switch escape[0] {
	case '%', '+':
		if text, _ = url.QueryUnescape(escape); !utf8.ValidString(text) {
			// A form on a page that declares Latin-1, or no encoding at all.
			text, _ = charmap.Windows1252.NewDecoder().String(text)
		}
		return text
	case '\\':
		_ = json.Unmarshal([]byte(`"`+escape+`"`), &text)
		return cmp.Or(text, escape[1:])
	}
	return html.UnescapeString(escape)
}
