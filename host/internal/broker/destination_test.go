//go:build unix

package broker

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/host/internal/must"
)

func saveText(rules *fileRules, run *writtenFiles, given, text string) error {
	to, err := rules.destinationOf(given)
	if err == nil {
		err = run.check(to)
	}
	if err == nil {
		_, err = run.put(to, func(file io.Writer) error {
			_, err := io.WriteString(file, text)
			return err
		})
	}
	return err
}

// filesUnder gives the content of each regular file, by its path from the folder.
func filesUnder(folder string) map[string]string {
	files := map[string]string{}
	must.Do(filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path[len(folder)+1:]] = string(must.Get(os.ReadFile(path)))
		}
		return err
	}))
	return files
}

func TestSavedPaths(t *testing.T) {
	rules := newTree(t)
	must.Do(os.Symlink("../nothing.png", filepath.Join(rules.cwd, "dangling")))
	for given, refusal := range map[string]string{
		"a.png": "", "./sub/../b.png": "", "alias/c.png": "", "~/door/d.png": "", rules.cwd + "/e.png": "",
		"new/deeper//f g.png": "", "Ünï 名.png": "",
		"../a.png": "outside", "out/a.png": "outside", "out/../a.png": "outside", "leak": "outside", "../new/a.png": "outside",
		".a.png": "hidden", "env": "hidden", ".alias/a.png": "hidden", "fresh/.git/a.png": "hidden",
		"data/a.png": "own data", "records/new/a.png": "own data", "edge/new/a.png": "profiles",
		"ok.txt": "did not write", "pipe": "did not write", "sub": "a folder", "ok.txt/a.png": "not a directory",
		"dangling": "broken link", "dangling/a.png": "broken link", "loop": "broken link",
		"absent/../../a.png": "does not exist", "a\nb.png": "control", strings.Repeat("n", 300) + ".png": "too long",
	} {
		err := saveText(rules, &writtenFiles{}, given, "saved")
		if refusal == "" && err != nil || refusal != "" && (err == nil || !strings.Contains(err.Error(), refusal)) {
			t.Errorf("%q: got %v; want the refusal %q", given, err, refusal)
		}
	}
}

func TestNoPathWritesOutsideTheOpenFoldersOrOverAFile(t *testing.T) {
	rules := newTree(t)
	before := filesUnder(rules.home)
	folders := strings.Fields(".. .. . sub work work2 door out alias .alias .git data records profile edge loop new")
	names := strings.Fields("a.png a.png a.png ok.txt env .env leak")
	rapid.Check(t, func(t *rapid.T) {
		segments := append(rapid.SliceOfN(rapid.SampledFrom(folders), 0, 3).Draw(t, "folders"), rapid.SampledFrom(names).Draw(t, "name"))
		given := strings.Join(segments, "/")
		// The system says what the path means: a folder is open if it has a public file.
		neighbour, _ := os.ReadFile(rules.cwd + "/" + strings.Join(append(slices.Clone(segments[:len(segments)-1]), "ok.txt"), "/"))
		err := saveText(rules, &writtenFiles{}, given, "saved")
		if err != nil && string(neighbour) == "public" && strings.HasSuffix(given, "a.png") && !isHidden(given) {
			t.Fatalf("%s was refused: %v", given, err)
		}
		if meant, _ := os.ReadFile(rules.cwd + "/" + given); (err == nil) != (string(meant) == "saved") {
			t.Fatalf("%s holds %q, and got %v", given, meant, err)
		}
		after := filesUnder(rules.home)
		for name, content := range after {
			if _, old := before[name]; old {
				continue
			}
			closed := slices.ContainsFunc([]string{"data", "profile", "edge"}, func(f string) bool { return strings.HasPrefix(name, "work/"+f+"/") })
			if err != nil || content != "saved" || !strings.HasPrefix(name, "work/") || isHidden(name) || closed {
				t.Fatalf("%s (%v) wrote %s", given, err, name)
			}
			must.Do(os.Remove(filepath.Join(rules.home, name)))
			delete(after, name)
		}
		if !maps.Equal(before, after) {
			t.Fatalf("%s changed a file that was there", given)
		}
	})
}

func TestARunReplacesOnlyWhatItWroteAndNeverByHalf(t *testing.T) {
	rules, run := newTree(t), &writtenFiles{}
	path := filepath.Join(rules.cwd, "sub", "a.png")
	holds := func(step, want string, err, wantErr error) {
		t.Helper()
		if got := filesUnder(filepath.Dir(path)); !errors.Is(err, wantErr) || len(got) != 2 || got["a.png"] != want {
			t.Fatalf("%s: got %v, and the folder holds %q", step, err, got)
		}
	}
	holds("new", "one", saveText(rules, run, "sub/a.png", "one"), nil)
	holds("its own, by a link", "two", saveText(rules, run, "alias/a.png", "two"), nil)
	holds("another run's", "two", saveText(rules, &writtenFiles{}, "sub/a.png", "three"), errTaken)

	to := must.Get(rules.destinationOf("sub/a.png"))
	_, err := run.put(to, func(file io.Writer) error {
		_, _ = io.WriteString(file, "half")
		return io.ErrShortWrite
	})
	holds("a failed write", "two", err, io.ErrShortWrite)
	_, err = run.put(to, func(io.Writer) error { return os.WriteFile(path, []byte("edited"), 0o600) })
	holds("edited meanwhile", "edited", err, errTaken)
}

func FuzzATokensPathStaysInItsFolder(f *testing.F) {
	for _, seed := range []string{"a.png", "/tmp/a.png", "../a.png", `..\a.png`, "a/../../b.png", ".a.png", "a//b/./c.png", "/", "C:/a.png"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, given string) {
		to, err := destinationIn("/record/files", given)
		if err == nil && (!strings.HasPrefix(to.path(), "/record/files/") || isHidden(to.name)) {
			t.Fatalf("%q leads to %s", given, to.path())
		}
	})
}
