// Package apps does everyday jobs in JupyterLab and Streamlit as an agent would, by the refs and labels of the replies.
// Each test is judged by what the application's server has: its files, its API, or the values that its script got.
package apps

import (
	"os"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// awaitText is the op wait. Both applications answer over a WebSocket, which settling does not wait for.
func awaitText(text string) harness.Args {
	return harness.Op("wait", "", "text", text, "timeout_ms", 30_000)
}

// awaitRow observes until the table has a row with this label, and returns the table.
func awaitRow(t *testing.T, tab *harness.Tab, label string) harness.Reply {
	t.Helper()
	var page harness.Reply
	harness.Eventually(t, "the row "+label, func() bool {
		page = tab.Observe()
		if len(page.Where(func(row harness.Row) bool { return row.Label == label })) > 0 {
			return true
		}
		time.Sleep(200 * time.Millisecond)
		return false
	})
	return page
}

// awaitFile waits until a file holds exactly this.
func awaitFile(t *testing.T, path, want string) {
	t.Helper()
	last := ""
	harness.Eventually(t, path+" to hold "+want, func() bool {
		data, _ := os.ReadFile(path)
		if string(data) != last {
			last = string(data)
			t.Logf("%s holds %s", path, last)
		}
		return last == want
	})
}
