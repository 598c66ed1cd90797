package flow

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/protocol"
)

// typing is a flow whose sixth line is the given one.
func typing(line string) string {
	return "steps:\n  - tool: browser.act\n    with:\n      ops:\n        - op: type\n          " + line + "\n"
}

func TestTextThatYAMLWouldDropIsRefused(t *testing.T) {
	for line, want := range map[string]string{
		"text: !Passw0rd":      "starts with ! for a tag",
		"text: !!Passw0rd":     "starts with ! for a tag",
		"text: !important now": "starts with ! for a tag",
		"text: ! important":    "starts with ! for a tag",
		"text: &more to come":  "starts with & for an anchor",
		"text: &amp":           "starts with & for an anchor",
		"text: *star":          "YAML reads *star as an alias",
		"text: @ada":           "in single quotes if it starts with a sign",
		"text: Note: this":     "in single quotes if it starts with a sign or holds a colon",
		"text: #1":             "in quotes if it starts with #",
		"text: [draft]":        "put it in quotes if it is text",
	} {
		_, err := parse("f.yaml", []byte(typing(line)), testSetting())
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "f.yaml:6: ") || !strings.Contains(got, want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
	for op, want := range map[string]string{
		"{op: type, text: Hello, world}": `no argument "world"; between braces a comma ends a value`,
		"{action: click, selector: a}":   `no argument "action"; did you mean "op": "click"?`,
	} {
		_, err := parse("f.yaml", []byte("steps: [{tool: browser.act, with: {ops: "+op+"}}]"), testSetting())
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", op, err, want)
		}
	}
}

func TestDoubtfulTextIsWarnedOfWithWhatWillBeUsed(t *testing.T) {
	const none = ""
	for line, want := range map[string]string{
		"text: Order #12 please":                        `text will be "Order", since "#12 please" is a comment`,
		"text: Zoë's flat  # 4":                         `text will be "Zoë's flat"`,
		"text: press the # key":                         `text will be "press the"`,
		"text: two\n            lines #1":               `text will be "two lines"`,
		"selector: div #submit\n          text: a":      `selector will be "div", since "#submit" is a comment`,
		"text: “Hello”":                                 `text will be "“Hello”", curly quotes and all`,
		"text: >":                                       `text will be ""`,
		`text: "CORP\ada"`:                              `text will be "CORP\ada", since a backslash`,
		`text: "C:\temp"`:                               `text will be "C:\temp", since a backslash`,
		`text: "Q: why?\nA:\tso"`:                       none,
		"text: Order  # a real comment":                 none,
		`text: "Order #12" #quoted`:                     none,
		"text: C#\n          #next: line":               none,
		"text: |\n            Order #12":                none,
		"selector: div # the form\n          text: 'a'": none,
		"text: !!str 007":                               none,
		"text: &a b\n          selector: *a":            none,
	} {
		for _, source := range []string{typing(line), "\uFEFF" + strings.ReplaceAll(typing(line), "\n", "\r\n")} {
			got := strings.Join(mustParse(t, source).Warnings, "\n")
			if want == none && got != none || want != none && !strings.HasPrefix(got, "f.yaml:6: "+want) {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
		}
	}
	for op, want := range map[string]string{
		"{op: tool, name: t, input: {zip: 01234}}":      "input.zip will be the number 668",
		"{op: tool, name: t, input: {q: Hello, world}}": `will have the name "world", with no value`,
		`{op: upload, ref: e1, paths: "C:\new\a.txt"}`:  "use single quotes",
	} {
		if got := mustParse(t, "steps: [&unused {tool: browser.act, with: {ops: "+op+"}}]").Warnings; !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%s: got %q, want %s", op, got, want)
		}
	}
}

func TestUnquotedTextIsTypedWholeOrRemarkedOn(t *testing.T) {
	signs := strings.Split(`a é 12 # ! & * : - ? , [ ] | > % @ ~ \`, " ")
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(signs), 1, 2), func(parts []string) string { return strings.Join(parts, "") })
		text := strings.Join(rapid.SliceOfN(word, 1, 3).Draw(t, "words"), " ")
		flow, err := parse("f.yaml", []byte(typing("text: "+text)), testSetting())
		if err != nil || len(flow.Warnings) > 0 {
			return
		}
		if params, err := paramsOf(flow, 0); err != nil || *protocol.As[protocol.ActParams](params).Ops[0].Text != text {
			t.Fatalf("%q became %+v, %v", text, flow.Steps[0].Input, err)
		}
	})
}
