package sheet

import (
	"encoding/csv"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"tabwire/host/internal/must"
)

func TestAFormulaStaysTextAndANumberStaysANumber(t *testing.T) {
	for _, cell := range []string{
		"=1+1", "+A1", "-2+3", "@SUM(A1)", "-1+cmd|' /C calc'!A0", " =1", "\n=1", "\t1", "\u200B=1", "＝1", "-E1", "-$E$1", "- item",
		"+1 555 0100", "+15550100", "'=1",
	} {
		if got := Guard(cell); got != "'"+cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
	for _, cell := range []string{
		"", "a=b", "-5", "-0.5", "-.5", "-1,234.50", "-1.234,50", "-1\u00A0234", "-1e-7", "-12%", "+3.2 %", "-$5.00", "-5 €", "-", "--", "'tis",
	} {
		if got := Guard(cell); got != cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
}

var awkwardCell = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{",", ";", "\t", `"`, "'", "\n", " ", "=", "-", "+", "@", "1", "é", "a"}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5).Draw(t, "pieces"), "")
})

func TestAnyReaderGetsTheGuardedCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(awkwardCell, 1, 4).Draw(t, "cells")
		got, err := csv.NewReader(strings.NewReader(string(AppendRow(nil, cells)))).Read()
		if err != nil || !slices.EqualFunc(got, cells, func(got, cell string) bool { return got == Guard(cell) && unguard(got) == cell }) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func isWanted(name string) bool { return name == "name" || name == "price" }

func cellsOf(table Table) (rows [][]string) {
	for _, row := range append([]Row{table.Header}, table.Rows...) {
		rows = append(rows, row.Cells)
	}
	return rows
}

func TestWhatWasWrittenIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dialect := Dialect{rapid.SampledFrom([]rune(separators)).Draw(t, "separator"), rapid.Bool().Draw(t, "BOM")}
		want := [][]string{{"name", "price", "n"}}
		for i := range rapid.IntRange(0, 4).Draw(t, "rows") {
			cell := rapid.Map(awkwardCell, strings.TrimSpace)
			want = append(want, []string{cell.Draw(t, "name"), cell.Draw(t, "price"), fmt.Sprint(i)})
		}
		data := dialect.Start()
		for _, cells := range want {
			data = dialect.AppendRow(data, cells)
		}
		if table, err := Read(data, isWanted); err != nil || table.Dialect != dialect || !reflect.DeepEqual(cellsOf(table), want) {
			t.Fatalf("%q was read as %+v, %v", data, table, err)
		}
	})
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "name|price\nZoë|\"1,50\"\n\"two\nlines\"|\n"
	want := [][]string{{"name", "price"}, {"Zoë", "1,50"}, {"two\nlines", ""}}
	saved := func(pairs ...string) string { return strings.NewReplacer(append(pairs, "|", ",")...).Replace(clean) }
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for name, file := range map[string]string{
		"clean":           saved(),
		"BOM and CRLF":    "\uFEFF" + saved("\n", "\r\n"),
		"CR":              saved("\n", "\r"),
		"semicolons":      saved("|", ";", `"1,50"`, "1,50"),
		"a stated sep":    "sep=;\n" + saved("|", ";"),
		"Unicode text":    must.Get(utf16.String(saved("|", "\t", "\n", "\r\n"))),
		"blank rows":      "\n,\n" + saved("Zoë", " , \n\nZoë") + ",\n\n",
		"spaces":          saved("|", " , "),
		"a title":         "Prices, by name\n\n" + saved(),
		"empty columns":   saved("price", "price,,", `50"`, `50",,`),
		"no last newline": strings.TrimSpace(saved()),
	} {
		file = strings.Replace(file, `" ,`, `",`, 1)
		if table, err := Read([]byte(file), isWanted); err != nil || !reflect.DeepEqual(cellsOf(table), want) {
			t.Errorf("%s: got %+v, %v", name, table, err)
		}
	}
	if table, err := Read([]byte("price\n1,50\n"), isWanted); err != nil || table.Rows[0].Cells[0] != "1,50" {
		t.Errorf("one column: got %+v, %v", table, err)
	}
}

func TestAMistakeHasItsLineAndCure(t *testing.T) {
	for file, want := range map[string]string{
		"\n":                              "line 1: the file is empty",
		"name,price\n\nZo\xeb,1":          `line 3: this is not UTF-8 text; save the file as "CSV UTF-8"`,
		"name,price\nSmith, J,1":          "line 2: this row has 3 cells and the header has 2; put a cell that holds ','",
		"name;price\na;1\nb":              "line 3: this row has only 1 of the header's 2 cells",
		"name,price\na,1\n\"b,2\nc,3\n":   "line 3: a quote is out of place",
		"name,price\n\"a\nb\",1\n5\" x,2": "line 4: a quote is out of place",
	} {
		if _, err := Read([]byte(file), isWanted); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}
