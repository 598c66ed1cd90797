package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

// Vars are values for a flow's variables, by their declared names.
type Vars map[string]string

// Shown hides the values that are named as secrets.
func (v Vars) Shown() Vars {
	shown := maps.Clone(v)
	for name, value := range v {
		if mask.IsSecret(name, value) {
			shown[name] = mask.Hidden
		}
	}
	return shown
}

// variable is one entry under vars.
type variable struct {
	name string
	line int
	// fallback is nil where a value must be given.
	fallback *string
}

// foldName makes "First Name" in a header the same as first_name.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}

func (f *Flow) variable(name string) (variable, bool) {
	i := slices.IndexFunc(f.vars, func(v variable) bool { return foldName(v.name) == foldName(name) })
	if i < 0 {
		return variable{}, false
	}
	return f.vars[i], true
}

func (f *Flow) varNames() []string {
	names := make([]string, len(f.vars))
	for i, v := range f.vars {
		names[i] = v.name
	}
	return names
}

// suggestVar ends an error about a name that the flow does not declare.
func (f *Flow) suggestVar(name string) string {
	if len(f.vars) == 0 {
		return "declare it under vars: at the top of the flow"
	}
	return protocol.Suggest(name, f.varNames())
}

const maxVars = 200

func (c *checker) declare(node *yaml.Node) {
	if node.Kind != yaml.MappingNode || isBareTemplate(node) || len(node.Content) > 2*maxVars {
		c.fail(node.Line, "vars must be up to %d name: default pairs; leave out the default of one that must be given", maxVars)
		return
	}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		v := variable{name: key.Value, line: key.Line}
		if other, twice := c.flow.variable(v.name); twice {
			c.fail(key.Line, "a header could not tell the variable %.60q from %q on line %d; rename one", v.name, other.name, other.line)
		} else if !keySyntax.MatchString(v.name) {
			c.fail(key.Line, "the variable %.60q must be one word of letters, digits, _ and -", v.name)
		} else if isCutAtComma(node, i) {
			c.warn(key.Line, "%.60q will be a variable with no default; "+commaCure, v.name)
		}
		if c.isScalar(value, "the default of "+v.name) && !isNull(value) {
			c.doubt(value, "vars."+v.name)
			parsed, err := parseTemplate(value.Value)
			if err != nil || len(parsed.names) > 0 {
				c.fail(value.Line, "a default is plain text; put the template in the step, or write %s for the braces themselves", literalBraces)
			} else {
				v.fallback = &parsed.texts[0]
			}
		}
		c.flow.vars = append(c.flow.vars, v)
	}
}

// ParseVars reads the NAME=VALUE of each --var.
func ParseVars(assignments []string) (Vars, error) {
	vars, seen := Vars{}, map[string]bool{}
	for _, assignment := range assignments {
		name, value, found := strings.Cut(assignment, "=")
		if name = strings.TrimSpace(name); !found || !keySyntax.MatchString(name) {
			return nil, fmt.Errorf("--var takes NAME=VALUE, with a name of letters, digits, _ and -, not %.40q", name)
		} else if seen[foldName(name)] {
			return nil, fmt.Errorf("--var %s is given twice; remove one, or use --data for several values", name)
		}
		vars[name], seen[foldName(name)] = value, true
	}
	return vars, nil
}

// declared gives each value the name under which the flow declares it.
func (f *Flow) declared(given Vars) (Vars, error) {
	vars := Vars{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		v, known := f.variable(name)
		if !known {
			return nil, fmt.Errorf("%s has no variable %.60q; %s", f.Path, name, f.suggestVar(name))
		}
		vars[v.name] = given[name]
	}
	return vars, nil
}

// Bind adds the defaults to the values of one run, and checks them against the steps.
func (f *Flow) Bind(given Vars) (Vars, error) {
	vars, err := f.declared(given)
	if err != nil {
		return nil, err
	}
	for _, v := range f.vars {
		if _, isGiven := vars[v.name]; !isGiven && v.fallback == nil {
			return nil, fmt.Errorf("%s:%d: %s has no default; give it with --var %[3]s=VALUE, or in a column of --data", f.Path, v.line, v.name)
		} else if !isGiven {
			vars[v.name] = *v.fallback
		}
	}
	return vars, f.checkValues(vars)
}

// checkValues finds a value that its argument would refuse, before any step has acted on the others.
func (f *Flow) checkValues(vars Vars) error {
	known := values{number: 1, env: f.env, vars: vars}
	fill := func(s slot) (string, error) {
		if slices.ContainsFunc(s.names, isResult) || !slices.ContainsFunc(s.names, isVar) {
			return s.sample, nil
		}
		return known.fill(s)
	}
	for _, step := range f.Steps {
		var err error
		if step.Kind == KindTool {
			_, err = decodeParams(step, fill)
		} else {
			_, err = fillAll(step.Input, fill)
		}
		if err != nil {
			secrets := newSecrets(f.env, vars)
			return fmt.Errorf("%s:%d: %s", f.Path, step.Line, secrets.Search(err.Error()))
		}
	}
	return nil
}

func isVar(name string) bool { return strings.HasPrefix(name, "vars.") }

func isResult(name string) bool { return strings.HasPrefix(name, "steps.") }
