package entrances

import (
	"net/http"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestAKillFailsTheCallInFlightAndTheNextOneWorks(t *testing.T) {
	stack := harness.Start(t, harness.Options{})
	url := harness.Serve(t, harness.Pages{"/": counterPage}).URL("/")
	agent := stack.MCP(t)
	button := agent.Call("browser_navigate", args{"url": url, "new_tab": true}).Ref("Count")
	tab := stack.Browser.Find(t, url)
	// A run that lost its target would fall on this one, which is in front and looks the same.
	decoy := stack.Browser.TabTarget(t, stack.Browser.UserOpens(t, url+"?decoy"))

	clicks := 0
	for _, victim := range []struct {
		name string
		kill func()
	}{
		{"service", stack.KillService},
		{"relay", func() { stack.Browser.KillRelay(t) }},
		{"worker", func() { stack.Browser.KillWorker(t) }},
	} {
		t.Log("killing the", victim.name)
		inFlight := make(chan harness.Reply, 1)
		go func() { inFlight <- agent.TryAct(harness.Click(button), waitForever, harness.Click(button)) }()
		clicks++
		tab.Await("clicks == " + harness.JS(clicks))
		victim.kill()
		(<-inFlight).FailedWith("during the call, so its outcome is unknown")

		agent.Act(harness.Click(button))
		clicks++
		tab.Want("clicks", clicks)
		decoy.Want("clicks", 0)
	}
}

func TestAnOpCutShortLeavesNoGuardBehind(t *testing.T) {
	stack := harness.Start(t, harness.Options{})
	site := harness.Serve(t, harness.Pages{"/": `<div style="height: 3000px"><button onclick="pressed = true">Near</button></div>
		<button id="far">Far</button>
		<script>
			let steps = 0
			function slide() {
				if (scrollY && !steps++) {
					const request = new XMLHttpRequest()
					request.open("GET", "/hold", false)
					request.send()
				}
				far.style.marginLeft = 5 * steps + "px"
				if (steps < 15) requestAnimationFrame(slide)
			}
			slide()
		</script>`})
	var aiming atomic.Bool
	killed, cut := make(chan struct{}), make(chan struct{})
	site.HandleFunc("/hold", func(http.ResponseWriter, *http.Request) {
		aiming.Store(true)
		<-killed
	})
	tab := stack.Open(t, site.URL("/"))
	go func() {
		defer close(cut)
		tab.TryAct(harness.Click("#far"))
	}()
	harness.Eventually(t, "the scroll", aiming.Load)
	stack.Browser.KillWorker(t)
	<-cut
	stack.AwaitBrowsers(t, 1)
	close(killed)
	// The op goes on in the page for a few frames, and only then arms its guard.
	tab.Await("steps == 15")
	tab.Eval("new Promise((done) => setTimeout(done, 200))")
	tab.Act(harness.Click("text=Near"))
	tab.Want("pressed", true)
}
