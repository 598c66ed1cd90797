// Package clients runs real MCP clients against a scripted model, and other people's checkers on what Tabwire ships.
package clients

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// offline is the environment of a program that may reach loopback alone: its proxy refuses everything.
func offline(t *testing.T) []string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	t.Cleanup(proxy.Close)
	env := []string{"PATH=" + harness.ClientsPath(t), "NO_PROXY=127.0.0.1,localhost", "no_proxy=127.0.0.1,localhost"}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		env = append(env, name+"="+proxy.URL, strings.ToLower(name)+"="+proxy.URL)
	}
	return env
}

// shell runs a line as a user would type it in this home, and fails the test unless it succeeds.
func shell(t *testing.T, home *harness.Home, line string) harness.Reply {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*harness.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", "exec "+line)
	cmd.Env, cmd.Dir, cmd.WaitDelay = home.Env, home.Work, time.Second
	output, err := cmd.CombinedOutput()
	if t.Logf("$ %s\n%.4000s", line, output); err != nil {
		t.Fatal(err)
	}
	return harness.TextReply(t, string(output))
}
