package extension

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

var (
	seed    = flag.Uint("seed", 1, "the seed of generated inputs, from 1")
	scale   = flag.Uint("scale", 1, "how many times the usual number of inputs each property gets")
	explore = flag.Duration("explore", 0, "how long to fuzz each target for")
)

func eachSourceFile(t *testing.T, visit func(name string, isTest bool)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS("."), "src", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".ts") {
			visit(name, strings.HasSuffix(name, ".test.ts"))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// TestTypeScript runs each src/**/NAME.test.ts under node, as a subtest named by its path.
func TestTypeScript(t *testing.T) {
	ran := 0
	eachSourceFile(t, func(name string, isTest bool) {
		if isTest {
			ran++
			t.Run(strings.TrimPrefix(name, "src/"), func(t *testing.T) { runUnderNode(t, name) })
		}
	})
	if ran == 0 {
		t.Error("found no tests")
	}
}

func runUnderNode(t *testing.T, name string) {
	t.Parallel()
	script := filepath.Join(t.TempDir(), "test.mjs")
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{name}, Outfile: script, Write: true, Bundle: true, Sourcemap: api.SourceMapInline,
		Platform: api.PlatformNode, Format: api.FormatESModule, Target: api.ES2023,
		Define: map[string]string{"TABWIRE_BUILD": `"test"`}, Inject: []string{"testing/browser.ts"},
	})
	if len(result.Errors) > 0 {
		t.Fatal(strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{Kind: api.ErrorMessage}), ""))
	}
	node := exec.CommandContext(t.Context(), "node", "--enable-source-maps", "--test-reporter=spec", script)
	node.Env = append(os.Environ(), fmt.Sprint("SEED=", *seed), fmt.Sprint("SCALE=", *scale), fmt.Sprint("FUZZ_MS=", explore.Milliseconds()))
	output, err := node.CombinedOutput()
	if err != nil {
		t.Errorf("node: %v", err)
	}
	t.Logf("\n%s", output)
}

func TestEverySourceIsEmbeddedAndNoTest(t *testing.T) {
	eachSourceFile(t, func(name string, isTest bool) {
		if _, err := fs.Stat(sources, name); (err == nil) == isTest {
			t.Errorf("%s: embedded is %t; mend the go:embed patterns in extension.go", name, err == nil)
		}
	})
}
