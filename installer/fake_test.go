package installer

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kardianos/service"

	"tabwire/protocol/endpoint"
)

const manifestFile = "NativeMessagingHosts/dev.tabwire.host.json"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// tree lists every file and folder below dir.
func tree(t *testing.T, dir string) []string {
	t.Helper()
	var names []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	}))
	return names
}

// account is a fake machine with a binary to install.
type account struct {
	*Machine
	binary string
	keys   fakeRegistry
}

func newAccount(t *testing.T, system string) account {
	t.Helper()
	root := t.TempDir()
	home := filepath.Join(root, "Zoë & Ōta 100%")
	a := account{binary: put(t, filepath.Join(home, "My Prögrams", "tabwire"), "#!/bin/sh\n"), keys: fakeRegistry{}}
	a.Machine = &Machine{
		OS: system, Paths: endpoint.For(system, home), Root: root, ProgramDirs: []string{filepath.Join(root, "programs")},
		BrowsersDir: filepath.Join(home, map[string]string{
			linux: ".config", macOS: "Library/Application Support", windows: "AppData/Local",
		}[system]),
		Registry: a.keys,
		Getenv:   func(string) string { return "" },
		Folder:   os.DirFS,
		Manager:  func() service.System { return nil },
	}
	// The home's own path is too long for a socket.
	a.Socket = filepath.Join(os.TempDir(), fmt.Sprintf("tabwire-absent-%d.sock", os.Getpid()))
	must(t, os.MkdirAll(a.BrowsersDir, 0o700))
	return a
}

func (a account) hasRun(t *testing.T, dataDirs ...string) {
	t.Helper()
	for _, dir := range dataDirs {
		put(t, filepath.Join(a.BrowsersDir, dir, "Local State"), "{}")
	}
}

func (a account) install(t *testing.T, options Options) *Report {
	t.Helper()
	options.Binary = a.binary
	report, err := a.Install(options)
	must(t, err)
	return report
}

func (a account) uninstall(t *testing.T, purge bool) *Report {
	t.Helper()
	report, err := a.Uninstall(t.Context(), purge)
	must(t, err)
	return report
}

// registered lists the folders that hold a manifest.
func (a account) registered(t *testing.T) []string {
	t.Helper()
	var dirs []string
	for _, name := range tree(t, a.Home) {
		if dir, ok := strings.CutSuffix(name, "/"+manifestFile); ok {
			dir, err := filepath.Rel(a.BrowsersDir, filepath.Join(a.Home, dir))
			must(t, err)
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}

type fakeRegistry map[string]string

func (r fakeRegistry) Get(key string) (string, error) {
	if value, ok := r[key]; ok {
		return value, nil
	}
	return "", fs.ErrNotExist
}

func (r fakeRegistry) Set(key, value string) error {
	r[key] = value
	return nil
}

func (r fakeRegistry) Delete(key string) error {
	_, err := r.Get(key)
	delete(r, key)
	return err
}

// fakeLaunchd writes an agent where the library would, which it does only when built for macOS.
type fakeLaunchd struct {
	service.System
	home string
}

func (l fakeLaunchd) New(_ service.Interface, config *service.Config) (service.Service, error) {
	text, _ := config.Option["LaunchdConfig"].(string)
	return fakeAgent{path: filepath.Join(l.home, "Library/LaunchAgents", config.Name+".plist"), text: text}, nil
}

type fakeAgent struct {
	service.Service
	path, text string
}

func (a fakeAgent) Install() error {
	if exists(a.path) {
		return fs.ErrExist
	}
	return writeFile(a.path, []byte(a.text))
}

func (a fakeAgent) Uninstall() error { return os.Remove(a.path) }

func (fakeAgent) Stop() error { return nil }
