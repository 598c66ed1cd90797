package flow

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tabwire/host/internal/records"
	"tabwire/protocol"
)

type (
	args  = map[string]any
	ops   = []protocol.Op
	steps = []protocol.Step
)

var opened = records.Action{Tool: "browser.open", Args: args{"url": "https://a.example/", "trace": true}, TabID: 1}

func export(t interface{ Fatal(...any) }, kind records.Kind, actions ...records.Action) Exported {
	exported, err := Export("job", []Source{{records.Record{Kind: kind}, actions}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return exported
}

// wantSteps compares the lines that say what each step does.
func wantSteps(t *testing.T, exported Exported, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(exported.YAML) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "- {") || strings.HasPrefix(line, "with: {") {
			got = append(got, strings.TrimPrefix(strings.TrimPrefix(line, "- "), "with: "))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("want:\n%s\nin:\n%s", strings.Join(want, "\n"), exported.YAML)
	}
}

func TestExportKeepsWhatWorked(t *testing.T) {
	exported := export(t, records.KindSession,
		opened,
		records.Action{Tool: "browser.snapshot", TabID: 1},
		records.Action{Tool: "browser.navigate", Args: args{"url": "https://b.example/"}, Error: "refused", TabID: 1},
		records.Action{
			Tool: "browser.act", TabID: 1, Error: "op 6 failed", ErrorKind: protocol.KindNotApplied,
			Ops: ops{
				{Op: "type", Ref: "e1", Text: new(protocol.Hidden)},
				{Op: "drag", Ref: "e2", To: "f1.e3"},
				{Op: "click", Selector: "#row-7", Dialog: "accept", DialogText: new("yes")},
				{Op: "assert", RefVisible: "e4"},
				{Op: "wait", Selector: ".row"},
				{Op: "check", Ref: "e5"},
				{Op: "reload"},
			},
			Steps: steps{
				{OK: true, Secret: true, Selector: `label="Path"`}, {OK: true, Selector: "text=A", ToSelector: "text=B"},
				{OK: true, Selector: "text=C"}, {OK: true, Selector: "text=D"}, {OK: true, Selector: "text=E"}, {Selector: "text=F"},
			},
		},
		records.Action{Tool: "browser.navigate", Args: args{"url": "https://a.example/?token=(hidden)"}, TabID: 1},
	)
	wantSteps(t, exported,
		`{url: 'https://a.example/'}`,
		`{op: type, selector: label="Path", text: '{{ env.FLOW_PATH_PASSWORD }}'}`,
		`{op: drag, selector: text=A, to: text=B}`,
		`{op: click, selector: text=C, dialog: accept, dialog_text: yes}`,
		`{op: assert, ref_visible: text=D}`,
		`{op: wait, selector: .row}`,
		`{url: 'https://a.example/?token={{ env.FLOW_TOKEN }}'}`,
	)
	if notes := fmt.Sprint(exported.Notes); !strings.Contains(notes, "check failed as not_applied") {
		t.Errorf("the notes are %s", notes)
	}
	mustParse(t, exported.YAML, "FLOW_PATH_PASSWORD=a", "FLOW_TOKEN=b")
}

func TestExportFollowsTabs(t *testing.T) {
	click := func(tab int) records.Action {
		return records.Action{Tool: "browser_act", Ops: ops{{Op: "click", Ref: "e1"}}, Steps: steps{{OK: true, Selector: "a"}}, TabID: tab}
	}
	exported := export(t, records.KindRun,
		records.Action{Tool: "browser_observe", TabID: 10, URL: "https://a.example/"},
		click(11),
		records.Action{Tool: "browser_read", Args: args{"tabId": 10.0}, TabID: 10},
		records.Action{Tool: "browser_assert", Args: args{"contains": "Absent"}, Steps: steps{{}}, TabID: 10},
		records.Action{Tool: "browser_assert", Args: args{"contains": "Paid"}, Steps: steps{{OK: true}}, TabID: 10},
		records.Action{Tool: "browser_tabs", Args: args{"action": "close", "tabId": 11.0}},
		records.Action{Tool: "browser_tabs", Args: args{"action": "close", "tabId": 99.0}},
		click(10),
	)
	wantSteps(t, exported,
		`{action: new, url: 'https://a.example/'}`,
		`{op: click, selector: a}`,
		`{action: select, tabId: '{{ steps.tab-1.tabId }}'}`,
		`{op: assert, contains: Paid}`,
		`{action: close, tabId: '{{ steps.click-2.tabId }}'}`,
		`{op: click, selector: a}`,
	)
	mustParse(t, exported.YAML)
}

func TestExportKeepsANavigationButNotItsReading(t *testing.T) {
	exported := export(t, records.KindRun, records.Action{
		Tool: "browser_navigate", Args: args{"url": "https://a.example/", "read": true, "find": "price"}, TabID: 1,
	})
	wantSteps(t, exported, `{url: 'https://a.example/', new_tab: true}`)
	// A person can write them back in.
	mustParse(t, strings.Replace(exported.YAML, "new_tab: true", "read: true, find: price", 1))
}

func TestExportLeavesOutOpsThatOnlyLooked(t *testing.T) {
	batch := func(done ...protocol.Op) records.Action {
		return records.Action{Tool: "browser.act", TabID: 1, Ops: done, Steps: slices.Repeat(steps{{OK: true}}, len(done))}
	}
	saved := protocol.Op{Op: "screenshot"}
	saved.Path.File = "receipt.png"
	exported := export(t, records.KindSession, opened,
		batch(protocol.Op{Op: "inspect", Ref: "e1"}),
		batch(protocol.Op{Op: "reload"}, protocol.Op{Op: "screenshot"}, protocol.Op{Op: "wait", Text: new("Paid")}, saved),
	)
	wantSteps(t, exported, `{url: 'https://a.example/'}`, `{op: reload}`, `{op: wait, text: Paid}`, `{op: screenshot, path: receipt.png}`)
}

func TestExportKeepsTheScreenshotThatAPointIsIn(t *testing.T) {
	point := records.Action{Tool: "browser.act", TabID: 1, Ops: ops{{Op: "click_xy", X: new(1.0), Y: new(2.0)}}, Steps: steps{{OK: true}}}
	exported := export(t, records.KindSession, opened,
		records.Action{Tool: "browser.screenshot", TabID: 1},
		records.Action{Tool: "browser.screenshot", Args: args{"selector": "canvas", "session": "s-1"}, TabID: 1},
		point, point,
		records.Action{Tool: "browser.act", TabID: 1, Ops: ops{{Op: "screenshot", Ref: "e1"}}, Steps: steps{{OK: true, Selector: "svg"}}},
		point,
	)
	const click = `{op: click_xy, x: 1, y: 2}`
	wantSteps(t, exported, `{url: 'https://a.example/'}`, `{op: screenshot, selector: canvas}`, click, click, `{op: screenshot, selector: svg}`, click)
	mustParse(t, exported.YAML)
}

func TestExportNamesEachOfSeveralSessions(t *testing.T) {
	session := func(from, to int64) Source {
		open, reload := opened, records.Action{Tool: "browser.act", Ops: ops{{Op: "reload"}}, Steps: steps{{OK: true}}, TabID: 1}
		open.Started, reload.Started = time.Unix(from, 0), time.Unix(to-1, 0)
		record := records.Record{Kind: records.KindSession, Opened: open.Started, Closed: time.Unix(to, 0)}
		return Source{record, []records.Action{open, reload}}
	}
	exported, err := Export("job", []Source{session(30, 40), session(15, 25), session(10, 50)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range mustParse(t, exported.YAML).Steps {
		session, _ := step.Input.(args)["session"].(slot)
		got = append(got, step.Key+strings.Join(session.names, ""))
	}
	want := "open-1 open-2 reload-3steps.open-2.session close-4steps.open-2.session " +
		"open-5 reload-6steps.open-5.session reload-7steps.open-1.session"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatCannotLastIsSaidAndCannotRunUnnoticed(t *testing.T) {
	exported := export(t, records.KindSession, opened, records.Action{
		Tool: "browser.act", TabID: 1,
		Ops: ops{{Op: "click", Selector: "aria-ref=e1"}, {Op: "click", Ref: "e2"}, {Op: "click_xy", X: new(1.5), Y: new(2.0)}},
		Steps: steps{
			{OK: true, Target: "e1 \"Go\"\n- tool: x"}, {OK: true, Selector: "role=button >> nth=3"}, {OK: true},
		},
	})
	if exported.Gaps != 1 || len(exported.Notes) != 3 || strings.Count(exported.YAML, "  # ") != 3 {
		t.Errorf("got %+v", exported)
	}
	_, err := parse("f.yaml", []byte(exported.YAML), testSetting())
	if err == nil || !strings.Contains(err.Error(), "{{ todo }}: export could not") || strings.Contains(err.Error(), "\n") {
		t.Errorf("the check says %v", err)
	}
}

func TestExportedTextReplaysLiterally(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkwardText.Draw(t, "text")
		exported := export(t, records.KindSession, opened, records.Action{
			Tool: "browser.act", TabID: 1,
			Ops:   ops{{Op: "type", Ref: "e1", Text: &text}, {Op: "tool", Name: text, Input: args{text: text}}},
			Steps: steps{{OK: true, Selector: text}, {OK: true}},
		})
		params, err := paramsOf(mustParse(t, exported.YAML), 1)
		if err != nil {
			t.Fatal(err)
		}
		if got := protocol.As[protocol.ActParams](params).Ops; *got[0].Text != text || got[0].Selector != text || got[1].Input[text] != text {
			t.Fatalf("%q came back as %+v from:\n%s", text, got, exported.YAML)
		}
	})
}
