package records

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"time"

	"tabwire/host/internal/disk"
	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

// Entry writes one call as it goes. A line that cannot be written never fails the call: the record gets a notice.
// A nil Entry writes nothing.
type Entry struct {
	store  *Store
	live   *live
	number int
	// action is as the agent sent it, with the steps so far, which masker has followed.
	action Action
	masker mask.Masker
	ended  bool
}

// Begin writes the start of a call, before anything is done. Pass the ops as the agent sent them.
// It gives nil unless this store has the record open.
func (s *Store) Begin(id string, action Action) *Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.newEntry(id, action)
	if e != nil {
		e.write(line{Event: callStarted, Action: masked(e.waryFrom(0), action)})
	}
	return e
}

// Append writes a call that is over already, if this store has the record open.
func (s *Store) Append(id string, action Action) {
	s.mu.Lock()
	e := s.newEntry(id, action)
	s.mu.Unlock()
	e.End(action)
}

func (s *Store) newEntry(id string, action Action) *Entry {
	l := s.live[id]
	if l == nil || !l.IsOpen() {
		return nil
	}
	l.Actions++
	return &Entry{store: s, live: l, number: l.Actions, action: action, masker: l.masker}
}

// waryFrom takes the text of the ops that have not run for passwords, as it may turn out to be.
func (e *Entry) waryFrom(index int) *mask.Masker {
	var typed []string
	for _, op := range e.action.Ops[index:] {
		typed = append(typed, mask.Typed(op)...)
	}
	return e.masker.With(typed...)
}

// Progress writes the element or the end of an op.
func (e *Entry) Progress(p protocol.LinkProgressParams) {
	if e == nil {
		return
	}
	e.store.mu.Lock()
	defer e.store.mu.Unlock()
	a := &e.action
	if e.ended || p.Index != len(a.Steps) || p.Index >= len(a.Ops) {
		return
	}
	l := line{Event: opAimed, Index: p.Index, Time: time.Now()}
	if p.Step == nil {
		a.Target, l.Target = p.Target, e.masker.Unusual(p.Target)
	} else {
		op := a.Ops[p.Index]
		ended := Action{Ops: []protocol.Op{op}, Steps: []protocol.Step{*p.Step}, TabID: p.Tab, URL: p.URL, Title: p.Title}
		l.Event, l.Action = opEnded, masked(e.waryFrom(p.Index+1), ended)
		e.masker.Follow(op, p.Step.Secret)
		a.advance(*p.Step, p.Tab, p.URL, p.Title)
	}
	e.write(l)
}

// End writes how the call ended: the steps, page and error of result. Where that has none, those seen so far stand.
func (e *Entry) End(result Action) {
	if e == nil {
		return
	}
	e.store.mu.Lock()
	defer e.store.mu.Unlock()
	a := e.action
	a.Ended, a.Error, a.ErrorKind = cmp.Or(result.Ended, time.Now()), result.Error, result.ErrorKind
	if len(result.Steps) > 0 {
		a.Steps, a.Target = slices.Clone(result.Steps), ""
	}
	if a.TabID = cmp.Or(result.TabID, a.TabID); result.URL != "" || result.Title != "" {
		a.URL, a.Title = result.URL, result.Title
	}
	e.ended = true
	e.write(line{Event: callEnded, Action: masked(&e.live.masker, a)})
}

// write needs the store's lock. The record may have closed meanwhile.
func (e *Entry) write(l line) {
	l.Call = e.number
	e.live.visit(l.URL, l.Title)
	text, err := json.Marshal(l)
	if err == nil {
		err = disk.Append(e.store.path(e.live.ID, actionsFile), append(text, '\n'))
	}
	if err == nil {
		e.live.LogBytes += int64(len(text)) + 1
		return
	}
	if e.live.Incomplete {
		return
	}
	slog.Warn("cannot record an action", "record", e.live.ID, "error", err)
	if refusal, ok := errors.AsType[*fs.PathError](err); ok {
		err = refusal.Err
	}
	e.live.markIncomplete(fmt.Sprintf("%s (%v)", causeRefused, err), time.Now())
	e.live.unsaved = true
	// An empty file needs no room, so it can tell other processes, and the next service, what record.json cannot.
	_ = os.WriteFile(e.store.path(e.live.ID, incompleteFile), nil, 0o600)
}
