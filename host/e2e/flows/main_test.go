// Package flows tests `tabwire run` and `tabwire flow export` through the built binary.
package flows

import (
	"encoding/json"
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

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == agentArgument {
		os.Exit(actAsAgent(os.Args[2:]))
	}
	harness.Main(m)
}

// newHome has a service whose sessions may reach one server.
func newHome(t *testing.T, addr string) *harness.Home {
	home := harness.NewHome(t)
	home.Serve(t)
	return home.With("TABWIRE_SESSION_ALLOW=" + addr)
}

// ledger is a site that remembers what its pages really did, which each tells it with did(text).
type ledger struct {
	*harness.Site
	mu      sync.Mutex
	entries []string
}

const reportScript = `<script>function did(what) {
	const request = new XMLHttpRequest();
	request.open("GET", "/did?what=" + encodeURIComponent(what), false);
	request.send();
}</script>`

func serveLedger(t *testing.T, pages harness.Pages) *ledger {
	l := &ledger{Site: harness.Serve(t, nil)}
	for path, page := range pages {
		l.Add(path, reportScript+page)
	}
	l.HandleFunc("/did", func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		defer l.mu.Unlock()
		w.Header().Set("Cache-Control", "no-store")
		l.entries = append(l.entries, r.FormValue("what"))
	})
	return l
}

// want checks what was done since the last check.
func (l *ledger) want(t *testing.T, entries ...string) {
	t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Equal(l.entries, entries) {
		t.Errorf("the page did %q, want %q", l.entries, entries)
	}
	l.entries = nil
}

func writeFlow(t *testing.T, home *harness.Home, source string) string {
	harness.WriteFile(t, filepath.Join(home.Work, "flow.yaml"), source)
	return "flow.yaml"
}

// cli runs a command that must end with this status, and returns all that it printed.
func cli(t *testing.T, home *harness.Home, status int, words ...string) harness.Reply {
	t.Helper()
	exit := home.CLI(t, words...)
	if exit.Code != status {
		t.Fatalf("the exit status is %d, want %d", exit.Code, status)
	}
	return harness.TextReply(t, exit.Stdout+exit.Stderr)
}

type listedRecord struct{ ID, Reason string }

// recordsOf lists a home's sessions and recorded runs, newest first.
func recordsOf(t *testing.T, home *harness.Home) []listedRecord {
	var listed struct{ Sessions []listedRecord }
	output, err := home.Command(t, "sessions", "--json").Output()
	must.Pass(t, err)
	must.Pass(t, json.Unmarshal(output, &listed))
	return listed.Sessions
}

// exportLatest writes flow.yaml from the newest record, and returns its text.
func exportLatest(t *testing.T, home *harness.Home) harness.Reply {
	cli(t, home, 0, "flow", "export", recordsOf(t, home)[0].ID, "-o", "flow.yaml")
	text, err := os.ReadFile(filepath.Join(home.Work, "flow.yaml"))
	must.Pass(t, err)
	t.Log(strings.TrimSpace(string(text)))
	return harness.TextReply(t, string(text))
}
