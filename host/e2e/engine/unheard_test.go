package engine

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
