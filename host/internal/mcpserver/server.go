// Package mcpserver offers the method table's tools over MCP. It knows no transport and validates nothing:
// a Caller takes each call to the broker, so a refusal is the same here as at every other entrance.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/protocol"
	"tabwire/protocol/wire"
)

// Caller performs a call by its socket name. It is used concurrently, and stops the call when ctx ends.
// It returns the method's result, as its struct or as raw JSON. A failure should be a *protocol.Error.
type Caller func(ctx context.Context, method string, params json.RawMessage) (any, error)

// Options say what a server offers.
type Options struct {
	// Tools are rows of the method table, such as Select returns.
	Tools []protocol.Method
	// RequireSession marks the session argument as required, for entrances with no default session.
	RequireSession bool
}

// New returns a server for any MCP transport. It uses caller for tool calls only,
// so the handshake and the tool list never wait for a service or a browser.
func New(caller Caller, options Options) *mcp.Server {
	server := mcp.NewServer(
		&mcp.Implementation{Name: "tabwire", Version: protocol.Version},
		&mcp.ServerOptions{
			Instructions: instructions(options.Tools),
			Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		},
	)
	for i, tool := range describe(options) {
		server.AddTool(tool, handler(caller, options.Tools[i].Name))
	}
	return server
}

type clientNameKey struct{}

// ClientName is the name that the MCP client gave itself, given the context that a Caller gets. It may be empty.
func ClientName(ctx context.Context) string {
	name, _ := ctx.Value(clientNameKey{}).(string)
	return name
}

func handler(caller Caller, method string) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if client := request.ClientInfo(); client != nil {
			ctx = context.WithValue(ctx, clientNameKey{}, client.Name)
		}
		stop := reportProgress(ctx, request)
		result, err := caller(ctx, method, request.Params.Arguments)
		stop()
		if err != nil {
			return failure(err), nil
		}
		content, err := contentOf(result)
		if err != nil {
			return failure(fmt.Errorf("%s ran, but its result is unreadable: %w", method, err)), nil
		}
		return &mcp.CallToolResult{Content: content}, nil
	}
}

// contentOf keeps what a model should see. There is no structured content, beside which some clients show nothing else.
func contentOf(result any) ([]mcp.Content, error) {
	raw, err := wire.Marshal(result)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Text  string          `json:"text"`
		Steps []protocol.Step `json:"steps"`
		protocol.Picture
	}
	if err := json.Unmarshal(raw, &reply); err != nil {
		return nil, err
	}
	return withPictures(reply.Text, append(reply.Steps, protocol.Step{Picture: &reply.Picture})), nil
}

func withPictures(text string, steps []protocol.Step) []mcp.Content {
	content := []mcp.Content{&mcp.TextContent{Text: text}}
	for _, step := range steps {
		if picture := step.Picture; picture != nil && len(picture.Data) > 0 {
			content = append(content, &mcp.ImageContent{Data: picture.Bytes(), MIMEType: picture.MimeType})
		}
	}
	return content
}

func failure(err error) *mcp.CallToolResult {
	text := err.Error()
	var data protocol.ErrorData
	if known, ok := errors.AsType[*protocol.Error](err); ok {
		data = known.Data
	}
	if data.Text != "" {
		text += "\n" + data.Text
	}
	return &mcp.CallToolResult{IsError: true, Content: withPictures(text, data.Steps)}
}
