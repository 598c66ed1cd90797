// Package oracle tests how pages are understood: roles, names, selectors, snapshots and prose.
// On real pages it compares Tabwire with Chromium's accessibility tree and with playwright-core.
package oracle

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
