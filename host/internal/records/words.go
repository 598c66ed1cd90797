package records

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tabwire/host/internal/mask"
)

// Line is what people are told of one op, or of a call that has none.
type Line struct {
	// Outcome is empty on a line that only gives the call's arguments.
	Outcome Outcome
	Text    string
	// Script is the one that the op ran, or was to run.
	Script string
}

// Words is the outcome as people read it.
func (o Outcome) Words() string {
	if o == NotRun {
		return "never ran"
	}
	return strings.ReplaceAll(string(o), "_", " ")
}

// Lines say what an action did, and what it was asked to do and did not. Its Error says why.
func (a Action) Lines() []Line {
	var lines []Line
	args := mask.Convert[map[string]any](a.Args)
	if args["url"] == any(a.URL) {
		delete(args, "url") // It is shown as the page.
	}
	if len(args) > 0 {
		lines = append(lines, Line{Text: members(args)})
	}
	for i, op := range a.Ops {
		line := Line{Outcome: a.OpOutcomes[i], Script: op.Script}
		var target string
		if i < len(a.Steps) {
			target = a.Steps[i].Target
		} else if i == len(a.Steps) {
			target = a.Target
		}
		asked := mask.Convert[map[string]any](op)
		for _, name := range []string{"op", "ref", "selector", "script"} {
			delete(asked, name)
		}
		words := []string{op.Op, cmp.Or(target, op.Ref, op.Selector), members(asked)}
		line.Text = strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
		if i < len(a.Steps) && a.Steps[i].OK {
			line.Text = a.Steps[i].Text
		}
		lines = append(lines, line)
	}
	// A navigation has a step and no op.
	for _, step := range a.Steps[min(len(a.Ops), len(a.Steps)):] {
		if step.OK {
			lines = append(lines, Line{Outcome: Done, Text: step.Text})
		}
	}
	return lines
}

func members(object map[string]any) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(object)) {
		parts = append(parts, name+": "+readable(object[name]))
	}
	return strings.Join(parts, ", ")
}

// readable writes decoded JSON much as JavaScript is written.
func readable(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		if value == mask.Hidden {
			return value
		}
		return strconv.Quote(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case map[string]any:
		return "{" + members(value) + "}"
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = readable(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(value)
}

// Fold leaves one of each stretch of lost actions.
func Fold(actions []Action) []Action {
	return slices.CompactFunc(slices.Clone(actions), func(a, b Action) bool { return a.IsLost() && b.IsLost() })
}
