package harness

import (
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"tabwire/host/internal/must"
)

// Jupyter is a JupyterLab server on an empty folder. Its files and its API tell what really happened.
type Jupyter struct {
	// Dir is the folder that it shows, and in which its terminals start.
	Dir string

	url, token string
}

// StartJupyter starts a server that asks nothing of the network. Its terminals run sh, with the prompt "ready> ".
func StartJupyter(t testing.TB) *Jupyter {
	t.Helper()
	home, addr := shortTempDir(t), FreeAddr(t)
	j := &Jupyter{Dir: filepath.Join(home, "files"), url: "http://" + addr, token: rand.Text()}
	must.Pass(t, os.Mkdir(j.Dir, 0o700))
	ip, port, err := net.SplitHostPort(addr)
	must.Pass(t, err)
	config := WriteFile(t, filepath.Join(home, "config.json"), JS(Args{
		"IdentityProvider": Args{"token": j.token},
		"ServerApp": Args{
			"ip": ip, "port": json.Number(port), "port_retries": 0, "root_dir": j.Dir, "allow_root": true, "log_level": "WARN",
			"terminado_settings": Args{"shell_command": []string{"sh"}},
			// The search for language servers takes seconds.
			"jpserver_extensions": Args{"jupyter_lsp": false},
		},
		"LabApp": Args{
			"open_browser": false, "expose_app_in_browser": true, "news_url": nil, "extension_manager": "readonly",
			"check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
		},
	}))
	for plugin, settings := range map[string]Args{
		"apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": false},
		// Otherwise a terminal's screen is only pixels, where the browser has WebGL.
		"terminal-extension/plugin": {"screenReaderMode": true},
	} {
		WriteFile(t, filepath.Join(home, ".jupyter/lab/user-settings/@jupyterlab", plugin+".jupyterlab-settings"), JS(settings))
	}
	cmd := pythonCommand(t, home, "jupyter-lab", "--config", config)
	cmd.Dir, cmd.Env = j.Dir, append(cmd.Env, "PS1=ready> ")
	server := Spawn(t, cmd)
	// Killed outright, it would leave its kernels and shells behind.
	t.Cleanup(server.Stop)
	server.Await(t, "JupyterLab", func() bool { return answers(j.URL("/api/status")) })
	return j
}

// URL is the address of a path, with the token that lets one in.
func (j *Jupyter) URL(path string) string { return j.url + path + "?token=" + j.token }

// API decodes the answer to a GET of a path under /api.
func (j *Jupyter) API(t testing.TB, path string, result any) {
	t.Helper()
	response, err := http.Get(j.URL("/api" + path))
	must.Pass(t, err)
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("JupyterLab answered %s with %s", path, response.Status)
	}
	must.Pass(t, json.NewDecoder(response.Body).Decode(result))
}
