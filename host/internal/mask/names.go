package mask

import (
	"regexp"
	"strings"
	"unicode"

	"tabwire/protocol"
)

// lookBack is how much of the text before a value can say what it is.
const lookBack = 100

var (
	secretName, harmless = regexp.MustCompile(policy.SecretName), regexp.MustCompile(policy.Harmless)
	hump, notInName      = regexp.MustCompile(`([a-z\d])([A-Z])`), regexp.MustCompile(`(?:%[\da-f]{2}|[^a-z\d])+`)
	nested               = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[\[\]{}]`)
	shapes               = compile(policy.Shapes, strings.Clone)
	befores              = compile(policy.Values, func(rule protocol.MaskRule) string { return "(?i)" + rule.Before })
	values               = compile(policy.Values, func(rule protocol.MaskRule) string { return "^(?:" + rule.Value + ")" })
)

func snakeCase(name string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(hump.ReplaceAllString(name, "${1}_$2")), "_"), "_")
}

// IsSecret reports whether a parameter, field or header of this name and value is likely to be a credential.
func IsSecret(name, value string) bool {
	name = snakeCase(name)
	return value != "" && secretName.MatchString(name) && !harmless.MatchString(name+"="+value)
}

// nameAtEnd is the name, quoted or bare, with which a text ends.
func nameAtEnd(text string) string {
	text = strings.TrimRight(text, " ")
	if last := len(text) - 1; last > 0 && (text[last] == '"' || text[last] == '\'') {
		return text[strings.LastIndexByte(text[:last], text[last])+1 : last]
	}
	return text[len(strings.TrimRightFunc(text, func(r rune) bool {
		return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) || strings.ContainsRune("_.%$[]-", r)
	})):]
}

func namedValues(text, kind string) (spans []span) {
	isSecret := map[string]bool{}
	for at, next := 0, 0; at < len(text); at = max(at+1, next) {
		if text[at] != ':' && text[at] != '=' {
			continue
		}
		from := max(0, at-lookBack)
		name, start := nameAtEnd(text[from:at]), at+1
		if _, known := isSecret[name]; !known {
			isSecret[name] = secretName.MatchString(snakeCase(name))
		}
		if text[at] == ':' || at > 0 && text[at-1] == ' ' {
			start = len(text) - len(strings.TrimLeft(text[start:], " \t\r\n"))
		}
		for i, rule := range policy.Values {
			if !isSecret[name] || rule.Only != "" && rule.Only != kind || !befores[i].MatchString(text[from:start]) {
				continue
			}
			s := lastGroup(values[i].FindStringSubmatchIndex(text[start:]), start)
			if value := text[s.start:s.end]; s.start == start && (value == "[" || value == "{") {
				s.end = closing(text, start)
			}
			if s.quote = rule.Quote; IsSecret(name, text[s.start:s.end]) {
				spans, next = append(spans, s), max(next, s.end)
			}
		}
	}
	return spans
}

// closing is the place after the bracket that closes the one at start, or the end of a text that was cut short.
func closing(text string, at int) int {
	for depth := 0; ; {
		token := nested.FindStringIndex(text[at:])
		if token == nil {
			return len(text)
		}
		at += token[1]
		if depth += strings.Count("[{", text[at-1:at]) - strings.Count("]}", text[at-1:at]); depth == 0 {
			return at
		}
	}
}

func shapedValues(text string) (spans []span) {
	for _, shape := range shapes {
		for _, match := range shape.FindAllStringSubmatchIndex(text, -1) {
			if s := lastGroup(match, 0); len(match) == 4 || IsSecret(text[match[2]:match[3]], text[s.start:s.end]) {
				spans = append(spans, s)
			}
		}
	}
	return spans
}

// lastGroup is the last group that took part in a match, or empty.
func lastGroup(match []int, offset int) span {
	for i := len(match) - 2; i > 0; i -= 2 {
		if match[i] >= 0 {
			return span{start: offset + match[i], end: offset + match[i+1]}
		}
	}
	return span{}
}
