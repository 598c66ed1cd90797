package mask

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/protocol"
)

// Convert copies between values that have the same form in JSON.
func Convert[To any](from any) (to To) {
	data, _ := json.Marshal(from)
	_ = json.Unmarshal(data, &to)
	return to
}

// Typed are the texts that an op would put into a page.
func Typed(op protocol.Op) []string {
	texts, _ := withoutTyped(op)
	return texts
}

// chord is the shape of a key's name with its modifiers. Anything else is text that was meant for `type`.
var chord = regexp.MustCompile(`(?is)^(?:[a-z]+\+)*(?:.|[a-z]+|(?:f|digit|numpad)\d+)$`)

func withoutTyped(op protocol.Op) (texts []string, without protocol.Op) {
	if password := signInPassword(op); password != "" {
		texts = append(texts, password)
	}
	if typed := character(op.Key); typed != "" {
		texts, op.Key = append(texts, typed), Hidden
	} else if op.Key != "" && !chord.MatchString(op.Key) {
		texts, op.Key = append(texts, op.Key), Hidden
	}
	if op.Text != nil && op.Is(protocol.EntersText) {
		texts, op.Text = append(texts, *op.Text), new(Hidden)
	}
	if op.Value != nil && !op.Is(protocol.Chooses) {
		texts, op.Value = append(texts, *op.Value), new(Hidden)
	}
	if op.DialogText != nil {
		texts, op.DialogText = append(texts, *op.DialogText), new(Hidden)
	}
	return texts, op
}

// character is what a key types, if anything.
func character(key string) string {
	bare, shifted := strings.CutPrefix(key, "Shift+")
	switch {
	case bare == "Space":
		return " "
	case utf8.RuneCountInString(bare) != 1:
		return ""
	case shifted:
		return strings.ToUpper(bare)
	}
	return bare
}

// signInPassword is that of a dialog's answer which may be user:password. Its form must tell, since a
// browser that is signed in already shows no challenge.
func signInPassword(op protocol.Op) string {
	answer := op.DialogText
	if op.Is(protocol.AnswersDialog) && op.Text != nil {
		answer = op.Text
	}
	if answer == nil {
		return ""
	}
	if _, password, _ := strings.Cut(*answer, ":"); !strings.HasPrefix(password, " ") && !strings.HasPrefix(password, "//") {
		return password
	}
	return ""
}

// Follow learns from each op in turn, once it has ended. Secret says that it went into a password field.
func (m *Masker) Follow(op protocol.Op, secret bool) {
	switch {
	case op.Key == "Backspace":
		_, size := utf8.DecodeLastRuneInString(m.entered)
		m.entered = m.entered[:len(m.entered)-size]
	case secret && op.Key != "":
		m.entered += character(op.Key)
	case secret || signInPassword(op) != "":
		m.Learn(Typed(op)...)
		// Any of the pieces between Tabs and Enters may be the one that reached the password field.
		for _, m.entered = range strings.FieldsFunc(strings.Join(Typed(op), "\t"), func(r rune) bool { return r == '\t' || r == '\n' }) {
			m.Learn(m.entered)
		}
	case !op.Is(protocol.OnlyLooks):
		m.entered = ""
	}
	m.Learn(m.entered)
}

// Op masks an op, and gives the masker for what is said of it. One that failed, or never
// ran and so has an empty step, may have been meant for a password field.
func (m *Masker) Op(op protocol.Op, step protocol.Step) (map[string]any, *Masker) {
	typed, without := withoutTyped(op)
	if step.OK && !step.Secret && signInPassword(op) == "" && !slices.ContainsFunc(typed, m.Is) {
		return m.Args(op), m
	}
	return m.Args(without), m.With(typed...)
}

// Args masks the arguments of an op or a tool, as a JSON object.
func (m *Masker) Args(args any) map[string]any {
	fields := Convert[map[string]any](args)
	for name, field := range fields {
		fields[name] = Walk(name, field, func(inner string, value any) any {
			text, isText := value.(string)
			switch {
			case (name == "input" || name == "headers") && value != nil && IsSecret(inner, fmt.Sprint(value)):
				return Hidden
			case !isText:
				return value
			case inner == "url" || inner == "url_includes":
				return m.URL(text)
			case name == "input" || name == "body" || name == "headers":
				return m.Body(text)
			case slices.Contains([]string{"text", "value", "script", "contains", "text_gone"}, name):
				return m.Search(text)
			}
			return m.Unusual(text)
		})
	}
	return fields
}

// Walk changes decoded JSON in place: visit replaces each value, given the name of the member that holds it.
func Walk(name string, value any, visit func(name string, value any) any) any {
	value = visit(name, value)
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = Walk(name, item, visit)
		}
	case map[string]any:
		for name, member := range value {
			value[name] = Walk(name, member, visit)
		}
	}
	return value
}
