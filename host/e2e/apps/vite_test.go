package apps

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestViteFindsABug(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *harness.Vite{"development": harness.StartVite, "build": harness.StartViteBuild} {
		t.Run(name, func(t *testing.T) {
			app := start(t)
			tab := harness.Shared(t, harness.Options{}).Open(t, app.URL)
			tab.AwaitText("li", "Sencha")
			tab.Act(harness.Click("#order"))
			if orders := app.Orders(); len(orders) != 1 || orders[0].Postcode != "" {
				t.Errorf("the server got %v", orders)
			}
			tab.Call("browser_logs", nil).Has("TypeError")
		})
	}
}
