package emulation

import (
	"flag"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/protocol"
)

var long = flag.Bool("long", false, "wait for a hold to lapse")

var shop = harness.Pages{
	"/": responsive + `<button onclick="fetch('/api/order').then(answer => answer.text()).then(text => ordered = text)">Order</button>
		<iframe src="http://frame.test:{{port}}/frame"></iframe>`,
	"/frame": `Frame`,
}

// setUp returns a check that the page and its frame are the user's own again.
func setUp(t *testing.T, agent *harness.Agent, page, frame *harness.Target) (awaitEnd func()) {
	t.Helper()
	own, ownScreen := harness.JS(page.Eval(`JSON.stringify(`+beliefs+`)`)), harness.JS(page.Eval(screen+`.join()`))
	agent.Act(everything, mock("/api/*", "body", "made up"))
	for _, each := range []*harness.Target{page, frame} {
		each.Want(beliefs, believed)
		each.Want(get("/api/x"), "made up")
	}
	return func() {
		t.Helper()
		page.Await(screen + `.join() == ` + ownScreen)
		for _, each := range []*harness.Target{page, frame} {
			each.Await(`JSON.stringify(` + beliefs + `) == ` + own)
			each.Await(get("/api/x") + `.then(text => text == "real")`)
		}
	}
}

func TestTheyEndWithWhatKeepsThemAndTheAgentIsTold(t *testing.T) {
	if refused(t, "mock") {
		return
	}
	s, site := harness.Start(t, harness.Options{Headed: true, Env: options.Env}), serve(t, shop)
	popup := s.Browser.TabTarget(t, s.Browser.UserOpens(t, "chrome-extension://"+s.Browser.ExtensionID+"/popup.html"))
	// The page is in front, since a frame learns its color scheme only as the page around it is drawn.
	agent, id := s.MCP(t), s.Browser.UserOpens(t, site.URL("/"))
	agent.Call("browser_observe", args{"tabId": id})
	page, frame := s.Browser.TabTarget(t, id), s.Browser.Find(t, "frame.test")
	press := func(name string) {
		button := `[...document.querySelectorAll("button")].find(b => b.textContent == "` + name + `")`
		popup.Await(button)
		popup.Eval(button + `.click()`)
	}
	for _, c := range []struct {
		why         string
		end, resume func()
	}{
		{"the user paused", func() { press("Pause") }, func() { press("Resume"); popup.AwaitText("button", "Pause") }},
		{"the service went away", s.KillService, func() {}},
		{"the extension restarted", func() { s.Browser.KillWorker(t) }, func() {}},
	} {
		awaitEnd := setUp(t, &agent.Agent, page, frame)
		page.Eval(`ordered = ""`)
		c.end()
		awaitEnd()
		c.resume()
		s.AwaitBrowsers(t, 1)
		reached := site.reached.Load()
		agent.TryAct(harness.Click("text=Order")).FailedWith("emulation and mocks", "ended when "+c.why)
		site.wantReached(t, reached)
		agent.Act(harness.Click("text=Order")).Lacks("emulating", "mock")
		page.Await(`ordered == "real"`)
	}

	// The reply that said so may be lost with the service, so it is said again.
	setUp(t, &agent.Agent, page, frame)
	for range 2 {
		s.KillService()
		s.AwaitBrowsers(t, 1)
		agent.Try("browser_observe", nil).FailedWith("ended when the service went away")
	}
	agent.Observe()
	s.KillService()
	s.AwaitBrowsers(t, 1)
	agent.Observe()

	// A tab with a dialog stays attached, since it could not be answered otherwise.
	awaitEnd := setUp(t, &agent.Agent, page, frame)
	page.Eval(`void setTimeout(alert, 0, "Hello")`)
	harness.Eventually(t, "the dialog", func() bool { return agent.Try("browser_observe", nil).Failed })
	s.Browser.Worker(t).Eval(`self.old = true`)
	s.Browser.KillWorker(t)
	harness.Eventually(t, "a new worker", func() bool {
		fresh, _ := s.Browser.Worker(t).TryEval(`!self.old`)
		return string(fresh) == "true"
	})
	s.AwaitBrowsers(t, 1)
	agent.Try("browser_observe", nil).FailedWith("ended when the extension restarted")
	agent.Act(harness.Op("dialog", "", "accept", true))
	awaitEnd()

	awaitEnd = setUp(t, &agent.Agent, page, frame)
	agent.Close()
	awaitEnd()
	s.Dial(t).Call("browser_observe", args{"tabId": id}).Lacks("emulating", "mock")
}

func TestTheyEndWhenTheHoldLapses(t *testing.T) {
	if !*long {
		t.Skip("it idles for minutes, so `make soak` runs it")
	}
	s, site := harness.Start(t, harness.Options{Headed: true, Env: options.Env}), serve(t, shop)
	// The page is in front, since a frame learns its color scheme only as the page around it is drawn.
	agent, id := s.Dial(t), s.Browser.UserOpens(t, site.URL("/"))
	agent.Call("browser_observe", args{"tabId": id})
	page := s.Browser.TabTarget(t, id)
	awaitEnd := setUp(t, &agent.Agent, page, s.Browser.Find(t, "frame.test"))
	time.Sleep(protocol.HoldIdle / 2)
	page.Want(beliefs, believed)
	page.Want(get("/api/x"), "made up")
	time.Sleep(protocol.HoldIdle / 2)
	awaitEnd()
	reached := site.reached.Load()
	agent.TryAct(harness.Click("text=Order")).Refused("emulation_ended").Has("emulation and mocks")
	site.wantReached(t, reached)
	agent.Act(harness.Click("text=Order")).Lacks("emulating", "mock")
	page.Await(`ordered == "real"`)
}

func TestALostTabsMocksAreNotForgottenInSilence(t *testing.T) {
	if refused(t, "mock") {
		return
	}
	site := serve(t, shop)
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(mock("/api/*", "body", "made up"))
	tab.Target.Close()
	harness.Eventually(t, "the tab to close", func() bool { return tab.Try("browser_observe", nil).Kind == "tab_closed" })
	tab.Try("browser_navigate", args{"url": site.URL("/api/x")}).Refused("emulation_ended")
	site.wantReached(t, 0)
	tab.Act(mock("/api/*", "body", "made up"), harness.Op("navigate", "", "url", site.URL("/api/x")), harness.Op("assert", "", "contains", "made up"))
	site.wantReached(t, 0)
	tab.Call("browser_tabs", args{"action": "close"})
}

func TestWhatEndedDuringACrashDoesNotComeBackWithThePage(t *testing.T) {
	if refused(t, "emulate") {
		return
	}
	s, site := harness.Start(t, options), serve(t, harness.Pages{
		"/": `<script>document.write("dark: " + matchMedia("(prefers-color-scheme: dark)").matches + ", narrow: " + (innerWidth == 400))</script>`,
	})
	agent := s.MCP(t)
	id := s.Browser.UserOpens(t, site.URL("/"))
	agent.Call("browser_observe", args{"tabId": id})
	agent.Act(emulate("color_scheme", "dark", "width", 400), harness.Op("reload", "")).Has("dark: true, narrow: true")
	s.Browser.CrashTab(t, id)
	s.KillService()
	s.AwaitBrowsers(t, 1)
	agent.Try("browser_observe", args{"tabId": id}).FailedWith("ended when")
	agent.Act(harness.Op("reload", ""))
	agent.Act(harness.Op("reload", ""))
	agent.Call("browser_read", nil).Has("dark: false, narrow: false")
}
