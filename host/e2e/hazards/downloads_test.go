package hazards

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestDownloadsAreReportedWithTheirPaths(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<a href="/report">Report</a> <a href="/report" target="_blank">Copy</a>
<button onclick="Object.assign(document.createElement('a'), {
  href: window.URL.createObjectURL(new Blob(['from a blob'])), download: 'notes.txt'}).click()">Export</button>`})
	site.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		_, _ = io.WriteString(w, "a,b")
	})
	site.HandleFunc("/archive.zip", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/zip")
		_, _ = io.WriteString(w, "PK")
	})
	stack := headless(t)
	tab := stack.Open(t, site.URL("/"))
	t.Cleanup(func() { must.Pass(t, os.RemoveAll(stack.Browser.Downloads)) })
	wantFile := func(reply harness.Reply, name, content string) {
		t.Helper()
		path := filepath.Join(stack.Browser.Downloads, name)
		reply.Has(path)
		if data, err := os.ReadFile(path); string(data) != content {
			t.Errorf("%s holds %q (%v), want %q", name, data, err, content)
		}
	}
	wantFile(tab.Act(harness.Click(tab.Page.Ref("Report"))), "report.csv", "a,b")
	wantFile(tab.Act(harness.Click(tab.Page.Ref("Export"))), "notes.txt", "from a blob")
	wantFile(tab.Act(harness.Click(tab.Page.Ref("Copy"))), harness.ByBrowser("report (1).csv", "report(1).csv"), "a,b")
	wantFile(tab.Navigate(site.URL("/archive.zip")), "archive.zip", "PK")
	tab.Observe().Has(`"Export"`)
}
