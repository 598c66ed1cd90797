package ops

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"tabwire/host/e2e/harness"
)

func TestTheTablesGrammar(t *testing.T) {
	tab := open(t, `<title>Checkout</title>
<label>Country <select><option>US<option selected>UK</select></label>
<label>Email <input required value="ada@" aria-invalid="true" aria-errormessage="problem"></label>
<span id="problem">Enter a whole address</span>
<label><input type="checkbox" checked> Remember me</label> <label><input type="radio"> Express</label>
<button aria-expanded="false">Account</button> <button aria-expanded="true">Help</button>
<div role="tablist"><button role="tab" aria-selected="true">Shipping</button></div>
<label>Receipt <input type="file"></label>
<label>Code <input readonly value="X1"></label> <label>Secret <input type="password" value="hunter2"></label>
<table><tr><td>Invoice 1001<td>Acme<td><button>Delete</button><tr><td>Invoice 1002<td>Globex<td><button>Delete</button></table>
<div draggable="true">Card A</div>
<div style="position: relative"><button disabled>Pay</button><div style="position: absolute; inset: 0; background: gray"></div></div>
<div style="height: 40px; overflow: auto"><p style="height: 100px"></p><button>Tucked away</button></div>
<div style="height: 1000px"></div><label>Departure <input type="date"></label>`)
	tab.Page.Matches(fmt.Sprintf(`(?m)^Checkout — http://127\.0\.0\.1:\d+/\ntab %d · scroll 0/\d+$`, tab.TabID)).Lacks("hunter2")
	wantRows(t, tab.Page,
		`select "Country" ▸ "UK" opts{US | UK}`,
		`fill "Email" ▸ "ada@" (required) ⚠ "Enter a whole address"`,
		`click✓ "Remember me"`,
		`click· "Express"`,
		`click▸ "Account"`,
		`click▾ "Help"`,
		`click◉ "Shipping"`,
		`upload "Receipt"`,
		`fill "Code" ▸ "X1" (readonly)`,
		`fill "Secret" ▸ (hidden)`,
		`click "Delete" in "Invoice 1002 Globex"`,
		`click "Card A" ⇄ draggable`,
		`click "Pay" (disabled) ⊘ covered`,
		`click "Tucked away" ↕ scrolled out of its box`,
		`fill "Departure" fmt{YYYY-MM-DD} ↓ below view`,
	)
	tab.Act(harness.Click(tab.Page.Ref("Tucked away")), harness.Type(tab.Page.Ref("Departure"), "2031-02-03"))
	wantRows(t, tab.Observe(), `click "Tucked away" ↑ above view`)
}

func TestWhateverAPersonCouldOperateAppearsOnce(t *testing.T) {
	tab := open(t, `<div id="listens">Has a listener</div>
<div style="cursor: pointer"><span>Has a</span> <b>pointer cursor</b></div>
<a href="#"><span style="cursor: pointer">Wrapped link</span></a>
<label><input type="checkbox" hidden><span>Styled box</span></label>
<label>Styled picker<input type="file" hidden></label>
<div contenteditable aria-label="Editor"><p>Some <b>text</b></p></div>
<details><summary>More</summary><button>Folded</button></details>
<div id="openHost"></div><div id="closedHost"></div>
<button hidden>Hidden</button><button style="visibility: hidden">Invisible</button><div inert><button>Inert</button></div>
<p>Plain text</p><a>No address</a><input type="hidden" value="token">
<script>
listens.addEventListener("click", () => {});
document.body.addEventListener("click", () => {});
openHost.attachShadow({mode: "open"}).innerHTML = "<button>In an open root</button>";
closedHost.attachShadow({mode: "closed"}).innerHTML = "<button onclick='pressed = true'>In a closed root</button>";
</script>`)
	wantLabels(t, tab.Page, "Has a listener", "Has a pointer cursor", "Wrapped link", "Styled box", "Styled picker",
		"Editor", "More", "In an open root", "In a closed root")
	tab.Act(harness.Click(tab.Page.Ref("In a closed root")))
	tab.Want("pressed", true)
}

func TestNamelessControlsGetAHint(t *testing.T) {
	tab := open(t, `<style>button { width: 30px; height: 30px }</style>
<table><tr><td>Postcode</td><td><input></td></tr></table>
<div><input placeholder="Search orders"></div>
<div><button><i class="fa fa-trash"></i></button></div>
<div><button><svg width="9" height="9"><use href="#icon-download"/></svg></button></div>
<div><button data-testid="close-panel"></button></div>`)
	tab.Page.Row("", "Postcode")
	for _, hint := range []string{"Search orders", "trash", "download", "close"} {
		tab.Page.Row(hint)
	}
}

func TestALongPageIsCutAndCanBeSearched(t *testing.T) {
	tab := open(t, `<select aria-label="Year" id="year"></select><table id="list"></table><script>
for (let n = 1900; n < 2100; n++) year.add(new Option(n));
list.innerHTML = Array.from({length: 1000}, (_, n) =>
  "<tr><td>Order " + (7000 + n) + "<td><button onclick='chosen = " + (7000 + n) + "'>Ship</button>").join("");
</script>`)
	tab.Page.Matches(`\+\d+ more; scroll to reveal`).Matches(`opts\{1900 \| .*\d+ more.*\}`).Lacks("Order 7900", "2050")

	found := tab.Call("browser_observe", harness.Args{"find": "order 7900"})
	wantLabels(t, found, "Ship")
	tab.Act(harness.Click(found.Ref("Ship", "Order 7900")))
	tab.Want("chosen", 7900)

	for budget, args := range map[int]harness.Args{12000: {"find": "Ship"}, 600: {"max_chars": 600}} {
		text := tab.Call("browser_observe", args).Matches(`more|max_chars`).Text
		if count := utf8.RuneCountInString(text); count > budget {
			t.Errorf("%v gave %d characters", args, count)
		}
	}
}

const article = `<nav><a href="#">Site menu</a></nav>
<main><h1>Brewing</h1><p>Warm the <b>pot</b> first.</p><p hidden>Hidden remark</p>
<ul><li>Green<li>Black</ul><table><tr><th>Tea<th>Minutes<tr><td>Sencha<td>2</table><pre>if hot:
    pour()</pre><div id="host"></div><iframe srcdoc="<p>Framed advice"></iframe>
<h2>Storage</h2><p>Keep it dry.</p><button>Print</button></main>
<script>host.attachShadow({mode: "closed"}).innerHTML = "<p>Shadowed advice"</script>`

func TestAPageIsReadAsProseTextOrSnapshot(t *testing.T) {
	tab := open(t, article)
	prose := tab.Call("browser_read", nil).Lacks("Hidden remark").
		Has("# Brewing", "Warm the pot first.", "- Green", "Sencha | 2", "if hot:\n    pour()", "Shadowed advice", "Framed advice")
	if menu := strings.Index(prose.Text, "Site menu"); menu >= 0 && menu < strings.Index(prose.Text, "Keep it dry") {
		t.Error("the main content does not come first")
	}
	tab.Call("browser_read", harness.Args{"find": "storage"}).Has("Keep it dry.").Lacks("Warm the pot")
	tab.Call("browser_observe", harness.Args{"text": true}).Has("Warm the pot first.", `click "Print"`).Lacks("Hidden remark")

	snapshot := tab.Call("browser_observe", harness.Args{"view": "snapshot"}).Has(`- heading "Brewing" [level=1]`)
	if snapshot.Ref("Print", "button") != tab.Page.Ref("Print") {
		t.Error("the snapshot and the table give one control different refs")
	}
}

func TestAssertions(t *testing.T) {
	tab := open(t, `<button id="save">Save</button><p hidden>Secret</p><div style="height: 3000px"></div><p>Far below`)
	check := func(verdict, name, value string) {
		t.Helper()
		tab.Call("browser_assert", harness.Args{name: value, "timeout_ms": 0}).Matches("^" + verdict)
	}
	check("PASS", "contains", "Far below")
	check("FAIL", "contains", "Secret")
	check("PASS", "url_includes", "127.0.0.1")
	check("FAIL", "url_includes", "/done")
	check("PASS", "ref_visible", tab.Page.Ref("Save"))
	tab.Eval("save.hidden = true")
	check("FAIL", "ref_visible", tab.Page.Ref("Save"))
}

func TestAScreenshotIsLabelledAndLeavesThePageAlone(t *testing.T) {
	tab := open(t, `<button>Save</button><script>
changes = 0;
onload = () => new MutationObserver(() => changes++).observe(document, {subtree: true, childList: true, attributes: true});
</script>`)
	var plain, labelled struct{ Data, MimeType string }
	tab.Call("browser_screenshot", harness.Args{"labels": false}).Decode(&plain)
	tab.Call("browser_screenshot", nil).Decode(&labelled)
	if labelled.MimeType != "image/jpeg" || plain.Data == labelled.Data {
		t.Errorf("want a JPEG with labels drawn on it, got %s", labelled.MimeType)
	}
	tab.Want("changes", 0)
}

func TestLogsShowWhatHappenedAndMaskCredentials(t *testing.T) {
	tab := open(t, `<button onclick="console.error('Out of tea'); fetch('/missing?q=oolong&access_token=s3cr3t')">Order</button>`)
	tab.Act(harness.Click(tab.Page.Ref("Order")))
	tab.Call("browser_logs", harness.Args{"kind": "console"}).Has("Out of tea").Lacks("s3cr3t")
	tab.Call("browser_logs", harness.Args{"kind": "network", "find": "missing"}).Has("404", "q=oolong").Lacks("s3cr3t", "favicon")
}
