package truth

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// openNoting opens a page that calls note() with what really happened.
func openNoting(t *testing.T, html string) *harness.Tab {
	t.Helper()
	return open(t, `<script>notes = []; note = (what) => void notes.push(what)</script>`+html)
}

func wantNotes(tab *harness.Tab, notes ...string) {
	tab.Want("notes", append([]string{}, notes...))
}

func typeAtFocus(text string) harness.Args { return harness.Op("type", "", "text", text) }

func TestAPageThatListensHearsEveryKey(t *testing.T) {
	for name, listening := range map[string]string{
		"on the field":    `code.onkeypress = (e) => note(e.key)`,
		"on the window":   `addEventListener("keyup", (e) => e.key.length === 1 && note(e.key))`,
		"only once taken": `code.onfocus = () => document.addEventListener("keydown", (e) => e.key !== "Shift" && note(e.key))`,
		"for edits":       `code.oninput = (e) => note(e.data)`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := openNoting(t, `<input id="code" value="old"><script>`+listening+`</script>`)
			tab.Act(harness.Type("#code", "A1é"))
			wantNotes(tab, "A", "1", "é")
			tab.Want("code.value", "A1é")
		})
	}
}

func TestALineBreakInAFieldIsNoEnter(t *testing.T) {
	tab := openNoting(t, `<textarea id="chat" onkeydown="/Enter|Tab/.test(event.key) && note(event.key)"></textarea>`)
	long := strings.Repeat("A line of it 🙂\n\tand more. ", 6)
	for _, text := range []string{"one\n\ttwo 🙂", long, strings.Repeat(long, 10), ""} {
		tab.Act(harness.Type("#chat", text))
		tab.Want("chat.value", text)
	}
	wantNotes(tab)
}

func codeBoxes(attributes, script string) string {
	return `<form id="f">` + strings.Repeat(`<span><input style="width: 24px; height: 24px" `+attributes+`></span>`, 4) + `</form><script>
const boxes = [...f.elements];
const send = () => boxes.every((box) => box.value) && note("sent " + boxes.map((box) => box.value).join(""));
boxes.forEach((box, i) => { const next = () => boxes[i + 1]?.focus(); ` + script + ` });
</script>`
}

func TestACodeGoesOnceIntoItsRowOfBoxes(t *testing.T) {
	for name, page := range map[string]string{
		"that spread it": codeBoxes(``, `box.oninput = () => {
			const digits = [...box.value];
			digits.forEach((digit, k) => boxes[i + k].value = digit);
			boxes[i + digits.length]?.focus();
			send() }`),
		"of one character":     codeBoxes(`maxlength="1" pattern="[0-9]"`, `box.oninput = () => { next(); send() }`),
		"with room to paste":   codeBoxes(`maxlength="6" pattern="[0-9]"`, `box.oninput = () => { next(); send() }`),
		"that move on keyup":   codeBoxes(`maxlength="1" type="password"`, `box.onkeyup = () => { next(); send() }`),
		"that move later":      codeBoxes(`maxlength="1"`, `box.oninput = () => { setTimeout(next, 15); send() }`),
		"of numbers":           codeBoxes(`type="number" max="9"`, `box.oninput = () => { requestAnimationFrame(next); send() }`),
		"that take the key":    codeBoxes(`maxlength="1"`, `box.onkeydown = (e) => { e.preventDefault(); box.value = e.key; next(); send() }`),
		"that hold an old one": codeBoxes(`maxlength="1" value="0"`, `box.oninput = () => { next(); i === 3 && send() }`),
		"that empty when full": codeBoxes(`maxlength="1"`, `box.oninput = () => { next(); send(); i === 3 && setTimeout(() => f.reset(), 80) }`),
	} {
		t.Run(name, func(t *testing.T) {
			tab := openNoting(t, page)
			tab.Act(harness.Type("input >> nth=0", "4821")).Has("and the 3 after it")
			wantNotes(tab, "sent 4821")
		})
	}
}

func TestTextThatItsRowCannotHoldIsRefused(t *testing.T) {
	tab := openNoting(t, codeBoxes(`maxlength="1"`, `box.oninput = () => { note("edit"); next() }`)+
		`<input id="state" maxlength="2" value="NY"><input id="zip" maxlength="5" onkeydown="">`)
	tab.TryAct(harness.Type("input >> nth=0", "48215")).Refused("value_refused")
	wantNotes(tab)
	// These two could hold it, but the page does not pass it on.
	tab.TryAct(harness.Type("#state", "Texas")).Refused("not_applied")
	tab.Want("[state.value, zip.value]", []string{"NY", ""})
}

func TestTextNeverGoesToAFieldThatStealsTheFocus(t *testing.T) {
	const fields = `<p><input id="secret" type="password"><p><input id="search">`
	tab := openNoting(t, fields+`<script>secret.oninput = () => secret.value.length === 2 && search.focus()</script>`)
	tab.Act(harness.Type("#secret", "letmein"))
	tab.Want("[secret.value, search.value]", []string{"letmein", ""})

	tab = openNoting(t, fields+`<script>secret.oninput = () => { secret.onfocus = () => search.focus(); search.focus() }</script>`)
	tab.TryAct(harness.Type("#secret", "letmein")).Refused("not_applied").Has("only 1 of 7")
	tab.Want("search.value", "")
}

func TestTypingFollowsAFieldThatIsDrawnAgain(t *testing.T) {
	tab := openNoting(t, `<div id="app"></div><script>
function draw(text) {
  app.innerHTML = '<input id="q" aria-label="Search">';
  q.value = text;
  q.oninput = () => { draw(q.value); q.focus() };
}
draw("")</script>`)
	tab.Act(harness.Type(tab.Page.Ref("Search"), "kettle"))
	tab.Want("q.value", "kettle")
}

func TestAMaskThatPlacesItsCaretLateGetsTheDigitsInOrder(t *testing.T) {
	tab := openNoting(t, `<input id="card" oninput="
  value = value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, '$1 ');
  setSelectionRange(0, 0);
  setTimeout(() => setSelectionRange(99, 99), 10)">`)
	tab.Act(harness.Type("#card", "123456789012"))
	tab.Want("card.value", "1234 5678 9012")
}

func TestAFieldThatConsumesItsTextGetsItOnce(t *testing.T) {
	tab := openNoting(t, `<input id="tags" onkeydown="event.key === 'Backspace' && note('erased')"
oninput="if (value.endsWith(',')) { note(value); value = '' }">`)
	tab.Act(harness.Type("#tags", ""))
	tab.TryAct(harness.Type("#tags", "red,blue,")).Refused("not_applied")
	wantNotes(tab, "red,", "blue,")
}

func TestWhatOnlyTakesKeysGetsNothingButTheText(t *testing.T) {
	const hear = `<script>addEventListener("keydown", (e) => { e.preventDefault(); if (e.key !== "Shift") note(e.key) })</script>`
	for name, page := range map[string]string{
		"a speck of a field": `<div style="position: relative; height: 200px; background: black">
<textarea id="in" style="position: absolute; width: 0; height: 0; opacity: 0"></textarea></div>`,
		"an editable screen": `<div id="in" class="terminal" contenteditable style="font-family: monospace; white-space: pre">$ </div>`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := openNoting(t, page+hear)
			tab.Act(harness.Type("#in", "ls -A\n")).Has("nothing was replaced")
			wantNotes(tab, "l", "s", " ", "-", "A", "Enter")
			tab.TryAct(harness.Type("#in", "")).Refused("not_actionable")
		})
	}
}

func TestTypingWithNoElementAddsAtTheFocus(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<form onsubmit="sent = [user.value, secret.value]; return false"><input id="user" value="ada"><input id="secret" type="password">
<button>Go</button></form><input id="full" maxlength="1" value="x"><iframe src="http://other.test:{{port}}/inner"></iframe>
<script>keys = ""; onkeydown = (e) => { if (e.target === document.body) keys += e.key }; onmessage = (e) => framed = e.data</script>`,
		"/inner": `<input aria-label="Inner" oninput="parent.postMessage(value, '*')">`,
	})
	tab := visit(t, site.URL("/"))
	tab.Act(typeAtFocus("gg")).Has("nothing has the focus")
	tab.Want("keys", "gg")
	tab.Act(harness.Op("key", "#user", "key", "End"), typeAtFocus(".l")).Has(`it shows "ada.l"`)
	tab.Act(typeAtFocus("\thunter2\n")).Lacks("hunter2")
	tab.Want("sent", []string{"ada.l", "hunter2"})
	tab.TryAct(harness.Op("key", "#full", "key", "End"), typeAtFocus("y")).Refused("not_applied")
	tab.Act(harness.Click(tab.Page.Ref("Inner")), typeAtFocus("deep"))
	tab.Await(`window.framed === "deep"`)
}

func TestMovingOnCommitsAField(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	file := harness.WriteFile(t, filepath.Join(stack.Work, "data.txt"), "data")
	site := harness.Serve(t, harness.Pages{"/next": "Next", "/": `
<textarea id="draft" onchange="sessionStorage.committed = value"></textarea><input id="data" type="file">
<input id="ticked" type="checkbox" checked><select id="size"><option>S<option>M</select>
<div id="zone" ondragover="return false" ondrop="return false">Drop here</div>`})
	tab := stack.Open(t, site.URL("/"))
	for index, next := range []harness.Args{
		harness.Upload("#data", file), harness.Upload("#zone", file), harness.Check("#ticked"), harness.Select("#size", "S"),
		harness.Select("#size", "M"), harness.Op("navigate", "", "url", site.URL("/next")),
	} {
		text := fmt.Sprint("draft ", index)
		tab.Act(harness.Type("#draft", text))
		tab.Act(next)
		tab.Want("sessionStorage.committed", text)
	}
}

func TestTypingIntoAHiddenRangeSetsIt(t *testing.T) {
	tab := openNoting(t, `<div style="position: relative; width: 300px; height: 30px; background: silver">
<div style="position: absolute; left: 30px; width: 14px; height: 14px; background: navy">
<span style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)">
<input type="range" aria-label="Volume" onchange="note(value)"></span></div></div>`)
	tab.Act(harness.Type(tab.Page.Ref("Volume"), "42"))
	wantNotes(tab, "42")
}

func TestTagsThatStayChosenAreNamed(t *testing.T) {
	tab := openNoting(t, `<div id="box" style="border: 1px solid"><span id="tags"></span><input id="find" role="combobox" aria-label="Colours"></div>
<ul id="list" role="listbox" hidden></ul><script>
chosen = ["red"];
function draw() {
  tags.innerHTML = chosen.map((colour) => "<b><span>" + colour + "</span> <i>×</i></b> ").join("");
  list.innerHTML = ["red", "green", "blue"].filter((colour) => !chosen.includes(colour)).map((colour) => "<li role=option>" + colour).join("");
}
box.onclick = () => list.hidden = false;
list.onclick = (event) => { chosen.push(event.target.textContent); list.hidden = true; draw() };
draw()</script>`)
	tab.Act(harness.Op("select", "#find", "values", []string{"green", "blue"})).Has(`still chosen as well: "red";`)
	tab.Want("chosen", []string{"red", "green", "blue"})
}

func TestEnterSubmitsAFormThatTakesAnyReleasedKeyForAnEdit(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/sent": "<h1>Sent</h1>", "/": `<form action=/sent onkeyup="dirty = true" onsubmit="dirty = false">
		<input name=name aria-label=Name></form><script>dirty = false; onbeforeunload = (event) => { if (dirty) event.preventDefault() }</script>`})
	tab := harness.Shared(t, harness.Options{}).Open(t, site.URL("/"))
	for range 10 {
		tab.Act(harness.Type("label=Name", "Tea"), harness.Op("key", "", "key", "Enter")).Lacks("leave this page")
		tab.Want("location.pathname + location.search", "/sent?name=Tea")
		tab.Navigate(site.URL("/"))
	}
}
