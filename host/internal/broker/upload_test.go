//go:build unix

package broker

import (
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"tabwire/host/internal/must"
	"tabwire/protocol"
)

// newTree makes a home whose only root is work. Just the files named ok.txt under it may be uploaded.
func newTree(t *testing.T) *fileRules {
	home := must.Get(filepath.EvalSymlinks(t.TempDir()))
	in := func(name string) string { return filepath.Join(home, name) }
	for content, names := range map[string][]string{
		"public": {"work/ok.txt", "work/sub/ok.txt", "work/Local State/ok.txt"},
		"secret": {
			"ok.txt", "work2/ok.txt", "work2/sub/ok.txt", "work/.git/ok.txt", "work/.env", "work/data/ok.txt",
			"work/profile/ok.txt", "work/profile/NativeMessagingHosts/" + protocol.HostName + ".json",
			"work/edge/Local State", "work/edge/ok.txt", "work/edge/sub/ok.txt",
			"work/firefox/cookies.sqlite", "work/firefox/ok.txt", "work/foxes/profiles.ini", "work/foxes/new/ok.txt",
		},
	} {
		for _, name := range names {
			must.Do(os.MkdirAll(filepath.Dir(in(name)), 0o700))
			must.Do(os.WriteFile(in(name), []byte(content), 0o600))
		}
	}
	for name, target := range map[string]string{
		"work/out": "../work2/sub", "work/env": ".env", "work/.alias": "sub", "work/alias": "sub", "work/loop": "loop",
		"work/leak": "../ok.txt", "work/records": "data", "door": "work",
	} {
		must.Do(os.Symlink(target, in(name)))
	}
	must.Do(syscall.Mkfifo(in("work/pipe"), 0o600))
	rules := &fileRules{home: home, cwd: in("work"), protected: []string{in("work/data")}}
	rules.setRoots([]string{in("door")})
	return rules
}

func TestUploadPaths(t *testing.T) {
	rules := newTree(t)
	for given, refusal := range map[string]string{
		"ok.txt": "", "./sub/../ok.txt": "", "alias/ok.txt": "", "~/door/ok.txt": "", rules.cwd + "/ok.txt": "",
		"../ok.txt": "outside", "../work2/ok.txt": "outside", "leak": "outside", "out/ok.txt": "outside",
		"out/../ok.txt": "outside",
		".env":          "hidden", "env": "hidden", ".git/ok.txt": "hidden", ".alias/ok.txt": "hidden", ".git/../ok.txt": "hidden",
		"data/ok.txt": "own data", "records/ok.txt": "own data", "profile/ok.txt": "profiles",
		"edge/Local State": "profiles", "edge/sub/ok.txt": "profiles", "Local State/ok.txt": "",
		"firefox/ok.txt": "profiles", "foxes/new/ok.txt": "profiles",
		"sub": "not a regular file", "pipe": "not a regular file", "": "not a regular file",
		"missing.txt": "no such file", "loop": "cannot be read", "a\x00b": "cannot be read",
	} {
		file, _, err := rules.resolve(given)
		if refusal == "" && (err != nil || file.Name != "ok.txt" || file.Size != 6 || file.MimeType != "text/plain") ||
			refusal != "" && (err == nil || !strings.Contains(err.Error(), refusal)) {
			t.Errorf("%q: got %+v, %v; want the refusal %q", given, file, err, refusal)
		}
	}
}

func TestNoPathReachesASecretOrMissesAPublicFile(t *testing.T) {
	rules := newTree(t)
	folders := strings.Fields(".. .. . sub work work2 door out alias .alias .git data records profile edge loop")
	rapid.Check(t, func(t *rapid.T) {
		segments := rapid.SliceOfN(rapid.SampledFrom(folders), 0, 3).Draw(t, "folders")
		segments = append(segments, rapid.SampledFrom([]string{"ok.txt", "ok.txt", "env", ".env", "leak"}).Draw(t, "file"))
		given := strings.Join(segments, "/")
		content, _ := os.ReadFile(rules.cwd + "/" + given) // The system says what the path means.
		want := string(content) == "public" && !slices.Contains(segments, ".alias") && !slices.Contains(segments, ".git")
		if _, _, err := rules.resolve(given); (err == nil) != want {
			t.Fatalf("%s holds %q, and got %v", given, content, err)
		}
	})
}

func TestHomeAndTheTopFolderAreNoDefaultRoots(t *testing.T) {
	tree := newTree(t)
	for cwd, want := range map[string]bool{"/": false, tree.home: false, "": false, tree.cwd: true} {
		rules := fileRules{home: tree.home, cwd: cwd}
		if rules.setRoots(nil); slices.Contains(rules.roots, cwd) != want || len(rules.roots) == 0 {
			t.Errorf("in %q the roots are %q", cwd, rules.roots)
		}
	}
	none := fileRules{home: tree.home, cwd: tree.cwd}
	if none.setRoots([]string{}); len(none.roots) > 0 {
		t.Errorf("roots narrowed to none became %q", none.roots)
	}
}

func TestTheExtensionReadsOnlyWhatACallInFlightListed(t *testing.T) {
	tree := newTree(t)
	in := func(name string) string { return filepath.Join(tree.cwd, name) }
	content := bytes.Repeat([]byte("0123456789"), pieceBytes/4)
	must.Do(os.WriteFile(in("stall.bin"), content, 0o600))
	must.Do(os.WriteFile(in("huge.bin"), nil, 0o600))
	must.Do(os.Truncate(in("huge.bin"), protocol.MaxUploadBytes+1))

	r := newRig(t, Timing{}, nil)
	f := r.browser("p", 1)
	paths := []string{"stall.bin", "ok.txt", ".env", "huge.bin"}
	done := r.agent(hello{Cwd: tree.cwd}).later(t.Context(), protocol.MethodAct, args{"ops": args{"op": "upload", "ref": "e1", "paths": paths}})
	call := receive(t, f.calls)
	if !strings.Contains(call.Files[".env"].Refusal, "hidden") || !strings.Contains(call.Files["huge.bin"].Refusal, "200 MB") ||
		!slices.Contains(call.UploadRoots, tree.cwd) {
		t.Errorf("got %+v", call)
	}
	read := func(from *fake, id, name string, offset int) ([]byte, error) {
		var piece protocol.LinkReadResult
		err := from.ask(protocol.LinkReadFile, protocol.LinkReadParams{Call: id, Path: in(name), Offset: int64(offset)}, &piece)
		return must.Get(base64.StdEncoding.DecodeString(piece.Data)), err
	}
	refused := func(why string, from *fake, id, name string) {
		t.Helper()
		if _, err := read(from, id, name, 0); !protocol.IsKind(err, protocol.KindUploadRefused) {
			t.Errorf("%s: got %v", why, err)
		}
	}
	var got []byte
	for piece := must.Get(read(f, call.ID, "stall.bin", 0)); len(piece) > 0; piece = must.Get(read(f, call.ID, "stall.bin", len(got))) {
		got = append(got, piece...)
	}
	if !bytes.Equal(got, content) {
		t.Errorf("read %d bytes of %d", len(got), len(content))
	}
	refused("not listed", f, call.ID, "sub/ok.txt")
	refused("listed and refused", f, call.ID, ".env")
	refused("another call", f, "other", "ok.txt")
	refused("another browser", r.browser("other", 0), call.ID, "ok.txt")
	must.Do(os.Rename(in("env"), in("ok.txt")))
	refused("replaced by a link", f, call.ID, "ok.txt")
	f.proceed <- struct{}{}
	must.Do(receive(t, done))
	refused("after the call", f, call.ID, "stall.bin")
}
