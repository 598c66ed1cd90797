package protocol

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// OpRule says which arguments an op needs and takes.
type OpRule struct {
	Name string
	// Needs holds groups, of which each must be met by exactly one of its choices.
	// A choice is an argument, or several joined by "/" of which any may be given.
	Needs [][]string
	// Takes holds the optional arguments, besides OpCommonArgs.
	Takes []string
	// Doc is the op's entry in the reference.
	Doc string
}

// OpCommonArgs are taken by every op.
var OpCommonArgs = []string{"timeout_ms", "dialog", "dialog_text"}

var (
	elementArgs = []string{"ref", "selector"}
	clickArgs   = []string{"count", "button", "modifiers"}
	assertArgs  = []string{"contains", "url_includes", "ref_visible"}
)

// OpRules holds a rule for every op.
var OpRules = []OpRule{
	{"click", [][]string{elementArgs}, clickArgs, "Clicks at a free point of the element. `count` 2 is a double click."},
	{"click_text", [][]string{{"text"}}, clickArgs, "Clicks on whole words. Of several places it takes the control that says just that, or else lists them."},
	{"click_xy", [][]string{{"x"}, {"y"}}, clickArgs, "Clicks at a point in the last screenshot's pixels."},
	{"hover", [][]string{elementArgs}, nil, "Moves the pointer over the element."},
	{
		"drag", [][]string{elementArgs, {"to", "to_text", "dx/dy"}}, nil,
		"Drags to a ref, to a text or by a distance: HTML drag-and-drop, pointer-driven lists and sliders.",
	},
	{
		"type", [][]string{{"text"}}, elementArgs,
		"Replaces the content of a field or editor and reads it back. A value that the field would reject is refused first. " +
			"In a terminal, or with no element, it sends keys and replaces nothing; a line break is then Enter.",
	},
	{
		"select", [][]string{elementArgs, {"value", "values"}}, nil,
		"Chooses by label or value, in native and custom dropdowns. With no match it lists the nearest options.",
	},
	{"check", [][]string{elementArgs}, []string{"checked"}, "Ticks, or with `checked` false unticks, unless already so."},
	{
		"key", [][]string{{"key"}}, elementArgs,
		"Presses a named key, a character or a chord: `Enter`, `Shift+Tab`, `Mod+a` (Command or Control).",
	},
	{
		"upload", [][]string{elementArgs, {"paths"}}, nil,
		"Gives files to an input, its label, a button that opens a chooser, or a drop zone.",
	},
	{
		"scroll", nil, []string{"dy", "dx", "ref", "selector"},
		"Turns the wheel over the element, or else over whatever really scrolls, and reports the real distance.",
	},
	{"tool", [][]string{{"name"}}, []string{"input"}, "Calls a tool that the page offers through WebMCP."},
	{"navigate", [][]string{{"url"}}, nil, "Loads a URL."},
	{"back", nil, nil, "Goes back in the tab's history."},
	{"forward", nil, nil, "Goes forward in the tab's history."},
	{"reload", nil, nil, "Loads the page again."},
	{
		"wait", [][]string{{"ms", "text", "text_gone", "url_includes", "ref", "selector"}}, nil,
		"Waits for a time, or until a text comes or goes, the URL matches or an element shows.",
	},
	{"assert", [][]string{assertArgs}, nil, "Checks as `browser_assert` does. A failure stops the batch."},
	{"dialog", [][]string{{"accept"}}, []string{"text"}, "Answers a dialog that is already open. `text` is for a prompt."},
	{"eval", [][]string{{"script"}}, nil, "Runs a script in the page: in sessions, or with `TABWIRE_ALLOW_EVAL`."},
	{
		"handoff", [][]string{{"text"}}, nil,
		"Shows the tab to the user with this request, such as to sign in, and waits for them to press Done.",
	},
}

// OpsGuide teaches a model the ops.
const OpsGuide = `Name an element (el) by ref, or by Playwright selector (text=, label=, role=, CSS), ` +
	`which waits for it and so can cross pages. Ops: ` +
	`click el [count, button, modifiers]; click_text text; click_xy x y (screenshot pixels); hover el; ` +
	`drag el to (a ref)|to_text|dx dy; type el text (replaces the content; no el: keys to the focus); ` +
	`select el value|values (by label, custom dropdowns too); check el [checked]; key key [el] (Enter, Mod+a); ` +
	`upload el paths; scroll dy dx [el]; tool name input (from "page tools"); navigate url; back; forward; reload; ` +
	`wait ms|text|text_gone|url_includes|el; assert contains|url_includes|ref_visible; ` +
	`dialog accept [text] (one already open); eval script (where allowed); ` +
	`handoff text (ask the user to sign in or pass a captcha). ` +
	`A confirm or prompt that an op sets off is dismissed unless it has dialog:"accept" [dialog_text].`

// Args lists the op's own arguments, needed ones first.
func (r OpRule) Args() []string {
	var names []string
	for _, choice := range slices.Concat(r.Needs...) {
		names = append(names, strings.Split(choice, "/")...)
	}
	return append(names, r.Takes...)
}

// LookupOp finds an op's rule.
func LookupOp(name string) (OpRule, bool) {
	i := slices.IndexFunc(OpRules, func(r OpRule) bool { return r.Name == name })
	if i < 0 {
		return OpRule{}, false
	}
	return OpRules[i], true
}

func (op *Op) check() error {
	rule, _ := LookupOp(op.Op)
	given := givenArgs(op)
	takes := slices.Concat(rule.Args(), OpCommonArgs)
	for _, name := range given {
		if name != "op" && !slices.Contains(takes, name) {
			return fmt.Errorf("%s does not take %q; it takes %s", op.Op, name, strings.Join(takes, ", "))
		}
	}
	for _, choices := range rule.Needs {
		if err := exactlyOne(given, choices); err != nil {
			return fmt.Errorf("%s %w", op.Op, err)
		}
	}
	// The extension would refuse these too, but every run waits while megabytes cross the link.
	for _, name := range []string{op.Ref, op.Selector, op.To, op.RefVisible, op.Key} {
		if utf8.RuneCountInString(name) > MaxSelectorChars {
			return fmt.Errorf("a ref, selector or key is at most %d characters; shorten it", MaxSelectorChars)
		}
	}
	switch {
	case op.Ref != "" && op.Selector != "":
		return fmt.Errorf("%s takes only one of ref, selector", op.Op)
	case op.Text != nil && strings.TrimSpace(*op.Text) == "" && op.Op != "type" && op.Op != "dialog":
		return fmt.Errorf("%s needs a text that is not blank", op.Op)
	case op.Op == "upload" && (len(op.Paths) == 0 || slices.Contains(op.Paths, "")):
		return errors.New("upload needs paths that name at least one file, with none empty")
	}
	return nil
}

func (p *AssertParams) check() error { return exactlyOne(givenArgs(p), assertArgs) }

func (p *TabsParams) check() error { return checkTabsAction(p.Action, p.URL) }

func (p *SessionTabsParams) check() error { return checkTabsAction(p.Action, p.URL) }

func checkTabsAction(action, url string) error {
	if url != "" && action != "new" {
		return errors.New(`url goes only with action "new"`)
	}
	return nil
}

func (p *SessionSnapshotParams) check() error {
	if p.Ref != "" && p.Selector != "" {
		return errors.New("takes only one of ref, selector")
	}
	return nil
}

// givenArgs names the fields that are set in the struct that params points to.
func givenArgs(params any) []string {
	value := reflect.ValueOf(params).Elem()
	var names []string
	for _, arg := range ArgsOf(value.Type()) {
		if !value.FieldByIndex(arg.index).IsZero() {
			names = append(names, arg.Name)
		}
	}
	return names
}

func exactlyOne(given, choices []string) error {
	var met []string
	for _, choice := range choices {
		if slices.ContainsFunc(strings.Split(choice, "/"), func(name string) bool { return slices.Contains(given, name) }) {
			met = append(met, choice)
		}
	}
	switch {
	case len(met) > 1:
		return fmt.Errorf("takes only one of %s", strings.Join(met, ", "))
	case len(met) == 1:
		return nil
	case len(choices) == 1:
		return fmt.Errorf("needs %s", choices[0])
	}
	return fmt.Errorf("needs one of %s", strings.Join(choices, ", "))
}
