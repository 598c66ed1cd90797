package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func marshal(t rapid.TB, value any) []byte {
	t.Helper()
	raw, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func unmarshal(t rapid.TB, value, into any) {
	t.Helper()
	if err := json.Unmarshal(marshal(t, value), into); err != nil {
		t.Fatal(err)
	}
}

var coercions = []struct{ method, given, want string }{
	{MethodStatus, ``, `{}`},
	{MethodStatus, `null`, `{}`},
	{MethodStatus, `[]`, `{}`},
	{MethodObserve, `{"tabId":"3","text":"False","find":null,"view":"","max_chars":2e3}`, `{"tabId":3,"max_chars":2000}`},
	{MethodObserve, `"{\"find\":1002,\"view\":\"Table\"}"`, `{"find":"1002","view":"table"}`},
	{MethodRead, `{"offset":0}`, `{"offset":0}`},
	{MethodScreenshot, `{"labels":"false"}`, `{"labels":false}`},
	{MethodAct, `{"ops":"[{\"op\":\"back\"}]"}`, `{"ops":[{"op":"back"}]}`},
	{MethodAct, `{"ops":["{\"op\":\"back\"}"]}`, `{"ops":[{"op":"back"}]}`},
	{MethodAct, `{"ops":{"op":"type","ref":"e1","text":""}}`, `{"ops":[{"op":"type","ref":"e1","text":""}]}`},
	{MethodAct, `{"ops":{"op":"type","ref":"e1","text":1.50}}`, `{"ops":[{"op":"type","ref":"e1","text":"1.50"}]}`},
	{MethodAct, `{"ops":{"op":"type","ref":"e1","text":"null"}}`, `{"ops":[{"op":"type","ref":"e1","text":"null"}]}`},
	{MethodAct, `{"ops":{"op":"select","ref":"e1","values":[]}}`, `{"ops":[{"op":"select","ref":"e1","values":[]}]}`},
	{
		MethodAct, `{"ops":{"op":"upload","ref":"e1","paths":"[draft] a.txt"}}`,
		`{"ops":[{"op":"upload","ref":"e1","paths":["[draft] a.txt"]}]}`,
	},
	{
		MethodAct, `{"ops":{"op":"click_xy","x":"0","y":4.5,"modifiers":"shift","selector":""}}`,
		`{"ops":[{"op":"click_xy","modifiers":["Shift"],"x":0,"y":4.5}]}`,
	},
	{
		MethodAct, `{"ops":{"op":"tool","name":"buy","input":"{\"id\":12345678901234567890}"}}`,
		`{"ops":[{"op":"tool","name":"buy","input":{"id":12345678901234567890}}]}`,
	},
	{
		MethodAct, `{"ops":{"op":"emulate","reduced_motion":"Reduce","offline":false,"permissions":"Camera, microphone"}}`,
		`{"ops":[{"op":"emulate","reduced_motion":true,"offline":false,"permissions":["camera","microphone"]}]}`,
	},
	{MethodAct, `{"ops":{"op":"drag","path":"1,2 3,4"}}`, `{"ops":[{"op":"drag","x":1,"y":2,"path":[{"x":3,"y":4}]}]}`},
	{MethodAct, `{"ops":{"op":"mock","url":"*","body":{"a":[1]}}}`, `{"ops":[{"op":"mock","url":"*","body":"{\"a\":[1]}"}]}`},
	{MethodHello, `{"settings":{"A": true,"B":null,"C":"c"}}`, `{"settings":{"A":"true","C":"c"}}`},
	{MethodSessionFill, `{"ref":"e1","value":""}`, `{"value":"","ref":"e1"}`},
	{MethodSessionWait, `{"ms":5,"text":"","ref":""}`, `{"ms":5}`},
	{MethodSessionOpen, `{"viewport":{"width":"800","height":600}}`, `{"viewport":{"width":800,"height":600}}`},
}

func TestDecodeCoerces(t *testing.T) {
	for _, c := range coercions {
		params, err := Decode(c.method, []byte(c.given))
		if err != nil {
			t.Errorf("%s: %v", c.given, err)
		} else if got := string(marshal(t, params)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.given, got, c.want)
		}
	}
}

var refusals = []struct{ method, given, want string }{
	{MethodObserve, `{"find":`, "not valid JSON"},
	{MethodObserve, `[1]`, "the arguments must be an object, not a list"},
	{MethodObserve, `{"tab_id":1}`, `unknown argument "tab_id"; did you mean "tabId"?`},
	{MethodObserve, `{"maxChars":1}`, `did you mean "max_chars"?`},
	{MethodObserve, `{"query":"x"}`, "use one of: find, text, view, tabId, max_chars"},
	{MethodObserve, `{"tabId":1,"tabId":2}`, "tabId is given twice"},
	{MethodObserve, `{"tabId":1.5}`, "tabId must be a whole number"},
	{MethodObserve, `{"tabId":"NaN"}`, "tabId must be a number"},
	{MethodObserve, `{"tabId":-1}`, "tabId must be at least"},
	{MethodObserve, `{"tabId":1e300}`, "tabId must be at most"},
	{MethodObserve, `{"text":"yes"}`, "text must be true or false"},
	{MethodObserve, `{"find":["a"]}`, "find must be a string, not a list"},
	{MethodObserve, `{"view":"tabel"}`, `did you mean "table"?`},
	{MethodObserve, `{"max_chars":100001}`, "max_chars must be at most 100000"},
	{MethodNavigate, `{"url":""}`, "url is required"},
	{MethodTabs, `{"url":"example.com"}`, `url goes only with action "new"`},
	{MethodAssert, `{}`, "needs one of contains, url_includes, ref_visible"},
	{MethodAssert, `{"contains":"a","url_includes":"b"}`, "takes only one of contains, url_includes"},
	{MethodAssert, `{"contains":"a","timeout":5}`, `did you mean "timeout_ms"?`},
	{MethodAct, `{"ops":{"action":"click"}}`, `ops[0]: unknown argument "action"; did you mean "op": "click"?`},
	{MethodAct, `{"ops":{"click":"e1"}}`, `did you mean "op": "click"?`},
	{MethodAct, `{"ops":{"action":"fill"}}`, `it needs "op", one of: click, `},
	{MethodAct, `{"ops":{"action":"click","op":"click"}}`, "use one of: op, ref"},
	{MethodTabs, `{"op":"close"}`, `did you mean "action": "close"?`},
	{MethodObserve, `{"tabId":1099511627776}`, "tabId must be at most 2147483647"},
	{MethodAct, `{"ops":[]}`, "ops is empty"},
	{MethodAct, `{"ops":{"format":"json","op":"extract"}}`, "use one of: op, ref, selector, path, as, next, max_rows, dialog"},
	{MethodAct, `{"ops":{"op":"emulate","geolocation":"52,13"}}`, "must be a JSON object of latitude, longitude"},
	{MethodAct, `{"ops":{"op":"mock","url":"/a","headers":"a: b"}}`, `must be a JSON object such as {"name": "value"}`},
	{MethodAct, `{"ops":[null]}`, "ops[0] must be an object, not null"},
	{MethodAct, `{"ops":[{"ref":"e1"}]}`, "ops[0].op is required"},
	{MethodAct, `{"ops":[{"op":"back"},{"op":"clik"}]}`, `ops[1].op cannot be "clik"; did you mean "click"?`},
	{MethodAct, `{"ops":[{"op":"back"},{"op":"click"}]}`, "ops[1]: click needs one of ref, selector"},
	{MethodAct, `{"ops":{"op":"key","key":"a","ref":"e1","selector":"a"}}`, "only one of ref, selector"},
	{MethodAct, `{"ops":{"op":"type","ref":"e1","value":"a"}}`, `type does not take "value"; it takes text, ref, selector`},
	{MethodAct, `{"ops":{"op":"click","ref":"e1","checked":false}}`, `click does not take "checked"`},
	{MethodAct, `{"ops":{"op":"click_text","text":" "}}`, "not blank"},
	{MethodAct, `{"ops":{"op":"drag","ref":"e1","to":"e2","dx":0}}`, "takes only one of to, dx/dy"},
	{MethodAct, `{"ops":{"op":"upload","ref":"e1","paths":[]}}`, "at least one file"},
	{MethodAct, `{"ops":{"op":"emulate","permissions":["gps"]}}`, "give some of geolocation, "},
	{MethodAct, `{"ops":{"op":"emulate","geolocation":{"latitude":91,"longitude":0}}}`, "latitude must be at most 90"},
	{MethodAct, `{"ops":{"op":"mock","status":500}}`, "mock needs url"},
	{MethodAct, `{"ops":{"op":"mock","url":"*","status":500,"abort":true}}`, "takes only one of"},
	{MethodAct, `{"ops":{"op":"mock","url":"*","headers":{"A":"1\r\nB: 2"}}}`, "a value of one line"},
	{MethodAct, `{"ops":{"op":"drag","path":[{"x":1,"y":2}]}}`, "needs a point to move to"},
	{MethodAct, `{"ops":{"op":"hover","x":1}}`, "needs both x and y"},
	{MethodAct, `{"ops":{"op":"scroll","ref":"e1","x":1,"y":1}}`, "only one of ref, selector, x/y"},
	{MethodAct, `{"ops":{"op":"click","ref":"e1","count":2,"hold_ms":500}}`, "only one of count, hold_ms"},
	{MethodAct, `{"ops":{"op":"dialog"}}`, "dialog needs accept"},
	{MethodAct, `{"ops":{"op":"wait","ms":60001}}`, "ops[0].ms must be at most 60000"},
	{MethodAct, `{"ops":[` + strings.Repeat(`{"op":"back"},`, MaxOps) + `{}]}`, "more than the limit of 100"},
	{
		MethodAct, `{"ops":{"op":"tool","name":"a","input":{"a":[` + strings.Repeat("1,", maxFreeTokens) + `1]}}}`,
		"ops[0].input holds more than the limit",
	},
	{MethodAct, `{"ops":{"op":"click","selector":"` + strings.Repeat("a", MaxSelectorChars+1) + `"}}`, "at most 4096 characters"},
	{MethodHello, `{"settings":{"A":[]}}`, `settings["A"] must be a string, not a list`},
	{MethodSessionClick, `{}`, "needs one of ref, selector"},
	{MethodSessionClick, `{"ref":"e1","timeout_ms":60001}`, "timeout_ms must be at most 60000"},
	{MethodSessionFill, `{"ref":"e1"}`, "value is required"},
	{MethodSessionSelect, `{"ref":"e1"}`, "needs one of value, values"},
	{MethodSessionNavigate, `{}`, "url is required"},
	{MethodSessionSnapshot, `{"ref":"e1","selector":"a"}`, "takes only one of ref, selector"},
	{MethodSessionTabs, `{"url":"example.com"}`, `url goes only with action "new"`},
	{MethodSessionWait, `{"ms":5,"text":"a"}`, "takes only one of ms, text"},
	{MethodSessionOpen, `{"viewport":{"width":800}}`, "viewport.height is required"},
}

func TestDecodeRefuses(t *testing.T) {
	for _, c := range refusals {
		_, err := Decode(c.method, []byte(c.given))
		failure, ok := errors.AsType[*Error](err)
		if !ok || failure.Code() != -32602 || !strings.Contains(failure.Message, c.want) {
			t.Errorf("%.80s\n got %v\nwant %s", c.given, err, c.want)
		}
	}
}

func TestUnknownMethodSuggestsTheNearest(t *testing.T) {
	for given, want := range map[string]string{
		"browser_observ": MethodObserve, "browser__open": MethodSessionOpen, "browser.reed": MethodSessionRead,
		"browser_reed": MethodRead, "observe": MethodObserve,
	} {
		_, err := Decode(given, nil)
		if failure, ok := errors.AsType[*Error](err); !ok || failure.Code() != -32601 ||
			!strings.HasSuffix(failure.Message, fmt.Sprintf("did you mean %q?", want)) {
			t.Errorf("%s: got %v, want %s", given, err, want)
		}
	}
}

func TestRulesCoverTheOps(t *testing.T) {
	args := ArgsOf(reflect.TypeFor[Op]())
	var names []string
	used := append([]string{"op"}, OpCommonArgs...)
	for _, rule := range OpRules {
		names = append(names, rule.Name)
		used = append(used, rule.Args()...)
	}
	if !slices.Equal(names, args[0].Enum) {
		t.Errorf("rules are for %v, but the ops are %v", names, args[0].Enum)
	}
	slices.Sort(used)
	if declared := slices.Sorted(slices.Values(ArgNames(args))); !slices.Equal(slices.Compact(used), declared) {
		t.Errorf("rules use %v, but Op has %v", used, declared)
	}
	for _, name := range slices.Concat(names, used) {
		// Its name in the schema is all that a model needs of timeout_ms, and of what is emulated.
		if name != "timeout_ms" && !slices.Contains(strings.Split(emulationArgs, "/"), name) && !strings.Contains(OpGuide+OpsGuide, name) {
			t.Errorf("OpsGuide does not mention %s", name)
		}
	}
}

// companions are what an argument needs beside it, and samples are for those that take only some values of their type.
var (
	companions = map[string][]string{"status": {"url"}, "abort": {"url"}, "x": {"y"}, "y": {"x"}}
	samples    = map[string]any{
		"reset": true, "abort": true, "permissions": []string{"camera"}, "headers": map[string]string{"X-Total": "7"},
		"geolocation": Geolocation{Latitude: -33.9, Longitude: 151.2},
	}
)

// validOp draws an op from its rule, with values of the declared types.
func validOp(t *rapid.T) map[string]any {
	rule := rapid.SampledFrom(OpRules).Draw(t, "rule")
	names := slices.Clone(OpCommonArgs[:rapid.IntRange(0, len(OpCommonArgs)).Draw(t, "common")])
	for _, choices := range rule.Needs {
		names = append(names, strings.Split(rapid.SampledFrom(choices).Draw(t, "choice"), "/")...)
	}
	if len(rule.Takes) > 0 {
		names = append(names, rapid.SampledFrom(rule.Takes).Draw(t, "extra"))
	}
	for _, name := range names {
		names = append(names, companions[name]...)
	}
	op := map[string]any{"op": rule.Name}
	for _, arg := range ArgsOf(reflect.TypeFor[Op]()) {
		if slices.Contains(names, arg.Name) {
			op[arg.Name] = validValue(t, arg)
		}
	}
	if op["path"] != nil && rule.Saves == nil {
		op["path"] = []Point{{1, 2}, {3.5, 4}}
	}
	return op
}

func validValue(t *rapid.T, arg Arg) any {
	if sample, ok := samples[arg.Name]; ok {
		return sample
	}
	text := "x" + rapid.String().Draw(t, "text")
	if arg.Enum != nil {
		text = rapid.SampledFrom(arg.Enum).Draw(t, "enum")
	}
	switch arg.Type.Kind() {
	case reflect.Bool:
		return rapid.Bool().Draw(t, "bool")
	case reflect.Int:
		return rapid.Int64Range(max(1, arg.Min), arg.Max).Draw(t, "int")
	case reflect.Float64:
		return rapid.Float64Range(-1e6, 1e6).Draw(t, "float")
	case reflect.Slice:
		return []string{text}
	case reflect.Map:
		return map[string]any{text: text}
	}
	return text
}

func TestValidOpsDecodeUnchangedHoweverTheyAreQuoted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		op := validOp(t)
		var want ActParams
		unmarshal(t, map[string]any{"ops": []any{op}}, &want)
		for _, arg := range ArgsOf(reflect.TypeFor[Op]()) {
			value, given := op[arg.Name]
			if _, isText := value.(string); !isText && rapid.Bool().Draw(t, "mangle") {
				op[arg.Name] = nil
				if given {
					op[arg.Name] = string(marshal(t, value))
				}
			}
		}
		ops := rapid.SampledFrom([]any{[]any{op}, op, string(marshal(t, []any{op}))}).Draw(t, "shape")
		got, err := Decode(MethodAct, marshal(t, map[string]any{"ops": ops}))
		if err != nil || !reflect.DeepEqual(got, &want) {
			t.Fatalf("got %s, %v; want %s", marshal(t, got), err, marshal(t, want))
		}
	})
}

// FuzzDecode holds that an error is short and typed, and that what was accepted is accepted again, unchanged.
func FuzzDecode(f *testing.F) {
	for _, c := range slices.Concat(coercions, refusals) {
		f.Add(c.method, []byte(c.given))
	}
	f.Fuzz(func(t *testing.T, method string, raw []byte) {
		params, err := Decode(method, raw)
		if err != nil {
			if _, ok := errors.AsType[*Error](err); !ok || len(err.Error()) > 2000 || !utf8.ValidString(err.Error()) {
				t.Fatalf("bad error %#v", err)
			}
			return
		}
		first := marshal(t, params)
		again, err := Decode(method, first)
		if err != nil || string(marshal(t, again)) != string(first) {
			t.Fatalf("%s became %s, %v", first, marshal(t, again), err)
		}
	})
}
