package flow

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Looking for a shorter value would blank ordinary words and numbers.
	minSecret = 4
	// minClipped is how much of a value's start gives it away when a reply has cut it short.
	minClipped = 8
	ellipsis   = "…"
)

// secrets hides the values of a flow's variables in what it prints, by showing the template in their place.
// Package mask cannot do this: a value must keep its name, and be found with its spacing changed or its end cut off.
type secrets struct {
	// names and values are longest value first, since one may hold another. Each is a group of spellings.
	names, values []string
	spellings     *regexp.Regexp
}

func newSecrets(env map[string]string) secrets {
	var s secrets
	var groups []string
	for _, name := range slices.SortedFunc(maps.Keys(env), func(a, b string) int {
		return cmp.Or(len(env[b])-len(env[a]), cmp.Compare(a, b))
	}) {
		if value := strings.Join(strings.Fields(env[name]), " "); utf8.RuneCountInString(value) >= minSecret {
			s.names, s.values = append(s.names, asTemplate("env."+name)), append(s.values, value)
			groups = append(groups, "("+spellingsOf(value)+")")
		}
	}
	if groups != nil {
		s.spellings = regexp.MustCompile(strings.Join(groups, "|"))
	}
	return s
}

// spellingsOf matches a value as it stands, inside quotes, and in a URL.
func spellingsOf(value string) string {
	var pattern strings.Builder
	for _, r := range value {
		switch {
		case r == ' ':
			pattern.WriteString(`(?:[\s\p{Zs}+]|\\[nrt]|(?i:%20|%0[9AD]))+`)
		case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			pattern.WriteRune(r)
		default:
			encoded := "%" + strings.ReplaceAll(fmt.Sprintf("% X", string(r)), " ", "%")
			fmt.Fprintf(&pattern, `(?:\\*%s|(?i:%s))`, regexp.QuoteMeta(string(r)), encoded)
		}
	}
	return pattern.String()
}

func (s secrets) hide(text string) string {
	if s.spellings == nil {
		return text
	}
	if slices.ContainsFunc(s.values, func(value string) bool { return strings.Contains(value, ellipsis) }) {
		text = s.hideWhole(text)
	}
	// A value that was cut short comes first, since a shorter value may be whole within it.
	var hidden strings.Builder
	for _, piece := range strings.SplitAfter(text, ellipsis) {
		var clipped string
		if before, cut := strings.CutSuffix(piece, ellipsis); cut {
			piece, clipped = s.cutClipped(before)
		}
		hidden.WriteString(s.hideWhole(piece) + clipped)
	}
	return hidden.String()
}

func (s secrets) hideWhole(text string) string {
	var hidden strings.Builder
	end := 0
	for _, match := range s.spellings.FindAllStringSubmatchIndex(text, -1) {
		group := slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 }) / 2
		hidden.WriteString(text[end:match[0]] + s.names[group])
		end = match[1]
	}
	return hidden.String() + text[end:]
}

// cutClipped takes the start of a value off a text that an ellipsis followed, and returns what to show for both.
func (s secrets) cutClipped(text string) (before, ending string) {
	for i, value := range s.values {
		for _, spelling := range []string{value, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value)} {
			for n := min(len(spelling), len(text)); n >= minClipped; n-- {
				if before, found := strings.CutSuffix(text, spelling[:n]); found {
					return before, s.names[i] + ellipsis
				}
			}
		}
	}
	return text, ellipsis
}

// hideIn copies decoded JSON with its strings hidden.
func (s secrets) hideIn(value any) any {
	switch value := value.(type) {
	case string:
		return s.hide(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = s.hideIn(item)
		}
		return items
	case map[string]any:
		members := maps.Clone(value)
		for name, member := range value {
			// A screenshot's base64 holds short values by chance.
			if name != "data" {
				members[name] = s.hideIn(member)
			}
		}
		return members
	}
	return value
}
