// Package harness runs the built binary against a real browser for the end-to-end tests.
//
// A typical package shares one service and browser, and gives each test a run and a tab:
//
//	func TestMain(m *testing.M) { harness.Main(m) }
//
//	func TestSave(t *testing.T) {
//		site := harness.Serve(t, harness.Pages{"/": `<button onclick="saved = true">Save</button>`})
//		tab := harness.Shared(t, harness.Options{}).Open(t, site.URL("/"))
//		tab.Act(harness.Click(tab.Page.Ref("Save")))
//		tab.Want("saved", true)
//	}
//
// Whatever takes a testing.TB ends with that test, and fails it when something goes wrong.
package harness

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/host/internal/must"
)

// Patience bounds every wait. It is long because tests share their machine and never assert on time.
var Patience = 60 * time.Second

var packageCleanups struct {
	sync.Mutex
	list []func()
}

// Main runs a package's tests, then ends what they started with Shared or ForPackage.
func Main(m *testing.M) {
	flag.DurationVar(&Patience, "patience", Patience, "how long a test waits for anything")
	m.Run()
	printRefusals()
	for _, cleanup := range slices.Backward(packageCleanups.list) {
		cleanup()
	}
}

type packageScope struct{ testing.TB }

func (packageScope) Cleanup(cleanup func()) {
	packageCleanups.Lock()
	defer packageCleanups.Unlock()
	packageCleanups.list = append(packageCleanups.list, cleanup)
}

func (packageScope) Failed() bool { return false }

// ForPackage stands in for t when starting something that must last until Main returns.
func ForPackage(t testing.TB) testing.TB { return packageScope{t} }

// Eventually waits until the condition holds.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// WriteFile writes a file, with its folders, and returns its path.
func WriteFile(t testing.TB, path, content string) string {
	t.Helper()
	must.Pass(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must.Pass(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Root is the checkout's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := findRoot()
	must.Pass(t, err)
	return dir
}

var findRoot = sync.OnceValues(func() (string, error) {
	module, err := output("", "go", "env", "GOMOD")
	return filepath.Dir(module), err
})

// Binary is the tabwire under test: TABWIRE_TEST_BINARY, or else a build of this checkout.
// Go's test cache cannot see that build, so run these tests with -count=1.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildBinary()
	must.Pass(t, err)
	return path
}

var buildBinary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("TABWIRE_TEST_BINARY"); path != "" {
		return filepath.Abs(path)
	}
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, ".cache", "e2e", "tabwire")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	return path, withLock(path, func() error {
		_, err := output(root, "go", "build", "-buildvcs=false", "-o", path, "./host/cmd/tabwire")
		return err
	})
})

// output runs a program in dir and returns what it printed.
func output(dir, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, stderr.String())
	}
	return strings.TrimSpace(string(stdout)), nil
}
