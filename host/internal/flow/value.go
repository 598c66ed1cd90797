package flow

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// selectorArgs are the arguments that are read as a ref or a selector.
var selectorArgs = []string{"ref", "selector", "to", "ref_visible", "next"}

// slot is a single value that holds templates. Filled, it is always one string.
type slot struct {
	template
	// arg is the argument's name, which says in what language its text is read.
	arg string
	// mayBeEmpty is false where an empty string would count as leaving the argument out.
	mayBeEmpty bool
	// sample stands in for the value while the file is checked.
	sample string
}

// checkPlaces refuses a template that stands where its value could be read as syntax.
func (s slot) checkPlaces() error {
	for i, name := range s.names {
		switch {
		case name == runNumber || name == todo:
		case s.arg == "script":
			return fmt.Errorf("%s would become code in a script; type it into the page, or put it in a URL", asTemplate(name))
		case s.isPartOfSelector() && !endsInString(strings.Join(s.texts[:i+1], "x")):
			return fmt.Errorf(`%s could change what this selector means; put it in quotes, as in text="%[1]s", `+
				"and not in XPath or a regular expression", asTemplate(name))
		}
	}
	return nil
}

func (s slot) isPartOfSelector() bool { return slices.Contains(selectorArgs, s.arg) && !s.isOneName() }

var quotedInSelector = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`)

func inQuery(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

// fill replaces each name once. What it puts in is never read as a template.
func (s slot) fill(lookup func(name string) (string, error)) (string, error) {
	var filled strings.Builder
	for i, name := range s.names {
		value, err := lookup(name)
		switch {
		case err != nil:
			return "", err
		case s.isPartOfSelector() && strings.TrimSpace(value) == "":
			return "", fmt.Errorf("%s is blank, so the selector could match anything", asTemplate(name))
		case s.isPartOfSelector():
			// Selectors compare text with its spacing squashed, and CSS allows no line break in a string.
			value = quotedInSelector.Replace(strings.Join(strings.Fields(value), " "))
		case s.arg == "url" && strings.ContainsAny(strings.Join(s.texts[:i+1], ""), "?#"):
			value = inQuery(value)
		}
		filled.WriteString(s.texts[i] + value)
	}
	filled.WriteString(s.texts[len(s.names)])
	if filled.Len() == 0 && !s.mayBeEmpty {
		return "", fmt.Errorf("%s is empty, and %s needs a value", asTemplate(s.names[0]), s.arg)
	}
	return filled.String(), nil
}

var (
	bareTextStep = regexp.MustCompile(`(?i)^\s*\*?\s*(text|label)\s*=\s*[^\s"']`)
	// noEscapesStep matches XPath, which has no escapes, and a step with a regular expression in it.
	noEscapesStep = regexp.MustCompile(`(?i)^\s*(\*?\s*xpath\s*=|\(*//|\.\.)|=\s*/|:text-matches`)
)

// endsInString reports whether the start of a selector ends inside a quoted string that honours backslashes.
func endsInString(selector string) bool {
	// step is the current step, less what its strings hold.
	var step []byte
	var quote byte
	for i := 0; i < len(selector); i++ {
		switch c := selector[i]; {
		case c == '\\':
			if i++; i == len(selector) {
				return false
			} else if quote == 0 {
				step = append(step, c)
			}
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case strings.HasPrefix(selector[i:], ">>"):
			step = nil
			i++
		default:
			if (c == '"' || c == '\'') && !bareTextStep.Match(step) {
				quote = c
			}
			step = append(step, c)
		}
	}
	return quote != 0 && !noEscapesStep.Match(step)
}

// fillAll copies a tree of maps, lists and values, with each slot filled. Its shape cannot change.
func fillAll(tree any, fill func(slot) (string, error)) (filled any, err error) {
	switch tree := tree.(type) {
	case slot:
		return fill(tree)
	case []any:
		items := make([]any, len(tree))
		for i, item := range tree {
			if items[i], err = fillAll(item, fill); err != nil {
				return nil, err
			}
		}
		return items, nil
	case map[string]any:
		members := make(map[string]any, len(tree))
		for name, member := range tree {
			if members[name], err = fillAll(member, fill); err != nil {
				return nil, err
			}
		}
		return members, nil
	}
	return tree, nil
}
