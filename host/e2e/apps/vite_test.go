package apps

import (
	"fmt"
	"regexp"
	"testing"

	"tabwire/host/e2e/harness"
)

// The three calls are the click, the request and the console.
func TestViteFindsABug(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *harness.Vite{"development": harness.StartVite, "build": harness.StartViteBuild} {
		t.Run(name, func(t *testing.T) {
			app := start(t)
			line := func(file, text string) string {
				number, _ := app.Place(t, file, text)
				return fmt.Sprintf("%s:%d:", file, number)
			}
			tab := harness.Shared(t, harness.Options{}).Open(t, app.URL)
			tab.AwaitText("li", "Sencha")
			tab.Page.Lacks("problems:")

			clicked := tab.Act(harness.Click("#order")).Has("problems:", `error "Uncaught (in promise) TypeError: Cannot read`)
			if orders := app.Orders(); len(orders) != 1 || orders[0].Postcode != "" {
				t.Errorf("the server got %v", orders)
			}
			failed := regexp.MustCompile(`(r\d+) POST "[^"]*/api/orders" 422`).FindStringSubmatch(clicked.Text)
			if failed == nil {
				t.Fatal("the reply names no failed request")
			}
			tab.Call("browser_logs", harness.Args{"request": failed[1]}).Lacks("kettle-0123456789").Has(
				`request body: {"tea":"Assam","quantity":2,"postcode":""}`,
				`response body: {"errors":{"postcode":"must not be blank"}}`, `authorization: "(hidden)"`)
			tab.Call("browser_logs", nil).Has(line("src/api.ts", "receipt.order.id"), `=> receipt.order.id;"`,
				line("src/api.ts", "numberOf(await"), line("src/App.tsx", "await placeOrder"))
		})
	}
}
