package harness

import (
	"cmp"
	"io"
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"testing"

	"tabwire/host/internal/must"
)

// Pages maps paths to their content, in which {{port}} stands for the site's port.
// A path with no extension is HTML, and gets a doctype if it has none.
type Pages map[string]string

// Site is a loopback web server. More handlers can be added to it at any time.
type Site struct {
	*http.ServeMux
	Port int
}

// Serve starts a site with these pages.
func Serve(t testing.TB, pages Pages) *Site {
	t.Helper()
	site := &Site{ServeMux: http.NewServeMux()}
	server := httptest.NewServer(site)
	t.Cleanup(func() {
		// Unlike server.Close, this does not wait for streams that a tab still holds open.
		_ = server.Config.Close()
	})
	site.Port = server.Listener.Addr().(*net.TCPAddr).Port
	for name, content := range pages {
		site.Add(name, content)
	}
	return site
}

// ServeDir starts a site that serves a folder.
func ServeDir(t testing.TB, dir string) *Site {
	t.Helper()
	site := Serve(t, nil)
	site.Mount("/", dir)
	return site
}

// Add serves one more page.
func (s *Site) Add(name, content string) {
	kind := cmp.Or(mime.TypeByExtension(path.Ext(name)), "text/html; charset=utf-8")
	content = strings.ReplaceAll(content, "{{port}}", strconv.Itoa(s.Port))
	if strings.HasPrefix(kind, "text/html") && !strings.HasPrefix(strings.ToLower(content), "<!doctype") {
		content = "<!doctype html>" + content
	}
	if strings.HasSuffix(name, "/") {
		name += "{$}"
	}
	s.HandleFunc(name, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		_, _ = io.WriteString(w, content)
	})
}

// Mount serves a folder under a prefix such as "/npm/".
func (s *Site) Mount(prefix, dir string) {
	s.Handle(prefix, http.StripPrefix(strings.TrimSuffix(prefix, "/"), http.FileServer(http.Dir(dir))))
}

// Addr is the site's host:port, as TABWIRE_SESSION_ALLOW takes it.
func (s *Site) Addr() string { return "127.0.0.1:" + strconv.Itoa(s.Port) }

// URL is the address of a path.
func (s *Site) URL(path string) string { return "http://" + s.Addr() + path }

// On is the address of a path under a name such as "shop.test". To the browser each name is a site of its own.
func (s *Site) On(host, path string) string {
	return "http://" + net.JoinHostPort(host, strconv.Itoa(s.Port)) + path
}

// FreeAddr is a loopback host:port that nothing listens on at this moment.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.Pass(t, err)
	must.Pass(t, listener.Close())
	return listener.Addr().String()
}

// answers tells whether a server is up at the address.
func answers(url string) bool {
	response, err := http.Get(url)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// Morph is a script for pages. It redraws as a framework with index keys does: nodes stay, and their content moves.
const Morph = `
function morph(old, next) {
  if (old.nodeName !== next.nodeName) return old.replaceWith(next);
  if (old.nodeType === 3) { if (old.data !== next.data) old.data = next.data; return }
  for (const {name, value} of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.localName === "input") { old.value = next.value; old.checked = next.checked }
  const children = [...next.childNodes];
  while (old.childNodes.length > children.length) old.lastChild.remove();
  children.forEach((child, n) => old.childNodes[n] ? morph(old.childNodes[n], child) : old.append(child));
}
`
