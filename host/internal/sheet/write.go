// Package sheet writes CSV that is safe to open in a spreadsheet, and reads it as spreadsheets save it.
package sheet

import (
	"regexp"
	"strings"
)

var (
	// formula matches what a spreadsheet would compute. It takes in guarded cells, so that unguard is exact.
	formula = regexp.MustCompile(`^'*(?:[\t\r\n]|[\s\p{Z}\p{Cf}\p{Cc}]*[-=+@＝＋－＠])`)
	// harmless matches a signed amount, which has no room for a function or a cell's name, and a mere row of dashes.
	harmless = regexp.MustCompile(`^ *(?:[-+]\p{Sc}?\p{Zs}?[.,]?\d+(?:[.,'’\p{Zs}]\d+)*(?:[eE][-+]?\d+)?\p{Zs}?[%\p{Sc}]?|-+|\+) *$`)
	// dialled matches a telephone number, whose plus a spreadsheet would drop.
	dialled = regexp.MustCompile(`^ *\+[\d\p{Zs}]{7,}$`)
)

// Guard puts an apostrophe before a cell that a spreadsheet would run as a formula. A negative number stays as it is.
func Guard(cell string) string {
	if formula.MatchString(cell) && (!harmless.MatchString(cell) || dialled.MatchString(cell)) {
		return "'" + cell
	}
	return cell
}

// unguard undoes Guard.
func unguard(cell string) string {
	if bare, marked := strings.CutPrefix(cell, "'"); marked && Guard(bare) == cell {
		return bare
	}
	return cell
}

// Dialect is one way to save a table. The zero value has commas and no byte-order mark.
type Dialect struct {
	Separator rune
	// BOM is whether the file starts with a byte-order mark, without which Excel does not take it for UTF-8.
	BOM bool
}

// Start is what a file holds before its first row.
func (d Dialect) Start() []byte {
	if d.BOM {
		return []byte("\uFEFF")
	}
	return nil
}

// AppendRow appends the cells, each guarded, and a line feed.
func (d Dialect) AppendRow(to []byte, cells []string) []byte {
	separator := ","
	if d.Separator != 0 {
		separator = string(d.Separator)
	}
	for i, cell := range cells {
		if i > 0 {
			to = append(to, separator...)
		}
		// Every separator is quoted, since a spreadsheet may split at all of them and find a formula behind one.
		// A lone empty cell is too, or its row would be a blank line.
		cell = Guard(cell)
		if strings.ContainsAny(cell, separators+"\"\r\n") || cell != strings.TrimSpace(cell) || cell == "" && len(cells) == 1 {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		to = append(to, cell...)
	}
	return append(to, '\n')
}

// AppendRow appends a row with commas.
func AppendRow(to []byte, cells []string) []byte { return Dialect{}.AppendRow(to, cells) }
