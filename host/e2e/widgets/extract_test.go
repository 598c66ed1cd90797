package widgets

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestAGGridIsExtractedWithTheColumnsThatItDoesNotDraw(t *testing.T) {
	tab := open(t, `<script src="/npm/ag-grid-community/dist/ag-grid-community.min.js"></script>
<div id="box" style="height: 400px; width: 900px"></div>
<script>
grid = agGrid.createGrid(box, {
  rowData: Array.from({length: 60}, (_, n) => ({code: "K" + n, total: -3 * n})),
  columnDefs: [
    {field: "total", pinned: "right", filter: true, floatingFilter: true},
    ...Array.from({length: 8}, (_, n) => ({headerName: "Q" + n, valueGetter: ({data}) => data.code + "q" + n})),
    {field: "code", pinned: "left"},
  ],
  // The focused row stays drawn, far from the others.
  onFirstDataRendered: () => (grid.setFocusedCell(50, "code"), ready = true),
});
</script>`)
	var want string
	tab.EvalInto(&want, `grid.getDataAsCsv({suppressQuotes: true}).replaceAll("\r", "")`)
	tab.Act(harness.Op("extract", "")).Has("extracted 60 rows of 10 columns", "```csv\n"+want+"\n```").Lacks("NOT known")
}
