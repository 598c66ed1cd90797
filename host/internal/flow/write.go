package flow

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

// leadingNames are written first and in this order. Others follow by the alphabet.
var leadingNames = slices.Concat(
	[]string{"session", "action", "width"}, protocol.ArgNames(protocol.ArgsOf(reflect.TypeFor[protocol.Op]())),
)

func writeFlow(name string, drafts []draft, variables []string, vars Vars) (string, error) {
	steps := &yaml.Node{Kind: yaml.SequenceNode}
	for _, d := range drafts {
		with := nodeOf(d.with)
		if ops := member(with, "ops"); ops != nil {
			with.Style, ops.Style = 0, 0
		}
		steps.Content = append(steps.Content, &yaml.Node{
			Kind: yaml.MappingNode, HeadComment: strings.Join(d.notes, "\n"),
			Content: nodesOf("key", d.key, "kind", KindTool, "tool", d.tool, "with", with),
		})
	}
	heading := fmt.Sprintf("Exported from %q.", name)
	if len(variables) > 0 {
		heading += "\nSet these before it runs: " + strings.Join(variables, ", ")
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	fields := nodesOf("version", Version)
	if len(vars) > 0 {
		fields = append(fields, nodesOf("vars", declarations(vars))...)
	}
	err := encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, HeadComment: heading, Content: append(fields, nodesOf("steps", steps)...)})
	return text.String(), err
}

// declarations has each recorded value as its variable's default, unless it is named as a secret.
func declarations(vars Vars) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		var fallback any
		if !mask.IsSecret(name, vars[name]) {
			fallback = asLiteral(vars[name])
		}
		node.Content = append(node.Content, nodesOf(name, fallback)...)
	}
	return node
}

func nodesOf(values ...any) []*yaml.Node {
	nodes := make([]*yaml.Node, len(values))
	for i, value := range values {
		nodes[i] = nodeOf(value)
	}
	return nodes
}

// nodeOf writes a value on one line.
func nodeOf(value any) *yaml.Node {
	switch value := value.(type) {
	case *yaml.Node:
		return value
	case []any:
		return &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: nodesOf(value...)}
	case map[string]any:
		node := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		for _, name := range slices.SortedFunc(maps.Keys(value), byRank) {
			node.Content = append(node.Content, nodesOf(name, value[name])...)
		}
		return node
	case string:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
		// Only this style has escapes, which keep line breaks and odd spaces safe from editors.
		if value == "<<" || curlyQuoted.MatchString(value) || strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }) {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node
	case float64:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(value, 'f', -1, 64)}
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

func byRank(a, b string) int {
	rank := func(name string) uint { return uint(slices.Index(leadingNames, name)) } // -1 becomes the last.
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}
