package records

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"time"

	"tabwire/host/internal/disk"
	"tabwire/protocol"
)

// event is what a line of actions.jsonl tells of.
type event string

const (
	// callStarted has the call with all its ops, and starts the first.
	// Their text is hidden, since any may be bound for a password field.
	callStarted event = "start"
	// opAimed has the Target of an op that is taking its time.
	opAimed event = "op_target"
	// opEnded has one op, its step and any page that it led to. It starts the next.
	opEnded event = "op_end"
	// callEnded has the whole call, and replaces its earlier lines. It is the only line of version 1.
	callEnded event = ""
)

type line struct {
	// Call counts from 1, so a gap shows what is lost. Version 1 has no numbers.
	Call  int   `json:"call"`
	Event event `json:"event,omitempty"`
	// Index is the op's place in its call.
	Index int       `json:"index,omitempty"`
	Time  time.Time `json:"time,omitzero"`
	Action
}

const (
	causeRefused = "the disk refused a write"
	causeCut     = actionsFile + " was cut short or damaged"
	// maxLostInRow bounds the stand-ins that a damaged count can ask for.
	maxLostInRow = 10_000
)

// Read gives a record and its actions in the order of their starts. A stand-in takes the place of each
// action that is lost, and the record then has a notice that says so.
func (s *Store) Read(id string) (Record, []Action, error) {
	r, err := s.load(id)
	if err != nil {
		return Record{}, nil, err
	}
	actions, err := s.readLog(&r)
	return r, actions, err
}

// readLog also brings up to date what the record says of its log.
func (s *Store) readLog(r *Record) ([]Action, error) {
	calls, size, damaged := map[int]*Action{}, int64(0), false
	pages := Record{URL: r.URL, Title: r.Title}
	err := disk.EachLine(s.path(r.ID, actionsFile), func(text []byte) error {
		size += int64(len(text))
		var l line
		if json.Unmarshal(text, &l) != nil || l.Event == callEnded && l.Ended.IsZero() {
			damaged = true
			return nil
		}
		number := cmp.Or(l.Call, len(calls)+1)
		if calls[number] == nil {
			calls[number] = &Action{}
		}
		calls[number].take(l)
		pages.visit(l.URL, l.Title)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if r.Pages == nil || r.IsOpen() && !s.isLive(r.ID) {
		r.URL, r.Title, r.Pages = pages.URL, pages.Title, pages.Pages
	}

	var actions []Action
	last := 0
	fillTo := func(number int) {
		for range min(number-last, maxLostInRow) {
			actions, damaged = append(actions, Action{}), true
		}
	}
	for _, number := range slices.Sorted(maps.Keys(calls)) {
		fillTo(number - 1)
		actions, last = append(actions, *calls[number]), number
	}
	fillTo(r.Actions)
	r.Actions = len(actions)

	if marker, err := os.Stat(s.path(r.ID, incompleteFile)); err == nil {
		r.markIncomplete(causeRefused, marker.ModTime())
	}
	// The last line of an open record may be on its way.
	if log, err := os.Stat(s.path(r.ID, actionsFile)); damaged || size < r.LogBytes || err == nil && size < log.Size() && !r.IsOpen() {
		r.markIncomplete(causeCut, cmp.Or(r.Closed, r.Opened))
	}
	r.LogBytes = max(r.LogBytes, size)
	return judged(*r, actions), nil
}

func (a *Action) take(l line) {
	switch {
	case l.Event == callStarted, l.Event == callEnded:
		*a = l.Action
	case l.Index != len(a.Steps) || l.Index >= len(a.Ops):
		// An earlier line is lost, so this one has no place.
	case l.Event == opAimed:
		a.Target = l.Target
	case l.Event == opEnded && len(l.Ops) == 1 && len(l.Steps) == 1:
		a.Ops[l.Index] = l.Ops[0]
		a.advance(l.Steps[0], l.TabID, l.URL, l.Title)
	}
}

// advance notes the end of the next op.
func (a *Action) advance(step protocol.Step, tab int, url, title string) {
	a.Steps, a.Target = append(a.Steps, step), ""
	if url != "" {
		a.TabID, a.URL, a.Title = tab, url, title
	}
}

func judged(r Record, actions []Action) []Action {
	unended := CutOff
	if r.Incomplete {
		unended = Unknown
	} else if r.IsOpen() {
		unended = Running
	}
	for i := range actions {
		actions[i].judge(unended, r.Version > 1)
	}
	// Only a record that its own service closed knows how many calls there were.
	counted := !r.IsOpen() && r.Reason != ReasonServiceKilled
	if r.Incomplete && !counted && !slices.ContainsFunc(actions, func(a Action) bool { return a.Outcome == Unknown }) {
		return append(actions, Action{Outcome: Unknown})
	}
	return actions
}
