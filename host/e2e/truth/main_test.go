// Package truth holds replies to what really happened, on the kinds of page where that is hard.
package truth

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
