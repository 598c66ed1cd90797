package flow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/internal/must"
)

// FuzzDataAndResults holds that a mistake names its file, and that each row's ending is found again, as that row's.
func FuzzDataAndResults(f *testing.F) {
	const results = "status,id,flow,version,note\nok,r1-1,f.yaml,1,\"a,b\"\n"
	f.Add("First Name,news\nAda,yes\nAda,yes\n=1,no\n", "")
	f.Add("\uFEFFTitle\r\nfirst_name;password\r\n\"a;\r\nb\";x\r\n", strings.Replace(results, "ok", "pending", 1))
	f.Add("first_name\nAda\nTotal\n", results)
	f.Fuzz(func(t *testing.T, rows, earlier string) {
		flow, dir := mustParse(t, signUp), t.TempDir()
		dataPath, resultsPath := filepath.Join(dir, "rows.csv"), filepath.Join(dir, "results.csv")
		must.Do(os.WriteFile(dataPath, []byte(rows), 0o600))
		must.Do(os.WriteFile(resultsPath, []byte(earlier), 0o600))
		data, err := flow.LoadData(dataPath, nil)
		var results *Results
		if err == nil {
			results, err = flow.OpenResults(resultsPath, data, dir)
		}
		if err != nil {
			if !strings.HasPrefix(err.Error(), dir) {
				t.Fatalf("a mistake names no file: %v", err)
			}
			return
		}
		last := data.Rows[len(data.Rows)-1]
		must.Pass(t, results.record(last, Ending{Status: StatusFailed, Message: `="a;b"`}))
		results.Close()
		again, err := flow.OpenResults(resultsPath, data, dir)
		must.Pass(t, err)
		defer again.Close()
		for _, row := range data.Rows {
			if got, want := again.earlier(row), results.earlier(row); got != want || row.Line != last.Line && row.id == last.id {
				t.Fatalf("line %d ended as %+v, and is read as %+v", row.Line, want, got)
			}
		}
	})
}
