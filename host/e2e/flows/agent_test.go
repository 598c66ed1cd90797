package flows

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// agentArgument makes the test binary stand in for an agent's CLI. Its model and MCP configuration follow.
const agentArgument = "scripted-agent"

func actAsAgent(words []string) int {
	if err := followScript(words[0], words[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// followScript types its prompt into the run's session, and reports what it could see and reach.
func followScript(model, configPath string) error {
	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	data, _ := os.ReadFile(configPath)
	if err := json.Unmarshal(data, &config); err != nil {
		return err
	}
	prompt, _ := io.ReadAll(os.Stdin)
	server, ctx := config.MCPServers["tabwire"], context.Background()
	cmd := exec.Command(server.Command, server.Args...)
	cmd.Env = []string{"HOME=" + os.Getenv("HOME")}
	for name, value := range server.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "scripted"}, nil).Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return err
	}
	defer func() { _ = session.Close() }()
	listed, err := session.ListTools(ctx, nil)
	if err != nil {
		return err
	}
	answer := model
	for _, tool := range listed.Tools {
		answer += " " + tool.Name
	}
	for _, call := range []*mcp.CallToolParams{
		{Name: "browser__fill", Arguments: args{"selector": "label=Note", "value": string(prompt)}},
		{Name: "browser__click", Arguments: args{"selector": "text=Order"}},
	} {
		if result, err := session.CallTool(ctx, call); err != nil || result.IsError {
			return fmt.Errorf("%s: %s", call.Name, harness.JS([]any{result, err}))
		}
	}
	// The command line joins the same run with no list of tools, so only the service can refuse these.
	for _, method := range []string{"browser.close", "run.limit"} {
		if output, _ := exec.Command(server.Command, "call", method).CombinedOutput(); !strings.Contains(string(output), "not among the tools") {
			return fmt.Errorf("%s was not refused: %s", method, output)
		}
	}
	fmt.Println(answer)
	return nil
}

func TestAnAgentJoinsTheRunWithOnlyItsTools(t *testing.T) {
	site := serveLedger(t, harness.Pages{
		"/": `<input aria-label="Note"><button onclick="did(document.querySelector('input').value)">Order</button>`,
	})
	self, err := os.Executable()
	must.Pass(t, err)
	const note = "$(touch reached); `touch reached`"
	home := newHome(t, site.Addr()).With(
		"NOTE="+note, fmt.Sprintf(`TABWIRE_AGENT_COMMAND="%s" %s {model:balanced=medium} {mcp_config}`, self, agentArgument))
	cli(t, home, 0, "run", writeFlow(t, home, `steps:
  - key: start
    kind: tool
    tool: browser.open
    with: { url: "`+site.URL("/")+`", trace: true }
  - key: order
    kind: agent
    model: balanced
    tools: [ browser.fill, browser.cli* ]
    prompt: check {{ run.number }} {{ env.NOTE }}
  - { tool: browser.fill, with: { selector: label=Note, value: "{{ steps.order.text }}" } }
  - { tool: browser.press, with: { selector: text=Order, key: Enter } }`))
	site.want(t, "check 1 "+note, "medium browser__click browser__fill")
	if _, err := os.Stat(filepath.Join(home.Work, "reached")); err == nil {
		t.Error("a value reached a shell")
	}
	harness.TextReply(t, home.CLI(t, "flow", "export", "flow.yaml").Stdout).Has("check 1", `role=button[name="Order"]`)
}

func TestAnAgentLeavesNoProcessHoweverItEnds(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	home := newHome(t, "")
	for _, c := range []struct {
		name, ending, timeout string
		status                int
		want                  string
	}{
		{"answers", "echo ordered", "1m", 0, "    ordered\n"},
		{"fails", "echo no credit >&2; exit 7", "1m", 1, "exit status 7\nno credit"},
		{"overruns", "wait", "2s", 1, "the agent was stopped after its 2s"},
		{"is interrupted", "kill -INT $PPID; wait", "1m", 1, "cancelled"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			script := harness.WriteFile(t, filepath.Join(dir, "agent.sh"), `trap "" TERM; sleep 600 & echo $! > "$0.pid"; `+c.ending)
			flow := harness.WriteFile(t, filepath.Join(dir, "flow.yaml"), "steps: [{prompt: Go, tools: sessions, timeout: "+c.timeout+"}]")
			cli(t, home.With("TABWIRE_AGENT_COMMAND=sh '"+script+"'"), c.status, "run", flow).Has(c.want)
			written, _ := os.ReadFile(script + ".pid")
			pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
			must.Pass(t, err)
			harness.Eventually(t, "the agent's child to end", func() bool {
				command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
				return len(command) == 0
			})
		})
	}
}
