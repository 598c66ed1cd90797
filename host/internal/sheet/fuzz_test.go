package sheet

import (
	"encoding/csv"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func isName(name string) bool { return name == "name" }

// FuzzRead holds that a table is square, and reads the same with other line ends and once it has been saved again.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"name,note\nAda,\"a \"\"b\"\"\nc\"\n", "\uFEFFsep=;\nTitle\nname;n;\n'=1;-5;\n", "name\tn\n\t1", "\xFF\xFEn\x00", "name\n\"",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Read([]byte(text), isName)
		if err != nil {
			return
		}
		if utf8.ValidString(text) && !strings.Contains(text, "\r") {
			if other, err := Read([]byte(strings.ReplaceAll(text, "\n", "\r\n")), isName); err != nil || !reflect.DeepEqual(other, table) {
				t.Fatalf("with CRLF, %+v became %+v, %v", table, other, err)
			}
		}
		saved := table.AppendRow(table.Start(), table.Header.Cells)
		for _, row := range table.Rows {
			if len(row.Cells) != len(table.Header.Cells) {
				t.Fatalf("%q does not fit %q", row.Cells, table.Header.Cells)
			}
			saved = table.AppendRow(saved, row.Cells)
		}
		if !slices.Contains(table.Header.Cells, "name") {
			return
		}
		// A row whose only text was beyond the header is blank once saved.
		kept := slices.DeleteFunc(table.Rows, func(row Row) bool { return strings.Join(row.Cells, "") == "" })
		again, err := Read(saved, isName)
		if err != nil || !slices.EqualFunc(again.Rows, kept, func(a, b Row) bool { return slices.Equal(a.Cells, b.Cells) }) {
			t.Fatalf("%+v was saved as %q, and became %+v, %v", kept, saved, again.Rows, err)
		}
	})
}

// FuzzCell holds that a cell stays one cell, with any separator, and starts no formula.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{"=1+1", " @a", "-5", "a;=b", "'=1", "\"\n", "\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		for _, separator := range separators {
			reader := csv.NewReader(strings.NewReader(string(AppendRow(nil, []string{cell}))))
			reader.Comma = separator
			rows, err := reader.ReadAll()
			if err != nil || len(rows) != 1 || len(rows[0]) != 1 {
				t.Fatalf("with %q it is %q, %v", separator, rows, err)
			}
			read := rows[0][0]
			if start := strings.TrimSpace(read); unguard(read) != strings.ReplaceAll(cell, "\r\n", "\n") || strings.IndexAny(start, "=@") == 0 ||
				strings.IndexAny(start, "+-") == 0 && strings.ContainsAny(start, "(!|") {
				t.Fatalf("it is read as %q", read)
			}
		}
	})
}
