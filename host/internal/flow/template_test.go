package flow

import (
	"net/url"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/protocol"
)

// awkwardText is made of what YAML, JSON, templates, selectors and shells give a meaning to.
var awkwardText = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"{", "}", "{{", "}}", "{{ env.V }}", literalBraces, `"`, "'", `\`, "\n", "\r", "\t", " ", ": ", "- ", "#", ",", "&", "*",
		"[", "]", `["a","b"]`, `{"op":"reload"}`, " >> ", "$(id)", "null", "true", "007", "~", "<<", "é", "\u00A0", "\u2028", "\x1b", "a",
	}), 1, 6).Draw(t, "pieces"), "")
})

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"a {{ run.number }} b", "{{{env.A}}}", literalBraces, "{{", "{{ a. }}", "{{{{"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if quoted, err := parseTemplate(asLiteral(source)); err != nil || !reflect.DeepEqual(quoted.texts, []string{source}) {
			t.Fatalf("as a literal it reads %q, %v", quoted, err)
		}
		endsInString(source)
		parsed, err := parseTemplate(source)
		if err != nil {
			return
		}
		rewritten, _ := parsed.MarshalText()
		if again, err := parseTemplate(string(rewritten)); err != nil || !reflect.DeepEqual(again, parsed) {
			t.Fatalf("%q reads as %q, and then as %q, %v", source, parsed, again, err)
		}
	})
}

func TestAValueIsOnlyEverAValue(t *testing.T) {
	const source = `steps:
  - tool: browser.act
    with:
      ops:
        - { op: type, ref: e1, text: "{{ env.V }}" }
        - { op: select, ref: e1, values: "{{ env.V }}" }
        - { op: tool, name: t, input: { q: "{{ env.V }}", n: 2 } }
        - { op: navigate, url: "{{ env.SHOP_URL }}/?q={{ env.V }}&run={{ run.number }}" }
`
	rapid.Check(t, func(t *rapid.T) {
		value := awkwardText.Draw(t, "value")
		params, err := paramsOf(mustParse(t, source, "V="+value), 0)
		if err != nil {
			t.Fatal(err)
		}
		ops := protocol.As[protocol.ActParams](params).Ops
		address, err := url.Parse(ops[3].URL)
		if err != nil || len(ops) != 4 || *ops[0].Text != value || !reflect.DeepEqual(ops[1].Values, []string{value}) ||
			ops[2].Input["q"] != value || !reflect.DeepEqual(address.Query(), url.Values{"q": {value}, "run": {"7"}}) {
			t.Fatalf("%q became %+v, %v", value, ops, err)
		}
	})
}

func TestATemplateInASelector(t *testing.T) {
	const refused = ""
	for selector, want := range map[string]string{
		`text="@"`:                      `text="a\" >> \'b\\"`,
		`li:has-text('x @') >> button`:  `li:has-text('x a\" >> \'b\\') >> button`,
		`text=it's >> role=a[name="@"]`: `text=it's >> role=a[name="a\" >> \'b\\"]`,
		`a[href="?a=/b"]:has-text("@")`: `a[href="?a=/b"]:has-text("a\" >> \'b\\")`,
		`@`:                             `a" >> 'b\`,
		`text=@`:                        refused,
		`text=say "@"`:                  refused,
		`text="a" >> @`:                 refused,
		`text="\@"`:                     refused,
		`#@`:                            refused,
		`//a[text()="@"]`:               refused,
		`li >> xpath=.//a[text()="@"]`:  refused,
		`role=link[name=/"@"/]`:         refused,
		`a:text-matches("@")`:           refused,
	} {
		parsed, _ := parseTemplate(strings.Replace(selector, "@", "{{ env.V }}", 1))
		s, got := slot{template: parsed, arg: "selector"}, refused
		if s.checkPlaces() == nil {
			got, _ = s.fill(func(string) (string, error) { return `a" >> 'b\`, nil })
		}
		if got != want {
			t.Errorf("%s became %q, want %q", selector, got, want)
		}
	}
}

func TestAnEmptyValueDoesNotDropItsArgument(t *testing.T) {
	for with, fails := range map[string]bool{
		`{op: key, key: Enter, selector: "{{ env.V }}"}`:      true,
		`{op: click, selector: 'li:has-text("{{ env.V }}")'}`: true,
		`{op: check, ref: e1, checked: "{{ env.V }}"}`:        true,
		`{op: type, ref: e1, text: "{{ env.V }}"}`:            false,
	} {
		if _, err := paramsOf(mustParse(t, "steps: [{tool: browser.act, with: {ops: "+with+"}}]", "V="), 0); (err != nil) != fails {
			t.Errorf("%s: %v", with, err)
		}
	}
}

func TestSecretsAreHiddenInEverySpelling(t *testing.T) {
	s := newSecrets(map[string]string{"KEY": `tr0ub "4dor" &é/3`, "PART": "tr0ub", "N": "2"}, nil)
	for text, want := range map[string]string{
		`is tr0ub "4dor" &é/3.`:                   "is {{ env.KEY }}.",
		`typed "tr0ub \"4dor\" &é/3"`:             `typed "{{ env.KEY }}"`,
		`?q=tr0ub+%224dor%22%20%26%c3%a9/3&n=2`:   "?q={{ env.KEY }}&n=2",
		`typed "tr0ub \"4dor…" and tr0ub, so on…`: `typed "{{ env.KEY }}…" and {{ env.PART }}, so on…`,
	} {
		if got := s.Search(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestAStepsKeyIsNeverTakenForAnIndex(t *testing.T) {
	for _, key := range []string{"-1", "0", "1"} {
		v := values{results: map[string]any{key: map[string]any{"tabs": []any{"first", "second"}}}}
		if got, err := v.lookup("steps." + key + ".tabs.1"); got != "second" {
			t.Errorf("with the key %s: got %q, %v", key, got, err)
		}
	}
}
