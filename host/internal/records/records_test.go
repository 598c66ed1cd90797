package records

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/disk"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

func open(t *testing.T) (*Store, string) {
	s := NewStore(filepath.Join(t.TempDir(), "records"))
	return s, must.Get(s.Create(Record{Kind: KindSession, Owner: "me"})).ID
}

func actionsOf(s *Store, id string) []Action {
	_, actions, err := s.Read(id)
	must.Do(err)
	return actions
}

// perform writes the start of an action and each of its steps.
func perform(s *Store, id string, action Action) *Entry {
	entry := s.Begin(id, Action{Tool: action.Tool, Started: time.Now(), Args: action.Args, Ops: action.Ops})
	for i, step := range action.Steps {
		entry.Progress(protocol.LinkProgressParams{Index: i, Target: step.Target})
		entry.Progress(protocol.LinkProgressParams{Index: i, Step: &step, URL: action.URL, Title: action.Title})
	}
	return entry
}

func stored(s *Store, id string) string {
	return string(must.Get(os.ReadFile(filepath.Join(s.Dir(id), actionsFile)))) +
		string(must.Get(os.ReadFile(filepath.Join(s.Dir(id), recordFile))))
}

func TestACrashLosesOnlyTheLineItTore(t *testing.T) {
	s, id := open(t)
	s.Append(id, Action{Tool: "browser.open", URL: "https://shop.example/", Title: "Shop"})
	s.Append(id, Action{Tool: "browser.click", URL: "https://shop.example/cart", Title: "Cart"})
	must.Pass(t, s.Refuse(id, Refusal{Address: "localhost:1"}))
	path := filepath.Join(s.Dir(id), actionsFile)
	must.Pass(t, os.WriteFile(path, append(must.Get(os.ReadFile(path)), `{"tool":"bro`...), 0o600))
	finished := must.Get(s.Create(Record{Kind: KindRun})).ID
	must.Get(s.Close(finished, ReasonRunEnded, ""))

	neighbour := NewStore(s.dir)
	neighbour.service = "another.sock"
	must.Get(neighbour.Create(Record{Kind: KindSession}))

	restarted := NewStore(s.dir)
	recovered := must.Get(restarted.Recover())
	if len(recovered) != 1 {
		t.Fatalf("recovered %+v", recovered)
	}
	if r := recovered[0]; r.ID != id || r.Reason != ReasonServiceKilled || r.Actions != 2 || len(r.Refused) != 1 || r.Title != "Shop" {
		t.Errorf("recovered %+v", r)
	}
	if actions := actionsOf(restarted, id); len(actions) != 3 || actions[1].Tool != "browser.click" || !actions[2].IsLost() {
		t.Errorf("actions = %+v", actions)
	}
	if r := must.Get(restarted.Close(finished, ReasonIdle, "")); r.Reason != ReasonRunEnded {
		t.Errorf("closing again changed the reason to %s", r.Reason)
	}
}

func TestARecordIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	s, id := open(t)
	s.Append(id, Action{})
	for _, name := range []string{"..", ".", recordFile, actionsFile} {
		if mode := must.Get(os.Stat(filepath.Join(s.Dir(id), name))).Mode(); mode.Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, mode)
		}
	}
}

func TestANewerRecordIsNeitherReadNorChanged(t *testing.T) {
	s, id := open(t)
	const newer = `{"opened":{"at":1},"actions":[],"version":3}`
	path := filepath.Join(s.Dir(id), recordFile)
	must.Pass(t, os.WriteFile(path, []byte(newer), 0o600))
	s = NewStore(s.dir)
	_, getErr := s.Get(id)
	for _, err := range []error{getErr, s.Notice(id, "x"), s.Delete(id)} {
		if !errors.Is(err, disk.ErrNewer) {
			t.Errorf("got %v", err)
		}
	}
	if len(must.Get(s.Recover())) != 0 || string(must.Get(os.ReadFile(path))) != newer {
		t.Error("the record was changed")
	}
}

func TestOnlyClosedRecordsAreDeletedAndOnlyByTheirID(t *testing.T) {
	s, id := open(t)
	for _, climbing := range []string{"", "..", "../records/" + id, id + "/", id + "\n"} {
		if err := s.Delete(climbing); !errors.Is(err, ErrNotFound) {
			t.Errorf("Delete(%q) = %v", climbing, err)
		}
	}
	must.Pass(t, s.Expire(time.Now().Add(time.Hour)))
	if err := s.Delete(id); !errors.Is(err, ErrOpen) {
		t.Errorf("Delete = %v", err)
	}
	closed := must.Get(s.Close(id, ReasonAgent, "")).Closed
	must.Pass(t, s.Expire(closed.Add(-time.Second)))
	must.Get(s.Get(id))
	must.Pass(t, s.Expire(closed.Add(time.Second)))
	if _, err := os.Stat(s.Dir(id)); err == nil {
		t.Error("the expired folder is still there")
	}
}

func TestAPasswordIsKeptNowhere(t *testing.T) {
	const password = `hunter 2&"*`
	typing := protocol.Op{Op: "type", Ref: "e2", Text: new(password)}
	typed := Action{Ops: []protocol.Op{typing}, Steps: []protocol.Step{{OK: true, Secret: true}}}
	for name, actions := range map[string][]Action{
		"typed":     {typed},
		"never ran": {{Ops: []protocol.Op{{Op: "click"}, typing}, Steps: []protocol.Step{{}}}},
		"failed": {{
			Ops: []protocol.Op{typing}, Steps: []protocol.Step{{Text: "type " + password}}, Error: `cannot type "hunter 2&\"*"`,
		}},
		"named before it is typed": {{
			Ops:   []protocol.Op{{Op: "eval", Script: "x = '" + password + "'"}, {Op: "type", Text: new(password)}, typing},
			Steps: []protocol.Step{{OK: true}, {OK: true, Text: "typed " + password}, {OK: true, Secret: true}},
		}},
		"under a misspelt name": {RefusedCall("browser.act", []byte(`{"ops":[{"op":"type","txt":"hunter"}],"text":["hunter"]}`), &protocol.Error{})},
		"in ops given as text":  {RefusedCall("browser.act", []byte(`{"ops":"[{\"text\":\"hunter\"}]"}`), &protocol.Error{})},
		"in the arguments":      {{Args: protocol.ActParams{Ops: typed.Ops}, Ops: typed.Ops, Steps: typed.Steps}},
		"sent by GET":           {typed, {Title: "Hi " + password, URL: "http://a.example/?p=hunter+2%26%22*"}},
		"sent by a page that is not UTF-8": {
			{Ops: []protocol.Op{{Op: "type", Text: new("hunter ü€")}}, Steps: typed.Steps},
			{URL: "http://a.example/?p=hunter+%FC%80"},
		},
		"carried on in another address": {typed, {URL: "http://a.example/?next=%2F%3Fp%3Dhunter%2B2%2526%2522*"}},
		"typed again in a field that shows it": {typed, {
			Ops: typed.Ops, Steps: []protocol.Step{{OK: true, Text: `typed "hunter 2&\"*"`}},
		}},
		"in a script": {typed, {Ops: []protocol.Op{{Op: "eval", Script: "x == '" + password + "'"}}}},
		"in a URL": {{
			Args: protocol.NavigateParams{URL: "me:hunter@a.example"}, Error: "failed: https://me:hunter@a.example/",
		}},
		"given to a page's tool": {{Ops: []protocol.Op{{Op: "tool", Input: map[string]any{"newPassword": password}}}}},
	} {
		s, id := open(t)
		for _, action := range actions {
			perform(s, id, action).End(action)
		}
		if text := stored(s, id); strings.Contains(text, "hunter") || !strings.Contains(text, protocol.Hidden) {
			t.Errorf("%s: %s", name, text)
		}
	}
	if *typed.Ops[0].Text != password {
		t.Error("masking changed the caller's op")
	}
}

func TestWhatAReplayNeedsIsKept(t *testing.T) {
	s, id := open(t)
	s.Append(id, Action{
		Ops: []protocol.Op{
			{Op: "type", Text: new("ada@example.com")},
			{Op: "type", Selector: "[type=password]", Text: new("password")},
			{Op: "key", Key: "Enter"},
			{Op: "key", Key: "x"},
		},
		Steps: []protocol.Step{{OK: true}, {OK: true, Secret: true, Selector: "#password"}, {OK: true, Secret: true}, {OK: true, Secret: true}},
	})
	got := actionsOf(s, id)[0]
	if *got.Ops[0].Text != "ada@example.com" || *got.Ops[1].Text != protocol.Hidden || got.Ops[1].Selector != "[type=password]" ||
		got.Steps[1].Selector != "#password" || got.Ops[2].Key != "Enter" || got.Ops[3].Key != protocol.Hidden {
		t.Errorf("stored %s", stored(s, id))
	}
}
