package records

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

// Hidden stands in a record where a secret was.
const Hidden = mask.Hidden

var urlInText = regexp.MustCompile(`(?i)\b(?:https?|wss?)://[^\s"<>]+`)

// passwords are the texts known to have gone into password fields.
type passwords struct{ mask.Masker }

func (p passwords) with(action Action) passwords {
	// A tool that navigates has its answer to a dialog among its arguments.
	var answer protocol.Op
	if data, err := json.Marshal(action.Args); err == nil {
		_ = json.Unmarshal(data, &answer)
	}
	ops := action.Ops
	if answer.DialogText != nil {
		ops = []protocol.Op{{DialogText: answer.DialogText}}
	}
	for i, op := range ops {
		if !SignsIn(op) && (i >= len(action.Steps) || !action.Steps[i].Secret) {
			continue
		}
		for _, text := range TypedTexts(op) {
			if len(text) >= mask.MinSearched {
				p.Learn(text)
			}
		}
	}
	return p
}

func (p passwords) mask(action Action) Action {
	// An op that failed or never ran may have been meant for a password field.
	var suspects []string
	action.Ops, action.Steps = slices.Clone(action.Ops), slices.Clone(action.Steps)
	for i, op := range action.Ops {
		harmless := i < len(action.Steps) && action.Steps[i].OK && !action.Steps[i].Secret && !SignsIn(op)
		if typed := TypedTexts(op); !harmless || slices.ContainsFunc(typed, p.Is) {
			suspects = append(suspects, typed...)
			op = WithoutTypedText(op)
		}
		action.Ops[i] = p.maskOp(op)
	}
	for i, step := range action.Steps {
		action.Steps[i].Text = p.maskText(withoutQuotes(step.Text, suspects))
	}
	action.Error = p.maskText(withoutQuotes(action.Error, suspects))
	action.Title = p.maskText(action.Title)
	action.URL = p.maskURL(action.URL)
	action.Args = p.maskArgs(action.Args)
	return action
}

// TypedTexts are the texts that an op would put into a page.
func TypedTexts(op protocol.Op) []string {
	var texts []string
	if op.Text != nil && (op.Op == "type" || op.Op == "dialog") {
		texts = append(texts, *op.Text)
	}
	if op.Value != nil && op.Op != "select" {
		texts = append(texts, *op.Value)
	}
	if op.DialogText != nil {
		texts = append(texts, *op.DialogText)
	}
	if typesCharacter(op.Key) {
		texts = append(texts, op.Key)
	}
	if _, password, _ := strings.Cut(dialogAnswer(op), ":"); SignsIn(op) {
		texts = append(texts, password)
	}
	return texts
}

// SignsIn reports whether an op answers a dialog with what may be user:password. Its form must tell, since a
// browser that is signed in already shows no challenge.
func SignsIn(op protocol.Op) bool {
	_, password, _ := strings.Cut(dialogAnswer(op), ":")
	return password != "" && !strings.HasPrefix(password, " ") && !strings.HasPrefix(password, "//")
}

func dialogAnswer(op protocol.Op) string {
	switch {
	case op.Op == "dialog" && op.Text != nil:
		return *op.Text
	case op.DialogText != nil:
		return *op.DialogText
	}
	return ""
}

func typesCharacter(key string) bool {
	return utf8.RuneCountInString(strings.TrimPrefix(key, "Shift+")) == 1
}

// WithoutTypedText returns the op with each of its TypedTexts hidden.
func WithoutTypedText(op protocol.Op) protocol.Op {
	if op.Text != nil && (op.Op == "type" || op.Op == "dialog") {
		op.Text = new(Hidden)
	}
	if op.Value != nil && op.Op != "select" {
		op.Value = new(Hidden)
	}
	if op.DialogText != nil {
		op.DialogText = new(Hidden)
	}
	if typesCharacter(op.Key) {
		op.Key = Hidden
	}
	return op
}

// maskOp leaves selectors alone: a password such as "password" would spoil them.
func (p passwords) maskOp(op protocol.Op) protocol.Op {
	op.URL = p.maskURL(op.URL)
	op.Script, op.Contains, op.TextGone = p.Search(op.Script), p.Search(op.Contains), p.Search(op.TextGone)
	if op.Text != nil {
		op.Text = new(p.Search(*op.Text))
	}
	if op.Input != nil {
		op.Input, _ = p.maskValue(op.Input).(map[string]any)
	}
	return op
}

func (p passwords) maskArgs(args any) any {
	var fields map[string]any
	if data, err := json.Marshal(args); err != nil || json.Unmarshal(data, &fields) != nil {
		return nil
	}
	delete(fields, "ops")
	delete(fields, "session")
	if _, given := fields["dialog_text"]; given {
		fields["dialog_text"] = Hidden
	}
	if len(fields) == 0 {
		return nil
	}
	return p.maskValue(fields)
}

func (p passwords) maskValue(value any) any {
	switch value := value.(type) {
	case string:
		return p.maskText(value)
	case []any:
		masked := make([]any, len(value))
		for i, item := range value {
			masked[i] = p.maskValue(item)
		}
		return masked
	case map[string]any:
		masked := make(map[string]any, len(value))
		for name, item := range value {
			if address, ok := item.(string); ok && name == "url" {
				masked[name] = p.maskURL(address)
			} else if mask.IsSecretName(name) {
				masked[name] = Hidden
			} else {
				masked[name] = p.maskValue(item)
			}
		}
		return masked
	}
	return value
}

// maskURL searches only the query and the fragment: a password that is also the site's name would spoil a replay.
func (p passwords) maskURL(address string) string {
	address = mask.Credentials(address)
	if i := strings.IndexAny(address, "?#"); i >= 0 {
		return address[:i] + p.Search(address[i:])
	}
	return address
}

func (p passwords) maskText(text string) string {
	return p.Search(urlInText.ReplaceAllStringFunc(text, p.maskURL))
}

// withoutQuotes hides the texts where a message of ours repeats them.
func withoutQuotes(message string, texts []string) string {
	for _, text := range texts {
		message = strings.ReplaceAll(message, strconv.Quote(text), Hidden)
		if len(text) >= mask.MinSearched {
			message = strings.ReplaceAll(message, text, Hidden)
		}
	}
	return message
}
