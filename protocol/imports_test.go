package protocol

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each part may import only those after it, so that the contract and the extension build without the service.
var layers = []string{"host", "installer", "extension", "protocol"}

// sources returns the text of each file under a folder of the project whose name has the suffix.
func sources(t *testing.T, folder, suffix string) map[string]string {
	t.Helper()
	project, texts := os.DirFS(".."), map[string]string{}
	err := fs.WalkDir(project, folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, suffix) {
			return err
		}
		text, err := fs.ReadFile(project, name)
		texts[name] = string(text)
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("read %d files of %s: %v", len(texts), folder, err)
	}
	return texts
}

func TestImportsRunOneWay(t *testing.T) {
	for rank, layer := range layers {
		for name, text := range sources(t, layer, ".go") {
			file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
			if err != nil {
				t.Fatal(err)
			}
			for _, spec := range file.Imports {
				path := strings.Split(strings.Trim(spec.Path.Value, `"`), "/")
				if path[0] == "tabwire" && slices.Index(layers, path[1]) < rank {
					t.Errorf("%s imports %s, but imports run %s", name, spec.Path.Value, strings.Join(layers, " → "))
				}
			}
		}
	}
}

func TestNothingRegistersItselfOnImport(t *testing.T) {
	for _, layer := range layers {
		for name, text := range sources(t, layer, ".go") {
			if strings.Contains(text, "\nfunc init()") && !strings.HasSuffix(name, "_test.go") {
				t.Errorf("%s has an init function; call that code from where its part is built", name)
			}
		}
	}
	// Biome indents all but a module's own statements.
	statement := regexp.MustCompile(`(?m)^(import "|(void|await|new|for|if|while|try) |[\w$]+(\??\.[\w$]+)*(\(| = )).*`)
	for name, text := range sources(t, "extension/src", ".ts") {
		// The shield is no feature: it defines the names that every other module of the page is compiled to use.
		if strings.HasPrefix(path.Base(name), "main.") || strings.HasSuffix(name, ".test.ts") || strings.HasPrefix(name, "extension/src/page/shield.") {
			continue
		}
		if line := statement.FindString(text); line != "" {
			t.Errorf("%s runs %q on import; export a function, and call it from main.ts", name, line)
		}
	}
}
