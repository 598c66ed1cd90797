//go:build linux

// Package install_test follows a user from the package to a driven tab, and back to nothing.
package install_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
	"tabwire/protocol/endpoint"
)

func TestMain(m *testing.M) { harness.Main(m) }

// account is an ordinary user with a copy of the binary outside the checkout, and the usual socket.
type account struct {
	*harness.Home
	paths  endpoint.Paths
	binary string
	// profile is Chromium's usual data folder.
	profile string
}

func newAccount(t *testing.T) *account {
	t.Helper()
	home := harness.NewHome(t, "TABWIRE_SOCKET=")
	a := &account{Home: home, paths: endpoint.For("linux", home.Dir), profile: filepath.Join(home.Dir, ".config/chromium")}
	a.Socket = a.paths.Socket
	a.binary = filepath.Join(a.Work, "usr/bin/tabwire")
	must.Pass(t, os.Chmod(filepath.Dir(a.Dir), 0o755))
	return a
}

// putBinary replaces the binary in one step, as a package manager does.
func (a *account) putBinary(t *testing.T, content []byte) {
	t.Helper()
	must.Pass(t, os.MkdirAll(filepath.Dir(a.binary), 0o755))
	must.Pass(t, os.WriteFile(a.binary+".new", content, 0o755))
	must.Pass(t, os.Rename(a.binary+".new", a.binary))
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must.Pass(t, err)
	return data
}

// anotherBuild changes a comment in the embedded extension, which makes a new build of both it and the binary.
func anotherBuild(t *testing.T, binary []byte) []byte {
	t.Helper()
	source := read(t, filepath.Join(harness.Root(t), "extension/src/protocol.gen.ts"))
	if !bytes.Contains(binary, source) || !bytes.Contains(source, []byte("// ")) {
		t.Fatal("the binary does not hold that source with a comment to change")
	}
	return bytes.Replace(binary, source, bytes.Replace(source, []byte("// "), []byte("///"), 1), 1)
}

func (a *account) command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = a.Env, a.Work
	must.Pass(t, harness.AsOrdinaryUser(cmd, a.Dir, a.Work, a.Temp))
	return cmd
}

func (a *account) try(t *testing.T, args ...string) (output string, status int) {
	t.Helper()
	cmd := a.command(t, a.binary, args...)
	data, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must.Pass(t, err)
	}
	return string(data), cmd.ProcessState.ExitCode()
}

// want runs tabwire, and checks its exit status and that it printed every part.
func (a *account) want(t *testing.T, status int, command string, parts ...string) string {
	t.Helper()
	output, got := a.try(t, strings.Fields(command)...)
	for _, part := range append(parts, "") {
		if got != status || !strings.Contains(output, part) {
			t.Fatalf("tabwire %s: want status %d and %q, got %d:\n%s", command, status, part, got, output)
		}
	}
	return output
}

// await runs tabwire until it prints part.
func (a *account) await(t *testing.T, command, part string) (output string) {
	t.Helper()
	defer func() { t.Logf("$ tabwire %s\n%s", command, output) }()
	harness.Eventually(t, part, func() bool {
		output, _ = a.try(t, strings.Fields(command)...)
		return strings.Contains(output, part)
	})
	return output
}

// startChromium starts the browser on its usual profile, with no flag that concerns extensions.
func (a *account) startChromium(t *testing.T) *harness.Process {
	t.Helper()
	program, err := launcher.Find(os.Getenv("TABWIRE_CHROME"))
	must.Pass(t, err)
	if !strings.Contains(filepath.Base(program), "chromium") {
		t.Skip("only Chromium adds the extension by itself")
	}
	cmd := a.command(t, program, "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--password-store=basic", "--log-level=3", "--ozone-platform=x11", harness.ResolverFlag, "about:blank")
	cmd.Env = append(cmd.Env, "DISPLAY="+harness.Xvfb(t))
	browser := harness.Spawn(t, cmd)
	t.Cleanup(browser.Stop)
	return browser
}

// traces lists what in the browser's folders and the service manager's is named after one of ours.
func (a *account) traces(ours ...string) []string {
	var found []string
	_ = filepath.WalkDir(filepath.Join(a.Dir, ".config"), func(path string, entry fs.DirEntry, err error) error {
		for _, name := range ours {
			if err == nil && strings.Contains(entry.Name(), name) {
				found = append(found, path)
			}
		}
		return nil
	})
	return found
}
