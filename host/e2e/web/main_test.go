// Package web_test uses the page of sessions and the trace viewer in a real browser.
package web_test

import (
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

type args = harness.Args

func TestMain(m *testing.M) {
	if os.Getenv("TABWIRE_TEST_BINARY") == "" {
		// The harness builds the binary, which embeds the viewer only once that has been fetched.
		if output, err := exec.Command("make", "-C", "../../..", "viewer").CombinedOutput(); err != nil {
			log.Fatalf("make viewer: %v\n%s", err, output)
		}
	}
	harness.Main(m)
}

const allowLoopback = "TABWIRE_SESSION_ALLOW=127.0.0.1:*,localhost:*"

func shared(t *testing.T) *harness.Stack {
	return harness.Shared(t, harness.Options{Env: []string{allowLoopback}})
}

func signInLink(t *testing.T, home *harness.Home) string {
	return strings.TrimSpace(home.CLI(t, "ui", "--no-open").Stdout)
}

// page is a tab that the user has opened.
type page struct {
	*harness.Target
	input *harness.Session
}

func visit(t *testing.T, stack *harness.Stack, url string) page {
	target := stack.Browser.TabTarget(t, stack.Browser.UserOpens(t, url))
	return page{target, target.Attach()}
}

var keyCodes = map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "ArrowDown": 40}

func (p page) press(keys ...string) {
	for _, key := range keys {
		event := args{"type": "keyDown", "key": key, "windowsVirtualKeyCode": keyCodes[key]}
		if key == "Enter" {
			event["text"] = "\r"
		} else if len(key) == 1 {
			event["text"] = key
		}
		p.input.Send("Input.dispatchKeyEvent", event, nil)
		event["type"] = "keyUp"
		p.input.Send("Input.dispatchKeyEvent", event, nil)
	}
}

// tabTo presses Tab until the element has focus.
func (p page) tabTo(t *testing.T, selector string) {
	t.Helper()
	for range 30 {
		if p.Eval("document.activeElement.matches("+harness.JS(selector)+")") == true {
			return
		}
		p.press("Tab")
	}
	t.Fatalf("Tab never reaches %s", selector)
}

// fetch has no cookies. Its header is a name and a value, if any.
func fetch(t *testing.T, url string, header ...string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	must.Pass(t, err)
	request.Close = true
	if header != nil {
		request.Header.Set(header[0], header[1])
		request.Host = request.Header.Get("Host")
	}
	response, err := http.DefaultClient.Do(request)
	must.Pass(t, err)
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	must.Pass(t, err)
	return response.StatusCode, string(content)
}
