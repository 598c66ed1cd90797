package records

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

// masked is an action as it may be stored. The masker learns its passwords, for the actions that follow.
func masked(masker *mask.Masker, action Action) Action {
	ops, steps := action.Ops, slices.Concat(action.Steps, make([]protocol.Step, len(action.Ops)+1))
	// A tool that navigates has its answer to a dialog among its arguments.
	answer := protocol.Op{DialogText: mask.Convert[protocol.Op](action.Args).DialogText}
	if answer.DialogText != nil {
		masker.Follow(answer, steps[0].Secret)
	}
	for i, op := range ops {
		masker.Follow(op, steps[i].Secret)
	}
	action.Ops, action.Steps = slices.Clone(ops), steps[:len(action.Steps)]
	wary := masker
	for i, op := range ops {
		var args map[string]any
		args, wary = wary.Op(op, steps[i])
		action.Ops[i] = mask.Convert[protocol.Op](args)
	}
	for i, step := range action.Steps {
		step.Text, step.Target = wary.Text(step.Text), masker.Unusual(step.Target)
		step.Selector, step.ToSelector = masker.Unusual(step.Selector), masker.Unusual(step.ToSelector)
		step.Value, step.File, step.Picture = nil, nil, nil
		action.Steps[i] = step
	}
	action.Error, action.Title, action.URL = wary.Text(action.Error), masker.Text(action.Title), masker.URL(action.URL)
	action.Target = masker.Unusual(action.Target)
	args := masker.Args(action.Args)
	if len(ops) > 0 {
		delete(args, "ops")
	}
	delete(args, "session")
	if answer.DialogText != nil {
		args["dialog_text"] = mask.Hidden
	}
	if action.Args = nil; len(args) > 0 {
		action.Args = args
	}
	return action
}

// Masked is a page as an open record would store it, for showing one that no action has told of.
func (s *Store) Masked(id string, page Page) Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	masker := new(mask.Masker)
	if l := s.live[id]; l != nil {
		masker = &l.masker
	}
	return Page{URL: masker.URL(page.URL), Title: masker.Text(page.Title)}
}

// maxRefusedBytes bounds what is kept of arguments that nothing has checked.
const maxRefusedBytes = 16 << 10

// typedArgs can hold what was meant for a password field.
var typedArgs = []string{"ops", "text", "value", "values", "key", "dialog_text"}

// RefusedCall is the action of a call whose arguments are wrong. Since a password may be
// under any misspelt name, only the values of known arguments that type nothing are kept.
func RefusedCall(tool string, raw json.RawMessage, failure *protocol.Error) Action {
	action := Action{Tool: tool, Started: time.Now(), Error: failure.Message, ErrorKind: failure.Data.Kind}
	var args map[string]any
	if len(raw) > maxRefusedBytes || json.Unmarshal(raw, &args) != nil {
		return action
	}
	method, _ := protocol.Lookup(tool)
	known := protocol.ArgNames(slices.Concat(protocol.ArgsOf(reflect.TypeOf(method.Params)), protocol.ArgsOf(reflect.TypeFor[protocol.Op]())))
	action.Args = mask.Walk("", args, func(name string, value any) any {
		switch value.(type) {
		case string, float64:
			if !slices.Contains(known, name) || slices.Contains(typedArgs, name) {
				return mask.Hidden
			}
		}
		return value
	})
	return action
}
