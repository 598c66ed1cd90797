package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// pythonPackages are what conda-forge is asked for.
var pythonPackages = []string{"python=3.12", "jupyterlab=4.6.4", "ipykernel=7.4.0", "streamlit=1.65.0"}

// pythonCommand prepares a program of those packages, which sees nothing of the user's own setup.
func pythonCommand(t testing.TB, home, program string, args ...string) *exec.Cmd {
	t.Helper()
	name := strings.ReplaceAll(strings.Join(pythonPackages, "-"), "=", "")
	bin := filepath.Join(condaAsset(t, name, pythonPackages...), "bin")
	cmd := exec.Command(filepath.Join(bin, program), args...)
	cmd.Dir = home
	cmd.Env = []string{"HOME=" + home, "LANG=C.UTF-8", "PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")}
	return cmd
}
