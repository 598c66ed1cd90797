package rows

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tabwire/host/internal/must"
	"tabwire/host/internal/sheet"
	"tabwire/protocol"
)

func written(t *testing.T, write func(io.Writer, io.ReadSeeker) error, given protocol.LinkCSVParams) string {
	t.Helper()
	var spool, file bytes.Buffer
	for _, row := range given.Rows {
		must.Pass(t, json.NewEncoder(&spool).Encode(row))
	}
	must.Pass(t, json.NewEncoder(&spool).Encode(given.Columns))
	must.Pass(t, write(&file, bytes.NewReader(spool.Bytes())))
	return file.String()
}

func TestALateColumnTakesItsPlaceAndEachHasItsOwnName(t *testing.T) {
	given := protocol.LinkCSVParams{
		Columns: protocol.RowsEnd{Names: []string{"n", "n", "", "n 2"}, Slots: []int{0, 3, 1, 2}},
		Rows:    [][]string{{"=A1", "-5", "<b>"}, {"a", "b", "c", "late"}},
	}
	if got, want := written(t, WriteCSV, given), "n,n 3,column 3,n 2\n'=A1,,-5,<b>\na,late,b,c\n"; got != want {
		t.Errorf("the CSV is %q, want %q", got, want)
	}
	want := `[
{"n":"=A1","n 3":"","column 3":"-5","n 2":"<b>"},
{"n":"a","n 3":"late","column 3":"b","n 2":"c"}
]
`
	if got := written(t, WriteJSON, given); got != want {
		t.Errorf("the JSON is %s, want %s", got, want)
	}
}

func TestRowsWithoutTheirEndAreRefused(t *testing.T) {
	if WriteCSV(io.Discard, strings.NewReader("[\"a\"]\n")) == nil {
		t.Error("half a spool made a file")
	}
}

func TestAnyTextComesBackFromEitherFormat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", "a", ",", `"`, "\n", "=", "-", "1", " ", "é", "{", "[", ";", "\u2028", `\`}
	for range 200 {
		given := protocol.LinkCSVParams{Columns: protocol.RowsEnd{Names: []string{"a", "b"}, Slots: []int{0, 1}}}
		for range random.IntN(4) {
			row := make([]string, 2)
			for range 8 {
				row[random.IntN(2)] += pieces[random.IntN(len(pieces))]
			}
			given.Rows = append(given.Rows, row)
		}
		file := written(t, WriteCSV, given)
		records, err := csv.NewReader(strings.NewReader(file)).ReadAll()
		must.Pass(t, err)
		var objects []map[string]string
		must.Pass(t, json.Unmarshal([]byte(written(t, WriteJSON, given)), &objects))
		reply, err := ForReply(given)
		must.Pass(t, err)
		if len(records) != len(given.Rows)+1 || len(objects) != len(given.Rows) || reply.Head+strings.Join(reply.Rows, "") != file {
			t.Fatalf("%q became %q, %q and %q", given.Rows, file, objects, reply)
		}
		for i, row := range given.Rows {
			if !slices.Equal(records[i+1], []string{sheet.Guard(row[0]), sheet.Guard(row[1])}) || objects[i]["a"] != row[0] || objects[i]["b"] != row[1] {
				t.Fatalf("%q became %q and %q", row, records[i+1], objects[i])
			}
		}
	}
}
