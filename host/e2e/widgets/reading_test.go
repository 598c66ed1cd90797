package widgets

import (
	"regexp"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestAGGridReadsAsItIsDrawn(t *testing.T) {
	tab := open(t, `<script src="/npm/ag-grid-community/dist/ag-grid-community.min.js"></script>
<div id="box" style="height: 400px; width: 900px"></div>
<script>
grid = agGrid.createGrid(box, {
  rowData: Array.from({length: 5000}, (_, n) => ({code: "K" + n, total: 3 * n, town: "Town " + (n % 7), paid: n % 2 == 0})),
  columnDefs: [
    {field: "total", pinned: "right"}, {field: "town", filter: true, floatingFilter: true}, {field: "paid"},
    ...Array.from({length: 12}, (_, n) => ({headerName: "Q" + n, valueGetter: ({data}) => data.code + "q" + n})),
    {field: "code", pinned: "left"},
  ],
  onFirstDataRendered: () => ready = true,
});
// What the grid's own model has for the rows and columns that it draws.
function drawn() {
  const rows = grid.getRenderedNodes().toSorted((a, b) => a.rowIndex - b.rowIndex);
  const virtual = grid.getAllDisplayedVirtualColumns();
  const columns = grid.getAllDisplayedColumns().filter((column) => virtual.includes(column));
  const line = (cells) => "| " + cells.map((cell) => ({true: "✓", false: "☐"})[cell] ?? cell).join(" | ") + " |";
  return [
    "[rows " + (rows[0].rowIndex + 1) + "-" + (rows.at(-1).rowIndex + 1) + " of 5000, columns ",
    [
      line(columns.map((column) => grid.getDisplayNameForColumn(column, "header"))),
      "|" + "---|".repeat(columns.length),
      ...rows.map((rowNode) => line(columns.map((colKey) => grid.getCellValue({rowNode, colKey})))),
    ].join("\n"),
  ];
}
</script>`)
	wantDrawn := func(firstCode, header string) {
		t.Helper()
		// Rows that leave are faded out, and those that come are drawn over a few frames.
		tab.Await(`box.textContent.includes("` + firstCode + `") && !document.getAnimations().length &&
box.querySelectorAll("[row-index]").length == grid.getRenderedNodes().length &&
[...box.querySelectorAll("[row-index]")].every((row) => row.querySelectorAll("[col-id]").length == grid.getAllDisplayedVirtualColumns().length)`)
		var want []string
		tab.EvalInto(&want, "drawn()")
		tab.Call("browser_read", nil).Has(want...).Matches(header).Matches(regexp.QuoteMeta(want[1]) + "$")
	}
	wantDrawn("K0", `\| Code \| Town \| Paid \|.* Total \|\n`)
	tab.Call("browser_observe", harness.Args{"view": "snapshot"}).Matches(`/shows: rows 1-\d+ of 5000`)

	tab.Eval(`grid.ensureIndexVisible(2500, "top"), grid.ensureColumnVisible(grid.getDisplayedCenterColumns().at(-1))`)
	wantDrawn("K2500q11", `\| Code \| Q\d+ \|.* Q11 \| Total \|\n`)
	tab.Eval(`grid.ensureIndexVisible(2495, "top")`)
	wantDrawn("K2490q11", `\| Code \|`)

	tab.Eval(`grid.applyColumnState({state: [{colId: "town", sort: "desc"}]}), grid.ensureIndexVisible(0)`)
	wantDrawn("K6q11", `---\|\n\| K6 \|.*\n\| K13 \|`)
	tab.Call("browser_read", harness.Args{"find": "K4000"}).Has("no text matches", "a grid shows only rows 1-")
}

func TestATerminalReadsAsItsLines(t *testing.T) {
	tab := open(t, `<link rel="stylesheet" href="/npm/@xterm/xterm/css/xterm.css"><script src="/npm/@xterm/xterm/lib/xterm.js"></script>
<button onclick="setTimeout(() => terminal.write('\r\nbuild \x1b[32mfin\x1b[1mished\x1b[0m in 3s'), 200)">Build</button><div id="box"></div>
<script>
terminal = new Terminal({rows: 8, cols: 40});
terminal.open(box);
terminal.write("old line\r\n".repeat(3) + "\x1b[2J\x1b[H$ tree\r\n  \x1b[34msrc\x1b[0m/\r\n    main.\x1b[7mg\x1b[0mo   12\r\n\r\n$ make");
terminal.onRender(() => ready = box.textContent.includes("make"));
</script>`)
	const screen = "$ tree\n  src/\n    main.go   12\n\n$ make"
	quoted := strings.ReplaceAll(screen, "\n", `\n`)
	tab.Call("browser_read", nil).Has("```\n"+screen+"\n```").Lacks("old line", "WWW")
	tab.Call("browser_observe", harness.Args{"view": "snapshot"}).Has(quoted)
	tab.Page.Has(quoted)
	tab.Call("browser_assert", harness.Args{"contains": "main.go 12"}).Matches("^PASS")
	tab.Call("browser_assert", harness.Args{"contains": "old line", "timeout_ms": 1}).Matches("^FAIL")
	tab.Act(harness.Click(tab.Page.Ref("Build")), harness.Args{"op": "wait", "text": "build finished"}).Has(`new text: "build finished in 3s"`)
}

func TestMonacoReadsAsItsLines(t *testing.T) {
	tab := openMonaco(t, "def run():\n    pass\n\nrun()", `
  code.render(true);
  // A line that is put in later is drawn in its place, but written last.
  code.executeEdits("", [{range: new monaco.Range(2, 1, 2, 1), text: "    if late:\n        stop()\n"}]);
  code.render(true);
  ready = true`)
	var code string
	tab.EvalInto(&code, "code.getValue()")
	tab.Call("browser_read", nil).Has("```\n" + code + "\n```")
	tab.Call("browser_observe", harness.Args{"view": "snapshot"}).Has(harness.JS(code))
	tab.Page.Has("▸ " + harness.JS(code))
}
