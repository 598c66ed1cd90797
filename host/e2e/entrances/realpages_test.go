package entrances

import (
	"bytes"
	"image/jpeg"
	"net/http"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// eachClient runs a job under both official MCP clients, each in a tab of its own.
func eachClient(t *testing.T, url string, job func(*testing.T, *harness.MCP, harness.Reply, *harness.Target)) {
	stack := harness.Shared(t, harness.Options{})
	for name, connect := range map[string]func(testing.TB, ...string) *harness.MCP{
		"go": stack.MCP, "typescript": stack.TypeScriptMCP,
	} {
		t.Run(name, func(t *testing.T) {
			agent := connect(t)
			page := agent.Call("browser_navigate", args{"url": url, "new_tab": true})
			tab := stack.Browser.Find(t, url)
			t.Cleanup(tab.Close)
			job(t, agent, page, tab)
		})
	}
}

func TestSearchThePythonManual(t *testing.T) {
	site := harness.ServeDir(t, harness.PythonManual(t))
	eachClient(t, site.URL("/tutorial/appetite.html"),
		func(t *testing.T, agent *harness.MCP, page harness.Reply, tab *harness.Target) {
			fields := page.Where(func(row harness.Row) bool { return row.Kind == "fill" })
			if len(fields) == 0 {
				t.Fatal("the table has no search field")
			}
			results := agent.Act(
				harness.Type(fields[0].Ref, "removeprefix"), harness.Key("Enter"),
				harness.Op("wait", "", "text", "str.removeprefix", "timeout_ms", 60_000),
			)
			tab.Want(`new URLSearchParams(location.search).get("q")`, "removeprefix")

			agent.Act(harness.Click(results.Ref("str.removeprefix")))
			tab.Want("location.pathname + location.hash", "/library/stdtypes.html#str.removeprefix")
			agent.Call("browser_assert", args{"url_includes": "#str.removeprefix"}).Matches("^PASS")
			agent.Call("browser_read", args{"max_chars": 1500}).Has("If the string starts with the")
		})
}

func TestSignInToAdminLTE(t *testing.T) {
	site := harness.Serve(t, nil)
	site.Mount("/lte/", harness.AdminLTE(t))
	// The template's demo script raises an alert a second after the dashboard loads, which would race the checks.
	site.HandleFunc("/lte/dist/js/demo.js", func(http.ResponseWriter, *http.Request) {})
	var posts atomic.Int32
	site.HandleFunc("POST /lte/index3.html", func(w http.ResponseWriter, r *http.Request) {
		posts.Add(1)
		http.Redirect(w, r, r.URL.Path, http.StatusSeeOther)
	})
	eachClient(t, site.URL("/lte/pages/examples/login.html"),
		func(t *testing.T, agent *harness.MCP, page harness.Reply, tab *harness.Target) {
			agent.Act(
				harness.Type(page.Ref("Email", "fill"), "ada@example.com"),
				harness.Type(page.Ref("Password", "fill"), "s3cret-Pässword"),
				harness.Check(page.Ref("Remember Me")),
			).Lacks("s3cret")
			// The template's fields have no names, so the request cannot show their values.
			tab.Want(`[...document.forms[0].querySelectorAll("input")].map(i => i.type == "checkbox" ? i.checked : i.value)`,
				[]any{"ada@example.com", "s3cret-Pässword", true})

			agent.Act(harness.Click(page.Ref("Sign In"))).Has("page changed", "Dashboard")
			tab.Want("location.pathname", "/lte/index3.html")
			if n := posts.Swap(0); n != 1 {
				t.Errorf("the form was posted %d times", n)
			}

			agent.Call("browser_assert", args{"contains": "no such words", "timeout_ms": 0}).Matches("^FAIL")
			agent.TryAct(harness.Click(page.Ref("Sign In"))).FailedWith("is not a ref of this page")
			shot := agent.Call("browser_screenshot", nil)
			if len(shot.Images) != 1 {
				t.Fatalf("got %d images", len(shot.Images))
			}
			size, err := jpeg.DecodeConfig(bytes.NewReader(shot.Images[0]))
			must.Pass(t, err)
			tab.Want("innerWidth", size.Width)
		})
}
