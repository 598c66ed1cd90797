// Package rows runs flows over the rows of a CSV file, and judges them by what the application saved.
package rows

import (
	"encoding/csv"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// cli runs a command that must end with this status. It sets no time limit, which fifty rows could pass under load.
func cli(t *testing.T, home *harness.Home, status int, words ...string) harness.Reply {
	t.Helper()
	command := home.Command(t, words...)
	output, _ := command.CombinedOutput()
	if t.Logf("%s\n%s", command, output); command.ProcessState.ExitCode() != status {
		t.Fatalf("it ended with %v, want %d", command.ProcessState, status)
	}
	return harness.TextReply(t, string(output))
}

// guestList is an application that saves the names which accept lets through.
type guestList struct {
	*harness.Site
	mu    sync.Mutex
	saved []string
}

func serveGuestList(t *testing.T, accept func(name string) bool) *guestList {
	g := &guestList{Site: harness.Serve(t, harness.Pages{
		"/": `<title>Guests</title><form method="post" action="/add"><input aria-label="Name" name="name"><button>Add</button></form>`,
	})}
	g.HandleFunc("/add", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if name := r.FormValue("name"); accept(name) {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.saved = append(g.saved, name)
			_, _ = fmt.Fprintf(w, "<p>Welcome, %s.", html.EscapeString(name))
		} else {
			_, _ = fmt.Fprint(w, "<p>Try later")
		}
	})
	return g
}

// want checks what was saved since the last check.
func (g *guestList) want(t *testing.T, names ...string) {
	t.Helper()
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Equal(g.saved, names) {
		t.Fatalf("the application saved %q, want %q", g.saved, names)
	}
	g.saved = nil
}

func statusesIn(t *testing.T, home *harness.Home, separator rune) (statuses []string) {
	reader := csv.NewReader(strings.NewReader(string(must.Get(os.ReadFile(filepath.Join(home.Work, "out.csv"))))))
	reader.Comma = separator
	rows, err := reader.ReadAll()
	must.Pass(t, err)
	for _, row := range rows[1:] {
		statuses = append(statuses, row[1])
	}
	return statuses
}

var overRows = []string{"run", "flow.yaml", "--data", "rows.csv", "--results", "out.csv"}

func TestAnExportedJobRunsOverFiftyRowsAndAgainForTheOneThatFailed(t *testing.T) {
	t.Parallel()
	names := []string{`Zoë "Z" O'Neil; Jr`, "=1+1", "{{ vars.name }}", "007"}
	for len(names) < 50 {
		names = append(names, fmt.Sprint("Guest ", len(names)))
	}
	const unlucky = 30
	var refused sync.Once
	site := serveGuestList(t, func(name string) (accepted bool) {
		if accepted = true; name == names[unlucky] {
			refused.Do(func() { accepted = false })
		}
		return accepted
	})
	stack := harness.Start(t, harness.Options{})
	agent := stack.MCP(t, "--trace")
	page := agent.Call("browser_navigate", args{"url": site.URL("/"), "new_tab": true})
	agent.Call("browser_screenshot", nil)
	agent.Act(harness.Type(page.Ref("Name"), "Ada King"), harness.Click(page.Ref("Add")), harness.Op("assert", "", "contains", "Welcome, Ada King."))
	agent.Call("browser_read", nil)
	site.want(t, "Ada King")
	tabs := func() int { return strings.Count(agent.Call("browser_tabs", nil).Text, "\n") }
	tabsBefore := tabs()

	cli(t, stack.Home, 0, "flow", "export", "go-test", "-o", "flow.yaml", "--var", "name=Ada King").
		Has("contains follows the variable name too")
	rows := "\uFEFFTable;NAME\r\n"
	for _, name := range names {
		rows += `1;"` + strings.ReplaceAll(name, `"`, `""`) + "\"\r\n;\r\n"
	}
	harness.WriteFile(t, filepath.Join(stack.Work, "rows.csv"), rows)
	cli(t, stack.Home, 0, append(overRows, "--check")...).Has("50 of 50 rows would run")

	cli(t, stack.Home, 1, overRows...).Has("rows.csv:62: failed at step assert-2", "[########################] 50/50 rows", "49 of 50 rows ok, 1 failed")
	site.want(t, slices.Delete(slices.Clone(names), unlucky, unlucky+1)...)
	if statuses := statusesIn(t, stack.Home, ';'); len(statuses) != 50 || statuses[unlucky] != "failed" {
		t.Errorf("the results say %q", statuses)
	}

	cli(t, stack.Home, 0, overRows...).Has("50 of 50 rows ok (49 from before)")
	site.want(t, names[unlucky])
	if got := tabs(); got != tabsBefore {
		t.Errorf("the browser had %d tabs, and has %d", tabsBefore, got)
	}
	cli(t, stack.Home, 0, "run", "flow.yaml", "--var", "name=Bo, a=b")
	site.want(t, "Bo, a=b")
}

func TestARowThatWasKilledIsNotRunAgain(t *testing.T) {
	t.Parallel()
	running := make(chan *harness.Process, 1)
	site := serveGuestList(t, func(name string) bool {
		if name == "Bo" {
			select {
			case process := <-running:
				process.Kill()
			default:
			}
		}
		return true
	})
	home := harness.NewHome(t, "TABWIRE_SESSION_ALLOW="+site.Addr())
	home.Serve(t)
	harness.WriteFile(t, filepath.Join(home.Work, "rows.csv"), "name\nBo\nCy\n")
	harness.WriteFile(t, filepath.Join(home.Work, "flow.yaml"), `vars: { name: }
steps:
  - { tool: browser.open, with: { url: "`+site.URL("/")+`" } }
  - { tool: browser.fill, with: { selector: label=Name, value: "{{ vars.name }}" } }
  - tool: browser.click
    with:
      selector: button #1
`)
	process := harness.Spawn(t, home.Command(t, overRows...))
	running <- process
	<-process.Done()
	cli(t, home, 1, overRows...).Has(`warning: flow.yaml:7: selector will be "button"`, "rows.csv:2: unknown", "1 of 2 rows ok, 1 unknown", "not run again")
	site.want(t, "Bo", "Cy")
	if got := statusesIn(t, home, ','); !slices.Equal(got, []string{"unknown", "ok"}) {
		t.Errorf("the results say %q", got)
	}
}
