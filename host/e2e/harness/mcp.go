package harness

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/internal/must"
)

// MCP is an agent that speaks MCP through one of the official clients.
// It takes tool names in either spelling: browser.open or browser__open.
type MCP struct {
	Agent
	// Tools are those that the server listed.
	Tools []*mcp.Tool
	// Close ends the client, and with it a stdio server.
	Close func()
}

func toolName(method string) string { return strings.ReplaceAll(method, ".", "__") }

func toolReply(result *mcp.CallToolResult) Reply {
	reply := Reply{Failed: result.IsError}
	var texts []string
	for _, content := range result.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			texts = append(texts, content.Text)
		case *mcp.ImageContent:
			reply.Images = append(reply.Images, content.Data)
		}
	}
	reply.Text = strings.Join(texts, "\n")
	if reply.Failed {
		reply.Message, _, _ = strings.Cut(reply.Text, "\n")
	}
	return reply
}

// MCP runs `tabwire mcp` with these arguments under the official Go client.
func (h *Home) MCP(t testing.TB, args ...string) *MCP {
	t.Helper()
	return ConnectMCP(t, &mcp.CommandTransport{Command: h.Command(t, append([]string{"mcp"}, args...)...)})
}

// ConnectMCP connects the official Go client over any transport.
func ConnectMCP(t testing.TB, transport mcp.Transport) *MCP {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "go-test", Version: "1"}, nil)
	session, err := client.Connect(context.Background(), transport, nil)
	must.Pass(t, err)
	m := &MCP{Close: func() { _ = session.Close() }}
	t.Cleanup(m.Close)
	listed, err := session.ListTools(context.Background(), nil)
	must.Pass(t, err)
	m.t, m.Tools = t, listed.Tools
	m.send = func(method string, args Args) Reply {
		ctx, cancel := context.WithTimeout(context.Background(), 2*Patience)
		defer cancel()
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: toolName(method), Arguments: args})
		if err != nil {
			return unanswered(err.Error())
		}
		return toolReply(result)
	}
	return m
}

// TypeScriptMCP runs `tabwire mcp` with these arguments under the official TypeScript client.
func (h *Home) TypeScriptMCP(t testing.TB, args ...string) *MCP {
	t.Helper()
	env := map[string]string{}
	for _, entry := range h.Env {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return typeScriptClient(t, Args{"command": Binary(t), "args": append([]string{"mcp"}, args...), "env": env, "cwd": h.Work})
}

// TypeScriptMCPOverHTTP connects the official TypeScript client to a streamable HTTP endpoint.
func TypeScriptMCPOverHTTP(t testing.TB, url, token string) *MCP {
	t.Helper()
	return typeScriptClient(t, Args{"url": url, "token": token})
}

func typeScriptClient(t testing.TB, server Args) *MCP {
	t.Helper()
	cmd := Node(t, filepath.Join(Root(t), "host", "e2e", "harness", "mcp-client.cjs"), JS(server))
	stdin, err := cmd.StdinPipe()
	must.Pass(t, err)
	stdout, err := cmd.StdoutPipe()
	must.Pass(t, err)
	process, lines := Spawn(t, cmd), bufio.NewReader(stdout)
	receive := func(answer any) error {
		defer time.AfterFunc(2*Patience, process.Kill).Stop()
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return fmt.Errorf("the TypeScript client ended: %s", process.Output())
		}
		return json.Unmarshal(line, answer)
	}
	m := &MCP{Close: func() {
		_ = stdin.Close()
		<-process.Done()
	}}
	must.Pass(t, receive(&m.Tools))
	t.Cleanup(m.Close)
	var turn sync.Mutex
	m.t, m.send = t, func(method string, args Args) Reply {
		turn.Lock()
		defer turn.Unlock()
		var answer struct {
			Result *mcp.CallToolResult
			Error  string
		}
		_, _ = fmt.Fprintln(stdin, JS(Args{"name": toolName(method), "arguments": args}))
		if err := receive(&answer); err != nil {
			return unanswered(err.Error())
		}
		if answer.Result == nil {
			return unanswered(answer.Error)
		}
		return toolReply(answer.Result)
	}
	return m
}
