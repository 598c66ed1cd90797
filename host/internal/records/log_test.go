package records

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/must"
	"tabwire/protocol"
)

var (
	threeOps = []protocol.Op{{Op: "type", Ref: "e1", Text: new("ada")}, {Op: "click", Ref: "e2"}, {Op: "key", Key: "Enter"}}
	worked   = protocol.Step{OK: true, Text: "it worked"}
)

func outcomesOf(actions []Action) string {
	var all []string
	for _, action := range actions {
		all = append(all, fmt.Sprint(action.Outcome, action.OpOutcomes))
	}
	return strings.Join(all, " ")
}

func TestOutcomesAreToldApart(t *testing.T) {
	failing := func(kind protocol.Kind, steps ...protocol.Step) *Action {
		return &Action{Error: "no", ErrorKind: kind, Steps: steps}
	}
	for name, c := range map[string]struct {
		seen int
		end  *Action
		want string
	}{
		"all ran":               {3, &Action{}, "done[done done done]"},
		"still at work":         {1, nil, "running[done running not_run]"},
		"an op timed out":       {1, failing(protocol.KindTimeout, worked, protocol.Step{}), "failed[done failed not_run]"},
		"the browser timed out": {1, failing(protocol.KindTimeout), "cut_off[done cut_off not_run]"},
		"cancelled":             {2, failing(protocol.KindCancelled), "cut_off[done done cut_off]"},
		"the link dropped":      {0, failing(protocol.KindOutcomeUnknown), "cut_off[cut_off not_run not_run]"},
		"paused meanwhile":      {1, failing(protocol.KindPaused, worked, protocol.Step{}), "cut_off[done cut_off not_run]"},
		"paused before":         {0, failing(protocol.KindPaused), "failed[not_run not_run not_run]"},
		"wrong arguments":       {0, failing(protocol.KindInvalidParams), "refused[not_run not_run not_run]"},
	} {
		s, id := open(t)
		entry := perform(s, id, Action{Tool: "browser.act", Ops: threeOps, Steps: slices.Repeat([]protocol.Step{worked}, c.seen)})
		if c.end != nil {
			entry.End(*c.end)
		}
		if got := outcomesOf(actionsOf(s, id)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAKilledServiceLeavesTheStepsThatRan(t *testing.T) {
	s, id := open(t)
	entry := perform(s, id, Action{Tool: "browser.act", Ops: threeOps, Steps: []protocol.Step{worked}, URL: "https://shop.example/", Title: "Shop"})
	entry.Progress(protocol.LinkProgressParams{Index: 1, Target: `e2 "Pay"`})
	lastSign := time.Now().Add(25 * time.Second).Truncate(time.Second)
	must.Pass(t, os.WriteFile(s.path(id, "video-1.webm"), nil, 0o600))
	must.Pass(t, os.Chtimes(s.path(id, "video-1.webm"), lastSign, lastSign))

	restarted := NewStore(s.dir)
	must.Get(restarted.Recover())
	r, actions, err := restarted.Read(id)
	must.Pass(t, err)
	if !r.Closed.Equal(lastSign) || r.Actions != 1 || r.Latest().Title != "Shop" || r.Incomplete {
		t.Errorf("recovered %+v", r)
	}
	want := []Line{{Outcome: Done, Text: "it worked"}, {Outcome: CutOff, Text: `click e2 "Pay"`}, {Outcome: NotRun, Text: `key key: "Enter"`}}
	if got := actions[0].Lines(); !slices.Equal(got, want) || *actions[0].Ops[0].Text != "ada" {
		t.Errorf("lines = %+v of %+v", got, actions)
	}
}

func TestALogCutAnywhereSaysSoAndCallsNothingUnrun(t *testing.T) {
	s, id := open(t)
	for range 2 {
		perform(s, id, Action{Tool: "browser.act", Ops: threeOps[:2], Steps: []protocol.Step{worked, worked}}).End(Action{})
	}
	must.Get(s.Close(id, ReasonAgent, ""))
	whole := must.Get(os.ReadFile(s.path(id, actionsFile)))
	for size := range len(whole) + 1 {
		if size > 0 && whole[size-1] != '\n' && size%37 != 0 {
			continue
		}
		must.Pass(t, os.WriteFile(s.path(id, actionsFile), whole[:size], 0o600))
		r, actions, err := s.Read(id)
		must.Pass(t, err)
		got, cut := outcomesOf(actions), size < len(whole)
		if len(actions) != 2 || (len(r.Notices) == 1) != cut || strings.Contains(got, "unknown") != cut ||
			strings.Contains(got, "not_run") || strings.Contains(got, "cut_off") {
			t.Fatalf("at %d of %d bytes: %s, %v", size, len(whole), got, r.Notices)
		}
	}
}

func TestLostActionsKeepTheirPlace(t *testing.T) {
	s, id := open(t)
	s.Append(id, Action{Tool: "first"})
	kept := must.Get(os.ReadFile(s.path(id, actionsFile)))
	// No line can be added to a folder.
	must.Pass(t, os.Remove(s.path(id, actionsFile)))
	must.Pass(t, os.Mkdir(s.path(id, actionsFile), 0o700))
	s.Append(id, Action{Tool: "lost"})
	s.Append(id, Action{Tool: "lost"})
	must.Pass(t, os.Remove(s.path(id, actionsFile)))
	must.Pass(t, os.WriteFile(s.path(id, actionsFile), kept, 0o600))

	if got := outcomesOf(actionsOf(NewStore(s.dir), id)); got != "done[] unknown[]" {
		t.Errorf("another process reads %s", got)
	}
	s.Append(id, Action{Tool: "last"})
	if r := must.Get(s.Close(id, ReasonAgent, "")); len(r.Notices) != 1 || !strings.Contains(r.Notices[0].Text, "refused a write") {
		t.Errorf("notices = %v", r.Notices)
	}
	if actions := actionsOf(s, id); len(actions) != 4 || outcomesOf(Fold(actions)) != "done[] unknown[] done[]" {
		t.Errorf("actions = %+v", actions)
	}
}

func TestVersion1Reads(t *testing.T) {
	const (
		id     = "s-aaaaaaaaaa"
		record = `{"version":1,"kind":"session","url":"http://a.example/","title":"Shop",` +
			`"opened":"2026-12-29T11:23:46Z","closed":"2026-12-29T11:23:49Z","reason":"closed","actions":3}`
		times = `"started":"2026-12-29T11:23:46Z","ended":"2026-12-29T11:23:47Z"`
		log   = `{"tool":"browser.open",` + times + `,"url":"http://a.example/","title":"Shop"}
{"tool":"browser.act",` + times + `,"ops":[{"op":"click"},{"op":"key"}],"error":"cancelled","error_kind":"cancelled"}
{"tool":"browser.click",` + times + `,"ops":[{"op":"click"}],"steps":[{"op":"click","ok":true}],"url":"http://a.example/done","title":"Thanks"}
`
	)
	s := NewStore(t.TempDir())
	must.Pass(t, os.Mkdir(s.Dir(id), 0o700))
	must.Pass(t, os.WriteFile(s.path(id, recordFile), []byte(record), 0o600))
	must.Pass(t, os.WriteFile(s.path(id, actionsFile), []byte(log), 0o600))
	// That version did not write how far a cancelled batch had got.
	if got := outcomesOf(actionsOf(s, id)); got != "done[] cut_off[unknown unknown] done[done]" {
		t.Errorf("outcomes = %s", got)
	}
	if past := must.Get(s.Find(Query{Words: "thanks", Limit: 1})).Past; len(past) != 1 || past[0].Latest().Title != "Thanks" || past[0].Incomplete {
		t.Errorf("found %+v", past)
	}
	must.Pass(t, os.Truncate(s.path(id, actionsFile), int64(strings.IndexByte(log, '\n')+1)))
	if r, actions, _ := s.Read(id); outcomesOf(actions) != "done[] unknown[] unknown[]" || len(r.Notices) != 1 {
		t.Errorf("cut short, it reads as %s with %v", outcomesOf(actions), r.Notices)
	}
	if !bytes.Equal(must.Get(os.ReadFile(s.path(id, recordFile))), []byte(record)) {
		t.Error("reading changed the record")
	}
}

func TestArgumentsReadAsWritten(t *testing.T) {
	action := Action{Args: map[string]any{"tabId": 1690561394, "viewport": map[string]any{"width": 360, "height": 640}, "find": "a b"}}
	if got := action.Lines()[0].Text; got != `find: "a b", tabId: 1690561394, viewport: {height: 640, width: 360}` {
		t.Error(got)
	}
}
