package guard

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// userClicks clicks with the gesture that file choosers and popups need.
func userClicks(tab *harness.Target, selector string) {
	tab.EvalAsGesture(`document.querySelector(` + harness.JS(selector) + `).click()`)
}

func (d desk) awaitFirefoxDialog(t *testing.T, page *harness.Target) {
	t.Helper()
	harness.Eventually(t, "the dialog", func() (open bool) {
		d.Browser.BiDi.Privileged(t, &open, "harness.hasDialog("+harness.JS(page.ID)+")")
		return open
	})
}

// cancelChoosers takes the file chooser for the test, since a real one could not be closed.
func (d desk) cancelChoosers(t *testing.T, page *harness.Target) (wantUnheard func()) {
	t.Helper()
	if harness.Firefox {
		// A chooser that the extension takes is never opened, and so never cancelled.
		d.Browser.BiDi.Privileged(t, nil, "harness.cancelChoosers()")
		return func() {}
	}
	user := page.Attach()
	user.Send("Page.enable", nil, nil)
	user.Send("Page.setInterceptFileChooserDialog", args{"enabled": true, "cancel": true}, nil)
	// The extension is told of it only if it intercepts choosers too.
	worker := d.Browser.Worker(t)
	worker.Eval(`self.choosers = 0;
		chrome.debugger.onEvent.addListener((_, method) => { choosers += method === "Page.fileChooserOpened" })`)
	return func() { worker.Want(`choosers`, 0) }
}

// userPrintsAndReloads waits for the print dialog, and leaves it by reloading the page.
func (d desk) userPrintsAndReloads(t *testing.T, page *harness.Target) {
	t.Helper()
	const printSoon = `void setTimeout(print, 50)`
	if harness.Firefox {
		page.Eval(printSoon)
		d.awaitFirefoxDialog(t, page)
		page.CancelDialogs()
		page.Eval(`void setTimeout(() => location.reload())`)
		return
	}
	user := page.Attach()
	user.Send("Runtime.evaluate", args{"expression": printSoon}, nil)
	d.Browser.Find(t, "chrome://print")
	user.Send("Page.reload", nil, nil)
}

// keyboard is the user's, in one of the extension's pages.
type keyboard struct {
	press, write func(string)
}

func (d desk) keyboardIn(t *testing.T, page panel) keyboard {
	if harness.Firefox {
		send := func(key, text string) {
			d.Browser.BiDi.Privileged(t, nil, "harness.keyboard(..."+harness.JS([]string{page.ID, key, text})+")")
		}
		return keyboard{press: func(key string) { send(key, "") }, write: func(text string) { send("", text) }}
	}
	session := page.Attach()
	return keyboard{
		press: func(key string) {
			code, text := map[string]int{"Tab": 9, "Enter": 13}[key], map[string]string{"Enter": "\r"}[key]
			session.Send("Input.dispatchKeyEvent", args{"type": "keyDown", "key": key, "text": text, "windowsVirtualKeyCode": code}, nil)
			session.Send("Input.dispatchKeyEvent", args{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code}, nil)
		},
		write: func(text string) { session.Send("Input.insertText", args{"text": text}, nil) },
	}
}
