package extension

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"tabwire/protocol"
)

func tree(files map[string]string) fstest.MapFS {
	result := fstest.MapFS{"static/icons/a.svg": {Data: []byte("<svg/>")}}
	for name, text := range files {
		result[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return result
}

func TestTheManifestHasTheProductsVersion(t *testing.T) {
	if Version != protocol.Version {
		t.Errorf("static/manifest.json has %s and protocol.Version is %s; change both", Version, protocol.Version)
	}
}

func TestEveryEntryIsBundledWithItsImportsAndTheBuild(t *testing.T) {
	const main = `import { greet } from "../shared/greet"; console.log(greet(TABWIRE_BUILD));`
	files, err := assemble(tree(map[string]string{
		"src/worker/main.ts":  main,
		"src/page/main.ts":    main,
		"src/shared/greet.ts": `export function greet(name: string) { return "hello " + name; }`,
	}), "b123", "")
	if err != nil {
		t.Fatal(err)
	}
	if len(files) != 3 || string(files["icons/a.svg"]) != "<svg/>" {
		t.Fatalf("want two bundles and the icon, got %q", files)
	}
	for _, name := range []string{"worker.js", "page.js"} {
		if text := string(files[name]); !strings.Contains(text, `"b123"`) || !strings.Contains(text, "hello ") {
			t.Errorf("%s lacks the build or its import:\n%s", name, text)
		}
	}
	if len(files["page.js"]) >= len(files["worker.js"]) {
		t.Error("page.js is not minified")
	}
}

func TestAMissingImportIsNamed(t *testing.T) {
	_, err := assemble(tree(map[string]string{"src/worker/main.ts": `import "left-pad";`}), "b", "")
	if err == nil || !strings.Contains(err.Error(), "left-pad") {
		t.Fatalf("got %v", err)
	}
}

func TestIDOfKey(t *testing.T) {
	// SHA-256 of "test" starts 9f86d081884c7d659a2feaa0c55ad015.
	if got := IDOfKey([]byte("test")); got != "jpignaibiiemhngfjkcpokkamffknabf" {
		t.Errorf("got %s", got)
	}
}

func TestWriteMendsAFolderAndLeavesACurrentOneAlone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "extension")
	manifestPath := filepath.Join(dir, "manifest.json")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(writeFile(filepath.Join(dir, "retired.js"), nil))
	must(writeFile(filepath.Join(dir, stampName), []byte(`{"build":"old","sizes":{"retired.js":0}}`)))
	must(Write(dir))
	if _, err := os.Stat(filepath.Join(dir, "retired.js")); err == nil {
		t.Error("a file of the old build is left")
	}

	before, err := os.Stat(manifestPath)
	must(err)
	must(Write(dir))
	after, err := os.Stat(manifestPath)
	must(err)
	if !os.SameFile(before, after) {
		t.Error("a current folder was written again")
	}

	must(os.Remove(manifestPath))
	if Current(dir) {
		t.Error("a folder with no manifest counts as current")
	}
	must(Write(dir))
	data, err := os.ReadFile(manifestPath)
	must(err)
	if !bytes.Equal(data, manifestJSON) {
		t.Error("the manifest was not restored")
	}
}

func TestASessionsExtensionKeepsItsPermissionsThroughWrite(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(WriteForSessions(dir), Write(dir)); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(filepath.Join(dir, "manifest.json"))
	for _, added := range []string{"webRequestAuthProvider", gatewayOrigin} {
		if !bytes.Contains(written, []byte(added)) || bytes.Contains(manifestJSON, []byte(added)) {
			t.Errorf("%s must be in a session's manifest alone", added)
		}
	}
}
