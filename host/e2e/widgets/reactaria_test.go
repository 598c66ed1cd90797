package widgets

import (
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"tabwire/host/e2e/harness"
)

const reactAriaPage = `<style>
#root > * { display: block; margin: 12px }
.react-aria-Popover, .react-aria-Modal { background: white; border: 1px solid; padding: 8px }
.react-aria-ModalOverlay { position: fixed; inset: 0; display: grid; place-items: center; background: #0008 }
.react-aria-SliderTrack { width: 300px; height: 20px; background: silver }
.react-aria-SliderThumb { width: 20px; height: 20px; top: 50%; background: blue }
.react-aria-Checkbox { display: block; width: 16px; height: 16px; border: 1px solid }
.react-aria-Tag { display: inline-block; padding: 4px 12px; border: 1px solid }
</style><div id="root"></div><script src="/app.js"></script>`

func TestReactAria(t *testing.T) {
	bundle := api.Build(api.BuildOptions{
		EntryPoints: []string{"testdata/react-aria.jsx"}, Bundle: true, JSX: api.JSXAutomatic,
		NodePaths: []string{harness.NodeModules(t)}, Define: map[string]string{"process.env.NODE_ENV": `"production"`},
	})
	if len(bundle.Errors) > 0 {
		t.Fatal(api.FormatMessages(bundle.Errors, api.FormatMessagesOptions{}))
	}
	site := harness.Serve(t, harness.Pages{"/": reactAriaPage, "/app.js": string(bundle.OutputFiles[0].Contents)})
	for part, work := range map[string]func(*harness.Tab){
		"Lists": chooseInLists, "Values": enterValues, "Collections": pickInCollections, "Overlays": goThroughOverlays,
	} {
		t.Run(part, func(t *testing.T) {
			tab := harness.Shared(t, harness.Options{}).Open(t, site.URL("/#"+part))
			tab.Await("window.ready")
			tab.Page = tab.Observe()
			work(tab)
		})
	}
}

func chooseInLists(tab *harness.Tab) {
	fruit, juice := tab.Page.Ref("Select an item"), tab.Page.Ref("Juice", "fill")
	tab.Act(harness.Select(fruit, "Pear"), harness.Select(juice, "Pear"))
	tab.Act(harness.Select(fruit, "Orange"), harness.Select(juice, "Orange"),
		harness.Op("select", tab.Page.Ref("Apple Basket"), "values", []string{"Pear", "Orange"}))
	tab.TryAct(harness.Select(fruit, "Kiwi")).Refused("not_found")
	tab.Want("state", map[string]string{"select": "Orange", "combo": "Orange", "basket": "Pear,Orange"})
}

func enterValues(tab *harness.Tab) {
	page := tab.Page
	hour := page.Ref("hour, Alarm")
	tab.Act(harness.Type(page.Ref("month, Born"), "1991-04-17"), harness.Type(page.Ref("month, Due"), "12/31/2032"),
		harness.Type(page.Ref("day, Due"), "2"), harness.Type(hour, "5:30 PM"), harness.Type(page.Ref("Price", "fill"), "1234.5"),
		harness.Type(page.Ref("Opacity", "fill"), "35%"), harness.Click(page.Ref("Increase")), harness.Check(page.Ref("Wi-Fi")))
	tab.TryAct(harness.Type(hour, "19:00")).Refused("value_refused")
	tab.Want("state", map[string]string{
		"date": "1991-04-17", "due": "2032-12-02", "time": "17:30:00", "number": "1235", "slider": "0.35", "switch": "true",
	})
}

func pickInCollections(tab *harness.Tab) {
	page := tab.Page
	tab.Act(harness.Click(page.Ref("Remove News")), harness.Check(page.Ref("Games")),
		harness.Check(page.Ref("Select Orange")), harness.Click(page.Ref("Pear")), harness.Click(page.Ref("Name")))
	tab.Want("state", map[string]string{"tags": "Travel,Games", "chosenTags": "Games", "rows": "Orange,Pear", "sort": "name"})
}

func goThroughOverlays(tab *harness.Tab) {
	menu := tab.Act(harness.Click(tab.Page.Ref("Actions")))
	tab.Act(harness.Click(tab.Act(harness.Click(menu.Ref("Share"))).Ref("By mail")))
	tab.Want("state.action", "mail")
	dialog := tab.Act(harness.Click(tab.Page.Ref("Sign up")))
	tab.Act(harness.Type(dialog.Ref("Name"), "Ada"), harness.Select(dialog.Ref("Select an item"), "Pear"), harness.Click(dialog.Ref("Join")))
	tab.Want("state", map[string]string{"action": "join", "name": "Ada", "select": "Pear"})
}
