package emulation

import (
	"fmt"
	"net/http"
	"testing"

	"tabwire/host/e2e/harness"
)

const (
	responsive = `<meta name="viewport" content="width=device-width, initial-scale=1">`
	beliefs    = `({
		dark: matchMedia("(prefers-color-scheme: dark)").matches, calm: matchMedia("(prefers-reduced-motion)").matches,
		language: navigator.language, number: (1234.5).toLocaleString(), zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
		mobile: /Mobile/.test(navigator.userAgent), fingers: navigator.maxTouchPoints, hovers: matchMedia("(hover)").matches,
	})`
	screen = `[innerWidth, innerHeight, devicePixelRatio]`
)

var (
	everything = emulate("device", "phone", "color_scheme", "dark", "reduced_motion", true, "locale", "de_de", "timezone", "asia/tokyo")
	believed   = args{
		"dark": true, "calm": true, "language": "de-DE", "number": "1.234,5", "zone": "Asia/Tokyo", "mobile": true, "fingers": 5, "hovers": false,
	}
)

func TestEmulationReachesFramesAndLaterPagesUntilReset(t *testing.T) {
	if refused(t, "emulate") {
		return
	}
	site := harness.Serve(t, harness.Pages{
		"/":      responsive + `<iframe src="http://frame.test:{{port}}/first"></iframe>`,
		"/next":  responsive + `<iframe src="http://later.test:{{port}}/second"></iframe>`,
		"/first": `Frame`, "/second": `<script>atLoad = ` + beliefs + `</script>`,
	})
	site.HandleFunc("/headers", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, r.Header.Get("Accept-Language"), " ", r.Header.Get("Sec-CH-UA-Mobile"))
	})
	s := stack(t)
	tab := s.Open(t, site.On("shop.test", "/"))
	own, ownScreen := tab.Eval(beliefs), tab.Eval(screen)

	tab.Act(everything).Matches(`(?m)^tab \d+ · scroll 0/0 · emulating phone 390×844, dark, reduced motion, de-DE, Asia/Tokyo$`)
	tab.Want(beliefs, believed)
	tab.Want(screen, []int{390, 844, 2})
	s.Browser.Find(t, "frame.test").Want(beliefs, believed)

	tab.Navigate(site.URL("/next"))
	tab.Want(beliefs, believed)
	tab.Want(get("/headers"), "de-DE,de;q=0.9 ?1")
	frame := s.Browser.Find(t, "later.test")
	frame.Await(`window.atLoad`)
	frame.Want(`atLoad`, believed)

	tab.TryAct(emulate("timezone", "Mars/Olympus", "width", 500)).Refused("invalid_params").Has("Asia/Tokyo")
	tab.TryAct(emulate("locale", "german")).Refused("invalid_params").Has("de-DE")
	tab.TryAct(emulate("permissions", []string{"camera"})).Refused("forbidden").Has("sessions")
	tab.Act(emulate("width", 844, "height", 390))
	tab.Want(screen, []int{844, 390, 2})
	tab.Want(beliefs, believed)

	tab.Act(emulate("reset", true))
	tab.Observe().Lacks("emulating")
	tab.Want(beliefs, own)
	tab.Want(screen, ownScreen)
	frame.Want(beliefs, own)
}

func TestOfflineCutsOffFramesAndWorkersAndCanBeLeftFromTheErrorPage(t *testing.T) {
	if refused(t, "emulate") {
		return
	}
	site := serve(t, harness.Pages{
		"/": `<iframe src="http://cut.test:{{port}}/frame"></iframe><script>
			const worker = new Worker("/worker.js")
			const viaWorker = () => new Promise(done => { worker.onmessage = ({data}) => done(data); worker.postMessage(0) })</script>`,
		"/frame": `Frame`, "/worker.js": `onmessage = () => ` + get("/api/x") + `.then(postMessage)`,
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(emulate("offline", true)).Has("emulating offline")
	tab.Want(`navigator.onLine`, false)
	tab.Want(get("/api/x"), "failed")
	tab.Want(`viaWorker()`, "failed")
	stack(t).Browser.Find(t, "cut.test").Want(get("/api/x"), "failed")
	site.wantReached(t, 0)

	tab.TryAct(harness.Op("reload", "")).Refused("load_failed")
	tab.Act(emulate("offline", false), harness.Op("reload", ""))
	tab.Want(get("/api/x"), "real")
}

func TestOfflineCutsOffAServiceWorkerAndLeavesItItsCache(t *testing.T) {
	if refused(t, "emulate") {
		return
	}
	site := serve(t, harness.Pages{
		"/":      `<script>navigator.serviceWorker.register("/sw.js")</script>`,
		"/sw.js": passingWorker,
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Await(`navigator.serviceWorker.controller`)
	tab.Act(emulate("offline", true))
	tab.Want(get("/api/x"), "kept")
	tab.Act(emulate("reset", true))
	tab.Want(get("/api/x"), "real")
}

const passingWorker = `onactivate = event => event.waitUntil(clients.claim())
	onfetch = event => event.respondWith(fetch(event.request).catch(() => new Response("kept")))`

func TestASessionGrantsPermissionsAndGetsItsOwnViewportBack(t *testing.T) {
	site := serve(t, harness.Pages{"/": responsive + `<button onclick="navigator.geolocation.getCurrentPosition(
		({coords}) => document.body.append('at ' + coords.latitude + ' ' + coords.longitude))">Locate</button>`})
	agent := stack(t).Dial(t)
	act := func(ops ...args) harness.Reply { return agent.Call("browser.act", args{"ops": ops}) }
	standing := harness.Op("eval", "", "script", `Promise.all(["geolocation", "notifications", "camera", "microphone", "clipboard-read"].map(
		name => navigator.permissions.query({name}).then(({state}) => state[0]))).then(all => all.join("") + " " + innerWidth + " " + innerHeight)`)
	agent.Call("browser.open", args{"viewport": args{"width": 900, "height": 600}})
	defer agent.Call("browser.close", nil)

	act(emulate("width", 400, "permissions", []string{"notifications", "camera", "microphone", "clipboard-read"}),
		mock("/api/*", "body", "made up"), harness.Op("navigate", "", "url", site.URL("/")), standing).
		Has("pgggg 400 600").Matches(`(?m)^tab \d+ · emulating 400 px wide, granted .* · 1 mock, 0 answered$`)
	act(emulate("geolocation", args{"latitude": 0, "longitude": -78.5}), harness.Click("text=Locate"),
		harness.Op("wait", "", "text", "at 0 -78.5"))
	act(harness.Op("eval", "", "script", get("/api/x"))).Has("made up")
	act(emulate("device", "phone"), emulate("reset", true), standing, harness.Op("eval", "", "script", `"hovers " + matchMedia("(hover)").matches`)).
		Has("ppppp 900 600", "hovers true")
	site.wantReached(t, 0)

	act(emulate("width", 400, "permissions", []string{"camera"}))
	stack(t).CLI(t, "pause")
	stack(t).CLI(t, "resume")
	agent.Try("browser.snapshot", nil).Refused("emulation_ended").Has("emulation and mocks", "paused")
	act(standing, harness.Op("eval", "", "script", get("/api/x"))).Has("ppppp 900 600", "real")
}
