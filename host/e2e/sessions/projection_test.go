package sessions

import (
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/protocol"
)

func TestSessionToolsTakeTheArgumentsOfTabToolsAndOps(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<title>Shop</title><h1>Teapots</h1><p>Glazed by hand.</p><h1>Refunds</h1><p>Within thirty days.</p>
			<button ondblclick="did.push('double')" onclick="did.push('click')">Buy</button>
			<button onclick="did.push(confirm('Sure?'))">Delete</button> <button>Track parcel</button>
			<select multiple aria-label="Colours"><option>Red<option>Green<option>Blue</select><script>did = []</script>`,
		"/draft": `<title>Draft</title><input aria-label="Note"><script>onbeforeunload = (event) => event.preventDefault()</script>`,
	})
	home := serve(t, allowing(site))
	agent := home.Dial(t)
	wantPage := func(tab int, script, want string) {
		t.Helper()
		agent.Call("browser.act", args{"tabId": tab, "ops": []args{{"op": "eval", "script": script}}}).Has(want)
	}
	shop := site.URL("/")
	id := idOf(t, agent.Call("browser.open", args{"url": shop, "find": "track", "trace": true}).Has("Track parcel").Lacks("Delete"))

	var first, second protocol.SessionPageResult
	agent.Call("browser.navigate", args{"url": shop, "read": true}).Has("Glazed by hand.", "thirty days").Lacks("[ref=")
	agent.Call("browser.navigate", args{"url": shop, "read": true, "find": "refunds"}).Has("thirty days").Lacks("Glazed")
	agent.Call("browser.navigate", args{"url": shop, "find": "track"}).Has("Track parcel").Lacks("Delete").Decode(&first)
	agent.Call("browser.act", args{"ops": []args{harness.Click("text=Buy")}, "find": "track"}).Has("Track parcel").Lacks("Delete")
	agent.Call("browser.snapshot", args{"view": "table"}).Has(`click "Buy"`)

	agent.Call("browser.click", args{"selector": "text=Buy", "count": 2})
	agent.Call("browser.click", args{"selector": "text=Delete", "dialog": "accept"})
	agent.Call("browser.select", args{"selector": "select", "values": []string{"Red", "Blue"}})

	agent.Call("browser.navigate", args{"url": site.URL("/draft"), "new_tab": true}).Decode(&second)
	if second.TabID == first.TabID {
		t.Fatalf("new_tab stayed in tab %d", first.TabID)
	}
	wantPage(first.TabID, `did + "/" + [...document.querySelectorAll(":checked")].map((o) => o.text)`, "click,click,click,double,true/Red,Blue")

	agent.Call("browser.act", args{"tabId": second.TabID, "ops": []args{{"op": "type", "selector": "input", "text": "unsaved"}}})
	agent.Try("browser.navigate", args{"url": shop}).Refused("not_applied")
	wantPage(second.TabID, `"in " + document.title`, "in Draft")
	agent.Call("browser.navigate", args{"url": shop, "dialog": "accept"})
	wantPage(second.TabID, `"in " + document.title`, "in Shop")

	agent.Try("browser.act", args{"tabId": 7, "ops": []args{{"op": "back"}}}).Refused("no_tab").Has("browser.tabs").Lacks("browser_")

	// A replay must go to the same tabs.
	harness.TextReply(t, home.CLI(t, "flow", "export", id).Stdout).Has("new_tab: true", "action: select")
}
