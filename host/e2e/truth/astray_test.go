package truth

import (
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestTextDoesNotFollowTheFocusIntoAnotherDocument(t *testing.T) {
	t.Run("into a frame", func(t *testing.T) {
		tab := openNoting(t, `<input id="own" oninput="value.length === 2 && frames[0].other.focus()">
<iframe srcdoc="<input id=other oninput=parent.note(value)>"></iframe>`)
		tab.TryAct(harness.Type("#own", "abcdef")).Refused("not_applied").Has("only 2 of 6")
		wantNotes(tab)
	})
	t.Run("out of a frame, amid a burst", func(t *testing.T) {
		tab := openNoting(t, `<button id="remove" onclick="note('removed')">Remove</button>
<iframe srcdoc="<input aria-label=Own oninput='value.length === 42 && parent.remove.focus()'>"></iframe>`)
		tab.TryAct(harness.Type(tab.Page.Ref("Own"), strings.Repeat("a ", 30))).Refused("not_applied").Has("only 42 of 60")
		wantNotes(tab)
	})
	t.Run("by Tab", func(t *testing.T) {
		tab := openNoting(t, `<input id="own"><iframe srcdoc="<input oninput=parent.note(value)>"></iframe>`)
		tab.TryAct(harness.Click("#own"), typeAtFocus("ab\tcd")).Refused("not_applied").Has("only 3 of 5")
		wantNotes(tab)
	})
}

func TestAnEditorThatPastesLateGetsTheTextOnce(t *testing.T) {
	tab := openNoting(t, `<div id="editor" contenteditable style="white-space: pre-wrap" oninput="note(innerText)">old</div><script>
editor.onpaste = (event) => {
	event.preventDefault();
	const text = event.clipboardData.getData("text/plain");
	setTimeout(() => editor.textContent = text, 300);
};
</script>`)
	tab.Act(harness.Type("#editor", "one\ntwo"))
	tab.Want("editor.innerText", "one\ntwo")
	wantNotes(tab)
}

func TestAnEditorThatTakesTheTextBackIsAnError(t *testing.T) {
	tab := openNoting(t, `<div id="editor" contenteditable>old</div><script>
editor.oninput = () => setTimeout(() => editor.textContent = "old", 90);
</script>`)
	tab.TryAct(harness.Type("#editor", "x")).Refused("not_applied").Has(`"old"`)
}

func TestInputThatThePageKeepsToItselfIsNotCalledLost(t *testing.T) {
	tab := openNoting(t, `<button id="pay">Pay</button><script>
for (const type of ["keydown", "keyup", "click"])
	addEventListener(type, (event) => { event.stopImmediatePropagation(); note(type) }, true);
</script>`)
	tab.Act(harness.Op("key", "#pay", "key", "x"))
	tab.TryAct(harness.Click("#pay")).Refused("outcome_unknown").Has("before repeating it")
	wantNotes(tab, "keydown", "keyup", "click")
}

func TestUploadReachesAnInputThatThePageLetGoOf(t *testing.T) {
	file := harness.WriteFile(t, filepath.Join(harness.Shared(t, harness.Options{}).Work, "loose.txt"), "x")
	tab := openNoting(t, `<button id="pick">Pick</button><script>
const told = (event) => note(event.target.files[0].name);
const collectGarbage = () => { for (let i = 0; i < 40; i++) new ArrayBuffer(5e7) };
pick.onclick = () => {
	Object.assign(document.createElement("input"), {type: "file", onchange: told}).click();
	setTimeout(collectGarbage);
};
</script>`)
	tab.Act(harness.Upload("#pick", file))
	wantNotes(tab, "loose.txt")
}

func TestAListThatIsDrawnAgainWithoutTheChoiceIsAnError(t *testing.T) {
	tab := openNoting(t, `<p onchange="innerHTML = innerHTML"><select id="size"><option>Small<option>Large</select>`)
	tab.TryAct(harness.Op("select", "#size", "value", "Large")).Refused("not_applied").Has(`went back to "Small"`)
}

func TestKeysForAnElementStayOutOfAFrameThatTakesTheFocus(t *testing.T) {
	tab := openNoting(t, `<input id="own" onfocus="setTimeout(() => frames[0].other.focus())">
<div id="level" role="slider" tabindex="0" aria-valuenow="1" aria-valuemin="0" aria-valuemax="9"
	onkeydown="ariaValueNow++; frames[0].other.focus()">Level</div>
<iframe srcdoc="<input id=other onkeydown=parent.note(event.key)>"></iframe>`)
	tab.TryAct(harness.Op("key", "#own", "key", "Enter")).Refused("not_actionable").Has("focus")
	tab.TryAct(harness.Type("#level", "5")).Refused("outcome_unknown").Has("another frame")
	wantNotes(tab)
}
