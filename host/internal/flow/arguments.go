package flow

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"tabwire/protocol"
)

// object reads a params struct. Its lists and objects must be written as such, and only single values hold templates.
// That is what keeps the service's coercion of JSON inside a string away from a template's value.
func (c *checker) object(node *yaml.Node, of reflect.Type, what, path string) map[string]any {
	args := protocol.ArgsOf(of)
	given := c.members(node, what, "argument", args)
	object := map[string]any{}
	for _, arg := range args {
		if child := given[arg.Name]; child != nil {
			object[arg.Name] = c.argument(child, arg, strings.TrimPrefix(path+"."+arg.Name, "."))
		}
	}
	return object
}

func (c *checker) argument(node *yaml.Node, arg protocol.Arg, path string) any {
	c.lines[path] = node.Line
	if arg.Name == "path" && node.Kind == yaml.SequenceNode {
		arg.Type = reflect.TypeFor[[]protocol.Point]()
	}
	switch arg.Type.Kind() {
	case reflect.Struct:
		return c.object(node, arg.Type, path, path)
	case reflect.Slice:
		items := []any{}
		for i, item := range itemsOf(node) {
			itemArg := protocol.Arg{Name: arg.Name, Type: arg.Type.Elem(), Enum: arg.Enum, KeepsEmpty: true}
			items = append(items, c.argument(item, itemArg, fmt.Sprintf("%s[%d]", path, i)))
		}
		return items
	case reflect.Map:
		if node.Kind != yaml.MappingNode {
			c.fail(node.Line, "%s must be written as name: value pairs", path)
		}
		return c.freeForm(node, path)
	}
	if !c.isScalar(node, path) {
		return nil
	}
	s := slot{arg: arg.Name, mayBeEmpty: arg.KeepsEmpty, sample: "x"}
	switch arg.Type.Kind() {
	case reflect.String:
		if arg.Enum != nil && strings.Contains(node.Value, "{{") {
			c.fail(node.Line, "%s says what the step does, so it cannot hold a template", path)
			return nil
		} else if arg.Enum == nil {
			c.doubt(node, arg.Name)
		}
	case reflect.Bool:
		var set bool
		if node.Decode(&set) == nil {
			return set
		}
		s.sample = "true"
	default:
		s.sample = strconv.FormatInt(max(arg.Min, 1), 10)
	}
	// The text as written, so that 007 and 1.50 are typed as they stand.
	return c.text(node, s)
}

// notDecimal matches a number that does not keep its digits, such as a postcode or a telephone number.
var notDecimal = regexp.MustCompile(`^(?:\+|-?0[\dxob]|[\d-]+_|-?\d{16})`)

// freeForm reads a value of no declared shape, such as the input of a page's tool.
func (c *checker) freeForm(node *yaml.Node, path string) any {
	switch {
	case node.Kind == yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = c.freeForm(item, path)
		}
		return items
	case node.Kind == yaml.MappingNode && !isBareTemplate(node):
		object := map[string]any{}
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if _, twice := object[key.Value]; twice {
				c.fail(key.Line, "%.60q is given twice; remove one", key.Value)
			}
			if isCutAtComma(node, i) {
				c.warn(key.Line, "%s will have the name %.60q, with no value; "+commaCure, path, key.Value)
			}
			object[key.Value] = c.freeForm(node.Content[i+1], path+"."+key.Value)
		}
		return object
	case !c.isScalar(node, path):
		return nil
	}
	c.doubt(node, path)
	var value any
	if slices.Contains([]string{"!!null", "!!bool", "!!int", "!!float"}, node.ShortTag()) && node.Decode(&value) == nil {
		if notDecimal.MatchString(node.Value) {
			c.warn(node.Line, "%s will be the number %v; "+quoteCure, path, value)
		}
		return value
	}
	return c.text(node, slot{mayBeEmpty: true})
}

// text returns a string, or the slot if it holds templates.
func (c *checker) text(node *yaml.Node, s slot) any {
	var err error
	if s.template, err = parseTemplate(node.Value); err != nil {
		c.fail(node.Line, "%v", err)
		return nil
	}
	if len(s.names) == 0 {
		return s.texts[0]
	}
	for i, name := range s.names {
		if c.hopeless() {
			return nil
		}
		if err := c.checkName(name); err != nil {
			c.fail(lineWithin(node, s.texts[:i+1]), "%s: %v", asTemplate(name), err)
		}
	}
	if err := s.checkPlaces(); err != nil {
		c.fail(node.Line, "%v", err)
	}
	return s
}

// lineWithin is the line that follows the given texts. Only a literal block keeps its lines to be counted.
func lineWithin(node *yaml.Node, before []string) int {
	if node.Style != yaml.LiteralStyle {
		return node.Line
	}
	return node.Line + 1 + strings.Count(strings.Join(before, ""), "\n")
}
