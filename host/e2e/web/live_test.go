package web_test

import (
	"net/http"
	"testing"

	"tabwire/host/e2e/harness"
)

const (
	red   = "100"
	green = "010"
	blue  = "001"
)

// colorOf is that of the middle of a live view's picture, to the nearest primary.
func colorOf(view string) string {
	return `(() => {
		const context = new OffscreenCanvas(1, 1).getContext("2d"), image = ` + element(view+" img") + `;
		context.drawImage(image, -image.naturalWidth / 2, -image.naturalHeight / 2);
		return [...context.getImageData(0, 0, 1, 1).data].slice(0, 3).map((part) => Math.round(part / 255)).join("");
	})()`
}

func (p page) awaitLive(view, color string) {
	p.Await(element(view+" img") + ".checkVisibility() && !" + element(view+" .stale") + " && " + colorOf(view) + " === " + harness.JS(color))
}

func (p page) awaitStale(view, why string) { p.AwaitText(view+" .stale", "Not live: "+why) }

var colorPages = harness.Pages{
	"/red": `<title>Red room</title><body bgcolor="red"><a href="/blue" target="_blank">Blue</a>
		<a href="/leaving" target="_blank">Leaving</a>`,
	"/green":   `<title>Green room</title><body bgcolor="lime">`,
	"/blue":    `<title>Blue room</title><body bgcolor="blue">`,
	"/leaving": `<title>Leaving</title><body bgcolor="lime"><script>new EventSource("/cue").onerror = () => close()</script>`,
	"/busy": `<title>Busy</title><body bgcolor="lime"><script>new EventSource("/cue").onerror = () => {
		const request = new XMLHttpRequest();
		request.open("GET", "/cue", false);
		request.send();
		document.bgColor = "blue";
	}</script>`,
}

// serveColors also gives a function that answers one request for /cue. Pages await it as an event stream, which no call waits for.
func serveColors(t *testing.T) (site *harness.Site, cue func()) {
	site, cues := harness.Serve(t, colorPages), make(chan struct{}, 8)
	site.HandleFunc("/cue", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-cues:
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	})
	return site, func() { cues <- struct{}{} }
}

func TestTheTileFollowsItsAgent(t *testing.T) {
	stack := shared(t)
	site, cue := serveColors(t)
	agent := stack.Dial(t)
	id := openSession(agent, args{"url": site.URL("/green"), "viewport": args{"width": 390, "height": 844}})
	p := watch(t, signInLink(t, stack.Home), 1280, 800)
	tile := "#open-" + id
	awaitTile := func(color, name string) {
		p.awaitLive(tile, color)
		p.AwaitText(tile+" .name", name)
	}
	agent.Call("browser.navigate", args{"url": site.URL("/red")})
	awaitTile(red, "Red room")
	agent.Call("browser.click", args{"selector": "text=Blue"})
	awaitTile(blue, "Blue room")
	agent.Call("browser.tabs", args{"action": "close"})
	awaitTile(red, "Red room")
	agent.Call("browser.click", args{"selector": "text=Leaving"})
	p.awaitLive(tile, green)
	cue()
	p.awaitLive(tile, red)

	// A phone's picture is whole, in the tile and on the session's page.
	wantWhole := func(view string) {
		t.Helper()
		image, screen := box(view+" img"), box(view+" .screen")
		p.Want(`[getComputedStyle(`+element(view+" img")+`).objectFit, `+element(view+" img")+`.naturalHeight, `+
			image+`.height <= Math.min(innerHeight * 0.75, `+screen+`.height), `+image+`.width <= `+screen+`.width]`,
			[]any{"contain", 844, true, true})
	}
	wantWhole(tile)
	p.click(tile + " .name")
	p.awaitLive("#live", red)
	wantWhole("#live")
	p.Want(box("#live img")+".height > 450", true)

	// It was on the blue page neither first nor last.
	agent.Call("browser.close", nil)
	p.press("u")
	p.awaitLoaded("#search")
	p.press("/", "b", "l", "u", "e", " ", "r", "o", "o", "m")
	p.AwaitText("#past-"+id+" .visited", "Blue room")
}

func TestABusyPageIsMarkedAndStallsNoOther(t *testing.T) {
	stack := shared(t)
	site, cue := serveColors(t)
	stuck, free := stack.Dial(t), stack.Dial(t)
	stuckTile := "#open-" + openSession(stuck, args{"url": site.URL("/busy")})
	freeTile := "#open-" + openSession(free, args{"url": site.URL("/red")})
	p := watch(t, signInLink(t, stack.Home), 1280, 800)
	p.awaitLive(stuckTile, green)

	cue()
	p.awaitStale(stuckTile, "the page is not answering")
	free.Call("browser.navigate", args{"url": site.URL("/blue")})
	p.awaitLive(freeTile, blue)
	p.awaitStale(stuckTile, "the page is not answering")
	p.Want(colorOf(stuckTile), green)

	// Sessions can be watched through a pause.
	p.click("#pause")
	defer stack.CLI(t, "resume")
	p.AwaitText("#paused", "paused")
	cue()
	p.awaitLive(stuckTile, blue)
}

func TestAnAddressThatOnlyTheLiveViewSawIsMasked(t *testing.T) {
	stack := shared(t)
	site, cue := serveColors(t)
	site.Add("/form", `<input type="password" id="word"><script>
		new EventSource("/cue").onerror = () => location = "/blue?token=abc123&w=" + word.value</script>`)
	agent := stack.Dial(t)
	name := "#open-" + openSession(agent, args{"url": site.URL("/form")}) + " .name"
	agent.Call("browser.act", args{"ops": []args{harness.Type("#word", "correct-horse")}})
	p := watch(t, signInLink(t, stack.Home), 1280, 800)
	cue()
	p.AwaitText(name, "Blue room")
	p.Want(element(name)+".title", "Blue room\n"+site.URL("/blue?token=(hidden)&w=(hidden)"))
}

func TestARunInTheUsersBrowserHasALiveView(t *testing.T) {
	stack := shared(t)
	site, _ := serveColors(t)
	site.Add("/framing", `<body bgcolor="blue"><iframe src="`+site.On("bank.test", "/green")+`"></iframe>`)
	agent := stack.With("TABWIRE_DENY_SITES=bank.test").MCP(t, "--trace")
	agent.Call("browser_navigate", args{"url": site.URL("/red"), "new_tab": true})
	p := watch(t, signInLink(t, stack.Home), 1280, 800)
	const tile = `[id^="open-r-"]`
	p.awaitLive(tile, red)
	agent.Call("browser_navigate", args{"url": site.URL("/green"), "new_tab": true})
	p.awaitLive(tile, green)

	agent.Navigate(site.URL("/framing"))
	p.awaitStale(tile, "the tab shows a denied site")

	agent.Navigate(site.URL("/blue"))
	p.awaitLive(tile, blue)
	stack.Browser.Find(t, site.URL("/blue")).Crash()
	p.awaitStale(tile, "the page has crashed")
	agent.Call("browser_tabs", args{"action": "close"})
	p.awaitStale(tile, "the agent's tab has closed")
}
