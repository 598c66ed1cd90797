package truth

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// askingPage has a button that runs the script and keeps what comes of it in `got`, and a field that keeps its keys.
func askingPage(script string) string {
	return `<button id="ask" onclick="ask()">Ask</button> <input id="name" aria-label="Name" onkeydown="keys += event.key">
<script>got = []; keys = ""; stray = 0
addEventListener("keyup", (event) => event.key === "Unidentified" && stray++, true)
async function ask() { try { got.push(await (async () => { ` + script + ` })()) } catch (error) { got.push(error.name ?? error.code) } }
</script>`
}

func windowed(t *testing.T) *harness.Stack {
	t.Helper()
	return harness.Shared(t, harness.Options{Headed: true})
}

func wantKeysToArrive(tab *harness.Tab) {
	tab.Act(harness.Op("key", "#name", "key", "x"))
	tab.Want("[keys, stray]", []any{"x", 0})
}

func dismissPrompt() harness.Args { return harness.Op("dialog", "", "accept", false) }

const askLocation = `return new Promise((found, failed) => navigator.geolocation.getCurrentPosition(found, failed))`

func TestAPermissionRequestIsNamedAndCanBeDismissed(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		told   any
	}{
		"location":      {askLocation, 1},
		"notifications": {`return Notification.requestPermission()`, "default"},
		"clipboard":     {`await new Promise((on) => setTimeout(on, 100)); return navigator.clipboard.readText()`, "NotAllowedError"},
		"passkey":       {`return navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}})`, "NotAllowedError"},
	} {
		t.Run(name, func(t *testing.T) {
			site := harness.Serve(t, harness.Pages{"/": askingPage(c.script)})
			tab := windowed(t).Open(t, site.On("localhost", "/"))
			if name == "clipboard" && tab.Refuses(t, "gesture", harness.Click("#ask")) {
				return
			}
			if harness.Firefox && name != "location" {
				// Firefox asks these only for a person's click, in the tab in front.
				tab.Act(harness.Click("#ask")).Has(name, "refused", "handoff").Lacks("browser prompt")
				tab.Want("got", []any{c.told})
				return
			}
			tab.Act(harness.Click("#ask")).Has("browser prompt", name, "handoff")
			tab.Observe().Has("browser prompt", name)
			tab.TryAct(harness.Op("dialog", "", "accept", true)).Refused("forbidden").Has("handoff")
			tab.Want("got", []any{})
			tab.Act(dismissPrompt()).Has("dismissed").Lacks("browser prompt")
			tab.Want("got", []any{c.told})
			wantKeysToArrive(tab)
		})
	}
}

func TestInputThatAPromptTookIsAnErrorThatNamesIt(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": askingPage(`return navigator.mediaDevices.getDisplayMedia()`)})
	tab := windowed(t).Open(t, site.URL("/"))
	if tab.Refuses(t, "gesture", harness.Click("#ask")) {
		tab.Want("got", []string{"InvalidStateError"})
		return
	}
	tab.Act(harness.Click("#ask")).Has("browser prompt", "share the screen", "reload")
	var pressed harness.Reply
	harness.Eventually(t, "the prompt", func() bool {
		tab.Eval(`keys = ""`)
		pressed = tab.TryAct(harness.Op("key", "#name", "key", "x"))
		return tab.Eval("keys") == ""
	})
	pressed.Refused("not_applied").Matches("did not receive it; browser prompt.*share the screen")
	tab.Act(harness.Op("reload", "")).Lacks("browser prompt")
	wantKeysToArrive(tab)
}

func TestAPermissionThatIsSettledIsNoPrompt(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": askingPage(`return Notification.requestPermission()`)})
	stack := windowed(t)
	tab := stack.Open(t, site.URL("/"))
	set := func(setting string) {
		stack.Browser.SetPermission(t, site.URL(""), "notifications", setting)
		tab.Await("Notification.permission === " + harness.JS(setting))
	}
	set("granted")
	tab.Act(harness.Click("#ask")).Lacks("asks")
	set("denied")
	tab.Act(harness.Click("#ask")).Has("notifications", "refused").Lacks("browser prompt")
	tab.Want("got", []string{"granted", "denied"})
}

func TestAFramesRequestIsNamedUntilTheFrameGoes(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<iframe allow="geolocation" src="http://localhost:{{port}}/map"></iframe>
<button onclick="document.querySelector('iframe').remove()">Close</button>`,
		"/map": askingPage(askLocation),
	})
	tab := windowed(t).Open(t, site.URL("/"))
	tab.Act(harness.Click(tab.Page.Ref("Ask"))).Has("browser prompt", "location")
	tab.Act(harness.Click(tab.Page.Ref("Close")))
	harness.Eventually(t, "the prompt's end", func() bool { return !strings.Contains(tab.Observe().Text, "browser prompt") })
}

func TestThePrintDialogIsNamedAndKeptShut(t *testing.T) {
	for name, script := range map[string]string{
		"page":    `print()`,
		"command": `document.execCommand("print")`,
		"frame": `const view = document.body.appendChild(document.createElement("iframe")).contentWindow;
			view.document.write("Receipt"); view.document.close(); view.print()`,
		"popup": `const view = open(""); view.document.write("Receipt"); view.document.close(); view.print(); view.close()`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := windowed(t).OpenHTML(t, askingPage(script+`; return "went on"`))
			if name == "popup" && tab.Refuses(t, "gesture", harness.Click("#ask")) {
				return
			}
			tab.Act(harness.Click("#ask")).Has("print dialog", "not shown", "handoff")
			tab.Want("got", []string{"went on"})
			wantKeysToArrive(tab)
		})
	}
	t.Run("on load", func(t *testing.T) {
		tab := windowed(t).OpenHTML(t, askingPage("")+`<script>onload = () => print()</script>`)
		tab.Page.Has("print dialog", "not shown")
		wantKeysToArrive(tab)
	})
}

func TestAPrintDialogThatIsTheUsersIsShownAndNamed(t *testing.T) {
	tab := windowed(t).OpenHTML(t, askingPage(""))
	wantKeysToArrive(tab)
	tab.Eval(`void setTimeout(print, 50)`)
	harness.Eventually(t, "the dialog", func() bool { return strings.Contains(tab.Try("browser_observe", nil).Text, "print dialog") })
	tab.TryAct(harness.Click("#ask")).Refused("dialog_open").Has("print dialog", "handoff", harness.ByBrowser("reload", "close the tab"))
	if harness.Firefox {
		tab.TryAct(harness.Op("reload", "")).Refused("dialog_open")
		tab.CancelDialogs()
		harness.Eventually(t, "the dialog's end", func() bool { return !strings.Contains(tab.Try("browser_observe", nil).Text, "print dialog") })
	}
	tab.Act(harness.Op("reload", "")).Lacks("print dialog")
	wantKeysToArrive(tab)
}

func TestALinkToAnApplicationLeavesTheTabUsable(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": askingPage(`location = "meetings:join"`) +
		`<a id="link" href="exampleapp://join/1">Open the app</a> <a id="far" href="/away">Join</a>
		<script>const URL = "/api"</script>`})
	site.Handle("/away", http.RedirectHandler("exampleapp://join/2", http.StatusFound))
	tab := windowed(t).Open(t, site.URL("/"))
	tab.Act(harness.Click("#link")).Has("open an application", "exampleapp:", "not shown")
	// Firefox lets nothing hold back a script's move to an application.
	tab.Act(harness.Click("#ask")).Has("open an application", "meetings:", harness.ByBrowser("not shown", "browser prompt"))
	wantKeysToArrive(tab)

	for _, shown := range []harness.Args{harness.Click("#far"), harness.Op("click", "#link", "dialog", "accept")} {
		tab.Act(shown).Has("browser prompt", "open an application", "handoff", "about:blank")
		tab.TryAct(dismissPrompt()).Refused("forbidden")
		tab.Navigate("about:blank").Lacks("browser prompt")
		tab.Navigate(site.URL("/")).Lacks("browser prompt")
		wantKeysToArrive(tab)
	}
}

func TestAnApplicationIsNamedHoweverThePageAsksForIt(t *testing.T) {
	for name, script := range map[string]string{
		"frame":    `document.body.append(Object.assign(document.createElement("iframe"), {src: "exampleapp://join"}))`,
		"new tab":  `open("exampleapp://join")`,
		"blank":    `Object.assign(document.createElement("a"), {href: "exampleapp://join", target: "_blank"}).click()`,
		"redirect": `open("/away")`,
		// This looks the same from outside as a redirect that ended before the tab was watched.
		"no content": `open("/nothing")`,
	} {
		t.Run(name, func(t *testing.T) {
			site := harness.Serve(t, harness.Pages{"/": askingPage(script)})
			site.Handle("/away", http.RedirectHandler("exampleapp://join", http.StatusFound))
			site.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
			tab := windowed(t).Open(t, site.URL("/"))
			if name != "frame" && tab.Refuses(t, "gesture", harness.Click("#ask")) {
				return
			}
			tab.Act(harness.Click("#ask")).Has("open an application", "handoff")
		})
	}
}

func TestUploadAnswersAFilePicker(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	file := harness.WriteFile(t, filepath.Join(stack.Work, "plan.txt"), "the plan")
	tab := stack.OpenHTML(t, askingPage(`const [handle] = await showOpenFilePicker();
		return [handle instanceof FileSystemFileHandle, handle.name, await (await handle.getFile()).text()].join()`))
	if harness.Firefox {
		// It has no such pickers, so the page's call throws, and the upload must not claim otherwise.
		tab.TryAct(harness.Upload("#ask", file)).Refused("not_applied")
		tab.Want("got", []string{"ReferenceError"})
		return
	}
	tab.Act(harness.Click("#ask")).Has("file picker", "use the op upload")
	tab.TryAct(harness.Upload("#ask", file, file)).Refused("value_refused").Has("one file")
	tab.Act(harness.Upload("#ask", file)).Has("uploaded").Lacks("not shown")
	tab.Await(`got.length === 2`)
	tab.Want("got", []string{"AbortError", "true,plan.txt,the plan"})

	for picker, words := range map[string]string{"showSaveFilePicker": "save a file", "showDirectoryPicker": "choose a folder"} {
		tab := stack.OpenHTML(t, askingPage("await "+picker+"()"))
		tab.Act(harness.Click("#ask")).Has(words, "handoff").Lacks("op upload")
		tab.TryAct(harness.Upload("#ask", file)).Refused("not_applied").Has(words, "handoff").Lacks("op upload")
		tab.Await(`got.join() === "AbortError,AbortError"`)
	}
}

func TestASessionNamesPromptsAndGoesOn(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": askingPage(askLocation) + `<a id="app" href="exampleapp://join">App</a>
<button id="print" onclick="print()">Print</button>
<button id="passkey" onclick="navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}}).catch(() => {})">Passkey</button>`})
	agent := loopbackSessions(t).Dial(t)
	agent.Call("browser.open", harness.Args{"url": site.On("localhost", "/")})
	act := func(ops ...harness.Args) harness.Reply { return agent.Call("browser.act", harness.Args{"ops": ops}) }
	act(harness.Click("#ask")).Has("location", "emulate with geolocation")
	act(harness.Click("#print")).Has("print dialog")
	act(harness.Op("click", "#app", "dialog", "accept")).Has("open an application", "not shown")
	act(harness.Click("#passkey")).Has("browser prompt", "passkey")
	act(dismissPrompt())
	act(harness.Op("key", "#name", "key", "x"), harness.Op("eval", "", "script", "keys + got")).Has(`returned "x1"`)
}
