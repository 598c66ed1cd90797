package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// Exported is a flow that was written from a record.
type Exported struct {
	YAML string `json:"text"`
	// Variables must be set for it to run. They stand for what the record hid.
	Variables []string `json:"variables"`
	// Notes say what may not last. Each is also a comment in the flow.
	Notes []string `json:"notes"`
	// Gaps counts the values that a person must write in before it runs.
	Gaps int `json:"gaps"`
}

// draft is an exported step. The strings in its arguments are templates.
type draft struct {
	key, tool string
	with      map[string]any
	notes     []string
}

type exporter struct {
	Exported
	drafts []draft
	// notes wait for the next step.
	notes []string
	// severalSessions makes each step name its own.
	severalSessions bool
}

// trail follows one source's tabs, whose ids will differ in a replay.
type trail struct {
	Source
	// opened is the key of the step that opens the session.
	opened string
	// target is the tab that the agent was on, and replaying the one that the steps so far end on. Zero is unknown.
	target, replaying int
	// keys gives the step whose result names a tab, and urls what the tab last showed.
	keys, urls map[int]string
	// pictures gives each tab's last screenshot, unless a step takes it already.
	pictures map[int]*performed
}

// Export turns what was done into tool steps. It leaves out what failed, and what only looked.
// Each of vars takes the place of its value.
func Export(name string, sources []Source, vars Vars) (Exported, error) {
	type event struct {
		when time.Time
		add  func()
	}
	x := &exporter{Exported: Exported{Variables: []string{}, Notes: []string{}}}
	var events []event
	sessions := 0
	for _, source := range sources {
		t := &trail{Source: source, keys: map[int]string{}, urls: map[int]string{}, pictures: map[int]*performed{}}
		when := source.Opened
		for _, action := range records.Fold(source.Calls) {
			// A lost action has no time, and keeps its place after the one before.
			when = cmp.Or(action.Started, when)
			events = append(events, event{when, func() { x.action(t, action) }})
		}
		if source.Kind == records.KindSession {
			sessions++
		}
		// Only so many sessions can be open at once, so one that made room for another must close again.
		if source.Kind == records.KindSession && !source.IsOpen() &&
			slices.ContainsFunc(sources, func(other Source) bool { return other.Opened.After(source.Closed) }) {
			events = append(events, event{source.Closed, func() { x.add(t, "close", protocol.MethodSessionClose, nil) }})
		}
	}
	x.severalSessions = sessions > 1
	slices.SortStableFunc(events, func(a, b event) int { return a.when.Compare(b.when) })
	for _, e := range events {
		e.add()
	}
	if len(x.drafts) == 0 {
		return Exported{}, errors.New("nothing that was done there succeeded or changed anything, so there is no step to export")
	}
	if err := substitute(x.drafts, vars); err != nil {
		return Exported{}, err
	}
	last := &x.drafts[len(x.drafts)-1]
	last.notes = append(last.notes, x.notes...)
	for _, step := range x.drafts {
		for _, note := range step.notes {
			x.Notes = append(x.Notes, step.key+": "+note)
		}
	}
	var err error
	x.YAML, err = writeFlow(name, x.drafts, x.Variables, vars)
	return x.Exported, err
}

func (x *exporter) note(format string, args ...any) {
	x.notes = append(x.notes, fmt.Sprintf(format, args...))
}

// gap returns a value that the check refuses, so that a flow with a hole in it cannot run.
func (x *exporter) gap(format string, args ...any) string {
	x.Gaps++
	x.note(format, args...)
	return asTemplate(todo)
}

// add appends a step and returns its key.
func (x *exporter) add(t *trail, verb, tool string, with map[string]any) string {
	if with == nil {
		with = map[string]any{}
	}
	if x.severalSessions && t.opened != "" {
		with["session"] = asTemplate("steps." + t.opened + ".session")
	}
	key := fmt.Sprintf("%s-%d", verb, len(x.drafts)+1)
	x.drafts, x.notes = append(x.drafts, draft{key, tool, with, x.notes}), nil
	return key
}

// tool is a tab tool's name in the family of this source.
func (t *trail) tool(name string) string {
	if t.Kind == records.KindSession {
		return protocol.SessionToolFor(name)
	}
	return name
}

// arrive notes that a step ends on a tab.
func (t *trail) arrive(key string, tab int) {
	if t.replaying = tab; tab != 0 && t.keys[tab] == "" {
		t.keys[tab] = key
	}
}

func (t *trail) tabID(tab int) string { return asTemplate("steps." + t.keys[tab] + ".tabId") }

func (x *exporter) action(t *trail, action records.Action) {
	args, _ := action.Args.(map[string]any)
	named, _ := args["tabId"].(float64)
	tab := cmp.Or(int(named), t.target)
	switch {
	case action.Outcome == records.Unknown:
		x.lost(t)
	case action.Tool == protocol.MethodSessionOpen:
		t.opened = x.add(t, "open", action.Tool, x.kept(args, "url", "profile", "viewport", "view", "dialog", "dialog_text"))
		t.arrive(t.opened, action.TabID)
	case action.Outcome == records.Refused:
	case action.Ops != nil || action.Tool == protocol.MethodAssert:
		x.batch(t, action, tab)
	case action.Outcome == records.CutOff || action.Outcome == records.Running:
		if action.Tool == t.tool(protocol.MethodNavigate) || action.Tool == t.tool(protocol.MethodTabs) {
			x.note("a call of %s had not finished and is left out, though it may have changed the page", action.Tool)
		}
	case action.Error != "":
	case action.Tool == t.tool(protocol.MethodNavigate):
		x.navigate(t, action, args, tab)
	case action.Tool == t.tool(protocol.MethodScreenshot):
		t.pictures[action.TabID] = pictureOf(action)
	case action.Tool != t.tool(protocol.MethodTabs):
	case args["action"] == "new":
		t.arrive(x.add(t, "tab", action.Tool, x.kept(args, "action", "url", "browser")), action.TabID)
	case args["action"] == "close":
		x.closeTab(t, tab)
		return
	}
	if action.TabID != 0 {
		t.target = action.TabID
		t.urls[action.TabID] = cmp.Or(action.URL, t.urls[action.TabID])
	}
}

// lost adds a step that cannot run in the place of actions that the record has lost.
func (x *exporter) lost(t *trail) {
	op := x.gap("the record has lost actions here (`tabwire sessions show %s` says why); write their ops, or remove this step", t.ID)
	x.add(t, "missing", t.tool(protocol.MethodAct), map[string]any{"ops": []any{map[string]any{"op": op}}})
}

func (x *exporter) navigate(t *trail, action records.Action, args map[string]any, tab int) {
	// A replay must not take over whichever tab the user happens to be on.
	fresh := args["new_tab"] == true || t.Kind == records.KindRun && t.keys[action.TabID] == "" && t.keys[tab] == ""
	if !fresh {
		x.moveTo(t, tab)
	}
	with := x.kept(args, "url", "dialog", "dialog_text")
	if fresh {
		with["new_tab"] = true
	}
	t.arrive(x.add(t, "navigate", action.Tool, with), action.TabID)
}

func (x *exporter) batch(t *trail, action records.Action, tab int) {
	ops := action.Ops
	if action.Tool == protocol.MethodAssert {
		ops = []protocol.Op{assertionOf(action.Args)}
	}
	// The first failure stops a batch, so the ops that worked are its first.
	ran := 0
	for ran < min(len(ops), len(action.Steps)) && action.Steps[ran].OK {
		ran++
	}
	kept, picture := t.needed(ops[:ran], action, tab)
	if len(kept) > 0 {
		if tab == 0 && len(t.keys) == 0 && protocol.Opening(ops).Is(protocol.OpensURL) {
			x.add(t, "tab", t.tool(protocol.MethodTabs), map[string]any{"action": "new"})
		} else {
			x.moveTo(t, tab)
		}
		if picture != nil {
			x.add(t, picture.Op.Op, t.tool(protocol.MethodAct), map[string]any{"ops": []any{x.op(picture.Op, picture.step)}})
		}
		var lasting []any
		for _, each := range kept {
			lasting = append(lasting, x.op(each.Op, each.step))
		}
		t.arrive(x.add(t, kept[len(kept)-1].Op.Op, t.tool(protocol.MethodAct), map[string]any{"ops": lasting}), action.TabID)
	}
	switch unfinished := action.Outcome == records.CutOff || action.Outcome == records.Running; {
	case ran == len(ops):
	case unfinished && ran < len(action.Ops):
		x.note("a batch got no further than its %s, which may have changed the page; %d of its %d ops are left out",
			ops[ran].Op, len(ops)-ran, len(ops))
	case slices.Contains(uncertainKinds, action.ErrorKind) && !ops[ran].Is(protocol.OnlyLooks):
		x.note("an earlier %s failed as %s and is left out, though it may have changed the page", ops[ran].Op, action.ErrorKind)
	}
}

// uncertainKinds are failures that can come after input was sent.
var uncertainKinds = []protocol.Kind{
	protocol.KindOutcomeUnknown, protocol.KindTimeout, protocol.KindCancelled, protocol.KindNotApplied,
	protocol.KindLoadFailed, protocol.KindScriptError, protocol.KindPageBlocked, protocol.KindDialogOpen,
}

// moveTo adds the step that puts a replay on the tab where the agent acted next.
func (x *exporter) moveTo(t *trail, tab int) {
	tabs := t.tool(protocol.MethodTabs)
	switch {
	case tab == t.replaying && len(t.keys) > 0:
	case t.keys[tab] != "":
		t.arrive(x.add(t, "tab", tabs, map[string]any{"action": "select", "tabId": t.tabID(tab)}), tab)
	case t.urls[tab] != "":
		x.note("the agent went to a tab that no step opens, so this opens its address anew")
		t.arrive(x.add(t, "tab", tabs, map[string]any{"action": "new", "url": x.text(t.urls[tab], "")}), tab)
	default:
		address := x.gap("the agent acted on a tab without looking at it first; write the address that it showed")
		t.arrive(x.add(t, "tab", tabs, map[string]any{"action": "new", "url": address}), tab)
	}
}

func (x *exporter) closeTab(t *trail, tab int) {
	if t.keys[tab] == "" && (tab != 0 || len(t.keys) == 0) {
		x.note("the agent closed a tab that no step opens, which is left out")
		return
	}
	with := map[string]any{"action": "close"}
	if tab == t.target {
		// The browser picks the next target, and picks the same in a replay.
		x.moveTo(t, tab)
		t.target = 0
	} else {
		with["tabId"] = t.tabID(tab)
	}
	if x.add(t, "tab", t.tool(protocol.MethodTabs), with); tab == t.replaying {
		t.replaying = 0
	}
}
