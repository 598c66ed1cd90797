package harness

import (
	"os"
	"path/filepath"
	"testing"
)

// make runs this before the suite, so that no other test spends its time on downloads.
func TestAssetsInstall(t *testing.T) {
	for _, file := range []string{
		filepath.Join(AdminLTE(t), "pages", "examples", "login.html"),
		filepath.Join(AdminLTE(t), "plugins", "jquery", "jquery.min.js"),
		filepath.Join(NodeModules(t), "playwright-core", "package.json"),
		filepath.Join(PythonManual(t), "library", "stdtypes.html"),
		filepath.Join(PythonManual(t), "_static", "searchtools.js"),
		filepath.Join(PythonManual(t), "searchindex.js"),
	} {
		if _, err := os.Stat(file); err != nil {
			t.Error(err)
		}
	}
	t.Run("Gitea", func(t *testing.T) { StartGitea(t).Register(t, "ada") })
	t.Run("JupyterLab", func(t *testing.T) { StartJupyter(t) })
	t.Run("Streamlit", func(t *testing.T) { StartStreamlit(t, "") })
}
