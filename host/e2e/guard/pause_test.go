package guard

import (
	"os/exec"
	"strconv"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

const twoButtons = `<script>var clicks = []</script>
	<button onclick="clicks.push('first')">First</button> <button onclick="clicks.push('second')">Second</button>`

// beginLongBatch returns once the batch is between its two clicks, where `between` holds it.
func beginLongBatch(t *testing.T, tab *harness.Tab, between args) func() harness.Reply {
	t.Helper()
	reply := begin(t, tab.Client, harness.Click(tab.Page.Ref("First")), between, harness.Click(tab.Page.Ref("Second")))
	tab.Await(`clicks.length`)
	return reply
}

func (d desk) awaitDetached(t *testing.T, tabID int) {
	t.Helper()
	if harness.Firefox {
		d.Browser.Worker(t).Await(`chrome.storage.session.get().then(noted => !noted.attachedTabs.includes(` + strconv.Itoa(tabID) + `))`)
		return
	}
	d.Browser.Worker(t).Await(`chrome.debugger.sendCommand({tabId: ` + strconv.Itoa(tabID) + `}, "Page.getFrameTree")
		.then(() => false, error => /not attached/.test(error.message))`)
}

func TestPauseStopsEveryAgentBetweenTwoOps(t *testing.T) {
	d := sharedDesk(t)
	user := d.popup(t)
	waiting, stuck := d.OpenHTML(t, twoButtons), d.OpenHTML(t, twoButtons)
	waitingReply := beginLongBatch(t, waiting, op("wait", "ms", 60_000))
	stuckReply := beginLongBatch(t, stuck, op("eval", "script", "new Promise(() => { begun = true })", "timeout_ms", 60_000))
	stuck.Await(`window.begun`)
	user.Await(`[...document.querySelectorAll(".agent:has(.tab)")].filter(a => a.innerText.includes("First")).length === 2`)

	user.pause()
	waitingReply().Refused("paused").Has("Op 1 ran", "op 3 did not run", "popup")
	stuckReply().Refused("paused").Has("Op 1 ran", "op 3 did not run")
	for _, tab := range []*harness.Tab{waiting, stuck} {
		tab.Want(`clicks`, []string{"first"})
		d.awaitDetached(t, tab.TabID)
	}
	d.awaitBadge(t, "II")

	newcomer := d.Dial(t)
	tryEveryLook(newcomer, waiting.TabID, func(reply harness.Reply) { reply.Refused("paused") })
	newcomer.Try("browser_tabs", nil).Refused("paused")
	newcomer.Try("browser_tabs", args{"action": "close", "tabId": user.tabID}).Refused("paused")
	newcomer.Try("browser_navigate", args{"url": "about:blank", "new_tab": true}).Refused("paused")
	waiting.TryAct(harness.Click(waiting.Page.Ref("Second"))).Refused("paused")
	waiting.Call("browser_status", nil).Has("Paused").Lacks("http://127.0.0.1")

	user.resume()
	waiting.Want(`clicks`, []string{"first"})
	waiting.Act(harness.Click(waiting.Page.Ref("Second")))
	waiting.Want(`clicks`, []string{"first", "second"})
}

func TestOnlyTheUserResumes(t *testing.T) {
	d := sharedDesk(t)
	user := d.popup(t)
	tab := d.OpenHTML(t, twoButtons)
	user.pause()

	d.commandFromContentScript(t, tab.TabID, args{"verb": "resume"})
	written := d.asContentScript(t, tab.TabID, `
		const written = [];
		for (const area of ["local", "session"]) {
			try {
				await chrome.storage[area].set({settings: {version: 1, profile: "p", paused: false, blockedSites: []}});
				written.push(area);
			} catch {}
		}
		return written`)
	// Firefox cannot keep a content script from writing there, so the worker undoes it.
	if harness.JS(written) != harness.ByBrowser("[]", `["local"]`) {
		t.Errorf("a content script wrote to storage %v", written)
	}
	d.Browser.Worker(t).Await(`chrome.storage.local.get().then(({settings}) => settings.paused)`)
	tab.Try("browser_observe", nil).Refused("paused")

	d.restartWorker(t)
	tab.Try("browser_observe", nil).Refused("paused")
	d.awaitBadge(t, "II")
	user.resume()
	tab.Observe().Has("First")
}

func TestStoppingItInTheBrowsersOwnWayPauses(t *testing.T) {
	d := sharedDesk(t)
	if _, err := exec.LookPath("xdotool"); !harness.Firefox && (err != nil || d.display == "") {
		t.Skip("the banner is no part of any page, so pressing its button takes xdotool and X11")
	}
	tab := d.OpenHTML(t, twoButtons)
	d.show(t, tab.TabID)
	reply := beginLongBatch(t, tab, op("wait", "ms", 60_000))
	worker := d.Browser.Worker(t)
	isPaused := func() bool { return worker.Eval(`chrome.action.getBadgeText({})`) == "II" }
	if harness.Firefox {
		d.Browser.SetSiteAccess(t, false)
		defer d.Browser.SetSiteAccess(t, true)
	} else {
		d.sweepBanner(t, tab, isPaused)
	}

	user := d.popup(t)
	reply().Refused("paused").Has("3 did not run")
	tab.Want(`clicks`, []string{"first"})
	user.resume()
	if harness.Firefox {
		tab.TryAct(harness.Click(tab.Page.Ref("Second"))).Refused("forbidden").Has("about:addons")
		d.Browser.SetSiteAccess(t, true)
	}
	tab.Act(harness.Click(tab.Page.Ref("Second")))
	tab.Want(`clicks`, []string{"first", "second"})
}

func (d desk) show(t *testing.T, tabID int) {
	t.Helper()
	d.Browser.Worker(t).Eval(`chrome.tabs.update(` + strconv.Itoa(tabID) + `, {active: true})`)
}

// sweepBanner clicks along the banner, which lies just above the page, until it has hit Cancel.
// Where that is depends on the fonts. The sweep stays clear of the close button at the banner's end.
func (d desk) sweepBanner(t *testing.T, tab *harness.Tab, hit func() bool) {
	t.Helper()
	const step, halfBanner = 50, 28
	harness.Eventually(t, "a click on the banner's Cancel", func() bool {
		var page struct{ Left, Top, Width int }
		tab.EvalInto(&page, `({left: screenX, top: screenY + outerHeight - innerHeight, width: outerWidth})`)
		for x := page.Left + page.Width/2; x < page.Left+page.Width-2*step && !hit(); x += step {
			click := exec.Command("xdotool", "mousemove", strconv.Itoa(x), strconv.Itoa(page.Top-halfBanner), "click", "1")
			click.Env = []string{"DISPLAY=" + d.display}
			must.Pass(t, click.Run())
		}
		return hit()
	})
}
