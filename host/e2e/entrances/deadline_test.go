package entrances

import (
	"net/http"
	"testing"

	"tabwire/host/e2e/harness"
)

// A call over MCP has 54 s. A connection can ask for less, which spares these cases the wait.
func TestACallThatRunsOutOfTimeSaysWhatRanAndDoesNoMore(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	site := harness.Serve(t, harness.Pages{"/": counterPage + `<button onclick="fetch('/slow', {method: 'POST'})">Save</button>`})
	site.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	count, wait := harness.Click("text=Count"), harness.Op("wait", "", "ms", 4000)
	for name, c := range map[string]struct {
		ops  []args
		want []string
	}{
		"in a wait":       {[]args{count, wait, wait, wait, count}, []string{"time ran out", "did not run", "clicked 1"}},
		"as it settles":   {[]args{count, harness.Click("text=Save"), count}, []string{"Ops 1-2 ran; op 3 did not run", "still loading"}},
		"as a page loads": {[]args{count, harness.Op("navigate", "", "url", site.URL("/slow")), count}, []string{"Op 1 ran; op 3 did not run", "still loading"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			agent := stack.Connect(t)
			agent.Call("hello", args{"answer_ms": 10_000})
			opener := stack.Open(t, site.URL("/"))
			opener.Client.Close()
			harness.Eventually(t, "the tab to be free", func() bool { return !agent.Try("browser_observe", args{"tabId": opener.TabID}).Failed })
			agent.Try("browser_act", args{"ops": c.ops}).Has(c.want...)
			if name != "as a page loads" {
				opener.Want("clicks", 1)
			}
		})
	}
}
