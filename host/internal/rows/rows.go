// Package rows makes CSV and JSON of what the op extract took, a row at a time.
package rows

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"tabwire/host/internal/sheet"
	"tabwire/protocol"
)

// WriteCSV writes a spool of rows that ends in a protocol.RowsEnd. Columns of which none has a name get no header.
func WriteCSV(dst io.Writer, spool io.ReadSeeker) error {
	end, err := endOf(spool)
	if err != nil {
		return err
	}
	line := header(end)
	if _, err := dst.Write(line); err != nil {
		return err
	}
	return eachRow(spool, func(row []string) error {
		line = sheet.AppendRow(line[:0], inOrder(row, end))
		_, err := dst.Write(line)
		return err
	})
}

// WriteJSON writes the spool as a list of objects, one on a line, whose members are in the columns' order.
func WriteJSON(dst io.Writer, spool io.ReadSeeker) error {
	end, err := endOf(spool)
	if err != nil {
		return err
	}
	names := distinct(end.Names)
	line := bytes.NewBufferString("[")
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	put := func(text, after string) {
		_ = encoder.Encode(text) // Neither a string nor a buffer can fail.
		line.Truncate(line.Len() - 1)
		line.WriteString(after)
	}
	opening := "\n{"
	err = eachRow(spool, func(row []string) error {
		line.WriteString(opening)
		for i, text := range inOrder(row, end) {
			if i > 0 {
				line.WriteByte(',')
			}
			put(names[i], ":")
			put(text, "")
		}
		line.WriteByte('}')
		opening = ",\n{"
		_, err := line.WriteTo(dst)
		return err
	})
	if err == nil {
		_, err = fmt.Fprintf(dst, "%s\n]\n", line)
	}
	return err
}

// ForReply gives the lines that WriteCSV would write.
func ForReply(params protocol.LinkCSVParams) (protocol.LinkCSVResult, error) {
	result := protocol.LinkCSVResult{Head: string(header(params.Columns)), Rows: []string{}}
	for _, row := range params.Rows {
		result.Rows = append(result.Rows, string(sheet.AppendRow(nil, inOrder(row, params.Columns))))
	}
	return result, nil
}

func header(end protocol.RowsEnd) []byte {
	if cmp.Or(end.Names...) == "" {
		return nil
	}
	return sheet.AppendRow(nil, distinct(end.Names))
}

// distinct gives each column a name of its own, as most readers of either format need.
func distinct(given []string) []string {
	names := make([]string, 0, len(given))
	for i, name := range given {
		base := cmp.Or(name, fmt.Sprint("column ", i+1))
		name = base
		for n := 2; slices.Contains(names, name) || name != given[i] && slices.Contains(given, name); n++ {
			name = fmt.Sprint(base, " ", n)
		}
		names = append(names, name)
	}
	return names
}

// inOrder gives a text for each column, also for those that were met after the row.
func inOrder(row []string, end protocol.RowsEnd) []string {
	texts := make([]string, len(end.Slots))
	for i, slot := range end.Slots {
		if slot >= 0 && slot < len(row) {
			texts[i] = row[slot]
		}
	}
	return texts
}

func endOf(spool io.ReadSeeker) (end protocol.RowsEnd, err error) {
	err = eachLine(spool, '{', func(line []byte) error { return json.Unmarshal(line, &end) })
	if err == nil && (end.Slots == nil || len(end.Slots) != len(end.Names)) {
		err = errors.New("the rows came without their columns")
	}
	return end, err
}

func eachRow(spool io.ReadSeeker, use func(row []string) error) error {
	return eachLine(spool, '[', func(line []byte) error {
		var row []string
		if err := json.Unmarshal(line, &row); err != nil {
			return err
		}
		return use(row)
	})
}

// eachLine goes through the lines that begin with this byte.
func eachLine(spool io.ReadSeeker, first byte, use func(line []byte) error) error {
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	lines := bufio.NewScanner(spool)
	lines.Buffer(nil, protocol.MaxSavedBytes)
	for lines.Scan() {
		if line := lines.Bytes(); len(line) > 0 && line[0] == first {
			if err := use(line); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}
