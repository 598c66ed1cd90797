// Package hazards holds a small page for each situation in which browser tools tend to go wrong.
// Each test is judged by the page's own state.
package hazards

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// recordClicks keeps the id of each click's target, unless a script made it, in window.clicks.
var recordClicks = `<script>
clicks = [];
addEventListener("click", (event) => ` + harness.ByBrowser("event.isTrusted", "event.detail") + ` && clicks.push(event.target.id), true);
</script>`

func headless(t *testing.T) *harness.Stack {
	t.Helper()
	return harness.Shared(t, harness.Options{})
}

// headed has a pixel ratio of 2 as well, which saves starting a third browser.
func headed(t *testing.T) *harness.Stack {
	t.Helper()
	return harness.Shared(t, harness.Options{
		Headed: true, Flags: []string{"--force-device-scale-factor=2", "--window-size=700,500"},
		FirefoxPreferences: map[string]any{"layout.css.devPixelsPerPx": "2"},
	})
}

func open(t *testing.T, html string) *harness.Tab {
	t.Helper()
	return headless(t).OpenHTML(t, recordClicks+html)
}

func wantClicks(tab *harness.Tab, ids ...string) {
	tab.Want("clicks", append([]string{}, ids...))
}
