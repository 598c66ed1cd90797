package flow

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

// variablePrefix keeps a page, whose labels name the variables, from naming one that holds something else.
const variablePrefix = "FLOW_"

var (
	holdsRef = regexp.MustCompile(`(?i)(^|>>)` + protocol.WrittenRefPattern + `($|>>)`)
	// fragile matches the last resorts of the extension's choice: a position, or an id.
	fragile     = regexp.MustCompile(`>> nth=\d+( >>|$)|(^|>> )[\w-]+\[id="`)
	lastQuoted  = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"[^"]*$`)
	lastParam   = regexp.MustCompile(`[?&#;]([^=?&#;]+)=$`)
	notVariable = regexp.MustCompile(`[^A-Z0-9]+`)
)

// op returns an op that ran, with selectors for its refs and variables for what the record hid.
func (x *exporter) op(op protocol.Op, step protocol.Step) map[string]any {
	var label string
	if match := lastQuoted.FindStringSubmatch(cmp.Or(step.Selector, step.Target)); match != nil {
		label = match[1]
	}
	if step.Secret && !strings.Contains(strings.ToUpper(label), "PASS") {
		label += " password"
	}
	element, to, shown, script := cmp.Or(op.Ref, op.Selector), op.To, op.RefVisible, op.Script
	op.Ref, op.Selector, op.To, op.RefVisible, op.Script = "", "", "", "", ""
	args := x.value(mask.Convert[any](op), label).(map[string]any)

	if element != "" {
		args["selector"] = x.selector(op, element, step.Selector, step.Target)
	}
	if shown != "" {
		args["ref_visible"] = x.selector(op, shown, step.Selector, step.Target)
	}
	if holdsRef.MatchString(op.Next) {
		args["next"] = x.gap("the next of %s is a ref, %q; write a selector", op.Op, op.Next)
	}
	if to != "" {
		args["to"] = x.selector(op, to, step.ToSelector, to)
	}
	if strings.Contains(script, mask.Hidden) {
		args["script"] = x.gap("the record hid a password in the script %q; write it without one", script)
	} else if script != "" {
		args["script"] = asLiteral(script)
	}
	if rule, _ := protocol.LookupOp(op.Op); rule.Replay != "" {
		x.note("%s %s", op.Op, rule.Replay)
	}
	if goesToPoint(op) {
		x.note("%s goes to a point, whatever is there; name the element if it has a selector", op.Op)
	}
	if op.Paths != nil {
		x.note("%s needs the same files at %q", op.Op, op.Paths)
	}
	if op.Path.File != "" {
		x.note("%s saves %q, and fails if a file from an earlier run is still there", op.Op, op.Path.File)
	}
	return args
}

// selector chooses between what the agent wrote and what the extension found for the same element.
func (x *exporter) selector(op protocol.Op, written, found, target string) string {
	switch {
	case strings.Contains(written+found, mask.Hidden):
		return x.gap("the record hid a password in the selector of %s; write it without one", op.Op)
	// A check that the agent worded itself may be about more than the one element that it met.
	case !holdsRef.MatchString(written) && (found == "" || fragile.MatchString(found) || op.Is(protocol.OnlyLooks)):
		return asLiteral(written)
	case found == "":
		return x.gap("no selector picked only the element of %s, %q; write one", op.Op, cmp.Or(target, written))
	case fragile.MatchString(found):
		x.note("%s finds its element only by position or id (%q), and may reach another if the page changes", op.Op, found)
	}
	return asLiteral(found)
}

// labels name the variables for arguments that a record hides whole.
var labels = map[string]string{"dialog_text": "sign in"}

// kept returns those of a call's arguments that matter to a replay.
func (x *exporter) kept(args map[string]any, names ...string) map[string]any {
	with := map[string]any{}
	for _, name := range names {
		if value, given := args[name]; given {
			with[name] = x.value(value, labels[name])
		}
	}
	return with
}

func (x *exporter) value(value any, label string) any {
	switch value := value.(type) {
	case string:
		return x.text(value, label)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = x.value(item, label)
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			members[name] = x.value(value[name], cmp.Or(label, name))
		}
		return members
	}
	return value
}

// text writes recorded text as a template that gives it back, with a variable wherever the record hid something.
func (x *exporter) text(text, label string) string {
	pieces := strings.Split(text, mask.Hidden)
	written := asLiteral(pieces[0])
	for i, piece := range pieces[1:] {
		name := label
		if param := lastParam.FindStringSubmatch(pieces[i]); param != nil {
			name = param[1]
		}
		written += asTemplate("env."+x.newVariable(name)) + asLiteral(piece)
	}
	return written
}

// newVariable never reuses a name, since the record does not tell whether two secrets were the same.
func (x *exporter) newVariable(label string) string {
	words := notVariable.ReplaceAllString(strings.ToUpper(fmt.Sprintf("%.40s", label)), "_")
	base := variablePrefix + cmp.Or(strings.Trim(words, "_"), "SECRET")
	name := base
	for n := 2; slices.Contains(x.Variables, name); n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	x.Variables = append(x.Variables, name)
	return name
}

// assertionOf turns browser_assert into the op, which waits: a replay gets there sooner than the agent did.
func assertionOf(args any) protocol.Op {
	op := mask.Convert[protocol.Op](args)
	op.Op = "assert"
	return op
}
