package person

import (
	"testing"

	"tabwire/host/e2e/harness"
)

type ops = []harness.Args

func TestTypingAndSubmittingAForm(t *testing.T) {
	trial{
		page: `<form id="form" onsubmit="sent = [who.value, note.value]; return false"><input id="who"><input id="note"><button id="go">Go</button></form>
<script>sent = null; start = () => who.focus()</script>`,
		state: "sent",
		ops:   ops{harness.Type("#who", "Al 7!"), harness.Key("Tab"), harness.Op("type", "", "text", "a-b\n")},
		byHand: func(p person) {
			p.press("shift+a", "l", "space", "7", "shift+1", "Tab", "a", "minus", "b", "Return")
		},
	}.compare(t)
}

func TestReplacingAFieldAndMovingOn(t *testing.T) {
	trial{
		page:   `<textarea id="first">old</textarea><input id="second" type="number"><script>start = () => first.focus()</script>`,
		state:  "[first.value, second.value, document.activeElement.id]",
		ops:    ops{harness.Type("#first", "new"), harness.Type("#second", "42")},
		byHand: func(p person) { p.press("ctrl+a", "n", "e", "w", "Tab", "4", "2") },
		// An op selects a field's content and moves to the next field with no keys.
		differ: []string{
			"keydown first Control", "keyup first Control", "keydown first a", "keyup first a", "keydown first Tab", "keyup second Tab",
		},
	}.compare(t)
}

func TestEditingKeysAndChords(t *testing.T) {
	trial{
		page:  `<input id="first"><input id="second" value="abc"><script>start = () => second.focus()</script>`,
		state: "[second.value, document.activeElement.id]",
		ops: ops{
			harness.Key("End"), harness.Key("Backspace"), harness.Key("Shift+ArrowLeft"), harness.Key("Delete"), harness.Key("Control+a"),
			harness.Key("Z"), harness.Key("Shift"), harness.Key("Escape"), harness.Key("Shift+Tab"),
		},
		byHand: func(p person) {
			p.press("End", "BackSpace", "shift+Left", "Delete", "ctrl+a", "shift+z", "shift", "Escape", "shift+Tab")
		},
	}.compare(t)
}

func TestACodeInARowOfBoxes(t *testing.T) {
	trial{
		page: `<p id="row"><input id="a" maxlength="1"><input id="b" maxlength="1"><input id="c" maxlength="1"></p>
<script>row.oninput = ({target}) => target.nextElementSibling?.focus(); start = () => a.focus()</script>`,
		state:  "a.value + b.value + c.value",
		ops:    ops{harness.Type("#a", "905")},
		byHand: func(p person) { p.press("9", "0", "5") },
	}.compare(t)
}

func TestAMaskedField(t *testing.T) {
	trial{
		page: `<script src="/npm/admin-lte/plugins/inputmask/inputmask.min.js"></script><input id="phone">
<script>Inputmask("(999) 999").mask(phone); start = () => phone.focus()</script>`,
		state:  "phone.value",
		ops:    ops{harness.Type("#phone", "555010")},
		byHand: func(p person) { p.press("5", "5", "5", "0", "1", "0") },
	}.compare(t)
}

func TestARichTextEditor(t *testing.T) {
	trial{
		page: `<link rel="stylesheet" href="/npm/quill/dist/quill.snow.css"><script src="/npm/quill/dist/quill.js"></script>
<div id="editor"><p>Old text</p></div><script>quill = new Quill("#editor"); start = () => quill.focus()</script>`,
		state:  "quill.getText()",
		ops:    ops{harness.Type(".ql-editor", "Hi you")},
		byHand: func(p person) { p.press("ctrl+a", "shift+h", "i", "space", "y", "o", "u") },
	}.compare(t)
}

func TestATerminal(t *testing.T) {
	trial{
		page: `<link rel="stylesheet" href="/npm/@xterm/xterm/css/xterm.css"><script src="/npm/@xterm/xterm/lib/xterm.js"></script>
<div id="screen1"></div><script>
term = new Terminal({rows: 10}); term.open(screen1); shell = ""; term.onData((data) => shell += data); start = () => term.focus()</script>`,
		state:  "shell",
		ops:    ops{harness.Type("textarea", "ls -A\n"), harness.Key("Control+c"), harness.Key("ArrowUp")},
		byHand: func(p person) { p.press("l", "s", "space", "minus", "shift+a", "Return", "ctrl+c", "Up") },
	}.compare(t)
}
