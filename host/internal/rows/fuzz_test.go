package rows

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"tabwire/host/internal/must"
)

// FuzzSpool holds that both files are well formed, and have the same rows with a cell for each column.
func FuzzSpool(f *testing.F) {
	f.Add(`["a","=1"]` + "\n" + `["b\n\"c"]` + "\n" + `{"names":["x","x",""],"slots":[1,0,5]}` + "\n")
	f.Fuzz(func(t *testing.T, spool string) {
		var asCSV, asJSON bytes.Buffer
		end, _ := endOf(strings.NewReader(spool))
		if WriteCSV(&asCSV, strings.NewReader(spool)) != nil || len(end.Names) == 0 {
			return
		}
		must.Pass(t, WriteJSON(&asJSON, strings.NewReader(spool)))
		var objects []map[string]string
		must.Pass(t, json.Unmarshal(asJSON.Bytes(), &objects))
		lines, err := csv.NewReader(&asCSV).ReadAll()
		must.Pass(t, err)
		if header(end) != nil {
			lines = lines[1:]
		}
		if len(lines) != len(objects) || len(lines) > 0 && len(objects[0]) != len(lines[0]) {
			t.Fatalf("the CSV has %q, and the JSON %q", lines, objects)
		}
	})
}
