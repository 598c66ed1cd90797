package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

const (
	maxAgentOutput = 1 << 20
	// shownOutput is how much of the end of a failed agent's output is shown.
	shownOutput = 4_000
	// agentGrace is how long an agent has to stop when asked, and its children to let go of its output.
	agentGrace = 2 * time.Second
)

func (r *runner) askAgent(ctx context.Context, step Step) (map[string]any, error) {
	prompt, err := fillAll(step.Input, r.values.fill)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tabwire-agent-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	words, env, err := r.agentCommand(step, filepath.Join(dir, "mcp.json"))
	if err != nil {
		return nil, err
	}
	// The configuration's own list of tools would not hold an agent that joins the run by some other way.
	if err := r.service.Call(ctx, protocol.MethodRunLimit, protocol.RunLimitParams{Tools: step.Tools}, nil); err != nil {
		return nil, err
	}
	text, err := r.runAgent(ctx, step.timeout, words, env, prompt.(string))
	if err != nil {
		return nil, err
	}
	return map[string]any{"text": text}, r.service.Call(ctx, protocol.MethodRunLimit, protocol.RunLimitParams{}, nil)
}

// agentCommand writes the MCP configuration, and returns the agent's command line and environment.
func (r *runner) agentCommand(step Step, configPath string) (words, env []string, err error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	// Agents start their servers with most variables removed.
	server := mcpServer{
		Command: executable,
		Args:    []string{"mcp", "--run", r.Hello.Run, "--tools", strings.Join(step.Tools, ",")},
		Env:     map[string]string{endpoint.SocketVariable: r.Paths.Socket},
	}
	maps.Copy(server.Env, r.Hello.Settings)
	if r.Hello.Trace {
		server.Args = append(server.Args, "--trace")
	}
	if r.Hello.Video {
		server.Args = append(server.Args, "--video")
	}
	config, err := json.Marshal(map[string]any{"mcpServers": map[string]any{"tabwire": server}})
	if err != nil {
		return nil, nil, err
	}
	if words, err = splitCommand(r.AgentCommand); err != nil {
		return nil, nil, err
	}
	words = fillCommand(words, map[string]string{"model": step.Model, "mcp_config": configPath, "mcp_toml": server.toml()})
	env = slices.Concat(r.Environ, []string{
		"TABWIRE_RUN=" + r.Hello.Run, "TABWIRE_AGENT_MODEL=" + step.Model, "TABWIRE_AGENT_MCP_CONFIG=" + configPath,
	})
	return words, env, os.WriteFile(configPath, config, 0o600)
}

func (r *runner) runAgent(ctx context.Context, limit time.Duration, words, env []string, prompt string) (string, error) {
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stdout, stderr tail
	cmd := exec.CommandContext(timed, words[0], words[1:]...)
	cmd.Env, cmd.WaitDelay = env, agentGrace
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(prompt), &stdout, &stderr
	err := runTree(cmd)
	var why string
	switch {
	case ctx.Err() != nil:
		return "", protocol.AsError(ctx.Err())
	case timed.Err() != nil:
		why = fmt.Sprintf("the agent was stopped after its %v; raise the step's timeout, or ask for less", limit)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		why = fmt.Sprintf("the agent failed: %v", err)
	case stdout.written > maxAgentOutput:
		why = fmt.Sprintf("the agent printed more than %d MB; have it print only its answer", maxAgentOutput>>20)
	default:
		return stdout.String(), nil
	}
	// Hiding comes before cutting, which could leave half a secret.
	output := r.secrets.Search(strings.TrimSpace(stderr.String() + "\n" + stdout.String()))
	output = strings.ToValidUTF8(output[max(0, len(output)-shownOutput):], "")
	return "", &protocol.Error{Message: why, Data: protocol.ErrorData{Text: output}}
}

// tail keeps at least the last maxAgentOutput bytes that were written.
type tail struct {
	kept    []byte
	written int
}

func (t *tail) Write(data []byte) (int, error) {
	if len(t.kept) > 2*maxAgentOutput {
		t.kept = slices.Delete(t.kept, 0, len(t.kept)-maxAgentOutput)
	}
	t.kept, t.written = append(t.kept, data...), t.written+len(data)
	return len(data), nil
}

func (t *tail) String() string { return strings.TrimSpace(string(t.kept)) }
