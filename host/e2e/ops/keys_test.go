package ops

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// stage shows one case after another in the same tab, which costs less than a tab for each.
const stage = `<style>textarea { font: 16px monospace }</style><div id="app"></div><script>
note = (what) => void notes.push(what);
show = (html) => { notes = []; scrollTo(0, 0); app.setHTMLUnsafe(html) };
onsubmit = (event) => { event.preventDefault(); note("sent by " + event.submitter?.id) };
</script>`

// keysOn presses the first key on #a, and the others wherever the focus then is.
func keysOn(keys string) []harness.Args {
	var ops []harness.Args
	for index, key := range strings.Fields(keys) {
		if index == 0 {
			ops = append(ops, harness.Op("key", "#a", "key", key))
		} else {
			ops = append(ops, harness.Key(key))
		}
	}
	return ops
}

// Chromium's keys are real, so its run of these cases vouches for what Firefox's imitation is held to.
func TestKeysDoWhatTheBrowserWould(t *testing.T) {
	const (
		noted   = "notes.join()"
		changes = ` onchange="note(value)"`
	)
	tab := open(t, stage)
	tab.Quiet = true
	for _, c := range []struct{ name, html, keys, state, want string }{
		{"a field", `<input id=a value="one two🙂">`, "End Backspace Control+ArrowLeft x Home Delete Shift+ArrowRight y", "a.value", "ye xtwo"},
		{"undo", `<input id=a value="one two">`, "End Control+Backspace Mod+a Delete Mod+z", "a.value", "one "},
		{"an address", `<input id=a type=email value="ad@b.c">`, "Home ArrowRight ArrowRight a ArrowRight Shift+End x", "a.value", "ada@x"},
		{"lines", "<textarea id=a>first\nx\nthird</textarea>", "Control+End ArrowLeft ArrowUp ArrowUp Enter ArrowDown End !", "a.value", "firs\nt\nx!\nthird"},
		{"wrapped lines", `<textarea id=a cols=10 rows=5>aaaa bbbb cccc dddd</textarea>`, "Control+End Home 1 ArrowUp 2", "a.value", "a2aaa bbbb 1cccc dddd"},
		{"markup", `<div id=a contenteditable><p>one</p><p>two</p></div><p>after`, "Control+End ArrowDown Enter x ArrowUp Home Shift+End Mod+b", "a.innerHTML", "<p>one</p><p><b>two</b></p><p>x</p>"},
		{"a cancelled key", `<input id=a onkeydown="return event.key !== 'x'" onkeypress="return event.charCode !== 121">`, "x y z", "a.value", "z"},
		{"Enter", `<form><input id=a` + changes + `><input><button type=button></button><button id=go></button></form>`, "x Enter Tab", noted, "x,sent by go"},
		{"Enter with no button", `<form><input id=a></form><form><input><input></form>`, "Enter Tab Enter", noted, "sent by undefined"},
		{"Enter with a disabled button", `<form><input id=a><button disabled></button></form>`, "Enter", noted, ""},
		{"buttons and links", `<button id=a onclick="note(id)">A</button><a id=b href="#" onclick="note(id); return false">B</a>`, "Enter Space Tab Enter", noted, "a,a,b"},
		{"a checkbox and a summary", `<input id=a type=checkbox><details id=b><summary>More</summary></details>`, "Space Tab Enter", "a.checked + ' ' + b.open", "true true"},
		{"radios", `<input id=a type=radio name=r value=1 checked` + changes + `><input type=radio name=r disabled><input type=radio name=r value=3` + changes + `>`, "ArrowDown ArrowRight ArrowUp", noted, "3,1,3"},
		{"a list", `<select id=a` + changes + `><option>Ash<option disabled>Box<option>Elm<option>Fig<option>Fir</select>`, "ArrowDown End Home f", noted, "Elm,Fir,Ash,Fig"},
		{"a range", `<input id=a type=range step=2` + changes + `>`, "ArrowRight PageDown End ArrowUp", noted, "52,42,100"},
		{"a number", `<input id=a type=number value=1 step=0.1 min=1 max=1.2` + changes + `>`, "ArrowUp ArrowUp ArrowUp ArrowDown", noted, "1.1,1.2,1.1"},
		{"Escape", `<button id=a onclick="d.showModal()">A</button><dialog id=d oncancel="note(p.matches(':popover-open'))"><button popovertarget=p>B</button><p id=p popover>C</p></dialog>`,
			"Enter Enter Escape Escape", "[notes, d.open, document.activeElement.id].join()", "false,false,a"},
		{"a skip link", `<a id=a href="#main">Skip</a><input><p id=main>Main <input id=b></p>`, "Enter Tab", "document.activeElement.id", "b"},
		{"a menu that the focus opens", `<style>p:not(:focus-within) a { display: none }</style><p><input id=a><a id=b href=#>B</a></p>`, "Tab", "document.activeElement.id", "b"},
		{"untouched fields", `<textarea id=a` + changes + `>old</textarea><input value=old` + changes + `><input>`, "Tab Tab Shift+Tab x Tab", noted, "x"},
		{"a field that a script filled", `<input id=a onkeydown="b.textContent = 'new'"><textarea id=b` + changes + `></textarea><input>`, "Tab Tab", noted, ""},
		{"a field that is left", `<input id=a onchange="note('change')" onblur="note(document.activeElement.localName + '>' + event.relatedTarget.id)"><input id=b onfocus="note('focus')">`,
			"x Tab", noted, "change,body>b,focus"},
		{"a script's focus", `<input id=a oninput="b.focus(); note('after'); b.focus()" onblur="note('blur')"><input id=b onfocus="note('focus')">`, "x", noted, "blur,focus,after"},
	} {
		t.Log(c.name)
		tab.Eval("show(" + harness.JS(c.html) + ")")
		tab.Act(keysOn(c.keys)...)
		if got := tab.Eval(c.state); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestKeysScrollWhatHasTheFocus(t *testing.T) {
	tab := open(t, `<div id="a" tabindex="0" style="height: 100px; overflow: auto"><p style="height: 900px"></div>
<a id="b" href="#">Link</a><p style="height: 9000px">`)
	tab.Act(keysOn("End")...)
	tab.Await("a.scrollTop > 800 && scrollY === 0")
	tab.Act(harness.Op("key", "#b", "key", "PageDown"))
	tab.Await("scrollY > 400")
}

func TestTabGoesThroughShadowRootsAndFrames(t *testing.T) {
	const tell = `<script>for (const type of ["focus", "change"])
  addEventListener(type, ({target}) => target.id && top.postMessage(type + " " + target.id, "*"), true)</script>`
	site := harness.Serve(t, harness.Pages{
		"/": tell + `<script>heard = []; onmessage = ({data}) => heard.push(data)</script>
<input id="second" tabindex="2"><input id="a" tabindex="1"><input disabled><input hidden><a>No link</a><input tabindex="-1"><p inert><input></p>
<input type="radio" name="r"><input id="chosen" type="radio" name="r" checked>
<div id="host"><template shadowrootmode="closed"><input><slot></slot></template><input id="slotted"></div>
<iframe src="http://other.test:{{port}}/far"></iframe><iframe src="/near"></iframe><div id="last" contenteditable>x</div>`,
		"/far": tell + `<input id="far">`, "/near": tell + `<input id="near">`,
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(keysOn("Tab Tab Tab Tab Tab x Tab y Tab Shift+Tab Shift+Tab Shift+Tab")...)
	tab.Await("heard.length >= 13")
	// Frames of different origins tell of one move in either order.
	tab.Want(`[heard.filter((line) => /focus/.test(line)).map((line) => line.slice(6)).join(" "), heard.filter((line) => /change/.test(line))]`,
		[]any{"a second chosen host slotted far near last near far slotted", []string{"change far", "change near"}})
}

func TestAKeyThatOnlyTheBrowserCanActOnIsRefusedWhereItIsImitated(t *testing.T) {
	tab := open(t, `<input id="a" value="text" onkeydown="
  if (event.key === 'k') { taken = true; return false }
  if (event.key === 'j') this.after('Palette')"><select id="list"><option>One</select><input id="day" type="date">`)
	tab.Act(keysOn("Mod+k Control+Enter F2")...)
	tab.Want("taken", true)
	if !harness.Firefox {
		return
	}
	tab.Act(harness.Key("Mod+j")).Has("Palette")
	for _, op := range [][2]string{{"#a", "Mod+v"}, {"#a", "Mod+c"}, {"#a", "F5"}, {"#a", "Alt+ArrowLeft"}, {"#list", "Space"}, {"#day", "1"}} {
		tab.TryAct(harness.Op("key", op[0], "key", op[1])).Refused("unsupported").Has(`it lacks "keys"`).Lacks("pressed")
	}
	tab.Want("[a.value, day.value]", []string{"text", ""})
}

func TestAPasteCountsOnlyIfTheEditorTakesIt(t *testing.T) {
	tab := open(t, `<div id="noting" contenteditable onpaste="state.append('!')">old</div><p id="state"></p>
<div id="refusing" contenteditable onpaste="state.append('No pasting'); return false">old</div>`)
	tab.Act(harness.Type("#noting", "one\ntwo"))
	tab.Want("noting.innerText", "one\ntwo")
	tab.TryAct(harness.Type("#refusing", "one\ntwo")).Refused("not_applied").Has(`"old"`)
}

func TestKeysThatThePageThrowsAwayAreNoSuccess(t *testing.T) {
	tab := open(t, `<pre id="shell" tabindex="0">$ </pre><script>
shell.onkeydown = (event) => { if (!event.isTrusted) return; shell.append(event.key) }; shell.focus()</script>`)
	if tab.Refuses(t, "gesture", harness.Type("", "ls")) {
		tab.Want("shell.textContent", "$ ")
		return
	}
	tab.Act(harness.Type("", "ls"))
	tab.Want("shell.textContent", "$ ls")
}

// A site that may open popups may also raise its window, by the call that gives a frame the focus.
func TestTheFocusMovesBetweenFramesWithoutBringingTheTabForward(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<input id="a" onchange="saved = value"><iframe src="/inner"></iframe><iframe src="http://other.test:{{port}}/inner"></iframe>
<script>keys = ""; onmessage = ({data}) => keys += data</script>`,
		"/inner": `<p onclick="">Board at <script>document.write(location.hostname); onkeydown = ({key}) => parent.postMessage(key, "*")</script>`,
	})
	browser := stack(t).Browser
	browser.AllowPopups(t, site.URL("/"))
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(harness.Type("#a", "draft"), harness.Click(tab.Page.Ref("Board at other.test")), harness.Key("x"),
		harness.Click(tab.Page.Ref("Board at 127.0.0.1")), harness.Key("y"))
	tab.Await(`keys === "xy" && saved === "draft"`)
	browser.Worker(t).Want("chrome.tabs.get("+harness.JS(tab.TabID)+").then(({active}) => active)", false)
}
