package truth

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func clickWords(text string) harness.Args {
	return harness.Op("click_text", "", "text", text, "timeout_ms", 0)
}

const noteClickedID = `<meta charset="utf-8"><script>onclick = (event) => note(event.target.closest("[id]")?.id)</script>`

func TestAPartOfAWordIsNotClicked(t *testing.T) {
	tab := openNoting(t, noteClickedID+`<button id="a">Delete now</button> <button id="b"><mark>No</mark>tify</button>
<button id="c">Ca<b>no</b>e</button> <button id="d">Page 12</button> <button id="e">Don't save</button> <input type="button" value="Nothing">`)
	for _, text := range []string{"No", "1", "Page 1", "Don", "ow", "elete now"} {
		tab.TryAct(clickWords(text)).Refused("not_found")
	}
	wantNotes(tab)
}

func TestWholeWordsAreFoundHoweverTheyAreBuilt(t *testing.T) {
	tab := openNoting(t, noteClickedID+`<button id="badge">Inbox<span>3</span></button> <p><a id="yes" href="#">yes</a><a id="no" href="#">no</a>
<button id="split"><b>Sa</b>ve   <i>draft</i></button> <input id="value" type="button" value="Send (now)"> <button id="cjk">保存する</button>
<p id="mixed">Later <b>lateral</b></p>`)
	for _, text := range []string{"inbox", "No", "save draft", "Send (now)", "保存", "later"} {
		tab.Act(clickWords(text))
	}
	wantNotes(tab, "badge", "no", "split", "value", "cjk", "mixed")
}

func TestOfSeveralMatchesOnlyAnExactControlIsTaken(t *testing.T) {
	tab := openNoting(t, noteClickedID+`<h2 id="title">Delete</h2><button id="all">Delete all</button><button id="one">🗑 Delete</button>
<h2>Export</h2><button>Export <b>all</b></button><button>Export rows</button><p>Press retry, and retry again</p>`)
	tab.Act(clickWords("Delete"))
	tab.TryAct(clickWords("Export")).Refused("ambiguous").Has("Export rows")
	tab.TryAct(clickWords("all")).Refused("ambiguous")
	tab.TryAct(clickWords("retry")).Refused("ambiguous")
	wantNotes(tab, "one")
}

func TestAClickOnWordsLandsOnThem(t *testing.T) {
	filler := strings.Repeat("filler\n", 200)
	tab := openNoting(t, `<pre style="height: 300px; overflow: auto">`+filler+`far needle here`+"\n"+filler+`</pre>
<p>Leftmost and then a good deal more text</p><script>
onclick = ({clientX, clientY}) => {
  const {offsetNode: {data}, offset} = document.caretPositionFromPoint(clientX, clientY);
  note(/\S*$/.exec(data.slice(0, offset))[0] + /^\S*/.exec(data.slice(offset))[0]);
}</script>`)
	tab.Act(clickWords("needle"), clickWords("Leftmost"))
	wantNotes(tab, "needle", "Leftmost")
}
