package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestTheOpenerGetsALinkThatWorksOnce(t *testing.T) {
	bin := t.TempDir()
	opener := harness.WriteFile(t, filepath.Join(bin, "xdg-open"), "#!/bin/sh\necho \"$1\" > \"$0.link\"\n")
	must.Pass(t, os.Chmod(opener, 0o700))
	home := harness.NewHome(t)
	home.Serve(t)
	printed := strings.TrimSpace(home.With("DISPLAY=:99", "PATH="+bin).CLI(t, "ui").Stdout)
	var opened []byte
	harness.Eventually(t, "the opener", func() bool {
		opened, _ = os.ReadFile(opener + ".link")
		return len(opened) > 0
	})
	signsIn := func(link string) bool {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.TrimSpace(link), nil)
		must.Pass(t, err)
		response, err := http.DefaultTransport.RoundTrip(request)
		must.Pass(t, err)
		must.Pass(t, response.Body.Close())
		return len(response.Cookies()) > 0
	}
	if !signsIn(string(opened)) {
		t.Error("the opener's link does not work")
	}
	if signsIn(string(opened)) {
		t.Error("the opener's link works twice")
	}
	if !signsIn(printed) {
		t.Error("the printed link does not work")
	}
}
