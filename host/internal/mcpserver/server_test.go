package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/protocol"
)

func connect(t *testing.T, options Options, caller Caller) *mcp.ClientSession {
	t.Helper()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := New(caller, options).Connect(t.Context(), serverEnd, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "tester"}, nil).Connect(t.Context(), clientEnd, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func offering(t *testing.T, patterns ...string) Options {
	t.Helper()
	tools, err := Select(patterns...)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Tools: tools}
}

func listTools(t *testing.T, options Options) *mcp.ListToolsResult {
	t.Helper()
	// With no caller, any use of one during the handshake or the listing would panic.
	list, err := connect(t, options, nil).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestToolsKeepToWhatEveryClientAccepts(t *testing.T) {
	name := regexp.MustCompile(`^\w{1,30}$`)
	for _, pattern := range []string{"all", "tabs", "sessions", "browser_act"} {
		options := offering(t, pattern)
		if size := len(instructions(options.Tools)); size >= 2000 {
			t.Errorf("%s: instructions have %d bytes", pattern, size)
		}
		for _, tool := range listTools(t, options).Tools {
			if !name.MatchString(tool.Name) || tool.Description == "" || len(tool.Description) >= 1024 {
				t.Errorf("%s: bad name, or a description of %d bytes", tool.Name, len(tool.Description))
			}
			if tool.Annotations.ReadOnlyHint == (tool.Annotations.DestructiveHint != nil) {
				t.Errorf("%s must be read-only or say whether it is destructive", tool.Name)
			}
			checkPortable(t, tool.Name, tool.InputSchema)
		}
	}
}

func checkPortable(t *testing.T, path string, value any) {
	t.Helper()
	schema, _ := value.(map[string]any)
	kind, _ := schema["type"].(string)
	properties, hasProperties := schema["properties"].(map[string]any)
	description, _ := schema["description"].(string)
	switch {
	case !slices.Contains([]string{"object", "array", "string", "integer", "number", "boolean"}, kind):
		t.Errorf("%s: type is %v", path, schema["type"])
	case kind == "object" && !hasProperties:
		t.Errorf("%s: an object without properties", path)
	case kind != "string" && schema["enum"] != nil:
		t.Errorf("%s: an enum of %s", path, kind)
	case len(description) >= 1024:
		t.Errorf("%s: a description of %d bytes", path, len(description))
	}
	for keyword := range schema {
		if !slices.Contains([]string{"type", "properties", "required", "items", "enum", "description"}, keyword) {
			t.Errorf("%s uses %s", path, keyword)
		}
	}
	if kind == "array" {
		checkPortable(t, path+"[]", schema["items"])
	}
	for name, property := range properties {
		checkPortable(t, path+"."+name, property)
	}
}

func TestEachGuideStandsOnceInAnySelection(t *testing.T) {
	for _, pattern := range []string{"all", "tabs", "sessions", "browser_act"} {
		list, err := json.Marshal(listTools(t, offering(t, pattern)))
		if err != nil {
			t.Fatal(err)
		}
		for _, guide := range []string{protocol.TableGuide, protocol.OpsGuide, protocol.OpGuide} {
			if n := bytes.Count(list, []byte(guide[:20])); n != 1 {
				t.Errorf("%s: %q stands %d times", pattern, guide[:20], n)
			}
		}
	}
}

func TestRequireSession(t *testing.T) {
	options := offering(t, "sessions")
	options.RequireSession = true
	for _, tool := range listTools(t, options).Tools {
		required, _ := tool.InputSchema.(map[string]any)["required"].([]any)
		if slices.Contains(required, any("session")) == (tool.Name == "browser__open") {
			t.Errorf("%s requires %v", tool.Name, required)
		}
	}
}

func TestSelect(t *testing.T) {
	for patterns, want := range map[string]int{
		"all": 25, "tabs": 9, "sessions": 16, "browser.*": 16, "browser__*": 16, "browser_*": 9,
		"browser__open, browser.open,browser_act": 2, "*read": 2,
	} {
		if got := offering(t, strings.Split(patterns, ",")...).Tools; len(got) != want {
			t.Errorf("%s selects %d tools, want %d", patterns, len(got), want)
		}
	}
	for pattern, want := range map[string]string{
		"browser.opne": `did you mean "browser.open"`, "tab": `did you mean "tabs"`, "[": "no tool", "hello": "no tool",
	} {
		if _, err := Select("tabs", pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", pattern, err, want)
		}
	}
}

func TestScreenshotIsImageContent(t *testing.T) {
	session := connect(t, offering(t, "all"), func(ctx context.Context, method string, raw json.RawMessage) (any, error) {
		text := ClientName(ctx) + " " + method + " " + string(raw)
		return protocol.ScreenshotResult{PageResult: protocol.PageResult{Text: text}, Picture: protocol.Picture{Data: "/9j/", MimeType: "image/jpeg"}}, nil
	})
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
		Name: "browser__screenshot", Arguments: map[string]any{"labels": "false"},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Content[0].(*mcp.TextContent).Text; got != `tester browser.screenshot {"labels":"false"}` {
		t.Errorf("the caller saw %s", got)
	}
	image := result.Content[1].(*mcp.ImageContent)
	if string(image.Data) != "\xff\xd8\xff" || image.MIMEType != "image/jpeg" || result.StructuredContent != nil {
		t.Errorf("got %+v and structured content %v", image, result.StructuredContent)
	}
}

func TestFailureShowsTheMessageThenThePage(t *testing.T) {
	session := connect(t, offering(t, "tabs"), func(context.Context, string, json.RawMessage) (any, error) {
		return nil, &protocol.Error{Message: "e4 is covered", Data: protocol.ErrorData{Text: `e5 click "Close"`}}
	})
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_act"})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Content[0].(*mcp.TextContent).Text; !result.IsError || got != "e4 is covered\ne5 click \"Close\"" {
		t.Errorf("isError %v, text %q", result.IsError, got)
	}
	if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser__open"}); err == nil {
		t.Error("a tool that is not offered was called")
	}
}

func TestCancellationReachesTheCaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	session := connect(t, offering(t, "tabs"), func(ctx context.Context, _ string, _ json.RawMessage) (any, error) {
		cancel()
		<-ctx.Done()
		close(stopped)
		return nil, ctx.Err()
	})
	if _, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "browser_observe"}); err == nil {
		t.Error("a cancelled call succeeded")
	}
	<-stopped
}
