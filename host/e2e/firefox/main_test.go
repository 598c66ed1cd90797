// Package firefox is the quick set for Firefox: what only it has, and one pass over the rest.
// `make test-firefox` runs the other packages' tests on it.
package firefox

import (
	"os"
	"testing"

	"tabwire/host/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) {
	harness.Firefox = true
	harness.Main(m)
}

func stack(t *testing.T) *harness.Stack {
	t.Helper()
	return harness.Shared(t, harness.Options{Env: []string{"TABWIRE_DENY_SITES=denied.test", "TABWIRE_ALLOW_EVAL=1", "TABWIRE_UPLOAD_ROOTS=" + os.TempDir()}})
}
