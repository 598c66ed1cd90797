package trace

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tabwire/host/internal/mask"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// runningAction waits in memory for its end, since only that tells whether its text is safe to write.
type runningAction struct {
	protocol.RecordedAction
	started float64
}

func (w *Writer) action(at float64, action protocol.RecordedAction) error {
	if action.Step == nil {
		w.running[action.ID] = runningAction{action, at}
		return nil
	}
	started := max(cmp.Or(w.running[action.ID].started, at), w.segment.started)
	delete(w.running, action.ID)

	op, step, masker := action.Op, *action.Step, w.masker
	typed := records.TypedTexts(op)
	// An op that failed may have been meant for a password field.
	if action.Secret || step.Secret || !step.OK || records.SignsIn(op) || slices.ContainsFunc(typed, masker.Is) {
		op, masker = records.WithoutTypedText(op), masker.With(typed...)
		for _, text := range typed {
			quoted, _ := json.Marshal(text)
			step.Text = strings.ReplaceAll(step.Text, string(quoted), mask.Hidden)
		}
	}
	params, err := paramsOf(op, masker)
	if err != nil {
		return err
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
	return w.segment.write(eventsFile, append(events, after)...)
}

func paramsOf(op protocol.Op, masker *mask.Masker) (object, error) {
	var params object
	data, err := json.Marshal(op)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &params); err != nil {
		return nil, err
	}
	delete(params, "op")
	for name, value := range params {
		switch value := value.(type) {
		case string:
			params[name] = masker.Text(value)
		case []any, object:
			text, _ := json.Marshal(value)
			params[name] = masker.Body(string(text))
		}
	}
	if op.URL != "" {
		params["url"] = masker.URL(op.URL)
	}
	return params, nil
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
