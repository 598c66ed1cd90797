// Package flow checks and runs files of steps, and writes them from what an agent did.
package flow

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"tabwire/protocol"
)

// Version is the format of a flow file. A file that names none has this one.
const Version = 1

const (
	maxFileBytes = 1 << 20
	// maxValues bounds a file once its aliases are written out.
	maxValues      = 200_000
	maxMistakes    = 20
	defaultTimeout = 10 * time.Minute
)

// The kinds of step.
const (
	KindTool  = "tool"
	KindAgent = "agent"
)

// Flow is a file that has passed every check.
type Flow struct {
	Path  string
	Steps []Step
	// Warnings name what counts, but may not be what was meant, each as path:line: what will be used.
	Warnings []string

	// env holds the variables that its templates name.
	env  map[string]string
	vars []variable
}

// Step is one call of a tool, or one errand for an agent.
type Step struct {
	Key  string `json:"key"`
	Kind string `json:"kind"`
	Line int    `json:"-"`
	Tool string `json:"tool,omitempty"`
	// Model and Tools are an agent's.
	Model string   `json:"model,omitempty"`
	Tools []string `json:"tools,omitempty"`
	// Input is a tool's arguments or an agent's prompt, with slots to fill.
	Input any `json:"input"`

	timeout time.Duration
}

// Setting is what a flow needs from outside its file.
type Setting struct {
	// Environ is the environment, as os.Environ gives it.
	Environ []string
	// AgentCommand is TABWIRE_AGENT_COMMAND.
	AgentCommand string
}

// Load reads a file and checks all of it. The error lists each mistake as path:line: what to do.
func Load(path string, setting Setting) (*Flow, error) {
	data, err := readAtMost(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return parse(path, data, setting)
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MB; split it", path, limit>>20)
	}
	return data, err
}

var pastedSpace = regexp.MustCompile(`(?m)^[ -]*(\w+:)?\x{A0}`)

func parse(path string, data []byte, setting Setting) (*Flow, error) {
	c := &checker{flow: &Flow{Path: path, env: map[string]string{}}, setting: setting, written: writtenAs(data)}
	if root := c.document(data); root != nil {
		c.file(root)
	}
	if len(c.mistakes) == 0 {
		c.flow.Warnings = listed(path, c.warnings)
		return c.flow, nil
	}
	// YAML's own complaint about such a space is of something else, and often on another line.
	if at := pastedSpace.FindIndex(data); at != nil {
		c.fail(1+bytes.Count(data[:at[1]], []byte("\n")), "there is a no-break space here; type an ordinary space in its place")
	}
	return nil, errors.New(strings.Join(listed(path, c.mistakes), "\n"))
}

// listed words the first mistakes in the order of their lines. One that an alias repeats stands once.
func listed(path string, mistakes []mistake) []string {
	slices.SortFunc(mistakes, func(a, b mistake) int { return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.text, b.text)) })
	lines := []string{}
	for _, m := range slices.Compact(slices.Clone(mistakes[:min(len(mistakes), maxMistakes)])) {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", path, m.line, m.text))
	}
	if len(mistakes) > maxMistakes {
		lines = append(lines, "and more")
	}
	return lines
}

type mistake struct {
	line int
	text string
}

// checker builds a flow from YAML nodes, and carries on past a mistake so that one reading finds them all.
type checker struct {
	flow     *Flow
	setting  Setting
	written  written
	mistakes []mistake
	warnings []mistake
	// keys are those of all the steps, of which flow.Steps are the ones checked so far.
	keys []string
	// used are the variables that the steps name.
	used []string
	// lines gives the line of each argument of the current step, by its path.
	lines map[string]int
}

func (c *checker) fail(line int, format string, args ...any) {
	c.mistakes = append(c.mistakes, mistake{max(line, 1), fmt.Sprintf(format, args...)})
}

func (c *checker) warn(line int, format string, args ...any) {
	c.warnings = append(c.warnings, mistake{line, fmt.Sprintf(format, args...)})
}

// hopeless reports that no more mistakes would be shown, which spares a huge wrong file the search for near names.
func (c *checker) hopeless() bool { return len(c.mistakes) > maxMistakes }

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func (c *checker) file(root *yaml.Node) {
	// A newer format may have names that this one does not, so its version is judged alone.
	if node := member(root, "version"); node != nil {
		if version, err := strconv.ParseFloat(strings.TrimSpace(node.Value), 64); err == nil && version > Version {
			c.fail(node.Line, "this flow has version %s and this Tabwire reads version %d; upgrade Tabwire", node.Value, Version)
			return
		} else if version != Version {
			c.fail(node.Line, "version must be %d", Version)
		}
	}
	fields := c.members(root, "a flow", "field", named("version", "vars", "steps"))
	if fields["vars"] != nil {
		c.declare(fields["vars"])
	}
	steps := fields["steps"]
	if steps == nil || steps.Kind != yaml.SequenceNode || len(steps.Content) == 0 {
		if steps != nil || len(c.mistakes) == 0 {
			c.fail(cmp.Or(steps, root).Line, "a flow needs steps: a list of at least one, each starting with a dash")
		}
		return
	}
	for i, node := range steps.Content {
		c.keys = append(c.keys, strconv.Itoa(i+1))
		if key := member(node, "key"); key != nil {
			c.keys[i] = strings.TrimSpace(key.Value)
		}
	}
	for _, node := range steps.Content {
		if !c.hopeless() {
			c.flow.Steps = append(c.flow.Steps, c.step(node))
		}
	}
	for _, v := range c.flow.vars {
		if !slices.Contains(c.used, v.name) {
			c.warn(v.line, "no step uses %s, so its value changes nothing; write it in a step, or remove it", asTemplate("vars."+v.name))
		}
	}
}

// member looks ahead at one value of a mapping.
func member(node *yaml.Node, name string) *yaml.Node {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if sameName(node.Content[i].Value, name) && !isNull(node.Content[i+1]) {
			return node.Content[i+1]
		}
	}
	return nil
}

func sameName(written, name string) bool { return strings.EqualFold(strings.TrimSpace(written), name) }

// named stands for fields that have only a name.
func named(names ...string) []protocol.Arg {
	fields := make([]protocol.Arg, len(names))
	for i, name := range names {
		fields[i].Name = name
	}
	return fields
}

// members reads a mapping whose keys must be among args.
func (c *checker) members(node *yaml.Node, what, noun string, args []protocol.Arg) map[string]*yaml.Node {
	names := protocol.ArgNames(args)
	if node.Kind != yaml.MappingNode || isBareTemplate(node) {
		c.fail(node.Line, "%s must be written as name: value pairs, of %s", what, strings.Join(names, ", "))
		return nil
	}
	found := map[string]*yaml.Node{}
	for i := 0; i < len(node.Content) && !c.hopeless(); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		at := slices.IndexFunc(names, func(name string) bool { return sameName(key.Value, name) })
		switch {
		case at < 0 && isCutAtComma(node, i):
			c.fail(key.Line, "%s has no %s %.60q; "+commaCure, what, noun, key.Value)
		case at < 0:
			c.fail(key.Line, "%s has no %s %.60q; %s", what, noun, key.Value,
				protocol.SuggestArg(key.Value, value.Value, args, func(name string) bool { return member(node, name) != nil }))
		case found[names[at]] != nil:
			c.fail(key.Line, "%s is given twice; remove one", names[at])
		case !isNull(value):
			found[names[at]] = value
		case names[at] != "with" && names[at] != "vars":
			// Left out in silence, `selector: #save` would send a key to whatever has the focus.
			c.fail(key.Line, "%s has no value; give one, in quotes if it starts with # or is the word null", names[at])
		}
	}
	return found
}

// isBareTemplate spots {{ name }} with no quotes, which YAML reads as a mapping inside a mapping.
func isBareTemplate(node *yaml.Node) bool {
	return node.Kind == yaml.MappingNode && len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode
}

func (c *checker) isScalar(node *yaml.Node, name string) bool {
	if isBareTemplate(node) {
		c.fail(node.Line, `%s starts with a template, so put it in quotes: "{{ … }}"`, name)
	} else if node.Kind != yaml.ScalarNode {
		c.fail(node.Line, "%s must be a single value; put it in quotes if it is text", name)
	}
	return node.Kind == yaml.ScalarNode
}
