//go:build unix

package endpoint

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/adrg/xdg"
)

func TestAMovedEnvFileIsFoundWithoutItsVariable(t *testing.T) {
	home := t.TempDir()
	moved := filepath.Join(home, "dotfiles", appName, "env")
	write(moved, "", 0o600)
	t.Cleanup(xdg.Reload)
	t.Setenv(homeVariable, home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "dotfiles"))
	xdg.Reload()
	must(0, must(Default()).prepare())

	t.Setenv("XDG_CONFIG_HOME", "")
	xdg.Reload()
	usual := For(runtime.GOOS, home).EnvFile
	for _, given := range []string{"", usual} {
		if got := must(WithEnvFile(given)).EnvFile; got != moved {
			t.Errorf("given %q, it reads %s", given, got)
		}
	}
	must(0, os.Remove(moved))
	if got := must(Default()).EnvFile; got != usual {
		t.Errorf("with that file gone, it reads %s", got)
	}
}
