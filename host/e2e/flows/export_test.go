package flows

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
)

var replays = flag.Int("replays", 2, "how often the exported Gitea job is replayed")

func TestAGiteaJobDoneByRefsReplays(t *testing.T) {
	gitea := harness.StartGitea(t)
	gitea.Register(t, "ada")
	gitea.API(t, "ada", http.MethodPost, "/user/repos", args{"name": "kettle", "issue_labels": "Default"}, nil)
	home := newHome(t, gitea.Addr)
	attachment := harness.WriteFile(t, filepath.Join(home.Work, "crash.txt"), "stack trace\n")
	const title, body = "Kettle shows {{ env.HOME }}", "Steps:\n- fill it\n- wait"

	agent := home.MCP(t)
	act := func(ops ...args) harness.Reply { return agent.Call("browser.act", args{"ops": ops}) }
	page := agent.Call("browser.open", args{"url": gitea.URL + "/user/login", "trace": true, "view": "table"})
	act(
		harness.Type(page.Ref("Username"), "ada"),
		harness.Type(page.Ref("Password", "fill"), harness.GiteaPassword),
		harness.Op("key", page.Ref("Password", "fill"), "key", "Enter"),
	)
	page = agent.Call("browser.navigate", args{"url": gitea.URL + "/ada/kettle/issues"})
	page = act(harness.Click(page.Ref("New Issue")))
	act(
		harness.Type(page.Ref("Title"), title),
		harness.Type(page.Ref("Leave a comment"), body),
		harness.Select(page.Ref("Label", "select"), "bug"),
		harness.Upload(page.Ref("Drop files"), attachment),
		harness.Click(page.Ref("Create Issue")),
		harness.Op("assert", "", "contains", "crash.txt"),
	)
	agent.Call("browser.close", nil)
	exportLatest(t, home).Has("{{ env.FLOW_PASSWORD }}").Lacks(harness.GiteaPassword, "ref:", "nth=")

	for range *replays {
		cli(t, home.With("FLOW_PASSWORD="+harness.GiteaPassword), 0, "run", "flow.yaml").Lacks(harness.GiteaPassword)
	}
	for number := 1; number <= *replays+1; number++ {
		gitea.WantIssue(t, "ada", fmt.Sprint("/repos/ada/kettle/issues/", number), title, body, "bug", "crash.txt")
	}
}

// customers is a page whose ids and classes all come from build.
func customers(build string, names ...string) string {
	page := fmt.Sprintf(`<!doctype html>%s<title>Customers</title>
		<label for="%[2]s-reason">Reason</label><input id="%[2]s-reason" class="%[2]s"><table>`, reportScript, build)
	for i, name := range names {
		page += fmt.Sprintf(`<tr id="%s-%d" class="%[1]s-row"><td>%[3]s<td><button id="%[1]s-b%[2]d" class="%[1]s"
			onclick="if (confirm('Sure?')) { did('%[3]s: ' + document.querySelector('input').value); this.closest('tr').remove() }"
			>Delete</button>`, build, i, name)
	}
	return page + "</table>"
}

func TestAFlowOutlivesIdsClassesAndOrderButNotItsTarget(t *testing.T) {
	site := serveLedger(t, nil)
	var served atomic.Value
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, served.Load().(string)) })
	home := newHome(t, site.Addr())

	served.Store(customers("a", "Acme", "Globex", "Initech"))
	agent := home.MCP(t)
	page := agent.Call("browser.open", args{"url": site.URL("/"), "trace": true, "view": "table"})
	agent.Try("browser.act", args{"ops": []args{
		harness.Type(page.Ref("Reason"), "moved"), harness.Op("click", "text=Absent", "timeout_ms", 0), harness.Click(page.Ref("Delete", "Acme")),
	}}).FailedWith("op 2", "nothing matches", "text=Absent")
	agent.Call("browser.act", args{"ops": harness.Op("click", page.Ref("Delete", "Globex"), "dialog", "accept", "timeout_ms", 3000)})
	agent.Call("browser.close", nil)
	site.want(t, "Globex: moved")
	exportLatest(t, home).Lacks("Absent", "Acme")
	cli(t, home, 1, "flow", "export", recordsOf(t, home)[0].ID, "-o", "flow.yaml").Has("exists already")

	served.Store(customers("z", "Globex Two", "Initech", "Acme", "Globex"))
	cli(t, home, 0, "run", "flow.yaml").Has("run 1 passed")
	site.want(t, "Globex: moved")

	served.Store(customers("a", "Acme", "Globex Two", "Initech"))
	cli(t, home, 1, "run", "flow.yaml").Has("step click-3 failed: nothing matches", "Initech", "run 2 failed at step 3 of 3")
	site.want(t)
}

func TestARunInTheUsersBrowserReplaysAcrossTabs(t *testing.T) {
	site := serveLedger(t, harness.Pages{
		"/": `<title>Cart</title><a href="/terms" target="_blank">Terms</a>
			<button onclick="did('paid'); receipt.hidden = false">Pay</button><a id="receipt" href="#" hidden>Receipt</a>`,
		"/terms": `<title>Terms</title><button onclick="did('agreed')">Agree</button>`,
	})
	stack := harness.Start(t, harness.Options{})
	cli(t, stack.Home, 0, "navigate", "about:blank")
	cli(t, stack.Home, 1, "flow", "export", "cli").Has("only if it was traced")

	agent := stack.MCP(t, "--trace")
	cart := agent.Call("browser_navigate", args{"url": site.URL("/"), "new_tab": true})
	first := regexp.MustCompile(`tab (\d+) "Cart"`).FindStringSubmatch(agent.Call("browser_tabs", nil).Text)[1]
	terms := agent.Act(harness.Click(cart.Ref("Terms")))
	agent.Act(harness.Click(terms.Ref("Agree")))
	agent.Call("browser_tabs", args{"action": "select", "tabId": first})
	agent.Try("browser_assert", args{"contains": "Refunded"}).Has("FAIL")
	paid := agent.Act(harness.Click(cart.Ref("Pay")))
	agent.Call("browser_assert", args{"ref_visible": paid.Ref("Receipt")}).Has("PASS")
	site.want(t, "agreed", "paid")

	exportLatest(t, stack.Home).Has(`role=link[name="Receipt"]`, "new_tab: true").Lacks("Refunded", first)
	cli(t, stack.Home, 0, "run", "--trace", "flow.yaml").Has("PASS").Matches(`trace of r-\w+: .*\.zip http://127`)
	site.want(t, "agreed", "paid")

	cli(t, stack.Home, 1, "run", writeFlow(t, stack.Home, `steps:
  - { tool: browser_navigate, with: { url: "`+site.URL("/")+`", new_tab: true } }
  - { tool: browser_assert, with: { contains: Refunded } }
  - { tool: browser_act, with: { ops: { op: click, selector: text=Pay } } }`)).Has("flow.yaml:3: step 2 failed: FAIL")
	site.want(t)
}

func TestAPointInAnElementsPictureReplaysAtTheSamePlace(t *testing.T) {
	site := serveLedger(t, harness.Pages{"/": `<canvas width="200" height="100" style="margin: 150px; background: teal"
		onclick="did(event.offsetX + ',' + event.offsetY)"></canvas>`})
	home := newHome(t, site.Addr())
	agent := home.MCP(t)
	agent.Call("browser.open", args{"url": site.URL("/"), "trace": true})
	agent.Call("browser.act", args{"ops": []args{harness.Op("screenshot", ""), harness.Op("inspect", "canvas")}})
	agent.Call("browser.screenshot", args{"selector": "canvas"})
	agent.Call("browser.act", args{"ops": harness.Op("click_xy", "", "x", 60, "y", 40)})
	agent.Call("browser.close", nil)
	clicked := slices.Clone(site.entries)
	exportLatest(t, home).Lacks("inspect", "{op: screenshot}")
	cli(t, home, 0, "run", "flow.yaml")
	site.want(t, clicked[0], clicked[0])
}
