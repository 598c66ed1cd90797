package flow

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

// minPartRunes is the shortest value that is looked for inside other text, where a shorter one is mostly chance.
const minPartRunes = 3

var (
	// enteredArgs give their text to the page, and shownArgs look for it there.
	enteredArgs = []string{"text", "value", "values", "dialog_text", "paths", "input"}
	shownArgs   = slices.Concat(selectorArgs, []string{"contains", "text_gone", "to_text", "url", "url_includes", "path"})
)

// substitution puts variables in the place of their values. A later check or click that names a value must follow it,
// or each row would check, or click, the one that was recorded.
type substitution struct {
	vars Vars
	// names has the longest value first, so that it wins over one that is a part of it.
	names []string
	found map[string]bool
	// entered is all that was typed or chosen, for a hint.
	entered []string
	step    *draft
}

func substitute(drafts []draft, vars Vars) error {
	s := &substitution{vars: vars, found: map[string]bool{}}
	s.names = slices.SortedFunc(maps.Keys(vars), func(a, b string) int {
		return cmp.Or(len(vars[b])-len(vars[a]), cmp.Compare(vars[a], vars[b]), cmp.Compare(a, b))
	})
	for i, name := range s.names {
		if strings.TrimSpace(vars[name]) == "" {
			return fmt.Errorf("--var %s is blank; give the value that was typed", name)
		} else if i > 0 && vars[name] == vars[s.names[i-1]] {
			return fmt.Errorf("--var %s and %s have the same value, so their places cannot be told apart; give one, and edit the flow", s.names[i-1], name)
		}
	}
	for i := range drafts {
		s.step = &drafts[i]
		s.arguments(s.step.with)
	}
	for _, name := range s.names {
		if s.found[name] {
			continue
		}
		hint := "give it just as it was typed. What went into a password field is a variable of the environment already"
		if nearest := protocol.Nearest(vars[name], s.entered); nearest != "" {
			hint = fmt.Sprintf("did you mean %q?", nearest)
		}
		return fmt.Errorf("no step has the value of --var %s; %s", name, hint)
	}
	return nil
}

// arguments goes through those of a tool or an op.
func (s *substitution) arguments(with map[string]any) {
	op := protocol.Op{Op: fmt.Sprint(with["op"])}
	enters := op.Is(protocol.EntersText) || op.Is(protocol.Chooses)
	for _, arg := range slices.Sorted(maps.Keys(with)) {
		switch isEntered := slices.Contains(enteredArgs, arg) && (arg != "text" || enters); {
		case arg == "ops":
			for _, op := range with[arg].([]any) {
				s.arguments(op.(map[string]any))
			}
		case isEntered || arg == "text" || arg == "script" || slices.Contains(shownArgs, arg):
			with[arg] = mask.Walk(arg, with[arg], func(_ string, value any) any {
				if text, ok := value.(string); ok {
					return s.text(text, arg, isEntered)
				}
				return value
			})
		}
	}
}

func (s *substitution) text(written, arg string, isEntered bool) string {
	t, _ := parseTemplate(written)
	if isEntered && len(t.names) == 0 {
		s.entered = append(s.entered, t.texts[0])
	}
	for _, name := range s.names {
		changed, left := withVariable(slot{template: t, arg: arg}, "vars."+name, s.vars[name])
		if len(changed.names) > len(t.names) {
			if !isEntered || !changed.isOneName() || s.found[name] {
				s.note("%s follows the variable %s too; check that this is meant", arg, name)
			}
			t, s.found[name] = changed, true
		}
		if left {
			s.note("%s keeps the recorded value of %s; change it by hand if it should follow the variable", arg, name)
		}
	}
	text, _ := t.MarshalText()
	return string(text)
}

func (s *substitution) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.step.notes, note) {
		s.step.notes = append(s.step.notes, note)
	}
}

// withVariable puts a name wherever its value stands as whole words, and filling it in gives the same text again.
// It also reports whether the value is left anywhere else.
func withVariable(in slot, name, value string) (out template, left bool) {
	spellings := []string{value, quotedInSelector.Replace(value), strings.ReplaceAll(value, `"`, `\"`), url.QueryEscape(value), url.PathEscape(value), inQuery(value)}
	for i, spelling := range spellings {
		spellings[i] = regexp.QuoteMeta(spelling)
	}
	// A page may show the value in capitals, which is worth a note.
	pattern := regexp.MustCompile("(?i)" + strings.Join(spellings, "|"))
	pattern.Longest()
	for i, text := range in.texts {
		from := 0
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			before, after := text[:at[0]], text[at[1]:]
			if !isWholeWords(before, text[at[0]:at[1]], after) {
				continue
			}
			trial := slot{arg: in.arg, template: template{
				texts: slices.Concat(out.texts, []string{text[from:at[0]], after}), names: slices.Concat(out.names, []string{name}),
			}}
			if !mayStandFor(trial, text[at[0]:at[1]], value) {
				left = left || utf8.RuneCountInString(value) >= minPartRunes
				continue
			}
			out.texts, out.names, from = append(out.texts, text[from:at[0]]), trial.names, at[1]
		}
		if out.texts = append(out.texts, text[from:]); i < len(in.names) {
			out.names = append(out.names, in.names[i])
		}
	}
	return out, left
}

func isWholeWords(before, words, after string) bool {
	joins := func(left, right string) bool {
		last, _ := utf8.DecodeLastRuneInString(left)
		first, _ := utf8.DecodeRuneInString(right)
		return isWordPart(last) && isWordPart(first)
	}
	return !joins(before, words) && !joins(words, after)
}

// isWordPart leaves out the scripts that put no spaces between words.
func isWordPart(r rune) bool {
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

var (
	inHost      = regexp.MustCompile(`^\w+://[^/?#]*$`)
	opensString = regexp.MustCompile(`["=]$`)
	endsString  = regexp.MustCompile(`^(?:["&#]|$)`)
)

// mayStandFor judges the last name of a slot, which has taken the place of some spelling of the value.
func mayStandFor(trial slot, spelling, value string) bool {
	before, after := strings.Join(trial.texts[:len(trial.names)], "x"), trial.texts[len(trial.names)]
	isAll := before == "" && after == "" || opensString.MatchString(before) && endsString.MatchString(after)
	if trial.checkPlaces() != nil || !isAll && utf8.RuneCountInString(value) < minPartRunes {
		return false
	}
	switch {
	case trial.isPartOfSelector():
		return spelling == quotedInSelector.Replace(value) || spelling == strings.ReplaceAll(value, `"`, `\"`)
	case trial.arg == "url" && strings.ContainsAny(before, "?#"):
		decoded, _ := url.QueryUnescape(spelling)
		return decoded == value || spelling == value
	case trial.arg == "url" && inHost.MatchString(before):
		return false
	}
	return spelling == value
}
