package entrances

import (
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
