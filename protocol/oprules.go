package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// OpGuide teaches a model what all ops share. It stands apart from OpsGuide, since clients cut a long description.
const OpGuide = `Name an element (el) by ref, or by Playwright selector (text=, label=, role=, CSS), ` +
	`which waits for it and so can cross pages. ` +
	`A confirm or prompt that an op sets off is dismissed unless it has dialog:"accept" [dialog_text].`

// OpsGuide teaches a model the ops.
var OpsGuide = func() string {
	var ops []string
	for _, rule := range OpRules {
		ops = append(ops, strings.TrimSpace(rule.Name+" "+rule.Guide))
	}
	return strings.Join(ops, "; ")
}()

// Is reports whether the op has a trait.
func (r OpRule) Is(trait Trait) bool { return slices.Contains(r.Traits, trait) }

// Is reports whether the op's row has a trait.
func (op Op) Is(trait Trait) bool {
	rule, _ := LookupOp(op.Op)
	return rule.Is(trait)
}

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
	return first(OpRules, func(r OpRule) bool { return r.Name == name })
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
	if err := op.settlePath(rule); err != nil {
		return err
	}
	for _, choices := range rule.Needs {
		if err := exactlyOne(givenArgs(op), choices); err != nil {
			return fmt.Errorf("%s %w", op.Op, err)
		}
	}
	// The extension would refuse these too, but every run waits while megabytes cross the link.
	for _, name := range []string{op.Ref, op.Selector, op.To, op.RefVisible, op.Next, op.Key} {
		if utf8.RuneCountInString(name) > MaxSelectorChars {
			return fmt.Errorf("a ref, selector or key is at most %d characters; shorten it", MaxSelectorChars)
		}
	}
	switch {
	case op.Ref != "" && op.Selector != "":
		return fmt.Errorf("%s takes only one of ref, selector", op.Op)
	case (op.X == nil) != (op.Y == nil):
		return fmt.Errorf("%s needs both x and y", op.Op)
	case op.X != nil && op.Ref+op.Selector != "":
		return fmt.Errorf("%s takes only one of ref, selector, x/y", op.Op)
	case op.HoldMS > 0 && op.Count > 1:
		return fmt.Errorf("%s takes only one of count, hold_ms", op.Op)
	case op.Text != nil && strings.TrimSpace(*op.Text) == "" && !rule.Is(EntersText):
		return fmt.Errorf("%s needs a text that is not blank", op.Op)
	case op.Paths != nil && (len(op.Paths) == 0 || slices.Contains(op.Paths, "")):
		return fmt.Errorf("%s needs paths that name at least one file, with none empty", op.Op)
	}
	return cmp.Or(op.settlePermissions(), op.checkMock(op.URL))
}

func (p *AssertParams) check() error { return exactlyOne(givenArgs(p), assertArgs) }

func (p *TabsParams) check() error {
	if p.URL != "" && p.Action != "new" {
		return errors.New(`url goes only with action "new"`)
	}
	return nil
}

func (p *Element) check() error {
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
		if !value.FieldByIndex(arg.field.Index).IsZero() {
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
