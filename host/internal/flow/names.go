package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"tabwire/protocol"
)

// checkName says why a template's name would have no value when the current step runs.
func (c *checker) checkName(name string) error {
	root, rest, _ := strings.Cut(name, ".")
	switch root {
	case "run":
		if name != runNumber {
			return fmt.Errorf("a run has only its number; did you mean %q?", runNumber)
		}
		return nil
	case "env":
		return c.checkVariable(rest)
	case "vars":
		if !slices.Contains(c.flow.varNames(), rest) {
			return fmt.Errorf("the flow has no variable %.60q; %s", rest, c.flow.suggestVar(rest))
		}
		c.used = append(c.used, rest)
		return nil
	case "steps":
		return c.checkResult(strings.Split(rest, "."))
	case todo:
		return errors.New("export could not work this out; write the value in its place")
	}
	roots := []string{"run", "steps", "env", "vars"}
	if v, declared := c.flow.variable(name); declared {
		roots = []string{"vars." + v.name}
	}
	return fmt.Errorf("nothing is called %.60q; %s", root, protocol.Suggest(root, roots))
}

func (c *checker) checkVariable(wanted string) error {
	var names []string
	for _, entry := range slices.Backward(c.setting.Environ) {
		name, value, _ := strings.Cut(entry, "=")
		if name == wanted {
			c.flow.env[name] = value
			return nil
		}
		names = append(names, name)
	}
	// Nearest also offers a mere part of the name, which among variables is mostly chance.
	if nearest := protocol.Nearest(wanted, names); nearest != "" && len(nearest) > len(wanted)-3 {
		return fmt.Errorf("that variable is not set; set it, or did you mean %q?", nearest)
	}
	return errors.New("that variable is not set; set it in the environment of tabwire run")
}

func (c *checker) checkResult(path []string) error {
	key, done := path[0], len(c.flow.Steps)
	index := slices.Index(c.keys, key)
	if index >= done {
		return fmt.Errorf("the step %q has not run by then; name an earlier one", key)
	} else if index < 0 {
		return fmt.Errorf("no earlier step has the key %.60q; %s", key, protocol.Suggest(key, c.keys[:done]))
	}
	shape := reflect.TypeFor[protocol.TextResult]()
	if step := c.flow.Steps[index]; step.Kind == KindTool {
		method, known := protocol.Lookup(step.Tool)
		if !known {
			return nil // That step has its own mistake.
		}
		shape = reflect.TypeOf(method.Result)
	}
	return checkField(shape, key, path[1:])
}

// checkField follows a path into a result's type. It must end at a single value.
func checkField(shape reflect.Type, holder string, path []string) error {
	if shape == reflect.TypeFor[json.RawMessage]() {
		return nil // Only the run can tell what is in it.
	}
	switch shape.Kind() {
	case reflect.Struct:
		fields := protocol.ArgsOf(shape)
		names := protocol.ArgNames(fields)
		if len(path) == 0 {
			return fmt.Errorf("name a field of %s: %s", holder, strings.Join(names, ", "))
		}
		if i := slices.Index(names, path[0]); i >= 0 {
			return checkField(fields[i].Type, path[0], path[1:])
		}
		return fmt.Errorf("%s has no field %.60q; %s", holder, path[0], protocol.Suggest(path[0], names))
	case reflect.Slice:
		if len(path) > 0 {
			if _, err := strconv.ParseUint(path[0], 10, 16); err == nil {
				return checkField(shape.Elem(), holder+"."+path[0], path[1:])
			}
		}
		return fmt.Errorf("%s is a list; name an item, as in %[1]s.0", holder)
	}
	if len(path) > 0 {
		return fmt.Errorf("%s has no fields; end the name there", holder)
	}
	return nil
}

// values are what templates stand for in one run.
type values struct {
	number int
	env    map[string]string
	vars   Vars
	// results are those of the steps so far, by key, as decoded JSON.
	results map[string]any
}

func (v values) lookup(name string) (string, error) {
	root, rest, _ := strings.Cut(name, ".")
	switch root {
	case "run":
		return strconv.Itoa(v.number), nil
	case "env":
		return v.env[rest], nil
	case "vars":
		return v.vars[rest], nil
	}
	var at any = v.results
	for field := range strings.SplitSeq(rest, ".") {
		object, _ := at.(map[string]any)
		list, _ := at.([]any)
		at = object[field]
		if i, err := strconv.ParseUint(field, 10, 16); err == nil && int(i) < len(list) {
			at = list[i]
		}
		if at == nil {
			return "", fmt.Errorf("%s has no value, since that step's result lacks %s", asTemplate(name), field)
		}
	}
	switch at.(type) {
	case map[string]any, []any:
		text, err := json.Marshal(at)
		return string(text), err
	}
	return fmt.Sprint(at), nil
}

func (v values) fill(s slot) (string, error) { return s.fill(v.lookup) }
