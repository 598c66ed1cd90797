package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// separators are those that spreadsheets save with, the usual one first.
	separators = ",;\t"
	// maxTitleRows is how many rows may stand above the header.
	maxTitleRows = 10
)

// Table is a header and the rows under it. Blank rows are left out.
type Table struct {
	Dialect
	Header Row
	// Rows each have as many cells as the header.
	Rows []Row
}

// Row is a row's cells, and the line on which it starts.
type Row struct {
	Line  int
	Cells []string
}

// Error is a mistake in a file, with its cure.
type Error struct {
	Line int
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Text) }

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// separatorHint is the first line by which a file tells Excel its separator.
	separatorHint = regexp.MustCompile(`(?i)^"?sep=.?"?\n`)
)

// Read reads UTF-8, or UTF-16 with a byte-order mark. The header is the early row that has the most wanted names,
// which also tells the separator. Cells lose the white space around them and the apostrophe of Guard.
func Read(data []byte, isWanted func(name string) bool) (Table, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return Table{}, err
	}
	text = separatorHint.ReplaceAllString(lineEnds.Replace(text), "\n")
	if at := strings.Index(strings.ToValidUTF8(text, "\x00"), "\x00"); at >= 0 {
		return Table{}, &Error{1 + strings.Count(text[:at], "\n"), `this is not UTF-8 text; save the file as "CSV UTF-8"`}
	}
	var best reading
	for i, separator := range separators {
		if r := readWith(text, separator, isWanted); i == 0 || r.beats(best) {
			best = r
		}
	}
	best.BOM = slices.ContainsFunc([]string{"\uFEFF", "\xFF\xFE", "\xFE\xFF"}, func(mark string) bool {
		return bytes.HasPrefix(data, []byte(mark))
	})
	return best.Table, best.err
}

// reading is what one separator makes of a file.
type reading struct {
	Table
	wanted int
	err    error
}

func (r reading) beats(other reading) bool {
	order := cmp.Or(cmp.Compare(r.wanted, other.wanted), cmp.Compare(len(r.Header.Cells), len(other.Header.Cells)))
	// A file of one column shows no separator, and its commas are unquoted if it was saved with another.
	return order > 0 || order == 0 && r.err == nil && other.err != nil
}

func readWith(text string, separator rune, isWanted func(string) bool) reading {
	rows, err := rowsOf(text, separator)
	r := reading{Table: Table{Dialect: Dialect{Separator: separator}}, err: err}
	if len(rows) == 0 {
		r.err = cmp.Or(err, error(&Error{1, "the file is empty; its first row must name the columns"}))
		return r
	}
	top := 0
	for i, row := range rows[:min(len(rows), maxTitleRows+1)] {
		names := slices.DeleteFunc(slices.Clone(row.Cells), func(name string) bool { return !isWanted(name) })
		if wanted := len(slices.Compact(names)); wanted > r.wanted {
			top, r.wanted = i, wanted
		}
	}
	r.Header, r.Rows = rows[top], rows[top+1:]
	r.err = cmp.Or(err, r.square())
	return r
}

// square cuts the empty cells that lie beyond the header's last name, and refuses a row of another width.
func (t *Table) square() error {
	saved := len(t.Header.Cells)
	t.Header.Cells = withoutEmptyEnd(t.Header.Cells)
	width := len(t.Header.Cells)
	for i, row := range t.Rows {
		switch used := len(withoutEmptyEnd(row.Cells)); {
		case used > saved:
			return &Error{row.Line, fmt.Sprintf("this row has %d cells and the header has %d; "+
				"put a cell that holds %q in double quotes, or name the column", used, width, t.Separator)}
		case len(row.Cells) < width:
			return &Error{row.Line, fmt.Sprintf("this row has only %d of the header's %d cells; "+
				"add a %q for each empty one, or remove the row", len(row.Cells), width, t.Separator)}
		}
		t.Rows[i].Cells = row.Cells[:width]
	}
	return nil
}

func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

const strayQuote = `a quote is out of place; put the whole cell in double quotes, and write each " inside it twice`

// rowsOf returns the rows that are not blank, as far as it can read them.
func rowsOf(text string, separator rune) (rows []Row, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if failure, ok := errors.AsType[*csv.ParseError](err); ok {
			return rows, &Error{failure.StartLine, strayQuote}
		}
		for i, cell := range cells {
			cells[i] = unguard(strings.TrimSpace(cell))
		}
		if len(withoutEmptyEnd(cells)) > 0 {
			line, _ := reader.FieldPos(0)
			rows = append(rows, Row{line, cells})
		}
	}
}
