package apps

import (
	"fmt"
	"regexp"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestViteInDevelopmentInATab(t *testing.T) {
	app := harness.StartVite(t)
	tab := harness.Shared(t, harness.Options{}).Open(t, app.URL)
	tab.AwaitText("li", "Sencha")
	tab.Page.Lacks("problems:")
	findTheBug(t, app, tab.Client, "browser_")
}

func TestViteBuiltInASession(t *testing.T) {
	app := harness.StartViteBuild(t)
	home := harness.NewHome(t, "TABWIRE_SESSION_ALLOW="+app.Addr)
	home.Serve(t)
	agent := home.Dial(t)
	agent.Call("browser.open", harness.Args{"url": app.URL}).Lacks("problems:")
	findTheBug(t, app, agent, "browser.")
}

// findTheBug takes three calls of one family of tools: the click, the request and the console.
func findTheBug(t *testing.T, app *harness.Vite, agent *harness.Client, family string) {
	line := func(file, text string) string {
		number, _ := app.Place(t, file, text)
		return fmt.Sprintf("%s:%d:", file, number)
	}
	clicked := agent.Call(family+"act", harness.Args{"ops": []harness.Args{harness.Click("#order")}}).
		Has("problems:", `error "Uncaught (in promise) TypeError: Cannot read`)
	if orders := app.Orders(); len(orders) != 1 || orders[0].Postcode != "" {
		t.Errorf("the server got %v", orders)
	}
	failed := regexp.MustCompile(`(r\d+) POST "[^"]*/api/orders" 422`).FindStringSubmatch(clicked.Text)
	if failed == nil {
		t.Fatal("the reply names no failed request")
	}
	agent.Call(family+"logs", harness.Args{"request": failed[1]}).Lacks("kettle-0123456789").Has(
		`request body: {"tea":"Assam","quantity":2,"postcode":""}`,
		`response body: {"errors":{"postcode":"must not be blank"}}`, `authorization: "(hidden)"`)
	agent.Call(family+"logs", nil).Has(line("src/api.ts", "receipt.order.id"), `=> receipt.order.id;"`,
		line("src/api.ts", "numberOf(await"), line("src/App.tsx", "await placeOrder"))
}
