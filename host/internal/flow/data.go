package flow

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"tabwire/host/internal/mask"
	"tabwire/host/internal/sheet"
	"tabwire/protocol"
)

const maxDataBytes = 16 << 20

// Data is a file of rows, each of which gives the variables of one run.
type Data struct {
	Path string
	Rows []Row
	// Warnings name columns and variables that do not meet, and cells that a spreadsheet may have spoilt.
	Warnings []string

	dialect sheet.Dialect
	// columns are the variables that the file gives.
	columns []string
}

// Row is one row of the data.
type Row struct {
	Line int
	Vars Vars
	// Mistake says why it cannot run.
	Mistake error

	// id follows from its values, so that it lasts when rows are added or sorted. Equal rows are numbered after a dash.
	id string
}

var (
	// spoilt matches what a spreadsheet saves for a long number, and for a formula that failed.
	spoilt = regexp.MustCompile(`^(?:\d[.,]\d+E\+\d\d|#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!))$`)
	total  = regexp.MustCompile(`(?i)^(?:(?:grand |sub-?)?total[se]?|sum(?:me)?|gesamt|合計|合计):?$`)
	unit   = regexp.MustCompile(`^(?:|\p{Sc}|%|\(\D*\)|\[\D*\])$`)
)

// checkEnds refuses a first row of units and a last row of totals, which would be entered as any other.
func checkEnds(path string, rows []sheet.Row) error {
	first, last := rows[0], rows[len(rows)-1]
	switch {
	case len(rows) == 1:
	case !slices.ContainsFunc(first.Cells, func(cell string) bool { return !unit.MatchString(cell) }):
		return fmt.Errorf("%s:%d: this looks like a row of units; remove it, or move it down if it is to run", path, first.Line)
	case slices.ContainsFunc(last.Cells, total.MatchString) && (slices.Contains(last.Cells, "") || total.MatchString(last.Cells[0])):
		return fmt.Errorf("%s:%d: this looks like a row of totals; remove it, or move it up if it is to run", path, last.Line)
	}
	return nil
}

// LoadData reads the rows for a flow. Given are the values that all of them share.
func (f *Flow) LoadData(path string, given Vars) (*Data, error) {
	shared, err := f.declared(given)
	if err != nil {
		return nil, err
	}
	content, err := readAtMost(path, maxDataBytes)
	if err != nil {
		return nil, err
	}
	table, err := sheet.Read(content, func(name string) bool { _, known := f.variable(name); return known })
	if err != nil {
		return nil, inFile(path, err)
	}
	data := &Data{Path: path, dialect: table.Dialect}
	places, warnings, err := f.matchColumns(table.Header, shared)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, table.Header.Line, err)
	} else if len(table.Rows) == 0 {
		return nil, fmt.Errorf("%s has no rows under its header; add one for each run", path)
	} else if err := checkEnds(path, table.Rows); err != nil {
		return nil, err
	}
	data.columns = slices.SortedFunc(maps.Keys(places), func(a, b string) int { return places[a] - places[b] })
	seen := map[string]int{}
	for _, row := range table.Rows {
		own := Vars{}
		for name, place := range places {
			if own[name] = row.Cells[place]; spoilt.MatchString(own[name]) {
				warnings = append(warnings, mistake{row.Line, fmt.Sprintf(
					"%s will be %q, which looks like a spreadsheet's doing; correct the cell, and format it as text", name, own[name])})
			}
		}
		if !slices.ContainsFunc(data.columns, func(name string) bool { return own[name] != "" }) {
			warnings = append(warnings, mistake{row.Line, "this row has no value for any variable, so it is left out"})
			continue
		} else if !slices.ContainsFunc(data.columns, func(name string) bool { return own[name] != table.Header.Cells[places[name]] }) {
			return nil, fmt.Errorf("%s:%d: this row repeats the header; remove it", path, row.Line)
		}
		id := rowID(own, shared)
		seen[id]++
		maps.Copy(own, shared)
		vars, err := f.Bind(own)
		data.Rows = append(data.Rows, Row{row.Line, vars, err, fmt.Sprintf("%s-%d", id, seen[id])})
	}
	if len(data.Rows) == 0 {
		return nil, fmt.Errorf("%s has no row with a value for a variable; fill them in", path)
	}
	data.Warnings = listed(path, warnings)
	return data, nil
}

// inFile words a sheet's mistake as path:line: what to do. Other errors pass through.
func inFile(path string, err error) error {
	if mistake, ok := errors.AsType[*sheet.Error](err); ok {
		return fmt.Errorf("%s:%d: %s", path, mistake.Line, mistake.Text)
	}
	return err
}

// matchColumns gives the place of each variable that has a column.
func (f *Flow) matchColumns(header sheet.Row, shared Vars) (places map[string]int, warnings []mistake, err error) {
	places = map[string]int{}
	var others []string
	for i, title := range header.Cells {
		v, known := f.variable(title)
		_, twice := places[v.name]
		switch _, isShared := shared[v.name]; {
		case !known:
			others = append(others, title)
		case twice:
			return nil, nil, fmt.Errorf("two columns give the variable %s; rename or remove one", v.name)
		case isShared:
			return nil, nil, fmt.Errorf("both a column and --var give the variable %s; remove one", v.name)
		default:
			places[v.name] = i
		}
	}
	if len(places) == 0 {
		return nil, nil, fmt.Errorf("no column is named after a variable, as the first row must do; %s", f.suggestVar(header.Cells[0]))
	}
	for _, v := range f.vars {
		_, hasColumn := places[v.name]
		_, isShared := shared[v.name]
		switch near := protocol.Nearest(v.name, others); {
		case hasColumn || isShared:
		case near != "":
			return nil, nil, fmt.Errorf("the column %q is not quite the variable %s; rename it, or give --var %[2]s=VALUE", near, v.name)
		case v.fallback == nil:
			return nil, nil, fmt.Errorf("the variable %s has no column and no default; add a column, or give --var %[1]s=VALUE", v.name)
		default:
			warnings = append(warnings, mistake{header.Line, fmt.Sprintf("%s has no column, so every row gets its default", v.name)})
		}
	}
	return places, warnings, nil
}

// rowID takes in the shared values too, since a row that ran against one site has not run against another.
// A shared secret is left out, as it may be renewed.
func rowID(own, shared Vars) string {
	shared = maps.Clone(shared)
	maps.DeleteFunc(shared, mask.IsSecret)
	text, _ := json.Marshal([]Vars{own, shared})
	return fmt.Sprintf("r%.8x", sha256.Sum256(text))
}
