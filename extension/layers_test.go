package extension

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const chromiumDriver = "worker/chromium/"

// sourceFiles maps the path of each TypeScript source within src to its text.
func sourceFiles(t *testing.T) map[string]string {
	t.Helper()
	root := os.DirFS("src")
	files := map[string]string{}
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".ts") || strings.HasSuffix(name, ".test.ts") {
			return err
		}
		text, err := fs.ReadFile(root, name)
		files[name] = string(text)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d sources: %v", len(files), err)
	}
	return files
}

var relativeImport = regexp.MustCompile(`from "(\.[^"]*)"`)

// importsOf counts imports of types too.
func importsOf(name, text string) []string {
	var names []string
	for _, match := range relativeImport.FindAllStringSubmatch(text, -1) {
		names = append(names, path.Join(path.Dir(name), match[1])+".ts")
	}
	return names
}

func TestOnlyTheChromiumDriverNamesTheDevToolsProtocol(t *testing.T) {
	protocol := regexp.MustCompile(`devtools-protocol|chrome\.debugger|"[A-Z][A-Za-z]+\.[a-z][A-Za-z]+"`)
	naming := 0
	for name, text := range sourceFiles(t) {
		found := protocol.FindString(text)
		if strings.HasPrefix(name, chromiumDriver) {
			naming += len(found)
			continue
		}
		if found != "" {
			t.Errorf("%s names %s; give the Driver a method for what it needs", name, found)
		}
		for _, imported := range importsOf(name, text) {
			if strings.HasPrefix(imported, chromiumDriver) && name != "worker/browser-driver.ts" {
				t.Errorf("%s imports %s; only browser-driver.ts chooses a driver", name, imported)
			}
		}
	}
	if naming == 0 {
		t.Error("the pattern finds nothing even in the driver")
	}
}

func TestNoRingOfImportsRunsThroughATabOrADriver(t *testing.T) {
	files := sourceFiles(t)
	for start := range files {
		if !regexp.MustCompile(`^worker/(tab|driver|chromium|firefox)/`).MatchString(start) {
			continue
		}
		seen := map[string]bool{}
		for trails := [][]string{{start}}; len(trails) > 0; trails = trails[1:] {
			last := trails[0][len(trails[0])-1]
			for _, next := range importsOf(last, files[last]) {
				trail := append(slices.Clone(trails[0]), next)
				if next == start {
					t.Errorf("a ring: %s", strings.Join(trail, " → "))
				} else if !seen[next] {
					seen[next] = true
					trails = append(trails, trail)
				}
			}
		}
	}
}
