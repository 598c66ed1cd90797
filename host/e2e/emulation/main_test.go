// Package emulation tests what a tab is made to believe, what answers its requests, and that both end.
package emulation

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

var options = harness.Options{Env: []string{
	"TABWIRE_ALLOW_EVAL=1", "TABWIRE_DENY_SITES=denied.test", "TABWIRE_SESSION_ALLOW=127.0.0.1:*",
}}

func stack(t *testing.T) *harness.Stack {
	t.Helper()
	return harness.Shared(t, options)
}

func emulate(pairs ...any) args { return harness.Op("emulate", "", pairs...) }

func mock(glob string, pairs ...any) args {
	return harness.Op("mock", "", append(pairs, "url", glob)...)
}

// server answers "real" under /api/, and counts what gets there.
type server struct {
	*harness.Site
	reached *atomic.Int32
}

func serve(t *testing.T, pages harness.Pages) server {
	t.Helper()
	s := server{harness.Serve(t, pages), new(atomic.Int32)}
	s.HandleFunc("/api/", func(w http.ResponseWriter, _ *http.Request) {
		s.reached.Add(1)
		w.Header().Set("Cache-Control", "no-store")
		_, _ = fmt.Fprint(w, "real")
	})
	return s
}

func (s server) wantReached(t *testing.T, want int32) {
	t.Helper()
	if got := s.reached.Load(); got != want {
		t.Errorf("%d requests reached the server, want %d", got, want)
	}
}

// get is a script for what a request answers.
func get(url string) string {
	return `fetch(` + harness.JS(url) + `).then(answer => answer.text(), () => "failed")`
}

// refused checks that Firefox names the capability that it lacks, and leaves the page as it was. It is false on Chromium.
func refused(t *testing.T, capability string) bool {
	t.Helper()
	if !harness.Firefox {
		return false
	}
	tab := stack(t).Open(t, serve(t, harness.Pages{"/": responsive}).URL("/"))
	state := `Promise.all([` + beliefs + `, ` + screen + `, ` + get("/api/x") + `])`
	before := tab.Eval(state)
	tab.Refuses(t, capability, map[string]args{"emulate": everything, "mock": mock("/api/*", "body", "made up")}[capability])
	tab.Want(state, before)
	return true
}
