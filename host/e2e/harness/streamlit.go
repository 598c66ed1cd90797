package harness

import (
	"net"
	"path/filepath"
	"testing"

	"tabwire/host/internal/must"
)

// Streamlit is a server that runs one script.
type Streamlit struct {
	// URL is its address with no slash at the end, and Dir the folder that the script runs in.
	URL, Dir string
}

// StartStreamlit serves a Python script, and asks nothing of the network.
func StartStreamlit(t testing.TB, script string) *Streamlit {
	t.Helper()
	dir, addr := shortTempDir(t), FreeAddr(t)
	s := &Streamlit{URL: "http://" + addr, Dir: dir}
	ip, port, err := net.SplitHostPort(addr)
	must.Pass(t, err)
	// With no address given, it would ask a public service for the machine's own.
	cmd := pythonCommand(t, dir, "streamlit", "run", WriteFile(t, filepath.Join(dir, "app.py"), script),
		"--server.address", ip, "--server.port", port, "--browser.serverAddress", ip, "--server.headless", "true",
		"--browser.gatherUsageStats", "false", "--server.fileWatcherType", "none", "--client.toolbarMode", "minimal")
	Spawn(t, cmd).Await(t, "Streamlit", func() bool { return answers(s.URL + "/_stcore/health") })
	return s
}
