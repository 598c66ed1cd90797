// Package sessions tests headless sessions through the built binary, with no browser of the user's.
package sessions

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
	"tabwire/protocol/endpoint"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

const password = "tr0ub4dor&3"

// shop is a site with a sign-up form, which remembers what was really posted to it.
type shop struct {
	*harness.Site
	mu     sync.Mutex
	posted url.Values
}

func serveShop(t *testing.T) *shop {
	s := &shop{Site: harness.Serve(t, harness.Pages{"/": `<title>Sign up</title><h1>Sign up</h1>
		<form method="post" action="/join">
			<label>Email <input name="email" type="email"></label>
			<label>Password <input name="password" type="password"></label>
			<label>Plan <select name="plan"><option>Free<option>Pro</select></label>
			<button>Create account</button>
		</form>`})}
	s.HandleFunc("POST /join", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.posted = r.PostForm
		_, _ = w.Write([]byte("<!doctype html><title>Welcome</title><h1>Welcome aboard</h1>"))
	})
	return s
}

// signUp does the whole job with no more than what replies show, and returns the closed session's id.
func (s *shop) signUp(t *testing.T, agent *harness.Agent) string {
	t.Helper()
	page := agent.Call("browser.open", args{"url": s.URL("/")}).Has(`- heading "Sign up" [level=1]`)
	id := idOf(t, page)
	agent.Call("browser.fill", args{"session": id, "ref": page.Ref("Email", "textbox"), "value": "ada@example.com"})
	agent.Call("browser.fill", args{"session": id, "selector": "label=Password", "value": password}).Lacks(password)
	agent.Call("browser.select", args{"session": id, "ref": "role=combobox", "value": "Pro"})
	agent.Call("browser.click", args{"session": id, "ref": page.Ref("Create account")}).Has("Welcome aboard")
	agent.Call("browser.close", args{"session": id}).Has(id, "closed").Lacks("refused")

	s.mu.Lock()
	defer s.mu.Unlock()
	want := url.Values{"email": {"ada@example.com"}, "password": {password}, "plan": {"Pro"}}
	if s.posted.Encode() != want.Encode() {
		t.Errorf("the site got %v, want %v", s.posted, want)
	}
	return id
}

func allowing(site *harness.Site) string { return "TABWIRE_SESSION_ALLOW=" + site.Addr() }

func serve(t *testing.T, env ...string) *harness.Home {
	home := harness.NewHome(t, env...)
	home.Serve(t)
	return home
}

func idOf(t *testing.T, opened harness.Reply) string {
	t.Helper()
	opened.Matches(`^session \S+\n`)
	return strings.Fields(opened.Text)[1]
}

// recordOf is what `tabwire sessions --json` says of a session.
func recordOf(t *testing.T, home *harness.Home, id string) records.Record {
	t.Helper()
	exit := home.CLI(t, "sessions", "--json")
	var listed struct{ Sessions []records.Record }
	must.Pass(t, json.Unmarshal([]byte(exit.Stdout), &listed))
	for _, record := range listed.Sessions {
		if record.ID == id {
			return record
		}
	}
	t.Fatalf("%s is not listed: %+v", id, exit)
	return records.Record{}
}

func awaitClosed(t *testing.T, home *harness.Home, id string, want records.Reason) {
	t.Helper()
	store := records.For(endpoint.For(runtime.GOOS, home.Dir))
	harness.Eventually(t, id+" to close", func() bool {
		record, err := store.Get(id)
		return err == nil && !record.IsOpen()
	})
	if got := recordOf(t, home, id).Reason; got != want {
		t.Errorf("%s closed for %q, want %q", id, got, want)
	}
}

// profiles are the folders that hold a browser's profile, anywhere in the home.
func profiles(home *harness.Home) []string {
	var found []string
	for _, root := range []string{home.Dir, home.Temp} {
		_ = filepath.WalkDir(root, func(path string, _ os.DirEntry, _ error) error {
			if filepath.Base(path) == "Default" {
				found = append(found, filepath.Dir(path))
			}
			return nil
		})
	}
	return found
}

// processes are the command lines, by process id, that name a folder. They are known only on Linux.
func processes(folder string) map[string]string {
	found := map[string]string{}
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); strings.Contains(string(line), "--user-data-dir="+folder) {
			found[filepath.Base(filepath.Dir(file))] = string(line)
		}
	}
	return found
}

func wantNothingLeft(t *testing.T, home *harness.Home) {
	t.Helper()
	harness.Eventually(t, "every browser and profile to go", func() bool {
		return len(processes(home.Dir)) == 0 && len(profiles(home)) == 0
	})
}
