package endpoint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// FuzzEnvFile holds that a file reads the same however it is saved, and that a value reads the same in quotes.
func FuzzEnvFile(f *testing.F) {
	for _, seed := range []string{"export a=b # c\n\n# d\nB: \"x #1\" C=“y”\n", "A=$HOME/a 'b # c' #d", "set A=1", "A=\"b"} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "env")
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) ([]Assignment, error) {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			return ReadAssignments(path, "/home/ada")
		}
		want, err := read(text)
		if err != nil || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\uFEFF") {
			return
		}
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, saved := range []string{"\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), wide, strings.ReplaceAll(text, "\n", " \n")} {
			if got, err := read(saved); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%q is read as %v, %v; want %v", saved, got, err, want)
			}
		}
		for _, a := range want {
			got, err := parseLine(`N="` + a.Value + `" # why`)
			if !strings.Contains(a.Value, `"`) && (err != nil || len(got) != 1 || got[0].Value != a.Value) {
				t.Fatalf("in quotes, %q is read as %v, %v", a.Value, got, err)
			}
		}
	})
}
