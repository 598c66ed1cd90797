package harness

import (
	"fmt"
	"strings"
	"testing"
)

// gridPage shows as many rows as ?rows= says. Every thousandth is followed by its equal.
const gridPage = `<title>Orders</title><script src="/npm/ag-grid-community/dist/ag-grid-community.min.js"></script>
<body style="margin: 0"><div id="box" style="height: 100vh"></div>
<script>
const rowData = Array.from({length: new URLSearchParams(location.search).get("rows")}, (_, at) => {
  const n = at % 1000 == 501 ? at - 1 : at;
  return {town: "Town " + n % 7 + ", North", total: 3 * n - 40, note: n % 9 ? "ok" : "=SUM(A" + n + ")", code: "K" + n};
});
agGrid.createGrid(box, {
  rowData,
  columnDefs: [{field: "town"}, {field: "total"}, {field: "note"}, {field: "code", pinned: "left"}],
  onFirstDataRendered: () => ready = true,
});
</script>`

// ServeGrid adds an AG Grid with a pinned column to the site, and returns its path for a number of rows.
func ServeGrid(t testing.TB, site *Site) func(rows int) string {
	t.Helper()
	site.Add("/grid", gridPage)
	site.Mount("/npm/", NodeModules(t))
	return func(rows int) string { return fmt.Sprint("/grid?rows=", rows) }
}

// GridCSV is what that grid holds.
func GridCSV(rows int) string {
	var csv strings.Builder
	csv.WriteString("Code,Town,Total,Note\n")
	for n := range rows {
		if n%1000 == 501 {
			n--
		}
		note := "ok"
		if n%9 == 0 {
			note = fmt.Sprintf("'=SUM(A%d)", n)
		}
		fmt.Fprintf(&csv, "K%d,\"Town %d, North\",%d,%s\n", n, n%7, 3*n-40, note)
	}
	return csv.String()
}

// WantLines compares a long text, and shows only where it first differs.
func WantLines(t testing.TB, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got+"<end>", "\n"), strings.Split(want+"<end>", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("line %d of %d is %q, want %q of %d", i+1, len(gotLines)-1, gotLines[i], wantLines[i], len(wantLines)-1)
			return
		}
	}
}
