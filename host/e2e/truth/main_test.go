// Package truth holds replies to what really happened, on the kinds of page where that is hard.
package truth

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func open(t *testing.T, html string) *harness.Tab {
	t.Helper()
	return harness.Shared(t, harness.Options{}).OpenHTML(t, html)
}

func visit(t *testing.T, url string) *harness.Tab {
	t.Helper()
	return harness.Shared(t, harness.Options{}).Open(t, url)
}
