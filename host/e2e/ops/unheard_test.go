package ops

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// A still page is not studied twice. These changes leave the DOM as it was, so no observer in the page hears them.
func TestAnotherLookShowsWhatChangedWithoutAMutation(t *testing.T) {
	tab := open(t, `<style id="sheet">#hidden { display: none }</style>
<button id="save">Save</button> <button id="hidden">Undo</button> <span id="plain">More</span> <span id="late">Menu</span>
<div id="veil"></div><div id="host" style="height: 30px"></div>
<ul><li><input id="who" aria-label="Who" value="Ada"><button>Drop</button><li><input aria-label="Who" value="Bob"><button>Drop</button></ul>
<input id="agree" type="checkbox" aria-label="Agree"> <input id="code" aria-label="Code"><div id="deep"></div>
<script>
style = (rule) => sheet.sheet.insertRule(rule, sheet.sheet.cssRules.length);
heed = () => {};
const root = deep.attachShadow({ mode: "open" });
root.innerHTML = '<div style="height: 40px; overflow: hidden"><p style="height: 200px"></p><button>Inner</button></div>';
box = root.firstChild;
</script>`)
	for _, change := range []struct{ script, was, now string }{
		{`style("#hidden { display: inline }")`, "", `click "Undo"`},
		{`style("#save::after { content: ' all' }")`, `click "Save"`, `click "Save all"`},
		{`style("#plain { cursor: pointer }")`, "", `click "More"`},
		{`late.addEventListener("click", heed)`, "", `click "Menu"`},
		{`late.removeEventListener("click", heed)`, `click "Menu"`, ""},
		{`host.attachShadow({ mode: "closed" }).innerHTML = "<button>Shaded</button>"`, "", `click "Shaded"`},
		{`who.value = "Eve"`, `click "Drop" in "Ada"`, `click "Drop" in "Eve"`},
		{`agree.checked = true`, `click· "Agree"`, `click✓ "Agree"`},
		{`code.setCustomValidity("Too short")`, "", `fill "Code" ⚠ "Too short"`},
		{`box.scrollTop = 1000`, `click "Inner" ↕ scrolled out of its box`, `click "Inner"`},
		{`style("#veil { position: fixed; inset: 0 }")`, "", `click "Save all" ⊘ covered`},
	} {
		before := tab.Observe()
		if again := tab.Observe(); again.Text != before.Text {
			t.Errorf("a still page read %q, then %q", before.Text, again.Text)
		}
		tab.Eval("void (" + change.script + ")")
		after := tab.Observe()
		if change.was != "" {
			wantRows(t, before, change.was)
			after.Lacks(change.was + "\n")
		}
		if change.now != "" {
			before.Lacks(change.now + "\n")
			wantRows(t, after, change.now)
		}
	}
}

func TestWhatAStyleSheetShowedEarlierIsNotTheClicksDoing(t *testing.T) {
	tab := open(t, `<style id="sheet">p { visibility: hidden }</style><button>Nothing</button><p>Welcome back</p>`)
	tab.Eval(`sheet.sheet.deleteRule(0), new Promise((done) => requestAnimationFrame(() => setTimeout(done)))`)
	tab.Act(harness.Click(tab.Page.Ref("Nothing"))).Has("page did NOT change").Lacks("Welcome back")
}

func TestListenersAreFoundAllOverAPageThatHasThousands(t *testing.T) {
	tab := open(t, `<body><script>
picked = [];
for (let n = 1; n <= 1500; n++) {
  const item = document.body.appendChild(document.createElement("p")).appendChild(document.createElement("span"));
  item.append("Item " + n);
  if (n !== 3) item.addEventListener("click", () => picked.push(n));
}
</script>`)
	tab.Observe().Has(`"Item 2"`).Lacks(`"Item 3"`)
	tab.Eval(`document.querySelectorAll("span")[2].onclick = () => picked.push(3)`)
	tab.Act(harness.Click(tab.Observe().Ref("Item 3")))
	tab.Eval(`document.querySelectorAll("span")[1199].scrollIntoView()`)
	tab.Act(harness.Click(tab.Observe().Ref("Item 1201")))
	tab.Want("picked", []int{3, 1201})
}

func TestTypingFarDownALargePageIsAChange(t *testing.T) {
	tab := open(t, `<body><script>
for (let n = 1; n <= 1000; n++) document.body.insertAdjacentHTML("beforeend", '<p><input id="f' + n + '" aria-label="Field ' + n + '">');
</script>`)
	tab.Act(harness.Type("#f600", "far")).Has("page changed")
	tab.Want("f600.value", "far")
}

func TestOnlyRefsThatAreLongGoneAreForgotten(t *testing.T) {
	tab := open(t, `<button id="stay" onclick="stayed = true">Stay</button><div id="list"></div><script>
let last = 0;
draw = () => { list.innerHTML = Array.from({ length: 300 }, () => "<button onclick='hit = this.textContent'>Entry " + ++last + "</button>").join("") };
</script>`)
	var pages []harness.Reply
	for range 5 {
		tab.Eval("draw()")
		pages = append(pages, tab.Call("browser_observe", harness.Args{"find": "Entry", "max_chars": 100000}))
	}
	tab.TryAct(briefly(harness.Click(pages[0].Ref("Entry 1")))).Refused("stale_ref").Has("long gone")
	tab.Eval("list.innerHTML += ''")
	tab.Act(harness.Click(pages[4].Ref("Entry 1201")), harness.Click(tab.Page.Ref("Stay")))
	tab.Want("[hit, stayed]", []any{"Entry 1201", true})
}

// Here each item is the root of its own part of the page, so the question names it twice.
func TestListenersAreFoundOnTheItemsOfOneLongList(t *testing.T) {
	tab := open(t, `<body><script>
picked = [];
for (let n = 1; n <= 1500; n++) {
  const item = document.body.appendChild(document.createElement("p"));
  item.append("Item " + n);
  item.addEventListener("click", () => picked.push(n));
}
</script>`)
	tab.Act(harness.Click(tab.Observe().Ref("Item 2")))
	tab.Eval(`document.querySelectorAll("p")[1199].scrollIntoView()`)
	tab.Act(harness.Click(tab.Observe().Ref("Item 1201")))
	tab.Want("picked", []int{2, 1201})
}

func TestAnotherLookAtAHugePageShowsWhatAStyleSheetLaidOverIt(t *testing.T) {
	tab := open(t, `<style id="sheet">#ask { display: none }</style><body><script>
style = (rule) => sheet.sheet.insertRule(rule, sheet.sheet.cssRules.length);
for (let n = 1; n <= 3000; n++)
  document.body.insertAdjacentHTML("beforeend", "<p><button>Row " + n + "</button>" + (n === 2000 ? "<span id=ask><button>Agree</button></span>" : ""));
</script>`)
	tab.Observe().Lacks("covered")
	tab.Eval(`style("body::after { content: ''; position: fixed; inset: 0 }")`)
	wantRows(t, tab.Observe(), `click "Row 2" ⊘ covered`)
	tab.Eval(`style("#ask { display: block; position: fixed; inset: 30%; z-index: 1 }")`)
	wantRows(t, tab.Observe(), `click "Agree"`)
}

func TestWhatAStyleSheetShowsWhileAnOpWaitsIsNotItsDoing(t *testing.T) {
	tab := open(t, `<style id="sheet">div { visibility: hidden }</style><button>Other</button><div><button id="idle">Nothing</button><p>Welcome back</p></div>`)
	tab.Observe()
	tab.Observe()
	tab.Eval(`void setTimeout(() => sheet.sheet.deleteRule(0), 700)`)
	tab.Act(harness.Click("#idle")).Has("page did NOT change").Lacks("Welcome back")
}

// Nothing ties a change that comes by a message to the click, so the reply waits to see whether it is a ticker's.
func TestTheRowsOfAReplyAreNoOlderThanItsNewText(t *testing.T) {
	const late = `<p id="state">Idle</p><button id="next" hidden>Next</button> <span id="skip">Skip</span><script>
const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = () => setTimeout(() => postMessage(1), 400)"])));
onmessage = () => { state.textContent = "Started"; worker.postMessage(1) };
worker.onmessage = () => { next.hidden = false; skip.onclick = () => {}; document.body.append(" Ready") };
</script>`
	site := harness.Serve(t, harness.Pages{
		"/top":    `<button onclick="postMessage(1, '*')">Go</button>` + late,
		"/framed": `<button onclick="frames[0].postMessage(1, '*')">Go</button><iframe src="/late"></iframe>`,
		"/late":   late,
	})
	for _, path := range []string{"/top", "/framed"} {
		tab := stack(t).Open(t, site.URL(path))
		wantRows(t, tab.Act(harness.Click(tab.Page.Ref("Go"))).Has("Ready"), `click "Next"`, `click "Skip"`)
	}
}

func TestWhatAToolDoesToAStyleSheetShowsInItsReplyAndLater(t *testing.T) {
	tab := open(t, `<style id="sheet"></style><button>Save</button> <button id="undo">Undo</button><script>
const offer = (name, work) => document.modelContext.registerTool({ name, description: name, execute: () => (work(), "done") });
offer("hide", () => sheet.sheet.insertRule("#undo { display: none }"));
offer("show", () => sheet.sheet.deleteRule(0));
</script>`)
	if tab.Refuses(t, "page_tools", harness.Op("tool", "", "name", "hide")) {
		wantLabels(t, tab.Observe(), "Save", "Undo")
		return
	}
	for range 3 {
		tab.Act(harness.Op("tool", "", "name", "hide")).Has("page changed", "gone: ")
		wantLabels(t, tab.Observe(), "Save")
		tab.Act(harness.Op("tool", "", "name", "show")).Has("page changed", `click "Undo"`)
		wantLabels(t, tab.Observe(), "Save", "Undo")
	}
}
