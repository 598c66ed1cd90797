package truth

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func proseOf(tab *harness.Tab) harness.Reply { return tab.Call("browser_read", nil) }

func snapshotTextOf(tab *harness.Tab) harness.Reply {
	return tab.Call("browser_observe", harness.Args{"view": "snapshot"})
}

// wantEveryReader holds each tool that reads text to the same answer.
func wantEveryReader(tab *harness.Tab, text string, shown bool) {
	assertion := tab.Call("browser_assert", harness.Args{"contains": text, "timeout_ms": 1})
	searched := tab.Call("browser_read", harness.Args{"find": text})
	found := tab.Call("browser_observe", harness.Args{"view": "snapshot", "find": text})
	if shown {
		assertion.Matches("^PASS")
		proseOf(tab).Has(text)
		snapshotTextOf(tab).Has(text)
		searched.Has(text).Lacks("no text matches")
		found.Has(text).Lacks("nothing matches")
		return
	}
	assertion.Matches("^FAIL")
	proseOf(tab).Lacks(text)
	snapshotTextOf(tab).Lacks(text)
	searched.Has("no text matches")
	found.Has("nothing matches")
}

func TestEveryReaderSeesWhatIsPainted(t *testing.T) {
	tab := open(t, `<body style="overflow: hidden; margin: 0"><button style="position: absolute">Store</button>
<div style="overflow: hidden"><div style="position: fixed; right: 8px; bottom: 8px">
  <p role="alert">Upload failed: quota reached</p><button>Try again</button></div></div>
<section style="height: 0; overflow: clip">Folded away<div><span><b style="position: absolute; top: 60px">Escaped deep down</b></span></div></section>
<div style="height: 0; overflow: hidden; transform: scale(1)"><p style="position: fixed; top: 90px">Held by a transform</p></div>
<div style="visibility: hidden">Veiled parent <p style="visibility: visible; margin-top: 120px">Unveiled child</p></div>
<p aria-hidden="true">Painted though unspoken</p>
<p style="opacity: 0">Wholly clear</p><p style="clip-path: inset(50%)">Cut out</p>
<p style="position: absolute; width: 1px; height: 1px; overflow: hidden">Only spoken</p>
<canvas>Canvas fallback <span>Nested fallback</span></canvas><details><summary>More</summary>Shut inside</details>`)
	for _, text := range []string{"Upload failed: quota reached", "Try again", "Escaped deep down", "Unveiled child", "Painted though unspoken"} {
		wantEveryReader(tab, text, true)
	}
	for _, text := range []string{"Folded away", "Held by a transform", "Veiled parent", "Wholly clear", "Cut out", "Only spoken", "Canvas fallback", "Nested fallback", "Shut inside"} {
		wantEveryReader(tab, text, false)
	}
}

func TestAToastIsReadWhereverItsParentLies(t *testing.T) {
	tab := open(t, `<script>for (let n = 0; n < 400; n++) document.write("<p>Paragraph " + n + " of a long page</p>")</script>
<footer>The end<div style="position: fixed; top: 200px; left: 300px">Copied to the clipboard</div></footer>`)
	tab.Call("browser_observe", harness.Args{"view": "snapshot", "max_chars": 3000}).Has("Copied to the clipboard", "# more below")
}

func TestIndentationIsKept(t *testing.T) {
	const editor = `role="textbox" contenteditable aria-label="Code"`
	for name, html := range map[string]string{
		"a box for each line": `<div ` + editor + ` style="white-space: pre"><div>for n:</div><div>    go(n)</div><div><br></div><div>end()</div></div>`,
		"one text node":       `<div ` + editor + ` style="white-space: pre-wrap">for n:` + "\n    go(n)\n\n" + `end()</div>`,
		"no-break spaces":     `<div ` + editor + `>for n:<br>&nbsp; &nbsp; go(n)<br><br>end()</div>`,
		"coloured tokens": `<div ` + editor + ` style="white-space: break-spaces; font-family: monospace"><div><b>for</b> <i>n</i>:</div>` +
			`<div><span>  </span><span>  </span><span style="display: inline-block">g</span>o(n)</div><div><br></div><div>end()</div></div>`,
		"placed lines out of order": `<style>#code > div { position: absolute; height: 20px }</style>
<div id="code" ` + editor + ` style="position: relative; height: 80px; white-space: nowrap; font-family: monospace">
<div style="top: 60px">end()</div><div style="top: 0">for&nbsp;n:</div><div style="top: 40px"><span></span></div><div style="top: 20px">&nbsp;&nbsp;&nbsp;&nbsp;go(n)</div></div>`,
		"a textarea": `<textarea aria-label="Code" rows="5">for n:` + "\n    go(n)\n\n" + `end()</textarea>`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, html)
			const quoted = `"for n:\n    go(n)\n\nend()"`
			tab.Observe().Has(quoted)
			snapshotTextOf(tab).Has(quoted)
			proseOf(tab).Has("for n:\n    go(n)\n\nend()")
		})
	}
}

func TestProseKeepsOnlyTheSpacingThatThePageDoes(t *testing.T) {
	tab := open(t, `<p>Source
      spacing   goes</p>
<p style="white-space: pre-line">Breaks
      stay   alone</p>
<div style="white-space: pre-wrap"><h2>Notes</h2><p>  first
    second</p></div>
<ul><li style="white-space: pre-wrap">Item
  nested</li></ul>
<table><tr><td>2<td style="white-space: pre">    return<td>One<br>Two</table>
<textarea style="-webkit-text-security: disc">hush</textarea><textarea>Draft words</textarea>`)
	proseOf(tab).Has("Source spacing goes\n\nBreaks\nstay alone\n\n## Notes\n\n  first\n    second\n\n- Item\n    nested",
		"| 2 |     return | One<br>Two |", "```textarea\nDraft words\n```").Lacks("hush")
	tab.Call("browser_read", harness.Args{"find": "second"}).Has("  first\n    second")
	tab.Call("browser_observe", harness.Args{"text": true}).Has(`"  first\n    second"`)
	// What the agent typed itself is no answer from the page.
	tab.Call("browser_assert", harness.Args{"contains": "Draft words", "timeout_ms": 1}).Matches("^FAIL")
}

func TestADocumentWithNothingWrittenIsAnEmptyPage(t *testing.T) {
	tab := open(t, `<p>Soon gone</p>`)
	tab.Eval("void document.open()")
	tab.Want("document.documentElement", nil)
	proseOf(tab).Has("[the page shows no text]")
	snapshotTextOf(tab).Has("# nothing is shown")
	tab.Call("browser_read", harness.Args{"find": "gone"}).Has("no text matches")
	tab.Call("browser_observe", harness.Args{"view": "snapshot", "find": "gone"}).Has("# nothing")
	tab.Call("browser_observe", harness.Args{"text": true}).Has("no controls")
	tab.Call("browser_observe", harness.Args{"find": "gone"}).Has("no control matches")
	tab.Call("browser_assert", harness.Args{"contains": "Soon gone", "timeout_ms": 1}).Matches("^FAIL")
	tab.Call("browser_assert", harness.Args{"ref_visible": "text=Soon gone", "timeout_ms": 1}).Matches("^FAIL")
	tab.Act(harness.Args{"op": "wait", "text_gone": "Soon gone"}).Has("no longer shows")
}

func TestNewTextIsInReadingOrder(t *testing.T) {
	tab := open(t, `<p id="far"></p><div style="height: 2000px"></div><button onclick="fill()">Go</button>
<p id="first"></p><div id="log" style="display: flex; flex-direction: column-reverse"></div><p id="last" role="alert"></p>
<script>
document.querySelector("button").scrollIntoView();
function fill() {
  last.textContent = "Five"; log.innerHTML = "<p>Four<p>Three"; first.textContent = "Two"; far.textContent = "One";
}
</script>`)
	tab.Act(harness.Click("text=Go")).Has(`new text: "One" | "Two" | "Three" | "Four" | "Five"` + "\n")
}

func TestAnAlertOutlastsOtherNewTextThatDoesNotFit(t *testing.T) {
	tab := open(t, `<button onclick="list.innerHTML = Array.from({length: 300}, (_, n) => '<li>Result number ' + n).join('') + '<li role=alert>Some were lost'">Go</button><ul id="list" style="font-size: 1px"></ul>`)
	tab.Act(harness.Click(tab.Page.Ref("Go"))).Matches(`new text: "Result number 0" \| .* \| "Some were lost" \(\+\d+ more`)
}

func TestNewTextMarksWhatHasGoneAgain(t *testing.T) {
	const stays = `above.textContent = "Above"; below.textContent = "Below";`
	for name, script := range map[string]string{
		"removed":        `spot.innerHTML = "<p>Sent <b>3</b> files</p>"; setTimeout(() => spot.firstChild.remove(), 60)`,
		"hidden":         `spot.innerHTML = "<p>Sent <b>3</b> files</p>"; setTimeout(() => spot.hidden = true, 60)`,
		"emptied notice": `spot.role = "status"; spot.append("Sent 3 files"); setTimeout(() => spot.firstChild.data = "", 60)`,
		"faded in and out": `spot.innerHTML = "<p style='opacity: 0; animation: pass 0.5s'>Sent 3 files</p>";
spot.onanimationend = () => spot.firstChild.remove()`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, `<style>@keyframes pass { 10%, 90% { opacity: 1 } }</style>
<button onclick="go()">Go</button><p id="above"></p><div id="spot"></div><p id="below"></p><script>function go() {`+stays+script+`}</script>`)
			tab.Act(harness.Click(tab.Page.Ref("Go")), harness.Args{"op": "wait", "ms": 30}, harness.Args{"op": "wait", "text_gone": "Sent 3 files"}).
				Has(`new text: "Above" | "Sent 3 files" (gone again) | "Below"`)
		})
	}
}

func TestTextThatWasOnlyDrawnAgainHasNotGone(t *testing.T) {
	tab := open(t, `<button onclick="draw(); setTimeout(draw, 40)">Go</button><div id="spot"></div>
<script>draws = 0; draw = () => { draws++; spot.innerHTML = "<p role=alert>Name is taken</p>" }</script>`)
	tab.Act(harness.Click(tab.Page.Ref("Go")), harness.Args{"op": "wait", "ms": 100}).Has(`new text: "Name is taken"`).Lacks("gone again")
	tab.Want("draws", 2)
}
