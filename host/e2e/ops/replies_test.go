package ops

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestAReplyHoldsOnlyTheChange(t *testing.T) {
	tab := open(t, `<a href="#">One</a> <a href="#">Two</a> <a href="#">Three</a> <a href="#">Four</a> <a href="#">Five</a>
<a href="#">Six</a> <a href="#">Seven</a> <button id="old">Draft</button>
<button onclick="old.outerHTML = '<button>Undo</button>'; ariaExpanded = true" aria-expanded="false">Send</button>`)
	reply := tab.Act(harness.Click(tab.Page.Ref("Send"))).Has("page changed").Matches(`gone:.*\b` + tab.Page.Ref("Draft") + `\b`)
	wantLabels(t, reply, "Undo", "Send")
}

func TestAClockIsNoChangeAndAShortToastIsNewText(t *testing.T) {
	tab := open(t, `<p id="clock"></p><p style="width: 1em; animation: spin 1s infinite">*</p><style>@keyframes spin { to { rotate: 1turn } }</style>
<button>Nothing</button>
<button onclick="const toast = document.createElement('p'); toast.append('Saved!'); this.after(toast); setTimeout(() => toast.remove(), 80)">Save</button>
<script>ticks = 0; setInterval(() => { clock.textContent = "Tick " + ++ticks; fetch("/") }, 50)</script>`)
	tab.Await("ticks > 10")
	tab.Act(harness.Click(tab.Page.Ref("Nothing"))).Has("page did NOT change").Lacks("still loading", "Tick")
	tab.Act(harness.Click(tab.Page.Ref("Save"))).Matches(`(?s)new text:.*Saved!`).Lacks("Tick")
}

func TestTheFirstFailureStopsTheBatch(t *testing.T) {
	tab := open(t, `<button onclick="ran.push(1)">First</button><button onclick="ran.push(2)">Last</button><script>ran = []</script>`)
	first, last := harness.Click(tab.Page.Ref("First")), harness.Click(tab.Page.Ref("Last"))
	tab.TryAct(first, briefly(harness.Click("#absent")), last).Refused("not_found").Has("First", "#absent")
	tab.TryAct(first, briefly(harness.Op("assert", "", "contains", "Receipt")), last).Refused("assert_failed")
	tab.TryAct(briefly(harness.Click("button"))).Refused("ambiguous").Has(tab.Page.Ref("First"), tab.Page.Ref("Last"))
	tab.TryAct(harness.Op("eval", "", "script", "ran.push(3)")).Refused("forbidden").Has("TABWIRE_ALLOW_EVAL")
	tab.TryAct(harness.Op("mock", "", "url", "*", "abort", true)).
		Refused(harness.ByBrowser("forbidden", "unsupported")).Has(harness.ByBrowser("TABWIRE_ALLOW_EVAL", `it lacks "mock"`))
	tab.Want("ran", []int{1, 1})
}

func TestOneCallCrossesPagesAndHistory(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/":     `<a href="/form">Start</a>`,
		"/form": `<form action="/done"><label>Name <input name="name"></label><button>Next</button></form>`,
		"/done": `<p id="note">Working</p><script>sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1;
setTimeout(() => note.textContent = "Finished", 200)</script>`,
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(
		harness.Click("text=Start"), harness.Type("label=Name", "Ada"), harness.Click(`role=button[name="Next"]`),
		harness.Op("wait", "", "url_includes", "/done"), harness.Op("wait", "", "text_gone", "Working"),
		harness.Op("assert", "", "contains", "Finished"), harness.Op("reload", ""),
	)
	tab.Want("[location.search, sessionStorage.loads]", []string{"?name=Ada", "2"})
	tab.Act(harness.Op("back", "")).Has(`fill "Name"`)
	tab.Act(harness.Op("forward", "")).Has("/done")
	tab.TryAct(briefly(harness.Op("forward", ""))).Refused("not_found")
	tab.TryAct(briefly(harness.Op("wait", "", "text", "Never"))).Refused("timeout")

	// The same link on a new load of its page is another control.
	if again := tab.Act(harness.Op("navigate", "", "url", site.On("twin.test", "/"))); again.Ref("Start") == tab.Page.Ref("Start") {
		t.Error("a ref was given to a control of another page")
	}
	tab.TryAct(briefly(harness.Click(tab.Page.Ref("Start")))).Refused("stale_ref")
}

func TestNavigationRefusesOtherSchemesAndNamesALoadFailure(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button>Home</button>`})
	tab := stack(t).Open(t, site.URL("/"))
	file := harness.WriteFile(t, t.TempDir()+"/page.html", "<button>Local</button>")
	for _, url := range []string{"file://" + file, "javascript:document.write(1)", "data:text/html,x", "chrome://version"} {
		tab.Try("browser_navigate", harness.Args{"url": url}).Refused("invalid_params")
	}
	tab.Want("document.body.innerText", "Home")
	tab.Try("browser_navigate", harness.Args{"url": "http://nowhere.invalid/"}).Refused("load_failed").
		Has(harness.ByBrowser("NAME_NOT_RESOLVED", "UNKNOWN_HOST"))
	tab.Navigate(site.Addr()).Has(`click "Home"`)
}

func TestAPromptTakesItsText(t *testing.T) {
	tab := open(t, `<button onclick="answer = prompt('New name?', 'old')">Rename</button>`)
	tab.Act(harness.Click(tab.Page.Ref("Rename"))).Has("New name?")
	tab.Want("answer", nil)
	tab.Act(harness.Op("click", tab.Page.Ref("Rename"), "dialog", "accept", "dialog_text", "kettle"))
	tab.Want("answer", "kettle")
}

func TestScrollingAnElementInIsNoChange(t *testing.T) {
	tab := open(t, `<p>Top</p><div style="height: 3000px"></div><p>Bottom</p><button>Dead</button>
<div style="height: 3000px"></div><style>.shut { display: none }</style>
<button onclick="note.className = ''">Reveal</button><p id="note" class="shut">Now you see me</p><p>Last words</p>`)
	tab.Act(harness.Click("text=Dead")).Has("page did NOT change").Lacks("Bottom")
	tab.Act(harness.Click("text=Reveal")).Has("page changed", `new text: "Now you see me"`).Lacks("Last words")
}

func TestNewTextIsWholeLines(t *testing.T) {
	tab := open(t, `<p>pear</p><button onclick="out.innerHTML = 'One <b>pear</b>, <i>un</i>ripe'; count.textContent = 7">Go</button>
<p id="out"></p><p>In the basket: <span id="count">6</span> items</p>`)
	tab.Act(harness.Click(tab.Page.Ref("Go"))).Has(`"One pear, unripe"`, `"In the basket: 7 items"`)
}

func TestANewOrderIsShown(t *testing.T) {
	tab := open(t, `<div id="list"><button>A</button><button>B</button></div><button onclick="list.append(list.firstChild)">Sort</button>`)
	wantLabels(t, tab.Act(harness.Click(tab.Page.Ref("Sort"))), "B", "A", "Sort")
}

func TestFindNarrowsTheReplyOfANavigationOrABatch(t *testing.T) {
	tab := open(t, `<button>Near</button><div style="height: 9000px"></div><button onclick="textContent = 'Far done'">Far</button>`)
	var url string
	tab.EvalInto(&url, "location.href")
	found := tab.Call("browser_navigate", harness.Args{"url": url, "find": "far"})
	wantLabels(t, found, "Far")
	wantLabels(t, tab.Call("browser_act", harness.Args{"ops": []harness.Args{harness.Click(found.Ref("Far"))}, "find": "far"}), "Far done")
}

func TestOpsAreNumberedOnlyWhenOneFails(t *testing.T) {
	tab := open(t, `<input aria-label="Name"><button>Send</button>`)
	name, send := harness.Type(tab.Page.Ref("Name"), "Ada"), harness.Click(tab.Page.Ref("Send"))
	tab.Act(name, send).Matches(`^typed "Ada" into e\d+ "Name"\nclicked e\d+ "Send"\npage changed\n`)
	tab.TryAct(name, briefly(harness.Click("#absent"))).Has("op 2 (click) failed", "1. typed", "2. click failed")
}

func TestNavigateCanAnswerWithProse(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<h2>Tea</h2><p>Steep it.</p><h2>Coffee</h2><p>Grind it.</p><button>Buy</button>`})
	tab := open(t, "")
	tab.Call("browser_navigate", harness.Args{"url": site.URL("/"), "read": true}).Has("## Tea\n\nSteep it.", "Grind it.")
	tab.Call("browser_navigate", harness.Args{"url": site.URL("/?again"), "read": true, "find": "coffee"}).
		Has("Grind it.").Lacks("Steep it.")
	tab.Want("location.search", "?again")
}
