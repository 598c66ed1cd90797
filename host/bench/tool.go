package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
)

type args = harness.Args

// driver is one tool in the hands of an agent that knows it well. Each method returns what the agent read last.
type driver interface {
	// These four end with the resulting page. seen is the page as the agent last saw it.
	open(url string) string
	observe() string
	click(seen, label string) string
	submitForm(seen string) string

	// The jobs start from an address and the words of the task.
	formJob(url string) string
	rowJob(url, row, button string) string
	manualJob(url, term string) string

	// bugJob presses a button of the application whose sources are in dir, and finds out what went wrong.
	bugJob(url, button, dir string)
	// phoneJob saves the whole page as a dark phone shows it, and asks for one style of an element.
	phoneJob(url, file, selector, style string)
	// gridJob and pagesJob save all rows as CSV.
	gridJob(url, file string)
	pagesJob(url, file string)
}

// tool is a contender.
type tool struct {
	id, name string
	// module is a peer's npm package.
	module string
	// start gives the tool a browser of its own.
	start func(r *rig) driver
	// list returns the tools that it offers over MCP.
	list func(r *rig) []*mcp.Tool
}

var tools = []tool{
	{id: "tabwire", name: tabwireName, start: startTabwire, list: listTabwire},
	{"agent-browser", "agent-browser", "agent-browser", startAgentBrowser, listAgentBrowser},
	{"playwright", "Playwright MCP", "@playwright/mcp", startPlaywright, listPlaywright},
	{"devtools", "DevTools MCP", "chrome-devtools-mcp", startDevTools, listDevTools},
}

const tabwireName = "Tabwire"

// rig is what a tool runs in: a throwaway home, a browser, and a meter on its calls.
type rig struct {
	t    *scope
	home *harness.Home
	// browser is what a peer connects to, and find gives any tool's page.
	browser *harness.DevTools
	find    func(t testing.TB, url string) *harness.Target
	// work is the folder in which the tool saves files.
	work string
	// forJobs is set when nobody will read the page that follows each action.
	forJobs bool
	meter   sample
}

func newRig(t *scope) *rig {
	home := harness.NewHome(t)
	return &rig{t: t, home: home, work: home.Work}
}

// launchForPeer starts the browser that Tabwire gets, less the extension.
func (r *rig) launchForPeer() {
	profile := filepath.Join(r.home.Temp, "profile")
	launchBare(r.t, profile, "about:blank", "--remote-debugging-port=0")
	r.browser = harness.ConnectDevTools(r.t, profile)
	r.find = r.browser.Find
}

func launchBare(t *scope, profile, url string, flags ...string) *launcher.Browser {
	ctx, cancel := context.WithTimeout(context.Background(), harness.Patience)
	defer cancel()
	browser, err := launcher.Start(ctx, launcher.Options{
		Executable: os.Getenv("TABWIRE_CHROME"), ProfileDir: profile, Headless: true, Throwaway: true, URL: url,
		Flags: append(flags, harness.ResolverFlag),
	})
	must.Pass(t, err)
	t.Cleanup(browser.Kill)
	return browser
}

// command prepares a peer's program, with its calls home turned off.
func (r *rig) command(program string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(program, arguments...)
	cmd.Dir = r.home.Work
	cmd.Env = r.home.With("AGENT_BROWSER_NO_VERSION_CHECK=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1",
		"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1").Env
	return cmd
}

func (r *rig) serveMCP(program string, arguments ...string) *harness.MCP {
	return harness.ConnectMCP(r.t, &mcp.CommandTransport{Command: r.command(program, arguments...)})
}

// modulePath is the path of a file in the benchmark's node_modules.
func modulePath(t *scope, path string) string {
	return filepath.Join(harness.Root(t), "host", "bench", "node_modules", path)
}

// metered makes one call. Only the time inside calls counts, so choosing a ref costs no tool anything.
func (r *rig) metered(request string, call func() string) string {
	start := time.Now()
	reply := call()
	r.meter.took += time.Since(start)
	r.meter.requests = append(r.meter.requests, request)
	r.meter.replies = append(r.meter.replies, reply)
	r.t.Logf("> %s\n%.4000s\n", request, reply)
	return reply
}

func (r *rig) callMCP(client *harness.MCP, name string, arguments args) string {
	client.Quiet = true
	return r.metered(name+" "+plainJSON(r.t, arguments), func() string {
		reply := client.Try(name, arguments)
		if reply.Failed {
			r.t.Fatalf("%s failed: %.2000s", name, reply.Text)
		}
		return reply.Text
	})
}

// shell runs a command line, as an agent with a shell would.
func (r *rig) shell(line string) string {
	return r.metered(line, func() string { return r.output(r.command("sh", "-c", line)) })
}

func (r *rig) output(cmd *exec.Cmd) string {
	text, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%.2000s", cmd, err, text)
	}
	return string(text)
}

// measure returns what work cost, once the agent's last reply has proved to hold the wanted text.
func (r *rig) measure(want string, work func() string) sample {
	r.meter = sample{}
	if reply := work(); !strings.Contains(reply, want) {
		r.t.Fatalf("the reply lacks %q:\n%.2000s", want, reply)
	}
	return r.meter
}

// refIn returns the first ref whose line matches. In the pattern, LABEL stands for the label and a group holds the ref.
func (r *rig) refIn(page, pattern, label string) string {
	match := regexp.MustCompile(strings.Replace(pattern, "LABEL", regexp.QuoteMeta(label), 1)).FindStringSubmatch(page)
	if match == nil {
		r.t.Fatalf("no control %q in:\n%.2000s", label, page)
	}
	return match[1]
}

// methodOf is the part of "str.zfill" that an accessibility tree keeps in one piece.
func methodOf(term string) string { return term[strings.LastIndexByte(term, '.')+1:] }
