package trace

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"tabwire/protocol"
)

// runningAction waits in memory for its end, since only that tells whether its text is safe to write.
type runningAction struct {
	protocol.RecordedAction
	tab     int
	started float64
	// held is what the tab reported meanwhile, if the op types.
	held []protocol.LinkRecordParams
}

func (w *Writer) action(tab int, at float64, action protocol.RecordedAction) error {
	if action.Step == nil {
		w.running[action.ID] = &runningAction{RecordedAction: action, tab: tab, started: at}
		return nil
	}
	running := cmp.Or(w.running[action.ID], &runningAction{started: at})
	op, step, started := action.Op, *action.Step, max(running.started, w.segment.started)
	step.Secret = step.Secret || action.Secret
	heldErr := w.release(running, at, step.Secret)
	delete(w.running, action.ID)

	params, masker := w.masker.Op(op, step)
	delete(params, "op")
	for name, value := range params {
		switch value := value.(type) {
		case string:
			params[name] = w.masker.Text(value)
		case []any, object:
			text, _ := json.Marshal(value)
			params[name] = string(text)
		}
	}
	if step.Target != "" {
		params["element"] = masker.Text(step.Target)
	}
	events := []object{{
		"type": "before", "callId": action.ID, "startTime": started,
		"class": "Tabwire", "method": op.Op, "title": titleOf(op.Op, params), "params": params,
	}}
	if action.Point != nil {
		events = append(events, object{"type": "input", "callId": action.ID, "point": action.Point})
	}
	after := object{"type": "after", "callId": action.ID, "endTime": max(at, started)}
	if outcome := masker.Text(step.Text); step.OK {
		events = append(events, object{"type": "log", "callId": action.ID, "time": at, "message": outcome})
	} else {
		after["error"] = object{"name": "Error", "message": outcome, "stack": ""}
	}
	return errors.Join(heldErr, w.segment.write(eventsFile, append(events, after)...))
}

// release writes what was held during an op.
func (w *Writer) release(running *runningAction, at float64, secret bool) (err error) {
	if secret && (running.Op.Is(protocol.EntersText) || running.Op.Key != "") {
		w.typing = append(w.typing, [2]float64{running.started, at})
	}
	for _, m := range running.held {
		err = errors.Join(err, w.write(m))
	}
	running.held = nil
	return err
}

// duringPassword reports whether a password was being typed, which a page may give away key by key.
func (w *Writer) duringPassword(at float64) bool {
	return slices.ContainsFunc(w.typing, func(times [2]float64) bool { return times[0] <= at && at <= times[1] })
}

// titleOf names params in braces for the viewer to fill in, so that braces in page text stay text.
func titleOf(op string, params object) string {
	title := strings.ReplaceAll(op, "_", " ")
	for _, choices := range [][]string{{"element", "selector", "ref"}, {"url", "text", "value", "key", "name", "contains", "dy", "ms"}} {
		if i := slices.IndexFunc(choices, func(name string) bool { return params[name] != nil }); i >= 0 {
			title += " {" + choices[i] + "}"
		}
	}
	return title
}
