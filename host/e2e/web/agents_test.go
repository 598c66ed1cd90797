package web_test

import (
	"net/http"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/protocol"
)

func startSession(agent *harness.Agent, params args) string {
	return strings.Fields(agent.Call("browser.open", params).Text)[1]
}

// confirm presses a button that asks first, and returns the question's detail.
func (p page) confirm(button string) (detail string) {
	p.Await(`document.readyState === "complete" && document.getElementById(` + harness.JS(button) + `)`)
	p.Eval(`document.getElementById(` + harness.JS(button) + `).click()`)
	p.Await(`document.querySelector("dialog[open]")`)
	p.EvalInto(&detail, `document.querySelector("dialog[open]").innerText`)
	p.Eval(`document.querySelector("#confirm-yes").click()`)
	return detail
}

func TestTheAgentHearsWhoClosedADeletedSession(t *testing.T) {
	home := harness.NewHome(t)
	service := home.Serve(t)
	join := func() *harness.Agent {
		agent := home.Connect(t)
		agent.Call("hello", args{"run": "lasting"})
		return &agent.Agent
	}
	agent := join()
	older := startSession(agent, nil)
	agent.Call("browser.close", nil)
	id := startSession(agent, nil)

	p := visit(t, shared(t), signInLink(t, home))
	p.confirm("close-" + id)
	p.confirm("delete-" + id)
	p.AwaitText("#toast", "Deleted")
	wantTold := func() {
		for _, named := range []args{nil, {"session": id}} {
			agent.Try("browser.snapshot", named).Refused("session_closed").Has(id, "the user closed it", "has been deleted").Lacks(older)
		}
	}
	wantTold()
	service.Kill()
	home.Serve(t)
	agent = join()
	wantTold()
}

// slowSite hears of each click on its two buttons.
type slowSite struct {
	*harness.Site
	clicks chan string
}

func serveSlowSite(t *testing.T) slowSite {
	site := slowSite{harness.Serve(t, harness.Pages{"/": `<title>Two steps</title>
		<button onclick="fetch('/click/first')">First</button><button onclick="fetch('/click/second')">Second</button>`}), make(chan string, 10)}
	site.HandleFunc("/click/{name}", func(_ http.ResponseWriter, r *http.Request) { site.clicks <- r.PathValue("name") })
	return site
}

// beginBatch returns once the batch has made the first of its two clicks.
func (s slowSite) beginBatch(t *testing.T, agent *harness.Agent, tool string) <-chan harness.Reply {
	reply := make(chan harness.Reply, 1)
	ops := []args{harness.Click("text=First"), harness.Op("wait", "", "ms", 60_000), harness.Click("text=Second")}
	go func() { reply <- agent.Try(tool, args{"ops": ops}) }()
	s.wantClick(t, "first")
	return reply
}

func (s slowSite) wantClick(t *testing.T, want string) {
	t.Helper()
	harness.Eventually(t, "a click", func() bool { return len(s.clicks) > 0 })
	if got := <-s.clicks; got != want {
		t.Fatalf("%s was clicked, want %s", got, want)
	}
}

func TestClosingARunClosesItsSessionAndSaysWhoDid(t *testing.T) {
	stack, site := shared(t), serveSlowSite(t)
	hello := args{"run": t.Name(), "trace": true}
	agent := stack.Connect(t)
	agent.Call("hello", hello)
	agent.Call("browser_navigate", args{"url": site.URL("/"), "new_tab": true})
	id := startSession(&agent.Agent, args{"url": site.URL("/")})
	cutOff := site.beginBatch(t, &agent.Agent, "browser.act")

	p := visit(t, stack, signInLink(t, stack.Home))
	var button string
	p.Await(`document.querySelector("[id^=close-r-]")`)
	p.EvalInto(&button, `document.querySelector("[id^=close-r-]").id`)
	harness.TextReply(t, p.confirm(button)).Has("also closes its 1 open session")
	(<-cutOff).Has("the user closed it", "its outcome is unknown")
	agent.Try("browser.snapshot", nil).Refused("run_lost").Has("the user closed it")
	for _, record := range []string{id, strings.TrimPrefix(button, "close-")} {
		harness.Eventually(t, record+" to say who closed it", func() bool {
			return strings.Contains(stack.CLI(t, "sessions", "show", record).Stdout, ", on the sessions page)")
		})
	}

	// Joining again by name does not lead to the user's tab.
	again := stack.Connect(t)
	again.Call("hello", args{"run": t.Name()})
	again.Try("browser_observe", nil).Refused("run_lost").Has("the user closed the run")
	again.Try("browser.snapshot", nil).Refused("session_closed").Has(id, "the user closed it")
}

func serveTokens(t *testing.T, home *harness.Home, name string) *harness.MCP {
	var status protocol.StatusResult
	home.Dial(t).Call("browser_status", nil).Decode(&status)
	token := strings.TrimSpace(home.CLI(t, "token", "create", name).Stdout)
	return harness.TypeScriptMCPOverHTTP(t, "http://"+status.HTTPAddr+"/mcp", token)
}

func TestATokensSessionIsWatchedAndClosedOnThePage(t *testing.T) {
	home := harness.NewHome(t, allowLoopback, "TABWIRE_HTTP_ADDR=127.0.0.1:0")
	home.Serve(t)
	bot := serveTokens(t, home, "build bot")
	id := startSession(&bot.Agent, args{"url": serveSlowSite(t).URL("/")})

	p := visit(t, shared(t), signInLink(t, home))
	p.AwaitText("#open-"+id, "build bot")
	p.AwaitText("#open-"+id, "Two steps")
	p.Await(`document.querySelector("#open img")?.naturalWidth > 0`)
	p.confirm("close-" + id)
	p.AwaitText("main", "The user closed it")
	bot.Try("browser.snapshot", args{"session": id}).FailedWith("the user closed it")
}

func TestPauseStopsEveryRunAndSessionUntilThePersonResumes(t *testing.T) {
	stack := harness.Start(t, harness.Options{Env: []string{allowLoopback, "TABWIRE_HTTP_ADDR=127.0.0.1:0"}})
	site, bot := serveSlowSite(t), serveTokens(t, stack.Home, "bot")
	tab, headless := stack.Open(t, site.URL("/")), stack.Dial(t)
	startSession(&headless.Agent, args{"url": site.URL("/")})
	batches := []<-chan harness.Reply{site.beginBatch(t, &tab.Agent, "browser_act"), site.beginBatch(t, &headless.Agent, "browser.act")}

	harness.TextReply(t, stack.CLI(t, "pause").Stdout).Has("tabwire resume")
	for _, reply := range batches {
		(<-reply).Refused("paused").Has("paused every agent", "3 did not run")
	}
	bot.Try("browser.open", nil).FailedWith("paused every agent")
	wantPaused := func(agent *harness.Client) {
		t.Helper()
		for _, method := range protocol.Methods() {
			if strings.Contains(method.Name, "resume") {
				t.Errorf("%s is a method", method.Name)
			}
		}
		for _, tool := range []string{"browser_observe", "browser_tabs", "browser.open", "browser.snapshot", "browser.close"} {
			agent.Try(tool, nil).Refused("paused")
		}
		agent.Call("browser_status", nil).Has("paused every agent").Lacks(site.Addr())
	}
	wantPaused(tab.Client)
	stack.Browser.Worker(t).Await(`chrome.action.getBadgeText({}).then((text) => text === "II")`)

	harness.TextReply(t, stack.CLI(t, "resume").Stdout).Has("can work again")
	tab.Act(harness.Click("text=First"))
	site.wantClick(t, "first")
	headless.Call("browser.click", args{"selector": "text=First"})
	site.wantClick(t, "first")

	p := visit(t, stack, signInLink(t, stack.Home))
	p.Eval(`document.querySelector("#pause").click()`)
	p.AwaitText("#paused", "Every agent is paused")
	stack.KillService()
	stack.AwaitBrowsers(t, 1)
	newcomer := stack.Dial(t)
	wantPaused(newcomer)
	p = visit(t, stack, signInLink(t, stack.Home))
	p.Eval(`document.querySelector("#resume").click()`)
	p.AwaitText("#pause", "Pause all")
	newcomer.Call("browser_tabs", nil)
}
