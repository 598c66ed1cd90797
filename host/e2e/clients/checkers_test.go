package clients

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheConformanceSuitesGeneralScenariosPass(t *testing.T) {
	home := harness.NewHome(t, append(offline(t), "TABWIRE_HTTP_ADDR=127.0.0.1:0")...)
	home.Serve(t)
	var status protocol.StatusResult
	home.Dial(t).Call("browser_status", nil).Decode(&status)
	token := strings.TrimSpace(home.CLI(t, "token", "create", "suite").Stdout)
	// The suite cannot send a token, so this adds one and leaves its Host and Origin as they are.
	signer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: status.HTTPAddr})
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}})
	defer signer.Close()
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "dns-rebinding-protection", "server-sse-multiple-streams"} {
		shell(t, home, fmt.Sprintf("conformance server --url %s/mcp --scenario %s", signer.URL, scenario)).Matches(`\b0 failed`)
	}
}

func TestTheWorkflowsPassActionlint(t *testing.T) {
	shell(t, harness.NewHome(t, offline(t)...), fmt.Sprintf("actionlint -verbose '%s'/.github/workflows/*.yml", harness.Root(t))).
		Has("Found total 0 errors")
}

func TestTheAddOnPassesMozillasLinter(t *testing.T) {
	home := harness.NewHome(t, append(offline(t), "NO_UPDATE_NOTIFIER=1")...)
	build := exec.Command("go", "run", "./installer/internal/storezip", filepath.Join(home.Work, "t.xpi"))
	build.Dir = harness.Root(t)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// The one warning is for the op eval.
	shell(t, home, "web-ext lint --no-config-discovery --source-dir t.xpi").Matches(`errors +0\s+notices +0\s+warnings +1\s`).Has("DANGEROUS_EVAL")
}

func TestTheBundleIsValidAndItsServerAnswers(t *testing.T) {
	home := harness.NewHome(t, offline(t)...)
	build := exec.Command("go", "run", "./installer/internal/bundle", runtime.GOOS, harness.Binary(t), filepath.Join(home.Work, "t.mcpb"))
	build.Dir = harness.Root(t)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	shell(t, home, "mcpb unpack t.mcpb unpacked")
	shell(t, home, "mcpb validate unpacked/manifest.json").Has("passes")

	dir := filepath.Join(home.Work, "unpacked")
	var manifest struct {
		Server struct {
			Config struct {
				Command string
				Args    []string
			} `json:"mcp_config"`
		}
	}
	must.Pass(t, json.Unmarshal(must.Get(os.ReadFile(filepath.Join(dir, "manifest.json"))), &manifest))
	server := exec.Command(strings.Replace(manifest.Server.Config.Command, "${__dirname}", dir, 1), manifest.Server.Config.Args...)
	server.Env = home.Env
	agent := harness.ConnectMCP(t, &mcp.CommandTransport{Command: server})
	defer agent.Close()
	agent.Call("browser_status", nil).Has("service " + protocol.Version)
}
