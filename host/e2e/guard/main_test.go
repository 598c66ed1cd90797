// Package guard tests what keeps the user in charge: the popup, Pause, handoff and site rules.
package guard

import (
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"

	"tabwire/host/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// desk is the package's one browser, with real windows on a screen of its own.
type desk struct {
	*harness.Stack
	display  string
	httpAddr string
}

var (
	deskOnce    sync.Once
	theDesk     desk
	deskOptions harness.Options
)

func sharedDesk(t *testing.T) desk {
	t.Helper()
	deskOnce.Do(func() {
		theDesk.httpAddr = harness.FreeAddr(t)
		deskOptions = harness.Options{Headed: true, Env: []string{
			"TABWIRE_ALLOW_SITES=*.test, 127.0.0.1",
			"TABWIRE_DENY_SITES=*.denied.test",
			"TABWIRE_ALLOW_EVAL=1",
			"TABWIRE_HTTP_ADDR=" + theDesk.httpAddr,
		}}
		// So that an op can open a popup, as the user may allow a site.
		deskOptions.FirefoxPreferences = map[string]any{"dom.disable_open_during_load": false}
		if runtime.GOOS == "linux" && !harness.Firefox {
			theDesk.display = harness.Xvfb(harness.ForPackage(t))
			deskOptions.Flags = []string{"--display=" + theDesk.display}
		}
	})
	theDesk.Stack = harness.Shared(t, deskOptions)
	return theDesk
}

// panel is one of the extension's own pages, as the user has it before them.
type panel struct {
	*harness.Target
	tabID int
}

// popup opens the popup's page in a window of its own, which unlike the real popup stays open while tabs come and go.
// The profile is resumed when the test ends.
func (d desk) popup(t *testing.T) panel {
	t.Helper()
	var p panel
	d.Browser.Worker(t).EvalInto(&p.tabID, `chrome.windows.create(
		{url: "popup.html", type: "popup", focused: false, left: 0, top: 400, width: 380, height: 200}
	).then(({tabs}) => tabs[0].id)`)
	p.Target = d.Browser.TabTarget(t, p.tabID)
	p.Await(`document.body.dataset.state`)
	t.Cleanup(func() {
		if p.Eval(`document.body.dataset.state`) == "paused" {
			p.resume()
		}
		p.Close()
	})
	return p
}

// request waits for the window of a handoff.
func (d desk) request(t *testing.T) panel {
	t.Helper()
	p := panel{Target: d.Browser.Find(t, d.Browser.ExtensionURL(t, "request.html"))}
	p.Await(buttonNamed("Done"))
	p.EvalInto(&p.tabID, `chrome.tabs.getCurrent().then(tab => tab.id)`)
	return p
}

func (d desk) requestWindows(t *testing.T) (count int) {
	for _, target := range d.Browser.Targets(t) {
		if strings.HasPrefix(target.URL, d.Browser.ExtensionURL(t, "request.html")) {
			count++
		}
	}
	return count
}

func (d desk) awaitNoRequest(t *testing.T) {
	t.Helper()
	harness.Eventually(t, "the request's window to close", func() bool { return d.requestWindows(t) == 0 })
}

func (d desk) awaitBadge(t *testing.T, text string) {
	t.Helper()
	d.Browser.Worker(t).Await(`chrome.action.getBadgeText({}).then(text => text === ` + harness.JS(text) + `)`)
}

// restartWorker returns once a new worker is connected.
func (d desk) restartWorker(t *testing.T) {
	t.Helper()
	d.Browser.Worker(t).Eval(`self.old = true`)
	d.Browser.KillWorker(t)
	harness.Eventually(t, "a new worker", func() bool {
		fresh, _ := d.Browser.Worker(t).TryEval(`!self.old`)
		return string(fresh) == "true"
	})
	d.AwaitBrowsers(t, 1)
}

func buttonNamed(name string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("button")].find(b => (b.ariaLabel ?? b.textContent) === %s)`,
		harness.JS(name))
}

func (p panel) press(name string) {
	p.Await(buttonNamed(name))
	// Later, because the press may close the page.
	p.Eval(`void setTimeout(button => button.click(), 0, ` + buttonNamed(name) + `)`)
}

func (p panel) awaitText(text string) {
	p.Await(`document.body.innerText.includes(` + harness.JS(text) + `)`)
}

func (p panel) pause() {
	p.press("Pause")
	p.Await(buttonNamed("Resume"))
}

func (p panel) resume() {
	p.press("Resume")
	p.Await(buttonNamed("Pause"))
}

// begin starts a batch, and gives the function that waits for its reply.
func begin(t *testing.T, client *harness.Client, ops ...args) func() harness.Reply {
	var reply harness.Reply
	done := make(chan struct{})
	go func() {
		defer close(done)
		reply = client.TryAct(ops...)
	}()
	t.Cleanup(func() {
		client.Close()
		<-done
	})
	return func() harness.Reply {
		<-done
		return reply
	}
}

func op(name string, pairs ...any) args { return harness.Op(name, "", pairs...) }

func redirect(site *harness.Site, path, to string) {
	site.Handle(path, http.RedirectHandler(to, http.StatusFound))
}

// everyLook is each way in which a tool can look at a tab.
var everyLook = []struct {
	method string
	args   args
}{
	{"browser_observe", args{}},
	{"browser_observe", args{"text": true}},
	{"browser_observe", args{"view": "snapshot"}},
	{"browser_observe", args{"find": "sec"}},
	{"browser_read", args{}},
	{"browser_read", args{"find": "sec"}},
	{"browser_assert", args{"contains": "sec"}},
	{"browser_assert", args{"url_includes": "zzz"}},
	{"browser_read", args{"links": true}},
	{"browser_screenshot", args{}},
	{"browser_screenshot", args{"full_page": true}},
	{"browser_act", args{"ops": []args{{"op": "inspect", "selector": "body"}}}},
	{"browser_logs", args{"kind": "console"}},
	{"browser_logs", args{"kind": "network"}},
	{"browser_logs", args{"kind": "downloads"}},
	{"browser_logs", args{"kind": "vitals"}},
	{"browser_tabs", args{"action": "select"}},
}

// tryEveryLook calls check with the reply to each of them.
func tryEveryLook(client *harness.Client, tabID int, check func(harness.Reply)) {
	for _, look := range everyLook {
		with := args{"tabId": tabID}
		maps.Copy(with, look.args)
		check(client.Try(look.method, with))
	}
}

// asContentScript runs the body of an async function in the world of the extension's content script, which is all
// that a page would gain by taking over its own process.
func (d desk) asContentScript(t *testing.T, tabID int, body string) (result any) {
	t.Helper()
	d.Browser.Worker(t).EvalInto(&result, fmt.Sprintf(
		`chrome.scripting.executeScript({target: {tabId: %d}, func: async () => { %s }}).then(([{result}]) => result)`,
		tabID, body))
	return result
}

// commandFromContentScript sends the popup's commands by every channel, and returns once the port has been closed.
func (d desk) commandFromContentScript(t *testing.T, tabID int, commands ...args) {
	t.Helper()
	heard := d.asContentScript(t, tabID, `
		const heard = [];
		const port = chrome.runtime.connect({name: "panel"});
		const over = new Promise(resolve => {
			port.onDisconnect.addListener(resolve);
			port.onMessage.addListener(message => resolve(heard.push(message)));
		});
		const commands = `+harness.JS(commands)+`;
		for (const command of commands) port.postMessage(command);
		await Promise.allSettled([over, ...commands.map(command => chrome.runtime.sendMessage(command))]);
		return heard`)
	if harness.JS(heard) != "[]" {
		t.Errorf("the worker told a content script %s", harness.JS(heard))
	}
}
