package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"tabwire/protocol/wire"

	"github.com/spf13/cobra"
)

// wantsJSON reports the --json flag, which every command has.
func wantsJSON(cmd *cobra.Command) bool {
	asJSON, _ := cmd.Root().PersistentFlags().GetBool("json")
	return asJSON
}

// printResult prints text, or with --json the whole result.
func printResult(cmd *cobra.Command, text string, result any) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, result)
	}
	return printText(cmd, text)
}

// printText prints lines on standard output.
func printText(cmd *cobra.Command, text string) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), printable(strings.TrimSuffix(text, "\n")))
	return err
}

// printNote prints lines on standard error.
func printNote(cmd *cobra.Command, text string) {
	_, _ = fmt.Fprintln(cmd.ErrOrStderr(), printable(strings.TrimSuffix(text, "\n")))
}

// printJSON prints a value, or raw JSON, on one line.
func printJSON(cmd *cobra.Command, value any) error {
	line, err := wire.Marshal(value)
	if err != nil {
		return err
	}
	return printText(cmd, string(line))
}

// printable keeps text from steering a terminal. Control characters other than newline and tab
// become JSON's escapes, so that JSON text keeps its meaning.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// alignColumns keeps each cell to its place, whatever white space it holds.
func alignColumns(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.Join(strings.Fields(cell), " ")
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush()
	return text.String()
}
