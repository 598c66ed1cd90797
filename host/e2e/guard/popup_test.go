package guard

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// toolbarPopup opens the real popup, as a click on the toolbar button does.
func (d desk) toolbarPopup(t *testing.T) panel {
	t.Helper()
	worker, address := d.Browser.Worker(t), d.Browser.ExtensionURL(t, "popup.html")
	var p panel
	// An earlier test's window may still be closing. It has the same address, and its end can take the popup's focus.
	harness.Eventually(t, "the toolbar's popup", func() bool {
		open := slices.DeleteFunc(d.Browser.Targets(t), func(target *harness.Target) bool { return target.URL != address })
		for _, p.Target = range open {
			if drawn, _ := p.TryEval(`chrome.tabs.getCurrent().then(tab => !tab && "state" in document.body.dataset)`); string(drawn) == "true" {
				return true
			}
		}
		if len(open) == 0 {
			_, _ = worker.TryEval(`chrome.windows.getAll({windowTypes: ["normal"]}).then(async ([{id}]) => {
				await chrome.windows.update(id, {focused: true});
				await chrome.action.openPopup({windowId: id});
			})`)
		}
		return false
	})
	t.Cleanup(func() { _, _ = p.TryEval("setTimeout(close)") })
	return p
}

// tabTo presses Tab until an element has the focus.
func (p panel) tabTo(t *testing.T, keys keyboard, element string) {
	t.Helper()
	harness.Eventually(t, "the focus to reach "+element, func() bool {
		reached := p.Eval(`document.activeElement === `+element) == true
		if !reached {
			keys.press("Tab")
		}
		return reached
	})
}

func TestPopupShowsWhoDoesWhatAsText(t *testing.T) {
	d := sharedDesk(t)
	user := d.popup(t)
	site := harness.Serve(t, harness.Pages{"/": `<title>&lt;i>Title&lt;/i></title>
		<input aria-label=Search oninput="hint.textContent = 'Find ' + value"><input type=password aria-label=Password>
		<button id=hint>Find</button><button>&lt;i>Label&lt;/i></button>`})
	agent := d.Connect(t)
	agent.Call("hello", args{"name": "<i>Agent</i>"})
	page := agent.Call("browser_navigate", args{"url": site.On("shop.test", "/?q=query"), "new_tab": true})
	t.Cleanup(d.Browser.TabTarget(t, page.TabID).Close)
	agent.Act(harness.Type(page.Ref("Search"), "Rare Illness"), harness.Click("#hint"),
		harness.Type(page.Ref("Password"), "hunter2"), harness.Click(page.Ref("<i>Label</i>")))

	for _, text := range []string{
		"Connected", "<i>Agent</i>", "holds 1 tab", "<i>Title</i>", "Open shop.test",
		"Type in Search", "Click …", "Type in Password", "Click <i>Label</i>",
	} {
		user.awaitText(text)
	}
	user.Want(`document.querySelector("i")`, nil)
	user.Want(`document.body.innerHTML.match(/illness|hunter2|query/i)`, nil)
	d.awaitBadge(t, "1")

	agent.Close()
	d.awaitBadge(t, "")
}

func TestPopupWorksByKeyboard(t *testing.T) {
	d := sharedDesk(t)
	site := harness.Serve(t, harness.Pages{"/": `<title>secret</title><button onclick="paid = true">Pay</button>`})
	tab := d.Open(t, site.On("www.bank.test", "/"))
	d.show(t, tab.TabID)
	user := d.toolbarPopup(t)
	keys := d.keyboardIn(t, user)
	activate := func(button string) {
		user.Await(buttonNamed(button))
		user.tabTo(t, keys, buttonNamed(button))
		keys.press("Enter")
	}
	rename := func(name string) {
		user.tabTo(t, keys, `document.querySelector("input")`)
		user.Eval(`document.activeElement.select()`)
		keys.write(name)
		keys.press("Enter")
	}

	activate("Block bank.test")
	user.Await(buttonNamed("Unblock bank.test"))
	d.commandFromContentScript(t, tab.TabID, args{"verb": "unblock", "site": "*.bank.test"})
	tab.TryAct(harness.Click(tab.Page.Ref("Pay"))).Refused("site_denied").Lacks("secret")
	tab.Try("browser_navigate", args{"url": site.On("login.bank.test", "/")}).Refused("site_denied")
	tab.Call("browser_tabs", nil).Lacks("secret", "bank.test")
	tab.Want(`window.paid ?? false`, false)
	activate("Unblock bank.test")
	user.Await(buttonNamed("Block bank.test"))
	tab.Observe().Has("Pay")

	activate("Pause")
	user.awaitText("Paused")
	tab.Try("browser_observe", nil).Refused("paused")
	activate("Resume")
	user.awaitText("Connected")

	rename("  Wörk   profile ")
	tab.Quiet = true
	harness.Eventually(t, "the new name", func() bool {
		var status struct{ Browsers []struct{ Name string } }
		tab.Call("browser_status", nil).Decode(&status)
		return status.Browsers[0].Name == "Wörk profile"
	})
}

func TestPopupSaysWhyItIsNotConnected(t *testing.T) {
	t.Parallel()
	d := desk{Stack: harness.Start(t, harness.Options{})}
	user := d.popup(t)
	user.awaitText("Connected")

	current, newer := user.Eval(`chrome.storage.local.get()`), args{"settings": args{"version": 2, "rules": "unknown"}}
	user.Eval(`chrome.storage.local.set(` + harness.JS(newer) + `)`)
	d.Browser.KillWorker(t)
	user.awaitText("saved by a newer Tabwire")
	user.Eval(buttonNamed("Pause") + `.click()`)
	// The worker reads its settings before it answers a new port, so by then it has dealt with the press.
	user.Eval(`new Promise(resolve => chrome.runtime.connect({name: "panel"}).onMessage.addListener(resolve))`)
	user.Want(`chrome.storage.local.get()`, newer)
	user.Eval(`chrome.storage.local.set(` + harness.JS(current) + `)`)
	user.awaitText("Connected")

	d.CLI(t, "service", "stop")
	user.awaitText("The service is stopped.")
	user.awaitText("tabwire service start")
	d.awaitBadge(t, "off")

	must.Pass(t, os.RemoveAll(harness.ByBrowser(filepath.Join(d.Browser.ProfileDir, "NativeMessagingHosts"), d.FirefoxManifests())))
	d.Browser.KillRelay(t)
	user.awaitText("not set up for this browser")
	user.awaitText("tabwire install")
}
