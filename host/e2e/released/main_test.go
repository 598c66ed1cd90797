//go:build linux

// Package released holds this build to what the release accepted and stored.
package released

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

func TestMain(m *testing.M) { harness.Main(m) }

type args = harness.Args

// account is a home as the release left it a moment ago.
type account struct {
	*harness.Home
	site *harness.Site
	root string
	// closed is the release's answer as it closed the recorded session.
	closed protocol.SessionCloseResult
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`)

// justNow moves every time forward alike, since runs lapse and recordings expire.
func justNow(text string) string {
	parse := func(written string) time.Time { return must.Get(time.Parse(time.RFC3339, written)) }
	since := time.Since(parse(slices.Max(timestamp.FindAllString(text, -1)))).Truncate(time.Second)
	return timestamp.ReplaceAllStringFunc(text, func(written string) string {
		return parse(written).Add(since).Format(time.RFC3339Nano)
	})
}

func restore(t *testing.T) *account {
	t.Parallel()
	a := &account{Home: harness.NewHome(t, "TABWIRE_SOCKET="), site: harness.Serve(t, nil)}
	a.Socket, a.root = endpoint.For("linux", a.Dir).Socket, filepath.Dir(a.Dir)
	counter := fmt.Sprintf("%.12x", sha256.Sum256([]byte(filepath.Join(a.Work, "count.yaml"))))
	stored := strings.NewReplacer("<root>", a.root, "<site>", a.site.Addr(), "<counter>", counter).Replace(read("testdata/stored.txtar"))
	for _, file := range txtar.Parse([]byte(justNow(stored))).Files {
		harness.WriteFile(t, filepath.Join(a.root, file.Name), string(file.Data))
	}
	must.Pass(t, json.Unmarshal([]byte(a.said("close.json")), &a.closed))
	for _, recording := range append(a.closed.Videos, *a.closed.Trace) {
		harness.WriteFile(t, recording.Path, read("testdata/"+filepath.Base(recording.Path)))
	}
	return a
}

func read(path string) string { return string(must.Get(os.ReadFile(path))) }

// said is something that the release printed.
func (a *account) said(name string) string {
	return strings.TrimSpace(read(filepath.Join(a.root, "said", name)))
}

// serveHTTP starts the service, whose env file has it listen, and gives its origin.
func (a *account) serveHTTP(t *testing.T) string {
	a.Serve(t)
	var link protocol.UILinkResult
	a.Dial(t).Call("ui.link", nil).Decode(&link)
	origin, _, _ := strings.Cut(link.URL, "/ui/")
	return origin
}

func succeed(t *testing.T, home *harness.Home, words ...string) string {
	t.Helper()
	exit := home.CLI(t, words...)
	if exit.Code != 0 {
		t.Fatalf("tabwire %v exited with %d", words, exit.Code)
	}
	return exit.Stdout
}

// fetch follows no redirect.
func fetch(t *testing.T, method, url string, header http.Header) (*http.Response, string) {
	t.Helper()
	request := must.Get(http.NewRequestWithContext(t.Context(), method, url, nil))
	if header != nil {
		request.Header = header
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	must.Pass(t, err)
	defer func() { _ = response.Body.Close() }()
	return response, string(must.Get(io.ReadAll(response.Body)))
}
