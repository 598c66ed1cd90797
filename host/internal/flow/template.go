package flow

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	// literalBraces is how a flow writes two opening braces that are only text.
	literalBraces = `{{ "{{" }}`
	runNumber     = "run.number"
	// todo is the name that export leaves where a person must fill in a value.
	todo = "todo"
)

var templateSyntax = regexp.MustCompile(`^\{\{[\s\p{Zs}]*("\{\{"|'\{\{'|[\pL\pN_-]+(?:\.[\pL\pN_-]+)*)[\s\p{Zs}]*\}\}`)

// template is text with names to fill in. Its texts are one more than its names, and stand around them.
type template struct {
	texts, names []string
}

func parseTemplate(source string) (template, error) {
	var t template
	var text strings.Builder
	for {
		start := strings.Index(source, "{{")
		if start < 0 {
			t.texts = append(t.texts, text.String()+source)
			return t, nil
		}
		// In a longer row of braces, the last two open the template.
		for strings.HasPrefix(source[start:], "{{{") {
			start++
		}
		match := templateSyntax.FindStringSubmatch(source[start:])
		if match == nil {
			return template{}, fmt.Errorf("%.30q is not a template; write {{ %s }}, {{ vars.NAME }}, {{ steps.KEY.FIELD }} or {{ env.NAME }}, "+
				"or %s for the braces themselves", source[start:], runNumber, literalBraces)
		}
		text.WriteString(source[:start])
		if name := match[1]; strings.Contains(name, "{{") {
			text.WriteString("{{")
		} else {
			t.texts, t.names = append(t.texts, text.String()), append(t.names, name)
			text.Reset()
		}
		source = source[start+len(match[0]):]
	}
}

// MarshalText writes the template as a flow would.
func (t template) MarshalText() ([]byte, error) {
	written := asLiteral(t.texts[0])
	for i, name := range t.names {
		written += asTemplate(name) + asLiteral(t.texts[i+1])
	}
	return []byte(written), nil
}

func (t template) isOneName() bool { return len(t.names) == 1 && t.texts[0] == "" && t.texts[1] == "" }

// asLiteral writes text as a template that gives just that text.
func asLiteral(text string) string { return strings.ReplaceAll(text, "{{", literalBraces) }

func asTemplate(name string) string { return "{{ " + name + " }}" }
