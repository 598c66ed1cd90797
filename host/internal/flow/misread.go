package flow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// YAML takes some text for its own syntax, and says nothing. The checks here look at the file as it was written.

const (
	quoteCure = "put the whole value in quotes if it is text"
	commaCure = "between braces a comma ends a value, so put the one before it in quotes"
)

// written is a file's text, to be found by a node's line and column.
type written struct {
	text   []rune
	starts []int
}

func isLineBreak(r rune) bool { return strings.ContainsRune("\n\r\u0085\u2028\u2029", r) }

func writtenAs(data []byte) written {
	text, _, _ := transform.String(encoding.BOMOverride(transform.Nop), string(data))
	w := written{text: []rune(strings.ReplaceAll(text, "\r\n", "\n")), starts: []int{0}}
	for i, r := range w.text {
		if isLineBreak(r) {
			w.starts = append(w.starts, i+1)
		}
	}
	return w
}

// from is the text from a node on, its anchor and tag included.
func (w written) from(node *yaml.Node) []rune {
	if node.Line < 1 || node.Line > len(w.starts) {
		return nil
	}
	return w.text[min(len(w.text), w.starts[node.Line-1]+node.Column-1):]
}

func skip(text []rune, while func(rune) bool) []rune {
	for len(text) > 0 && while(text[0]) {
		text = text[1:]
	}
	return text
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' }

func isInWord(r rune) bool { return !unicode.IsSpace(r) }

// commentAfter is the comment that ends a value with no quotes, and the spaces before it.
func (w written) commentAfter(node *yaml.Node) string {
	text := w.from(node)
	for len(text) > 0 && (text[0] == '&' || text[0] == '!') {
		text = skip(skip(text, isInWord), unicode.IsSpace)
	}
	for word := range strings.FieldsSeq(node.Value) {
		text = skip(text, unicode.IsSpace)
		text = text[min(len(text), len([]rune(word))):]
	}
	if comment := skip(text, isBlank); len(comment) == 0 || comment[0] != '#' {
		return ""
	}
	return string(text[:len(text)-len(skip(text, func(r rune) bool { return !isLineBreak(r) }))])
}

func (w written) lineOfAlias(name string) int {
	text := string(w.text)
	at := regexp.MustCompile(`(?m)(?:^|[-:,\[{])[ \t]*\*` + regexp.QuoteMeta(name)).FindStringIndex(text)
	if at == nil {
		return 1
	}
	return 1 + strings.Count(text[:at[1]], "\n")
}

// plainTags only say what a value is, and drop none of it.
var plainTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!map", "!!seq"}

// checkMarks refuses a tag or an anchor that may be the start of a text, as in `!Passw0rd` and `&more to come`.
func (c *checker) checkMarks(root *yaml.Node) {
	var values []*yaml.Node
	aliased := map[*yaml.Node]bool{}
	var walk func(*yaml.Node)
	walk = func(node *yaml.Node) {
		for i, child := range node.Content {
			if child.Kind == yaml.ScalarNode && (node.Kind != yaml.MappingNode || i%2 == 1) {
				values = append(values, child)
			}
			aliased[child.Alias] = true
			walk(child)
		}
	}
	walk(root)
	for _, node := range values {
		text := c.written.from(node)
		switch {
		case len(text) > 0 && text[0] == '!' && (node.Style&yaml.TaggedStyle == 0 || !slices.Contains(plainTags, node.Tag)),
			node.Style&yaml.TaggedStyle != 0 && !slices.Contains(plainTags, node.Tag):
			c.fail(node.Line, "YAML takes a word that starts with ! for a tag, and drops it; "+quoteCure)
		case node.Anchor != "" && !aliased[node]:
			c.fail(node.Line, "YAML takes a word that starts with & for an anchor, and drops it; "+quoteCure+", or remove the anchor")
		}
	}
}

// isCutAtComma spots the key at i as the rest of a value, as in {text: Hello, world}.
func isCutAtComma(mapping *yaml.Node, i int) bool {
	return mapping.Style&yaml.FlowStyle != 0 && i > 0 && mapping.Content[i-1].Kind == yaml.ScalarNode &&
		mapping.Content[i-1].Style == 0 && isNull(mapping.Content[i+1]) && mapping.Content[i+1].Value == ""
}

var (
	// hashOfText is a # as a number, a selector or a hashtag has it, and no comment does.
	hashOfText = regexp.MustCompile(`^\s*#(?:[^\s#]|\s*\d)`)
	// hashInProse is a # that is spaced as any other word.
	hashInProse = regexp.MustCompile(`^ #`)
	curlyQuoted = regexp.MustCompile(`(?s)^[“”„‘’].*[“”‘’]$`)
	escapedPath = regexp.MustCompile(`^[A-Za-z]:.*[\x00-\x1f\x{85}\x{A0}\x{2028}\x{2029}]`)
	// strayEscape is what a backslash makes of C:\temp or CORP\ada. Any other tab or line break is likely to be meant.
	strayEscape = regexp.MustCompile(`(?:^[A-Za-z]:[\x00-\x1f]|\w\w[\a\x08\v\f\x1b\x{85}\x{2028}\x{2029}])[a-z]{2}`)
	// namingArgs hold a name or an address, where a # with spaces round it is a comment.
	namingArgs = slices.Concat(selectorArgs, []string{"url", "url_includes", "key", "name", "session", "script", "path", "paths"})
)

// doubt warns of text that YAML may have read otherwise than it was meant.
func (c *checker) doubt(node *yaml.Node, arg string) {
	used := fmt.Sprintf("%s will be %.80q", arg, node.Value)
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0 &&
		(strayEscape.MatchString(node.Value) || escapedPath.MatchString(node.Value) && (arg == "paths" || arg == "path")):
		c.warn(node.Line, "%s, since a backslash in double quotes is an escape; use single quotes", used)
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && node.Value == "":
		c.warn(node.Line, "%s, since | and > start a block of lines; "+quoteCure, used)
	case node.Style&^yaml.TaggedStyle != 0:
	case curlyQuoted.MatchString(node.Value):
		c.warn(node.Line, "%s, curly quotes and all; type straight quotes in their place, or round them", used)
	default:
		comment := c.written.commentAfter(node)
		if hashOfText.MatchString(comment) || hashInProse.MatchString(comment) && node.Value != "" && !slices.Contains(namingArgs, arg) {
			c.warn(node.Line, "%s, since %.40q is a comment; put the value in quotes, with the # inside them if it is text",
				used, strings.TrimSpace(comment))
		}
	}
}
