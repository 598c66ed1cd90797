package web_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

// wrapBrowser writes a program that runs the real browser with these words before its own arguments.
func wrapBrowser(t *testing.T, name, words string) string {
	browser, err := launcher.Find(os.Getenv("TABWIRE_CHROME"))
	must.Pass(t, err)
	path := harness.WriteFile(t, filepath.Join(t.TempDir(), name), fmt.Sprintf("#!/bin/sh\nexec '%s' %s \"$@\"\n", browser, words))
	must.Pass(t, os.Chmod(path, 0o700))
	return path
}

func TestUIOpensABrowserThatIsSignedIn(t *testing.T) {
	home := harness.NewHome(t)
	home.Serve(t)
	shown := filepath.Join(home.Temp, "shown.html")
	opener := wrapBrowser(t, "xdg-open", fmt.Sprintf(`> '%s' --headless --no-sandbox --disable-background-networking '%s' --dump-dom`,
		shown, harness.ResolverFlag))
	if exit := home.With("DISPLAY=none", "PATH="+filepath.Dir(opener)+":"+os.Getenv("PATH")).CLI(t, "ui"); exit.Code != 0 || exit.Stderr != "" {
		t.Fatalf("%+v", exit)
	}
	harness.Eventually(t, "the browser to show the list", func() bool {
		html, _ := os.ReadFile(shown)
		return strings.Contains(string(html), "No sessions yet")
	})
}

func TestAnHTTPSPageIsInItsRecordings(t *testing.T) {
	server := httptest.NewTLSServer(harness.Serve(t, harness.Pages{
		"/":         `<title>Vault</title><link rel="stylesheet" href="site.css"><h1>Shut</h1><button onclick="document.querySelector('h1').textContent = location.protocol">Open</button>`,
		"/site.css": `h1 { color: rgb(1, 2, 3) }`,
	}))
	t.Cleanup(server.Close)
	key := sha256.Sum256(server.Certificate().RawSubjectPublicKeyInfo)
	trusting := wrapBrowser(t, "browser", "--ignore-certificate-errors-spki-list="+base64.StdEncoding.EncodeToString(key[:]))
	home := harness.NewHome(t, allowLoopback, "TABWIRE_CHROME="+trusting)
	home.Serve(t)
	agent := home.Dial(t)
	agent.Call("browser.open", args{"url": server.URL, "trace": true, "record_video": true})
	agent.Call("browser.click", args{"selector": "text=Open"})
	var closed protocol.SessionCloseResult
	agent.Call("browser.close", nil).Decode(&closed)
	server.Close()

	viewer := visit(t, shared(t), closed.Trace.URL)
	viewer.pick("click")
	viewer.pick("After")
	viewer.Await(`(() => {
		const heading = document.querySelector("iframe.snapshot-visible").contentDocument.querySelector("h1");
		return heading.textContent === "https:" && heading.ownerDocument.defaultView.getComputedStyle(heading).color === "rgb(1, 2, 3)";
	})()`)
	viewer.pick("Network")
	viewer.AwaitText(".grid-view-cell", "site.css")
	visit(t, shared(t), closed.Videos[0].URL).Await(`document.querySelector("video").videoWidth === 1280`)
}
