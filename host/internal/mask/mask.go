// Package mask takes passwords and credentials out of what a page shows, logs and sends, as protocol.Masking
// lays down. The extension's shared/mask.ts is its twin.
//
// It knows two kinds of secret: texts that were seen in a password field, which are
// searched for everywhere, and values whose name or shape suggests a credential.
package mask

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tabwire/protocol"
)

// Hidden stands where a secret was.
const Hidden = protocol.Hidden

var (
	policy               = protocol.Masking
	valueStart, valueEnd = regexp.MustCompile(policy.ValueStart), regexp.MustCompile(policy.ValueEnd)
	plainWord, address   = regexp.MustCompile(policy.PlainWord), regexp.MustCompile(policy.Address)
	spacesOrRune         = regexp.MustCompile(`[\s+]+|.`)
)

// Masker hides the passwords that it has learnt. The zero value knows none.
type Masker struct {
	passwords []password
	// entered is what consecutive ops have put into a password field.
	entered string
}

type password struct {
	text, standIn string
	pattern       *regexp.Regexp
}

// span is where a secret lies in a text.
type span struct {
	start, end   int
	standIn      string
	plain, quote bool
}

// Learn adds passwords. Past the policy's limit, the one seen longest ago is forgotten,
// and so are the first few letters of one that is typed key by key.
func (m *Masker) Learn(texts ...string) {
	for _, text := range texts {
		if text = fmt.Sprintf("%.*s", policy.MostRunes, text); text != "" {
			others := slices.DeleteFunc(slices.Clone(m.passwords), func(p password) bool {
				return p.text == text || len(p.text) < policy.MinSearched && strings.HasPrefix(text, p.text)
			})
			m.passwords = others[max(0, len(others)-policy.MostPasswords+1):]
			m.LearnAs(text, Hidden)
		}
	}
}

// LearnAs adds a secret with a stand-in of its own. It is also found with its spacing changed, or its end cut off.
func (m *Masker) LearnAs(text, standIn string) {
	var pattern, closing strings.Builder
	for i, piece := range spacesOrRune.FindAllString(strings.ToValidUTF8(text, "\uFFFD"), -1) {
		if i >= policy.MinClipped && i < policy.MostRunes {
			pattern.WriteString("(?:")
			closing.WriteString("|…)")
		}
		if strings.Trim(piece, " \t\n\f\r+") == "" {
			fmt.Fprintf(&pattern, `[\s\p{Zs}+]{%d,}`, len(piece))
		} else {
			pattern.WriteString(regexp.QuoteMeta(piece))
		}
	}
	m.passwords = append(m.passwords, password{text, standIn, regexp.MustCompile(pattern.String() + closing.String())})
}

// With is a masker that knows these texts as well.
func (m *Masker) With(texts ...string) *Masker {
	wider := *m
	wider.Learn(texts...)
	return &wider
}

// Search hides the known passwords alone.
func (m *Masker) Search(text string) string { return replace(text, m.find(text, "")) }

// Unusual hides the known passwords that are no plain word.
func (m *Masker) Unusual(text string) string {
	return replace(text, slices.DeleteFunc(m.find(text, ""), func(s span) bool { return s.plain }))
}

// Is reports whether a value, as a whole, spells a known password of any length.
func (m *Masker) Is(value string) bool { return m.Search(value) == Hidden }

// Text masks prose and titles, with the addresses and the JSON in them.
func (m *Masker) Text(text string) string { return replace(text, m.find(text, "prose")) }

// Body masks a log line, or what a request sent or got. It goes by shape, since pages often give the wrong type.
func (m *Masker) Body(text string) string { return replace(text, m.find(text, "data")) }

// URL masks an address, absolute or relative. It works on the text, so one that does not parse is masked too.
func (m *Masker) URL(text string) string { return replace(text, m.inURL(text)) }

// NumberedURL is URL with each secret's number after its stand-in, so that addresses stay distinct.
func (m *Masker) NumberedURL(text string, number func(secret string) int) string {
	spans := m.inURL(text)
	for i, s := range spans {
		spans[i].standIn = Hidden + strconv.Itoa(number(text[s.start:s.end]))
	}
	return replace(text, spans)
}

func (m *Masker) inURL(text string) []span {
	parts := address.FindStringSubmatchIndex(text)
	spans := slices.DeleteFunc(m.find(text, "address"), func(s span) bool { return s.plain && s.start < parts[1] })
	if parts[2] >= 0 {
		spans = append(spans, span{start: parts[2], end: parts[3]})
	}
	return spans
}

// Header masks a header's value.
func (m *Masker) Header(name, value string) string {
	if IsSecret(name, value) {
		return Hidden
	}
	return m.Text(value)
}

// find looks for known passwords and, given a kind of text, for credentials.
func (m *Masker) find(text, kind string) []span {
	if kind == "" && len(m.passwords) == 0 {
		return nil
	}
	return throughEscapes(text, policy.Depth, map[string]int{}, func(text string) (spans []span) {
		if kind != "" {
			spans = append(namedValues(text, kind), shapedValues(text)...)
		}
		for _, p := range m.passwords {
			for _, at := range p.pattern.FindAllStringIndex(text, -1) {
				start, end := at[0], at[0]+len(strings.TrimSuffix(text[at[0]:at[1]], "…"))
				if len(p.text) >= policy.MinSearched || valueStart.MatchString(text[max(0, start-3):start]) && valueEnd.MatchString(text[end:]) {
					spans = append(spans, span{start: start, end: end, standIn: p.standIn, plain: plainWord.MatchString(p.text)})
				}
			}
		}
		return spans
	})
}

// replace puts one stand-in for spans that overlap.
func replace(text string, spans []span) string {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var masked strings.Builder
	copied := 0
	for _, s := range spans {
		if s.start >= copied && s.quote {
			masked.WriteString(text[copied:s.start] + `"` + Hidden + `"`)
		} else if s.start >= copied {
			masked.WriteString(text[copied:s.start] + cmp.Or(s.standIn, Hidden))
		}
		copied = max(copied, s.end)
	}
	return masked.String() + text[copied:]
}
