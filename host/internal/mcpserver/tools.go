package mcpserver

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/protocol"
)

// Select returns the tools that any of the patterns name, in the table's order. A pattern is tabs, sessions or all,
// or a tool's name in either spelling, where * stands for any text. One that matches nothing is an error.
func Select(patterns ...string) ([]protocol.Method, error) {
	tools := slices.DeleteFunc(protocol.Methods(), func(m protocol.Method) bool {
		return m.Family == protocol.FamilyControl
	})
	names := append([]string{"all", string(protocol.FamilyTabs), string(protocol.FamilySessions)}, protocol.MethodNames(tools)...)
	for _, pattern := range patterns {
		if !slices.ContainsFunc(tools, func(m protocol.Method) bool { return matches(pattern, m) }) {
			return nil, fmt.Errorf("no tool matches %q; %s", pattern, protocol.Suggest(pattern, names))
		}
	}
	return slices.DeleteFunc(tools, func(m protocol.Method) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, m) })
	}), nil
}

// matches compares socket names, so that browser_* means the tab tools and does not take in browser__open.
func matches(pattern string, m protocol.Method) bool {
	pattern = protocol.SocketName(strings.TrimSpace(pattern))
	matched, _ := path.Match(pattern, m.Name)
	return matched || pattern == "all" || pattern == string(m.Family)
}

func offers(tools []protocol.Method, name string) bool {
	return slices.ContainsFunc(tools, func(m protocol.Method) bool { return m.Name == name })
}

// explainedByTabTools holds each of their arguments, as its name and description.
func explainedByTabTools(tools []protocol.Method) map[string]bool {
	explained := map[string]bool{}
	for _, m := range tools {
		if m.Family == protocol.FamilyTabs {
			for name, arg := range m.Schema().Properties {
				explained[name+arg.Description] = true
			}
		}
	}
	return explained
}

// describe returns a tool for each of options.Tools. A model pays for the list in every conversation,
// so the long texts and the ops' lists of values stand once, on a tool that is offered.
func describe(options Options) []*mcp.Tool {
	tableExplained := offers(options.Tools, protocol.MethodObserve)
	explained := explainedByTabTools(options.Tools)
	tools := make([]*mcp.Tool, len(options.Tools))
	for i, m := range options.Tools {
		schema, description := m.Schema(), m.Description
		if ops := schema.Properties["ops"]; ops != nil {
			ops.Description, ops.Items.Description = protocol.OpsGuide, protocol.OpGuide
			if m.Name != protocol.MethodAct && offers(options.Tools, protocol.MethodAct) {
				ops.Description, ops.Items.Description = "As in "+protocol.MethodAct, ""
				for _, arg := range ops.Items.Properties {
					cmp.Or(arg.Items, arg).Enum = nil
				}
			}
		}
		for name, arg := range schema.Properties {
			if m.Family != protocol.FamilyTabs && explained[name+arg.Description] {
				arg.Description = ""
			}
		}
		if !tableExplained && slices.Contains(tableTools, m.Name) {
			description += " In the element table: " + protocol.TableGuide
			tableExplained = true
		}
		if options.RequireSession && schema.Properties["session"] != nil {
			schema.Required = append(schema.Required, "session")
		}
		tools[i] = &mcp.Tool{
			Name:        protocol.ToolName(m.Name),
			Description: description,
			InputSchema: schema,
			Annotations: annotations(m),
		}
	}
	return tools
}

// tableTools can answer with the element table, besides browser_observe.
var tableTools = []string{protocol.MethodNavigate, protocol.MethodAct, protocol.MethodSessionOpen}

// annotations leaves destructiveHint out where it has no meaning: on a read-only tool.
func annotations(m protocol.Method) *mcp.ToolAnnotations {
	if m.ReadOnly {
		return &mcp.ToolAnnotations{ReadOnlyHint: true}
	}
	return &mcp.ToolAnnotations{DestructiveHint: &m.Destructive}
}
