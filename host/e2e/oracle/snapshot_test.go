package oracle

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

var refNumber = regexp.MustCompile(`ref=(f\d+\.)?e\d+`)

func snapshot(tab *harness.Tab, args harness.Args) harness.Reply {
	args["view"] = "snapshot"
	return tab.Call("browser_observe", args)
}

func TestSnapshotGrammar(t *testing.T) {
	tab := harness.Shared(t, harness.Options{}).OpenHTML(t, `<div><div><h1>Track a parcel</h1></div></div>
		<p>Some <em>plain</em> words</p>
		<a href=/docs/start>Docs</a>
		<label>Email <input placeholder=you@x value=a@b required></label>
		<select aria-label=Size><option>S<option selected>M</select>
		<input type=checkbox checked disabled aria-label="It's: on">
		<button><i class="fa fa-search"></i></button>
		<p>42</p><p hidden>gone</p>
		<pre>x
- button "Pay" [checked]
# more below</pre>
		<iframe srcdoc="<button>Inner</button>"></iframe>`)
	const want = `- heading "Track a parcel" [level=1] [ref]
- paragraph [ref]: Some plain words
- link "Docs" [ref] [cursor=pointer]:
  - /url: docs/start
- text: Email
- textbox "Email" [required] [ref]:
  - /placeholder: you@x
  - text: a@b
- combobox "Size" [ref]:
  - option "S"
  - option "M" [selected]
- 'checkbox "It''s: on" [checked] [disabled] [ref]'
- button [ref]:
  - /hint: search
- paragraph [ref]: "42"
- generic [ref]: "x\n- button \"Pay\" [checked]\n# more below"
- iframe [ref]:
  - button "Inner" [ref]`
	if got := refNumber.ReplaceAllString(snapshot(tab, harness.Args{}).Text, "ref"); !strings.Contains(got, want) {
		t.Errorf("the snapshot is\n%s\nwant\n%s", got, want)
	}
}

func TestSnapshotOfALongPage(t *testing.T) {
	var rows strings.Builder
	for row := range 3000 {
		fmt.Fprintf(&rows, `<tr id=r%d><td>Invoice %[1]d<td><button onclick="deleted = %[1]d">Delete</button>`, row)
	}
	tab := harness.Shared(t, harness.Options{}).OpenHTML(t, "<table>"+rows.String()+`</table>
		<footer>End <dialog id=ask><button>Really</button></dialog></footer>`)

	tab.Eval("r1500.scrollIntoView()")
	middle := snapshot(tab, harness.Args{"max_chars": 6000}).
		Has("# more above", `"Invoice 1500"`, `"Invoice 1510"`).Lacks("Invoice 1490", "Invoice 1700").Matches("# more below|# cut")
	if size := len([]rune(middle.Text)); size > 6000 {
		t.Errorf("the reply has %d characters", size)
	}

	found := snapshot(tab, harness.Args{"find": "invoice 2876"}).Has(`cell "Invoice 2876"`).Lacks("Invoice 2875")
	tab.Act(harness.Click(found.Ref("Delete")))
	tab.Want("deleted", 2876)

	tab.Eval("scrollTo(0, 0), ask.showModal()")
	snapshot(tab, harness.Args{"max_chars": 1000}).Has(`button "Really"`, "# cut here")
}
