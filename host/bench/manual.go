package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	figuresStart = "<!-- figures: written by the benchmark -->\n"
	figuresEnd   = "<!-- end of figures -->\n"
)

// writeManual replaces the figures in performance.md, and the chart beside it.
func writeManual(docs string, results *Results) error {
	path := filepath.Join(docs, "performance.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	head, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), figuresStart)
	_, tail, found := strings.Cut(rest, figuresEnd)
	if !found {
		return fmt.Errorf("%s must hold the lines %q and %q", path, figuresStart, figuresEnd)
	}
	figures := "\n![Time and tokens of each step, by tool](performance.svg)\n\n" + results.markdown(false) + "\n"
	return errors.Join(
		os.WriteFile(filepath.Join(docs, "performance.svg"), []byte(results.svg()), 0o644),
		os.WriteFile(path, []byte(head+figuresStart+figures+figuresEnd+tail), 0o644),
	)
}
