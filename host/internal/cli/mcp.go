package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"tabwire/host/internal/config"
	"tabwire/host/internal/mcpserver"
	"tabwire/host/internal/stdio"
	"tabwire/protocol"
	"tabwire/protocol/client"
)

func mcpCommand() *cobra.Command {
	var patterns []string
	var run string
	var trace, video bool
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the tools to an MCP client on standard input and output",
		Example: "  tabwire mcp --tools tabs\n  tabwire mcp --tools 'browser.*,browser_read'",
		Args:    cobra.ExactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			tools, err := mcpserver.Select(patterns...)
			if err != nil {
				return usageErrorf("--tools: %w", err)
			}
			if len(tools) == 0 {
				return usageErrorf("--tools is empty; give tabs, sessions, all or tool names")
			}
			hello := config.ClientHello()
			hello.Trace, hello.Video, hello.AnswerMS = trace, video, protocol.MCPAnswerMS
			if hello.Run = cmp.Or(run, hello.Run); hello.Run == "" {
				// It has a name so that it can be joined again after a restart of the service.
				hello.Run, hello.Own = "mcp-"+strings.ToLower(rand.Text()[:10]), true
			}
			if !slices.Contains(patterns, "all") {
				hello.Tools = protocol.MethodNames(tools)
			}
			return serveMCP(cmd.Context(), hello, tools)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&patterns, "tools", []string{"all"}, "tabs, sessions, all, or tool names, where * is any text")
	flags.StringVar(&run, "run", "", "Join this run instead of having one that ends with the process")
	flags.BoolVar(&trace, "trace", false, "Record a trace of the user's tabs that this run drives")
	flags.BoolVar(&video, "video", false, "Record a video of the user's tabs that this run drives")
	_ = cmd.RegisterFlagCompletionFunc("tools",
		cobra.FixedCompletions([]string{"tabs", "sessions", "all"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func serveMCP(ctx context.Context, hello protocol.HelloParams, tools []protocol.Method) error {
	caller := &socketCaller{hello: hello}
	defer caller.close()
	// The SDK waits for calls in flight before it stops, so a signal must end those first.
	defer context.AfterFunc(ctx, caller.close)()
	err := mcpserver.New(caller.call, mcpserver.Options{Tools: tools}).Run(ctx, mcpserver.Stdio(stdio.ForMessages()))
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// socketCaller makes its client at the first call, when it knows the MCP client's name to show on the run's tabs.
type socketCaller struct {
	hello  protocol.HelloParams
	once   sync.Once
	client *client.Client
}

func (s *socketCaller) service(name string) *client.Client {
	s.once.Do(func() {
		s.hello.Name = cmp.Or(name, "mcp")
		s.client = client.New(client.Options{Hello: s.hello})
	})
	return s.client
}

func (s *socketCaller) call(ctx context.Context, method string, params json.RawMessage) (any, error) {
	var result json.RawMessage
	err := s.service(mcpserver.ClientName(ctx)).Call(ctx, method, params, &result)
	return result, err
}

func (s *socketCaller) close() { s.service("").Close() }
