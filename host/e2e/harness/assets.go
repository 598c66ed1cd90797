package harness

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"tabwire/host/internal/must"
)

func withLock(path string, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	return errors.Join(work(), lock.Unlock())
}

// asset returns a folder in the user's cache, which install fills the first time. The name holds the version.
func asset(t testing.TB, name string, install func(dir string) error) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	must.Pass(t, err)
	dir := filepath.Join(cache, "tabwire-test", name)
	marker := filepath.Join(dir, ".installed")
	err = withLock(dir, func() error {
		if _, err := os.Stat(marker); err == nil {
			return nil
		}
		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o750)); err != nil {
			return err
		}
		if err := install(dir); err != nil {
			return err
		}
		return os.WriteFile(marker, nil, 0o600)
	})
	if err != nil {
		t.Fatalf("cannot install %s for the tests (see docs/development.md): %v", name, err)
	}
	return dir
}

// NeedMicromamba skips the test if micromamba is missing, unless CI is set.
func NeedMicromamba(t testing.TB, wanted string) {
	t.Helper()
	if _, err := exec.LookPath("micromamba"); err != nil && os.Getenv("CI") == "" {
		t.Skipf("put micromamba on PATH to have %s installed", wanted)
	}
}

// condaAsset is the prefix into which micromamba installs packages from conda-forge.
func condaAsset(t testing.TB, name string, args ...string) string {
	t.Helper()
	NeedMicromamba(t, name)
	return filepath.Join(asset(t, name, func(dir string) error {
		_, err := output(dir, "micromamba", append([]string{"create", "-y", "-p", filepath.Join(dir, "env"), "-c", "conda-forge"}, args...)...)
		return err
	}), "env")
}

// npmAsset is a node_modules folder with the packages that a project of the checkout pins. finish is given that folder once.
func npmAsset(t testing.TB, project string, finish func(modules string) error) string {
	t.Helper()
	files := map[string][]byte{}
	for _, name := range []string{"package.json", "package-lock.json"} {
		data, err := os.ReadFile(filepath.Join(Root(t), project, name))
		must.Pass(t, err)
		files[name] = data
	}
	sum := sha256.Sum256(files["package-lock.json"])
	dir := asset(t, fmt.Sprintf("node-%x", sum[:6]), func(dir string) error {
		for name, data := range files {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
				return err
			}
		}
		if _, err := output(dir, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil || finish == nil {
			return err
		}
		return finish(filepath.Join(dir, "node_modules"))
	})
	return filepath.Join(dir, "node_modules")
}

// NodeModules is a node_modules folder with the packages of host/e2e/package.json.
func NodeModules(t testing.TB) string {
	t.Helper()
	return npmAsset(t, "host/e2e", func(modules string) error {
		// This one install script is needed: it copies the scripts and fonts that AdminLTE's pages load.
		_, err := output(filepath.Join(modules, "admin-lte"), "npm", "run", "plugins")
		return err
	})
}

// ClientsPath is a PATH with Claude Code, Codex, Gemini CLI, the checkers, and a Node that is new enough for them.
func ClientsPath(t testing.TB) string {
	t.Helper()
	modules := npmAsset(t, "host/e2e/clients/testdata", func(modules string) error {
		// This links the program for this system into place.
		_, err := output(modules, "node", "@anthropic-ai/claude-code/install.cjs")
		return err
	})
	tools := condaAsset(t, "node-22.22.3-actionlint-1.7.12", "nodejs=22.22.3", "actionlint=1.7.12")
	return strings.Join([]string{filepath.Join(modules, ".bin"), filepath.Join(tools, "bin"), os.Getenv("PATH")}, string(filepath.ListSeparator))
}

// Node prepares a CommonJS script that can require those packages.
func Node(t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command("node", append([]string{script}, args...)...)
	cmd.Env = append(os.Environ(), "NODE_PATH="+NodeModules(t))
	return cmd
}

// AdminLTE is the folder of the AdminLTE 3 template, with index.html and pages/.
func AdminLTE(t testing.TB) string {
	t.Helper()
	return filepath.Join(NodeModules(t), "admin-lte")
}

// PythonManual is the folder of Python's HTML manual: TABWIRE_TEST_PYTHON_MANUAL, or else Debian's package, unpacked.
func PythonManual(t testing.TB) string {
	t.Helper()
	if dir := os.Getenv("TABWIRE_TEST_PYTHON_MANUAL"); dir != "" {
		return dir
	}
	found, err := filepath.Glob(filepath.Join(asset(t, "python3-doc", unpackPythonManual), "usr/share/doc/python3.*/html/library"))
	if err != nil || len(found) == 0 {
		t.Fatal("the package of Python's manual holds no HTML; set TABWIRE_TEST_PYTHON_MANUAL to a copy")
	}
	return filepath.Dir(found[0])
}

// unpackPythonManual installs nothing, because slim systems leave documentation out of installs.
func unpackPythonManual(dir string) error {
	dependencies, err := output(dir, "apt-cache", "depends", "python3-doc")
	if err != nil {
		return err
	}
	manual := regexp.MustCompile(`python3\.\d+-doc`).FindString(dependencies)
	// The manual's search runs on scripts that it only links to.
	if _, err := output(dir, "apt-get", "download", manual, "libjs-jquery", "libjs-underscore", "libjs-sphinxdoc"); err != nil {
		return err
	}
	packages, err := filepath.Glob(filepath.Join(dir, "*.deb"))
	for _, file := range packages {
		_, unpackErr := output(dir, "dpkg", "-x", file, ".")
		err = errors.Join(err, unpackErr, os.Remove(file))
	}
	return err
}
