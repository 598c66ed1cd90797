package flow

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tabwire/host/internal/disk"
	"tabwire/host/internal/sheet"
	"tabwire/protocol"
)

// resultsVersion is the format of a results file. Each line states it, since a spreadsheet keeps nothing but cells.
const resultsVersion = 1

// Results is the file that says how each row ended. It is replaced in one step at each change, so it is always whole.
type Results struct {
	path    string
	lock    *flock.Flock
	dialect sheet.Dialect
	// header keeps any columns that a person has added.
	header []string
	lines  []*resultLine
	byID   map[string]*resultLine
}

type resultLine struct {
	sheet.Row
	// encoded is nil after a change.
	encoded []byte
}

// OpenResults reads the file if there is one, gives it a line for each row, and keeps other runs from it until Close.
// It writes nothing yet.
func (f *Flow) OpenResults(path string, data *Data, dataDir string) (*Results, error) {
	r := &Results{path: realPath(path), dialect: data.dialect, byID: map[string]*resultLine{}}
	if err := os.MkdirAll(countsDir(dataDir), 0o700); err != nil {
		return nil, err
	}
	r.lock = flock.New(filepath.Join(countsDir(dataDir), fmt.Sprintf("%.12x.lock", sha256.Sum256([]byte(r.path)))))
	if locked, err := r.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another run is writing %s; wait for it to end", path)
	}
	flowName := filepath.Base(f.Path)
	err := r.read(flowName)
	if err == nil {
		err = r.follow(data, flowName)
	}
	if err != nil {
		r.Close()
		return nil, inFile(path, err)
	}
	return r, nil
}

// Close lets another run have the file.
func (r *Results) Close() { _ = r.lock.Unlock() }

func isOwnColumn(name string) bool {
	return slices.Contains([]string{"status", "id", "flow", "version"}, strings.ToLower(name))
}

func mistakeAt(line int, format string, args ...any) error {
	return &sheet.Error{Line: line, Text: fmt.Sprintf(format, args...)}
}

func (r *Results) read(flowName string) error {
	if info, err := os.Stat(r.path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	} else if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; name one for --results", r.path)
	}
	content, err := os.ReadFile(r.path)
	if err != nil {
		return err
	}
	table, err := sheet.Read(content, isOwnColumn)
	if r.header = table.Header.Cells; r.header != nil && min(r.column("status"), r.column("id"), r.column("flow"), r.column("version")) < 0 {
		return mistakeAt(1, "this is not a file of results, so it is left alone; name a new file for --results")
	} else if err != nil {
		return err
	}
	r.dialect = table.Dialect
	for _, row := range table.Rows {
		line := &resultLine{Row: row}
		switch id, status := r.cell(line, "id"), r.status(line); {
		case r.cell(line, "version") != strconv.Itoa(resultsVersion):
			return mistakeAt(row.Line, "this line has version %.20q and this Tabwire reads version %d; upgrade Tabwire, or undo the edit",
				r.cell(line, "version"), resultsVersion)
		case r.cell(line, "flow") != flowName:
			return mistakeAt(row.Line, "this is a result of %.60q; name another file for --results, or correct the flow column if you renamed it",
				r.cell(line, "flow"))
		case !slices.Contains(statuses, status):
			return mistakeAt(row.Line, "the status cannot be %.20q; %s", status, protocol.Suggest(status, statuses))
		case r.byID[id] != nil:
			return mistakeAt(row.Line, "line %d has the same id; remove one", r.byID[id].Line)
		default:
			r.lines, r.byID[id] = append(r.lines, line), line
		}
	}
	return nil
}

// follow puts the lines in the order of the rows. Those of rows that ran and have left the data come last.
func (r *Results) follow(data *Data, flowName string) error {
	columns := []string{"row", "status"}
	for _, name := range data.columns {
		columns = append(columns, "vars."+name)
	}
	for _, name := range append(columns, "step", "message", "time", "run", "flow", "id", "version") {
		if r.column(name) < 0 {
			r.header = append(r.header, name)
		}
	}
	earlier, current, firstNew := r.lines, map[string]bool{}, 0
	r.lines = nil
	for _, row := range data.Rows {
		if current[row.id] = true; r.byID[row.id] == nil {
			r.byID[row.id], firstNew = &resultLine{}, cmp.Or(firstNew, row.Line)
			r.set(r.byID[row.id], "status", StatusPending, "flow", flowName, "id", row.id, "version", strconv.Itoa(resultsVersion))
		}
		line := r.byID[row.id]
		r.set(line, "row", strconv.Itoa(row.Line))
		shown := row.Vars.Shown()
		for _, name := range data.columns {
			r.set(line, "vars."+name, shown[name])
		}
		r.lines = append(r.lines, line)
	}
	for _, line := range earlier {
		id := r.cell(line, "id")
		values, _, _ := strings.Cut(id, "-")
		switch twin := r.byID[values+"-1"]; {
		case current[id]:
		case current[values+"-1"] && isSettled(r.status(twin)) != isSettled(r.status(line)):
			return mistakeAt(line.Line, "%s has lost one of several equal rows, which ended differently; put it back, or delete this line "+
				"and correct the status on line %d", data.Path, twin.Line)
		case !isSettled(r.status(line)):
		case firstNew > 0:
			return mistakeAt(line.Line, "this row has run and is no longer in %s, whose line %d is new, so it could run twice; "+
				"change it or --var back, or else delete this line or name another file for --results", data.Path, firstNew)
		default:
			r.set(line, "row", "")
			r.lines = append(r.lines, line)
		}
	}
	return nil
}

func (r *Results) column(name string) int {
	return slices.IndexFunc(r.header, func(title string) bool { return strings.EqualFold(title, name) })
}

func (r *Results) cell(line *resultLine, name string) string {
	if i := r.column(name); i >= 0 && i < len(line.Cells) {
		return line.Cells[i]
	}
	return ""
}

func (r *Results) status(line *resultLine) string { return strings.ToLower(r.cell(line, "status")) }

// set takes names and values by turns.
func (r *Results) set(line *resultLine, pairs ...string) {
	line.Cells, line.encoded = append(line.Cells, make([]string, len(r.header)-len(line.Cells))...), nil
	for pair := range slices.Chunk(pairs, 2) {
		line.Cells[r.column(pair[0])] = pair[1]
	}
}

// earlier is how a row stands in the file. With no file, no row has run.
func (r *Results) earlier(row Row) Ending {
	if r == nil {
		return Ending{Row: row.Line, Status: StatusPending}
	}
	line := r.byID[row.id]
	return Ending{Row: row.Line, Status: r.status(line), Step: r.cell(line, "step"), Message: r.cell(line, "message"), Run: r.cell(line, "run")}
}

// record returns once the ending is on the disk.
func (r *Results) record(row Row, ending Ending) error {
	if r == nil {
		return nil
	}
	r.set(r.byID[row.id], "status", ending.Status, "step", ending.Step, "message", strings.Join(strings.Fields(ending.Message), " "),
		"run", ending.Run, "time", time.Now().Format(time.RFC3339))
	content := r.dialect.AppendRow(r.dialect.Start(), r.header)
	for _, line := range r.lines {
		if line.encoded == nil {
			line.encoded = r.dialect.AppendRow(nil, line.Cells)
		}
		content = append(content, line.encoded...)
	}
	if err := disk.Replace(r.path, content); err != nil {
		return fmt.Errorf("cannot write %s (%w); check its folder, close it in any spreadsheet, and run again", r.path, err)
	}
	// After a power cut the folder could still name the file that says the row is yet to run. Windows has no such call.
	if dir, err := os.Open(filepath.Dir(r.path)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}
