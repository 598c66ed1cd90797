// Package ops tests the element table, the ops and the replies, clause by clause.
package ops

import (
	"regexp"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// stack has the extension packed, as users install it, so that nothing here leans on file access.
func stack(t *testing.T) *harness.Stack {
	t.Helper()
	return harness.Shared(t, harness.Options{Packed: true, Flags: []string{"--enable-features=WebMCP"}})
}

func open(t *testing.T, html string) *harness.Tab {
	t.Helper()
	return stack(t).OpenHTML(t, html)
}

// wantRows checks that the table holds each line exactly, after its ref.
func wantRows(t *testing.T, page harness.Reply, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !regexp.MustCompile(`(?m)^(f\d+\.)?e\d+ ` + regexp.QuoteMeta(line) + `$`).MatchString(page.Text) {
			t.Errorf("the table lacks the row: %s", line)
		}
	}
}

func wantLabels(t *testing.T, page harness.Reply, want ...string) {
	t.Helper()
	var got []string
	for _, row := range page.Rows() {
		got = append(got, row.Label)
	}
	if strings.Join(got, "|") != strings.Join(want, "|") {
		t.Errorf("the table lists %q, want %q", got, want)
	}
}

// briefly makes an op that is meant to fail give up soon.
func briefly(op harness.Args) harness.Args {
	op["timeout_ms"] = 100
	return op
}
