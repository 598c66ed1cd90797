package harness

import (
	"fmt"
	"testing"
)

// Discard drops a tab's page, as the browser does to save memory, and returns the id that the tab has now.
func (b *Browser) Discard(t testing.TB, tabID int) (now int) {
	t.Helper()
	b.Worker(t).EvalInto(&now, fmt.Sprintf("chrome.tabs.discard(%d).then((tab) => tab?.id ?? %[1]d)", tabID))
	return now
}

// CrashTab kills a tab's process, and returns once the browser knows.
func (b *Browser) CrashTab(t testing.TB, tabID int) {
	t.Helper()
	b.TabTarget(t, tabID).Crash()
	if b.BiDi == nil {
		b.Worker(t).Await(fmt.Sprintf("chrome.tabs.get(%d).then((tab) => tab.status === 'unloaded')", tabID))
		return
	}
	Eventually(t, "the crash", func() (crashed bool) {
		b.BiDi.Privileged(t, &crashed, fmt.Sprintf("harness.hasCrashed(%d)", tabID))
		return crashed
	})
}

// SetSiteAccess gives the extension its access to all sites or takes it away, as a user of Firefox can.
func (b *Browser) SetSiteAccess(t testing.TB, allowed bool) {
	t.Helper()
	b.BiDi.Privileged(t, nil, "harness.setSiteAccess("+JS(allowed)+")")
}

// UserGoesTo loads an address as if it had been typed, and waits for its page.
func (g *Target) UserGoesTo(url string) {
	g.t.Helper()
	if _, isFirefox := g.judge.(*BiDi); isFirefox {
		g.BiDi("browsingContext.navigate", Args{"url": url}, nil)
	} else {
		session := g.Attach()
		defer session.Detach()
		session.Send("Page.navigate", Args{"url": url}, nil)
	}
	g.Await(`location.href === ` + JS(url) + ` && document.readyState === "complete"`)
}

// Printed is the PDF that the browser makes of the page.
func (g *Target) Printed() []byte {
	g.t.Helper()
	var printed struct{ Data []byte }
	if _, isFirefox := g.judge.(*BiDi); isFirefox {
		g.BiDi("browsingContext.print", Args{}, &printed)
		return printed.Data
	}
	session := g.Attach()
	defer session.Detach()
	session.Send("Page.printToPDF", nil, &printed)
	return printed.Data
}

// UserAnswers presses OK or Cancel in the dialog that a page of Firefox's shows.
func (g *Target) UserAnswers(accept bool) {
	g.t.Helper()
	Eventually(g.t, "a dialog to answer", func() bool {
		return g.judge.(*BiDi).call("", "browsingContext.handleUserPrompt", Args{"context": g.ID, "accept": accept}, nil) == nil
	})
}
