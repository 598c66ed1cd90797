package flow

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

func exportWith(vars Vars, done ...protocol.Op) (Exported, error) {
	action := records.Action{Tool: "browser.act", TabID: 1, Ops: done}
	for range done {
		action.Steps = append(action.Steps, protocol.Step{OK: true})
	}
	return Export("job", []Source{{records.Record{Kind: records.KindSession}, []records.Action{opened, action}}}, vars)
}

func TestAVariableTakesEveryPlaceOfItsValue(t *testing.T) {
	exported := must.Get(exportWith(Vars{"name": "Ada King", "first": "Ada", "n": "1", "api_token": "t0ken"},
		protocol.Op{Op: "type", Selector: `label="Step 1"`, Text: new("Ada King")},
		protocol.Op{Op: "type", Text: new("Dear Ada, of Adam & Co, 1 of 2")},
		protocol.Op{Op: "type", Text: new("t0ken")},
		protocol.Op{Op: "select", Selector: "li >> nth=1", Values: []string{"1", "11"}},
		protocol.Op{Op: "click", Selector: `tr:has-text("Ada King") >> text=Ada`},
		protocol.Op{Op: "navigate", URL: "https://Ada.example/?q=Ada+King"},
		protocol.Op{Op: "assert", Contains: "Saved Ada King as ADA"},
		protocol.Op{Op: "eval", Script: "f('Ada')"},
	))
	wantSteps(t, exported,
		`{url: 'https://a.example/'}`,
		`{op: type, selector: label="Step 1", text: '{{ vars.name }}'}`,
		`{op: type, text: 'Dear {{ vars.first }}, of Adam & Co, 1 of 2'}`,
		`{op: type, text: '{{ vars.api_token }}'}`,
		`{op: select, selector: li >> nth=1, values: ['{{ vars.n }}', "11"]}`,
		`{op: click, selector: 'tr:has-text("{{ vars.name }}") >> text=Ada'}`,
		`{op: navigate, url: 'https://Ada.example/?q={{ vars.name }}'}`,
		`{op: assert, contains: 'Saved {{ vars.name }} as ADA'}`,
		`{op: eval, script: f('Ada')}`,
	)
	for _, want := range []string{
		"selector follows the variable name too", "selector keeps the recorded value of first", "contains keeps", "script keeps",
		"vars:\n  api_token: null\n  first: Ada\n",
	} {
		if !strings.Contains(exported.YAML, want) || strings.Contains(exported.YAML, "t0ken") {
			t.Errorf("want %q, and no secret, in:\n%s", want, exported.YAML)
		}
	}
}

func TestAVariableThatFitsNothingIsRefused(t *testing.T) {
	for want, vars := range map[string]Vars{
		`no step has the value of --var a; did you mean "Ada King"?`: {"a": "Ada Kign"},
		"have the same value": {"a": "Ada", "b": "Ada"},
		"is blank":            {"a": " "},
	} {
		if _, err := exportWith(vars, protocol.Op{Op: "type", Text: new("Ada King")}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: got %v, want %s", vars, err, want)
		}
	}
}

func TestAnExportsDefaultsReplayWhatWasTyped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := awkwardText.Filter(func(text string) bool { return strings.TrimSpace(text) != "" }).Draw(t, "value")
		longer := awkwardText.Draw(t, "before") + value + awkwardText.Draw(t, "after")
		exported := must.Get(exportWith(Vars{"v": value}, protocol.Op{Op: "type", Text: &value}, protocol.Op{Op: "type", Text: &longer}))
		flow := mustParse(t, exported.YAML)
		typed := func(given Vars) []protocol.Op {
			params := must.Get(decodeParams(flow.Steps[1], values{vars: must.Get(flow.Bind(given))}.fill))
			return protocol.As[protocol.ActParams](params).Ops
		}
		if got := typed(nil); *got[0].Text != value || *got[1].Text != longer || *typed(Vars{"v": "x"})[0].Text != "x" || len(flow.Warnings) > 0 {
			t.Fatalf("got %q and %q, with %q, from:\n%s", *got[0].Text, *got[1].Text, flow.Warnings, exported.YAML)
		}
	})
}
