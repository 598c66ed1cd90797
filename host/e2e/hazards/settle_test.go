package hazards

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"tabwire/host/e2e/harness"
)

func TestHashNavigationEnds(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<a href="#/orders">Orders</a><main id="view"></main>
<script>onhashchange = () => view.innerHTML = "<button>Export " + location.hash.slice(2) + "</button>"; loaded = Math.random()</script>`})
	tab := headless(t).Open(t, site.URL("/"))
	loaded := tab.Eval("loaded")
	tab.Act(harness.Click(tab.Page.Ref("Orders"))).Has("page changed", `"Export orders"`).Lacks("still loading")
	tab.Navigate(site.URL("/#/users")).Has(`"Export users"`).Lacks("still loading")
	tab.Want("loaded", loaded)
}

func TestAnEndlessEventStreamIsNotAwaited(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<p id="ticks"></p>
<button>Nothing</button>
<button onclick="fetch('/events').then((response) => response.body.pipeTo(new WritableStream())); this.after('Following')">Follow</button>
<script>new EventSource("/events").onmessage = (event) => ticks.textContent = event.data</script>`})
	site.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-store")
		for tick := 0; r.Context().Err() == nil; tick++ {
			_, _ = fmt.Fprintf(w, "data: %d\n\n", tick)
			_ = http.NewResponseController(w).Flush()
			time.Sleep(50 * time.Millisecond)
		}
	})
	tab := headless(t).Open(t, site.URL("/"))
	tab.Page.Lacks("still loading")
	tab.Await("ticks.textContent > 10")
	tab.Act(harness.Click(tab.Page.Ref("Nothing"))).Has("page did NOT change").Lacks("still loading")
	tab.Act(harness.Click(tab.Page.Ref("Follow"))).Has("Following").Lacks("still loading")
}

func TestAPageThatRendersLateIsNotShownAsEmpty(t *testing.T) {
	tab := open(t, `<div id="app"></div><script>setTimeout(() => app.innerHTML = "<button>Start</button>", 800)</script>`)
	tab.Page.Has(`click "Start"`)
}

func TestASlowRequestIsAwaited(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<button onclick="fetch('/slow').then((r) => r.text()).then((text) => this.after(text))">Send</button>`,
	})
	site.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(800 * time.Millisecond)
		_, _ = fmt.Fprint(w, "Card declined")
	})
	tab := headless(t).Open(t, site.URL("/"))
	tab.Act(harness.Click(tab.Page.Ref("Send"))).Has("page changed", "new text:", "Card declined")
}

func TestACutNeverSplitsAnEmoji(t *testing.T) {
	faces := strings.Repeat("🙂", 1500)
	tab := open(t, "<title>"+faces+"</title><button>"+faces+"</button><button>a"+faces+"</button><p>"+faces)
	for _, tool := range []string{"browser_observe", "browser_read"} {
		for _, budget := range []int{1000, 1001} {
			text := tab.Call(tool, harness.Args{"max_chars": budget}).Has("🙂").Lacks("\ufffd", `\ud83d`).Text
			if utf8.RuneCountInString(text) > budget {
				t.Errorf("%s gave %d characters for a budget of %d", tool, utf8.RuneCountInString(text), budget)
			}
		}
	}
}
