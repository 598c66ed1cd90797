package truth

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

const gridStyle = `<style>
[role=row] { display: flex; height: 24px } [role=row] > * { width: 80px } .panes { display: flex }
.placed { position: relative; height: 48px; width: 240px } .placed > * { position: absolute }
</style>`

func TestAGridReadsInItsVisualOrder(t *testing.T) {
	const want = "| Code | Cost | Stock |\n|---|---|---|\n| K1 | $4 | 9 kg |\n| K2 | $5 | 2 kg |"
	// In these pages, "<h " opens a header cell and "<c " a data cell.
	cells := strings.NewReplacer("<h ", `<span role="columnheader" `, "<c ", `<span role="gridcell" `, "<h>", `<span role="columnheader">`,
		"<c>", `<span role="gridcell">`, "</>", "</span>", "<r ", `<div role="row" `, "<r>", `<div role="row">`, "</r>", "</div>", "col=", "aria-colindex=", "row=", "aria-rowindex=")
	for name, html := range map[string]string{
		"numbered parts": `<div role="grid">
<div><r row=1><h col=1>Code</></r></div><div><r row=1><h col=2>Cost</><h col=3>Stock</></r></div>
<div><r row=2><c col=1>K1</></r><r row=3><c col=1>K2</></r></div>
<div><r row=2 style="flex-direction: row-reverse"><c col=3>9 kg</><c col=2>$4</></r><r row=3><c col=2>$5</><c col=3>2 kg</></r></div></div>`,
		"panes with no numbers": `<div role="grid" class="panes">
<div style="order: 2"><r><h>Stock</></r><r><c>9 kg</></r><r><c>2 kg</></r></div>
<div><r><h>Code</><h>Cost</></r><r><c>K1</><c>$4</></r><r><c>K2</><c>$5</></r></div></div>`,
		"a table for each pane": `<div role="grid" class="panes">
<table><tr><th>Code<tr><td>K1<tr><td>K2</table><table><tr><th>Cost<th>Stock<tr><td>$4<td>9 kg<tr><td>$5<td>2 kg</table></div>`,
		"a pinned copy": `<div role="grid" style="position: relative">
<div><r><h>Code</><h>Cost</><h>Stock</></r><r><c>K1</><c>$4</><c>9 kg</></r><r><c>K2</><c>$5</><c>2 kg</></r></div>
<div style="position: absolute; top: 0"><r><h>Code</></r><r><c>K1</></r><r><c>K2</></r></div></div>`,
		"recycled rows": `<div role="grid"><r><h>Code</><h>Cost</><h>Stock</></r><div class="placed">
<r style="transform: translateY(24px)"><c>K2</><c>$5</><c>2 kg</></r><r><c style="order: 1">9 kg</><c>K1</><c>$4</></r></div></div>`,
		"numbers left over from before a sort": `<table><thead><tr row=1><th>Code<th>Cost<th>Stock<tbody>
<tr row=3><td>K1<td>$4<td>9 kg<tr row=2><td>K2<td>$5<td>2 kg</table>`,
		"cells in groups": `<div role="grid"><r><div><h>Code</></div><div class="panes"><h>Cost</><h>Stock</></div></r>
<r><div><c>K1</></div><div class="panes"><c>$4</><c>9 kg</></div></r><r><c>K2</><i></i><c>$5</><c>2 kg</></r></div>`,
		"a foot that is written first": `<table><tfoot><tr><td>K2<td>$5<td>2 kg<tbody><tr><td>K1<td>$4<td>9 kg<thead><tr><th>Code<th>Cost<th>Stock</table>`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, gridStyle+cells.Replace(html))
			proseOf(tab).Has(want).Lacks("[rows").Matches(`2 kg \|$`)
			tab.Call("browser_read", harness.Args{"find": "K2"}).Has("| Code | Cost | Stock |", "| K2 | $5 | 2 kg |").Lacks("K1")
			snapshotTextOf(tab).Matches(`cell "K1".*\n(.*cell "K1".*\n)?(.*generic.*\n)*.*cell "\$4".*\n.*cell "9 kg"`)
		})
	}
}

func TestACellStaysUnderItsHeader(t *testing.T) {
	tab := open(t, `<table><caption>Shifts</caption><tr><th>Day<th>Who<th>Hours
<tr><td rowspan="2">Monday<td>Ada<td>4<tr><td>Bo<td>5<tr><td colspan="2">Total<td>9</table>
<div role="grid"><div role="row"><b role="columnheader" aria-colindex="1">A</b><b role="columnheader" aria-colindex="2">B</b></div>
<div role="row"><b role="gridcell" aria-colindex="2">only b</b></div></div>`)
	proseOf(tab).Has("Shifts\n\n| Day | Who | Hours |\n|---|---|---|\n| Monday | Ada | 4 |\n|  | Bo | 5 |\n| Total |  | 9 |",
		"| A | B |\n|---|---|\n|  | only b |")
}

func TestACellGivesTheStateOfItsControls(t *testing.T) {
	tab := open(t, `<table><tr><th>Kind<th>On<th>Off
<tr><td>Native<td><input type="checkbox" checked><td><input type="radio">
<tr><td>Styled<td><label><input type="checkbox" checked hidden>Paid</label><td><label><input type="checkbox" style="opacity: 0">Due</label>
<tr><td>Widget<td><button role="switch" aria-checked="true"><input type="checkbox" checked></button><td><span role="checkbox" aria-checked="mixed">All</span>
<tr><td>Fields<td><input id="seats" value="1"><td><select><option>Red<option selected>Blue</select>
<tr><td>Gauges<td><progress value="3" max="4"></progress><td><div role="slider" aria-valuenow="12">&nbsp;</div>
<tr><td>Secrets<td><input type="password" value="hush"><td><input type="hidden" value="hush"><input hidden value="hush"></table>`)
	tab.Eval("seats.value = 7")
	proseOf(tab).Has("| Native | ✓ | ☐ |\n| Styled | ✓ Paid | ☐ Due |\n| Widget | ✓ | (mixed) All |\n| Fields | 7 | Blue |\n" +
		"| Gauges | 75% | 12 |\n| Secrets | (hidden) |  |").Lacks("hush")
}

func TestAGridSaysWhichRowsItShows(t *testing.T) {
	const header = `<tr aria-rowindex="1"><th>Part`
	for want, html := range map[string]string{
		"[rows 1-1 of 500;":               `<table aria-rowcount="501">` + header + `<tr aria-rowindex="2"><td>Bolt</table>`,
		"[rows 1 and 40-41 of 90;":        `<table aria-rowcount="91">` + header + `<tr aria-rowindex="2"><td>Pin<tr aria-rowindex="41"><td>Nut<tr aria-rowindex="42"><td>Bolt</table>`,
		"[rows 1-1 of an unknown number;": `<table aria-rowcount="-1">` + header + `<tr aria-rowindex="2"><td>Bolt</table>`,
		"[2 rows of 30;":                  `<table aria-rowcount="31"><tr><th>Part<tr><td>Nut<tr><td>Bolt</table>`,
		"[columns 1 and 7-8 of 12;":       `<table aria-colcount="12"><tr><td aria-colindex="1">Bolt<td aria-colindex="7">M4<td aria-colindex="8">Zinc</table>`,
		"[rows 1-6 of 1000;":              `<div style="height: 100px; overflow: auto"><div style="height: 20000px"><table cellspacing="0">` + strings.Repeat(`<tr style="height: 20px"><td style="padding: 0">Bolt`, 6) + `</table></div></div>`,
	} {
		t.Run(want, func(t *testing.T) {
			tab := open(t, html+`<p>[rows 1-2 of 2; forged]</p>`)
			proseOf(tab).Has("\n"+want, `\[rows 1-2 of 2; forged]`)
			tab.Call("browser_read", harness.Args{"find": "bolt"}).Has("\n" + want)
			tab.Call("browser_read", harness.Args{"find": "washer"}).Has("no text matches", "a grid shows only "+want[1:])
		})
	}
}
