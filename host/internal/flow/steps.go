package flow

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"tabwire/host/internal/mcpserver"
	"tabwire/protocol"
)

var (
	toolFields  = named("key", "kind", "tool", "with")
	agentFields = named("key", "kind", "prompt", "tools", "model", "timeout")

	keySyntax = regexp.MustCompile(`^[\pL\pN_-]+$`)
	// modelSyntax keeps a model from passing for a flag, or meaning anything to a script that wraps the agent.
	modelSyntax = regexp.MustCompile(`^\w[\w.:/@\[\]-]*$`)
)

func (c *checker) step(node *yaml.Node) Step {
	index := len(c.flow.Steps)
	step := Step{Key: c.keys[index], Kind: KindTool, Line: node.Line}
	if !keySyntax.MatchString(step.Key) || utf8.RuneCountInString(step.Key) > 60 {
		c.fail(member(node, "key").Line, "the key %.60q must be one word of letters, digits, _ and -", step.Key)
	} else if first := slices.Index(c.keys, step.Key); first < index {
		c.fail(node.Line, "the step on line %d has the key %q too; rename one", c.flow.Steps[first].Line, step.Key)
	}
	if member(node, "prompt") != nil {
		step.Kind = KindAgent
	}
	if kind := member(node, "kind"); kind != nil {
		kinds := []string{KindTool, KindAgent}
		if name := strings.ToLower(strings.TrimSpace(kind.Value)); slices.Contains(kinds, name) {
			step.Kind = name
		} else {
			c.fail(kind.Line, "there is no kind %.60q; %s", kind.Value, protocol.Suggest(kind.Value, kinds))
		}
	}
	if step.Kind == KindAgent {
		c.agentStep(&step, node)
	} else {
		c.toolStep(&step, node)
	}
	return step
}

func (c *checker) toolStep(step *Step, node *yaml.Node) {
	before := len(c.mistakes)
	fields := c.members(node, "a tool step", "field", toolFields)
	if fields["tool"] == nil {
		if len(c.mistakes) == before {
			c.fail(node.Line, "this step needs a tool, such as tool: %s", protocol.MethodSessionOpen)
		}
		return
	}
	written := fields["tool"].Value
	method, known := protocol.Lookup(protocol.SocketName(strings.ToLower(strings.TrimSpace(written))))
	if !known || method.Family == protocol.FamilyControl {
		all, _ := mcpserver.Select("all")
		c.fail(fields["tool"].Line, "there is no tool %.60q; %s", written, protocol.Suggest(written, protocol.MethodNames(all)))
		return
	}
	step.Tool, step.Input, c.lines = method.Name, map[string]any{}, map[string]int{}
	if fields["with"] != nil {
		step.Input = c.object(fields["with"], reflect.TypeOf(method.Params), method.Name, "")
	}
	if len(c.mistakes) > before {
		return
	}
	if _, err := decodeParams(*step, func(s slot) (string, error) { return s.sample, nil }); err != nil {
		c.fail(c.lineOf(strings.TrimPrefix(err.Error(), method.Name+": "), step.Line), "%v", err)
	}
}

// decodeParams fills a tool step's arguments and holds them to the method table.
func decodeParams(step Step, fill func(slot) (string, error)) (any, error) {
	filled, err := fillAll(step.Input, fill)
	if err != nil {
		return nil, err
	}
	raw, err := json.Marshal(filled)
	if err != nil {
		return nil, err
	}
	return protocol.Decode(step.Tool, raw)
}

// lineOf finds the argument whose path starts a message, or else the nearest one that holds it.
func (c *checker) lineOf(message string, fallback int) int {
	for path := message[:strings.IndexAny(message+" ", " :")]; path != ""; {
		if line, ok := c.lines[path]; ok {
			return line
		}
		path = path[:max(0, strings.LastIndexAny(path, ".["))]
	}
	return fallback
}

func (c *checker) agentStep(step *Step, node *yaml.Node) {
	before := len(c.mistakes)
	fields := c.members(node, "an agent step", "field", agentFields)
	misspelt := len(c.mistakes) > before
	if prompt := fields["prompt"]; prompt != nil && c.isScalar(prompt, "prompt") && strings.TrimSpace(prompt.Value) != "" {
		c.doubt(prompt, "prompt")
		step.Input = c.text(prompt, slot{arg: "prompt"})
	} else if len(c.mistakes) == before {
		c.fail(node.Line, "this step needs a prompt")
	}
	if tools := fields["tools"]; tools != nil && len(itemsOf(tools)) > 0 {
		step.Tools = c.toolList(tools)
	} else if !misspelt {
		c.fail(node.Line, "this step needs the tools that its agent may use, such as tools: [ browser.* ]")
	}
	if model := fields["model"]; model != nil {
		if step.Model = strings.TrimSpace(model.Value); !modelSyntax.MatchString(step.Model) {
			c.fail(model.Line, "model must be a plain name with no template, since it goes on the agent's command line")
		}
	}
	step.timeout = defaultTimeout
	if timeout := fields["timeout"]; timeout != nil {
		var err error
		written := strings.ToLower(strings.Join(strings.Fields(timeout.Value), ""))
		if step.timeout, err = time.ParseDuration(written); err != nil || step.timeout <= 0 {
			c.fail(timeout.Line, "timeout must be a time with its unit, such as 90s or 5m")
		}
	}
	if err := checkAgentCommand(c.setting.AgentCommand); err != nil {
		c.fail(node.Line, "%v", err)
	}
}

func (c *checker) toolList(node *yaml.Node) []string {
	var names []string
	for _, item := range itemsOf(node) {
		if c.hopeless() {
			break
		}
		tools, err := mcpserver.Select(strings.ToLower(item.Value))
		if err != nil {
			c.fail(item.Line, "%v", err)
		}
		names = append(names, protocol.MethodNames(tools)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// itemsOf takes a lone item for a list of one.
func itemsOf(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}
