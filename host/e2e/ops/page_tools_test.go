package ops

import (
	"net/http"
	"testing"

	"tabwire/host/e2e/harness"
)

func callTool(name string, input harness.Args) harness.Args {
	return harness.Op("tool", "", "name", name, "input", input)
}

func TestAPagesOwnToolIsListedAndCalled(t *testing.T) {
	tab := open(t, `<script>
cart = [];
document.modelContext.registerTool({
  name: "add_to_cart", description: "Put a product in the cart",
  inputSchema: {type: "object", properties: {sku: {type: "string"}, qty: {enum: [1, 2]}}, required: ["sku"], additionalProperties: true},
  execute: async (input) => { cart.push(input); return "Cart holds " + cart.length },
});
</script>`)
	if tab.Refuses(t, "page_tools", callTool("add_to_cart", harness.Args{"sku": "T1"})) {
		tab.Want("cart", []any{})
		return
	}
	tab.Page.Has("page tools:\n" + `  add_to_cart(sku*: string, qty: 1|2, …) "Put a product in the cart"`)
	tab.Act(callTool("add_to_cart", harness.Args{"sku": "T1", "qty": 2, "gift": true})).Has("Cart holds 1")
	tab.TryAct(callTool("add_to_cart", harness.Args{"qty": 1})).Refused("value_refused").Has("sku")
	tab.TryAct(briefly(harness.Op("tool", "", "name", "add_to_basket"))).Refused("not_found")
	tab.Want("cart", []harness.Args{{"sku": "T1", "qty": 2, "gift": true}})
}

func TestAToolThatFailsIsAFailureInItsOwnWords(t *testing.T) {
	tab := open(t, `<script>
for (const [name, execute] of Object.entries({
  pay: () => ({isError: true, content: [{type: "text", text: "Card declined"}]}),
  refund() { throw new Error("Too late to refund") },
  ship: () => Promise.reject(new Error("No such street")),
})) document.modelContext.registerTool({name, description: name, execute});
</script>`)
	if tab.Refuses(t, "page_tools", callTool("pay", harness.Args{})) {
		return
	}
	for name, words := range map[string]string{"pay": "Card declined", "refund": "Too late to refund", "ship": "No such street"} {
		tab.TryAct(callTool(name, harness.Args{})).Refused("script_error").Matches(`the tool failed: .*` + words)
	}
}

func TestAFormsToolStaysRunningUntilItsFormIsSubmitted(t *testing.T) {
	form := func(name string) string {
		return `<form toolname=` + name + ` tooldescription=Book onsubmit="event.preventDefault(); top.heard.push([who.value, size.value, event.agentInvoked])">
			<input name=who toolparamdescription=Guest><select name=size><option value=1>One seat<option value=2>Two seats</select>
			<button>Send ` + name + `</button></form>`
	}
	site := harness.Serve(t, harness.Pages{"/frame": form("framed"), "/": form("plain") + `<iframe src=/frame></iframe>
		<div><template shadowrootmode=closed>` + form("shaded") + `</template></div>
		<script>heard = []; document.modelContext.addEventListener("toolcancel", () => heard.push("cancelled"))</script>`})
	tab := stack(t).Open(t, site.URL("/"))
	if tab.Refuses(t, "page_tools", callTool("plain", harness.Args{"who": "Ada"})) {
		tab.Want("[heard, document.forms[0].who.value]", []any{[]any{}, ""})
		return
	}
	tab.Observe().Has(`plain(who: string ("Guest"), size: "1" ("One seat")|"2" ("Two seats"))`)
	for _, name := range []string{"plain", "framed", "shaded"} {
		tab.Act(callTool(name, harness.Args{"who": name, "size": "2"})).Has("still has to be submitted")
		tab.Act(harness.Op("wait", "", "ms", 200), harness.Op("click_text", "", "text", "Send "+name))
		tab.Want("heard.splice(0)", [][]any{{name, "2", true}})
	}
}

func TestAToolWithNoAnswerSucceedsOnlyIfItLeftThePage(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/next": "<h1>Arrived</h1>", "/": `<script>
for (const [name, start] of Object.entries({leave() { location = "/next" }, stall() { fetch("/stalled") }}))
  document.modelContext.registerTool({name, description: name, execute: () => new Promise(start)});
</script>`})
	stalled := make(chan struct{})
	site.HandleFunc("/stalled", func(http.ResponseWriter, *http.Request) { close(stalled) })
	tab := stack(t).Open(t, site.URL("/"))
	if tab.Refuses(t, "page_tools", callTool("leave", harness.Args{})) {
		return
	}
	tab.Act(callTool("leave", harness.Args{})).Has("it left the page", "Arrived")
	tab.Navigate(site.URL("/"))
	reply := make(chan harness.Reply)
	go func() { reply <- tab.TryAct(callTool("stall", harness.Args{})) }()
	<-stalled
	stack(t).Browser.Discard(t, tab.TabID)
	if got := <-reply; !got.Failed {
		t.Errorf("a call that the discard cut short was a success: %s", got.Text)
	}
}
