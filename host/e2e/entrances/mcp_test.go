package entrances

import (
	"context"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestMCPListsItsToolsWithoutAService(t *testing.T) {
	home := harness.NewHome(t)
	for tools, want := range map[string]int{"all": 25, "tabs": 9, "sessions": 16, "browser.*,browser_read": 17} {
		if got := len(home.MCP(t, "--tools", tools).Tools); got != want {
			t.Errorf("--tools %s lists %d, want %d", tools, got, want)
		}
	}
	if home.Listening() {
		t.Error("listing tools started the service")
	}
}

// clickThenWait starts a call that clicks and then stays in flight, and returns once the click has landed.
func clickThenWait(ctx context.Context, session *mcp.ClientSession, tabID int, tab *harness.Target) {
	ops := []args{harness.Click("text=Count"), waitForever}
	go func() {
		_, _ = session.CallTool(ctx, &mcp.CallToolParams{Name: "browser_act", Arguments: args{"tabId": tabID, "ops": ops}})
	}()
	tab.Await("clicks == 1")
}

func TestMCPRunEndsWithItsProcess(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	site := harness.Serve(t, harness.Pages{"/": counterPage})
	for _, how := range []string{"killed", "input closed"} {
		t.Run(how, func(t *testing.T) {
			tabID := stack.Browser.UserOpens(t, site.URL("/"))
			tab := stack.Browser.TabTarget(t, tabID)

			cmd := stack.Command(t, "mcp")
			input, err := cmd.StdinPipe()
			must.Pass(t, err)
			output, err := cmd.StdoutPipe()
			must.Pass(t, err)
			must.Pass(t, cmd.Start())
			t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
			session, err := mcp.NewClient(&mcp.Implementation{Name: "Shopper"}, nil).
				Connect(t.Context(), &mcp.IOTransport{Reader: output, Writer: input}, nil)
			must.Pass(t, err)
			clickThenWait(t.Context(), session, tabID, tab)

			other := stack.Dial(t)
			other.Try("browser_observe", args{"tabId": tabID}).Refused("tab_held").Has("Shopper")
			if how == "killed" {
				must.Pass(t, cmd.Process.Kill())
			} else {
				must.Pass(t, input.Close())
			}
			// A hold would take longer to lapse, and the wait longer to end, than this is patient.
			harness.Eventually(t, "the tab to be free", func() bool {
				return !other.Try("browser_observe", args{"tabId": tabID}).Failed
			})
			tab.Want("clicks", 1)
		})
	}
}

func TestMCPCancellationStopsTheBatch(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	tabID := stack.Browser.UserOpens(t, harness.Serve(t, harness.Pages{"/": counterPage}).URL("/"))
	tab := stack.Browser.TabTarget(t, tabID)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: stack.Command(t, "mcp")}, nil)
	must.Pass(t, err)
	t.Cleanup(func() { _ = session.Close() })

	call, cancel := context.WithCancel(t.Context())
	clickThenWait(call, session, tabID, tab)
	cancel()

	// Calls on one tab are ordered, so this one would outlast its deadline behind a wait that went on.
	next, giveUp := context.WithTimeout(t.Context(), harness.Patience/2)
	defer giveUp()
	result, err := session.CallTool(next, &mcp.CallToolParams{Name: "browser_observe"})
	must.Pass(t, err)
	if result.IsError {
		t.Errorf("the next call failed: %s", harness.JS(result.Content))
	}
}

func TestMCPJoinsANamedRunAndLeavesItGoing(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	url := harness.Serve(t, harness.Pages{"/": counterPage}).URL("/")
	agent := stack.MCP(t, "--run", "errand")
	button := agent.Call("browser_navigate", args{"url": url, "new_tab": true}).Ref("Count")
	tab := stack.Browser.Find(t, url)
	t.Cleanup(tab.Close)
	agent.Close()

	inRun := stack.With("TABWIRE_RUN=errand")
	inRun.CLI(t, "click", button)
	inRun.MCP(t).Act(harness.Click(button))
	tab.Want("clicks", 2)
}
