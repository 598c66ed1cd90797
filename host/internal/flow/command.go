package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

const agentVariable = "TABWIRE_AGENT_COMMAND"

var (
	placeholder      = regexp.MustCompile(`\$?\{([a-z_]+)(?::([^{}]*))?\}`)
	placeholderNames = []string{"model", "mcp_config", "mcp_toml"}
	longDashFlag     = regexp.MustCompile(`^[–—][a-zA-Z][\w-]*(=|$)`)
)

// splitCommand splits at spaces outside quotes. No shell is involved, and a backslash is only a backslash.
func splitCommand(line string) ([]string, error) {
	// The env file has taken the quotes off a program that stands alone.
	if _, err := exec.LookPath(line); err == nil {
		return []string{line}, nil
	}
	var words []string
	for inWord := false; line != ""; {
		r, size := utf8.DecodeRuneInString(line)
		piece, rest := line[:size], line[size:]
		// A curly quote within a word is an apostrophe.
		if r == '"' || r == '\'' || !inWord && endpoint.OpensQuote(line) {
			var closed bool
			if piece, rest, closed = endpoint.CutQuoted(line); !closed {
				return nil, fmt.Errorf("%s has a %c that is never closed", agentVariable, r)
			}
		}
		if !inWord && !unicode.IsSpace(r) {
			words = append(words, "")
		}
		if line, inWord = rest, !unicode.IsSpace(r); inWord {
			words[len(words)-1] += piece
		}
	}
	if len(words) == 0 {
		return nil, errors.New("an agent step needs " + agentVariable + "; set it to your agent's command line")
	}
	return words, nil
}

func checkAgentCommand(line string) error {
	words, err := splitCommand(line)
	if err != nil {
		return err
	}
	for _, match := range placeholder.FindAllStringSubmatch(line, -1) {
		if name := match[1]; match[0][0] != '$' && !slices.Contains(placeholderNames, name) {
			return fmt.Errorf("%s has no placeholder {%s}; %s", agentVariable, name, protocol.Suggest(name, placeholderNames))
		}
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return fmt.Errorf("%s cannot start: %w; give the program's full path, in quotes if it holds a space", agentVariable, err)
	}
	if i := slices.IndexFunc(words, longDashFlag.MatchString); i >= 0 {
		return fmt.Errorf("%s has a long dash in %q; type hyphens in its place", agentVariable, words[i])
	}
	return nil
}

// fillCommand fills the placeholders within each word. With no model, the flag that would name one is left out.
func fillCommand(words []string, values map[string]string) []string {
	var filled []string
	for i, word := range words {
		if values["model"] == "" && i > 0 {
			if strings.HasPrefix(word, "{model") && strings.HasPrefix(words[i-1], "-") && len(filled) > 1 {
				filled = filled[:len(filled)-1]
				continue
			} else if strings.HasPrefix(word, "-") && strings.Contains(word, "={model") {
				continue
			}
		}
		filled = append(filled, placeholder.ReplaceAllStringFunc(word, func(written string) string {
			if written[0] == '$' {
				return written
			}
			match := placeholder.FindStringSubmatch(written)
			// {model:fast=haiku,balanced=sonnet} turns a flow's names into the agent's own.
			for alias := range strings.SplitSeq(match[2], ",") {
				if from, to, _ := strings.Cut(alias, "="); from == values[match[1]] {
					return to
				}
			}
			return values[match[1]]
		}))
	}
	return filled
}

// mcpServer is how an agent starts `tabwire mcp`.
type mcpServer struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// toml writes the server as an inline table. JSON's strings and lists are TOML's too.
func (s mcpServer) toml() string {
	asJSON := func(value any) string {
		text, _ := json.Marshal(value)
		return string(text)
	}
	var env []string
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		env = append(env, name+"="+asJSON(s.Env[name]))
	}
	// With nobody to ask, Codex would refuse every tool that is not read-only. The step's list is the approval.
	return fmt.Sprintf(`{command=%s,args=%s,env={%s},default_tools_approval_mode="approve"}`,
		asJSON(s.Command), asJSON(s.Args), strings.Join(env, ","))
}
