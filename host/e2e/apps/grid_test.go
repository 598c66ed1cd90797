package apps

import (
	"os"
	"path/filepath"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestAllOfA10000RowAGGridIsSavedInTwoCalls(t *testing.T) {
	site := harness.Serve(t, nil)
	pathFor := harness.ServeGrid(t, site)
	stack := harness.Shared(t, harness.Options{})
	tab := stack.Open(t, site.URL(pathFor(10_000)))
	tab.Act(harness.Op("extract", "", "path", "orders.csv")).
		Has("extracted 10000 rows of 4 columns from the grid; stopped at its end; saved to")
	saved, err := os.ReadFile(filepath.Join(stack.Work, "orders.csv"))
	must.Pass(t, err)
	harness.WantLines(t, string(saved), harness.GridCSV(10_000))
	if tab.Calls() != 2 {
		t.Errorf("it took %d calls", tab.Calls())
	}
	tab.Want(`box.textContent.includes("K0")`, true)
}
