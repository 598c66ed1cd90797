package harness

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/internal/must"
)

const activePortFile = "DevToolsActivePort"

// DevTools is a test's own connection to a browser, for judging pages by their state.
type DevTools struct {
	// Endpoint is the browser's WebSocket address, which Playwright's connectOverCDP also takes.
	Endpoint string

	*connection
}

// ConnectDevTools connects to a browser that runs on the profile with --remote-debugging-port=0.
func ConnectDevTools(t testing.TB, profileDir string) *DevTools {
	t.Helper()
	var portAndPath []string
	Eventually(t, "the DevTools port", func() bool {
		data, _ := os.ReadFile(filepath.Join(profileDir, activePortFile))
		portAndPath = strings.Fields(string(data))
		return len(portAndPath) == 2
	})
	endpoint := "ws://127.0.0.1:" + portAndPath[0] + portAndPath[1]
	return &DevTools{Endpoint: endpoint, connection: dial(context.Background(), t, endpoint)}
}

// Send sends a command to the browser itself, and decodes the answer into result unless that is nil.
func (d *DevTools) Send(t testing.TB, method string, params Args, result any) {
	t.Helper()
	must.Pass(t, d.call("", method, params, result))
}

func (d *DevTools) targets() ([]*Target, error) {
	var result struct{ TargetInfos []*Target }
	err := d.call("", "Target.getTargets", nil, &result)
	return result.TargetInfos, err
}

func (d *DevTools) eval(target *Target, expression string, asGesture bool) (json.RawMessage, error) {
	session, err := target.attach()
	if err != nil {
		return nil, err
	}
	defer session.Detach()
	return session.eval(expression, asGesture)
}

func (d *DevTools) close(target *Target) {
	_ = d.call("", "Target.closeTarget", Args{"targetId": target.ID}, nil)
}

func (d *DevTools) crash(target *Target) error {
	// The command never answers.
	_, err := d.post(target.Attach().id, "Page.crash", nil)
	return err
}

// Find waits for a page, cross-site frame or worker whose URL contains part.
func (d *DevTools) Find(t testing.TB, part string) *Target {
	t.Helper()
	return findTarget(t, d, part)
}
