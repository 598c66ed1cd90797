package sessions

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// companyProxy takes every request to one site of the test's, whatever host it names.
type companyProxy struct {
	addr  string
	mu    sync.Mutex
	asked []string
}

func serveProxy(t *testing.T, site *harness.Site) *companyProxy {
	p := &companyProxy{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		p.asked = append(p.asked, r.Method+" "+r.Host)
		p.mu.Unlock()
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic bWU6cEBzcw==" || strings.HasPrefix(r.Host, "staff."):
			w.WriteHeader(http.StatusProxyAuthRequired)
		case strings.HasPrefix(r.Host, "games."):
			w.WriteHeader(http.StatusForbidden)
		case r.Method != http.MethodConnect:
			site.ServeHTTP(w, r)
		default:
			far := must.Get(new(net.Dialer).DialContext(r.Context(), "tcp", site.Addr()))
			near, _, _ := http.NewResponseController(w).Hijack()
			defer func() { _, _ = near.Close(), far.Close() }()
			_, _ = io.WriteString(near, "HTTP/1.0 200 Connection established\r\n\r\n")
			go func() { _, _ = io.Copy(near, far) }()
			_, _ = io.Copy(far, near)
		}
	}))
	t.Cleanup(server.Close)
	p.addr = server.Listener.Addr().String()
	return p
}

// Go asks no DNS server about a name in .onion, so these are names that only the proxy knows.
func TestASessionGoesThroughTheNetworksProxyAndStillRefuses(t *testing.T) {
	shop, target := serveShop(t), listen(t)
	shop.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			_ = conn.Write(r.Context(), websocket.MessageText, []byte("tunnelled"))
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	})
	proxy := serveProxy(t, shop.Site)
	agent := serve(t, "HTTPS_PROXY=http://me:p%40ss@"+proxy.addr, "NO_PROXY=.direct.onion", allowing(shop.Site)).Dial(t)
	open := func(url string) harness.Reply { return agent.Try("browser.navigate", args{"url": url}) }

	page := agent.Call("browser.open", args{"url": "http://shop.onion/"})
	agent.Call("browser.act", args{"ops": []any{
		harness.Op("type", page.Ref("Email"), "text", "a@shop.example"), harness.Click(page.Ref("Create account")),
	}}).Has("Welcome aboard")
	if shop.mu.Lock(); shop.posted.Get("email") != "a@shop.example" {
		t.Errorf("the shop got %v", shop.posted)
	}
	shop.mu.Unlock()
	agent.Call("browser.act", eval(`new Promise((r) => new WebSocket("ws://shop.onion/socket").onmessage = (e) => r(e.data))`)).Has("tunnelled")

	open("https://games.onion/").Refused("load_failed").Has("the proxy " + proxy.addr + " answered 403")
	open("http://staff.onion/").Refused("load_failed").Has("wants a user and password").Lacks("p%40ss", "p@ss")
	open("http://a.direct.onion/").Refused("load_failed").Lacks("proxy")
	open("http://shop.onion:8080/").Refused("address_refused")
	open("http://" + target.at("localhost")).Refused("address_refused")
	open(shop.URL("/")).Has("Sign up")
	target.wantNothing(t)

	proxy.mu.Lock()
	defer proxy.mu.Unlock()
	slices.Sort(proxy.asked)
	want := "CONNECT games.onion:443,CONNECT shop.onion:80,GET shop.onion,GET staff.onion,POST shop.onion"
	// The browser may try HTTPS first.
	asked := slices.DeleteFunc(slices.Compact(proxy.asked), func(line string) bool {
		return line == "CONNECT shop.onion:443" || line == "CONNECT staff.onion:443"
	})
	if got := strings.Join(asked, ","); got != want {
		t.Errorf("the proxy was asked %s", got)
	}
}

func TestWhateverTheBrowserTakesForHTTPPassesTheGateway(t *testing.T) {
	const chunk = "d\r\n<h1>Odd</h1>\n\r\n0\r\n\r\n"
	answers := map[string]string{
		"/no-colon": "Just words\r\nContent-Length: 12\r\n\r\n<h1>Odd</h1>",
		"/twice":    "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n" + chunk,
		"/identity": "Transfer-Encoding: identity\r\nContent-Length: 12\r\n\r\n<h1>Odd</h1>",
		"/bare-lf":  "Transfer-Encoding: chunked\n\nc\n<h1>Odd</h1>\n0\n\n",
		"/50%-off":  "Content-Length: 12\r\n\r\n<h1>Odd</h1>",
	}
	server := must.Get(new(net.ListenConfig).Listen(t.Context(), "tcp4", "127.0.0.1:0"))
	t.Cleanup(func() { _ = server.Close() })
	go func() {
		for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
			go func() {
				defer func() { _ = conn.Close() }()
				var path string
				for lines := bufio.NewScanner(conn); lines.Scan() && lines.Text() != ""; {
					_, _ = fmt.Sscanf(lines.Text(), "GET %s", &path)
				}
				_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n"+answers[path])
			}()
		}
	}()
	agent := serve(t, "TABWIRE_SESSION_ALLOW="+server.Addr().String()).Dial(t)
	agent.Call("browser.open", nil)
	for path := range answers {
		agent.Call("browser.navigate", args{"url": "http://" + server.Addr().String() + path}).Has(`heading "Odd"`)
	}
}

func TestAPlainSiteIsUsedAsWithNoGateway(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": "<h1>Plain</h1>"})
	site.HandleFunc("/count", func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		_, _ = fmt.Fprintf(w, "%d bytes", size)
	})
	site.HandleFunc("/peer", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RemoteAddr) })
	site.HandleFunc("/hinted", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusEarlyHints)
		_, _ = io.WriteString(w, "after hints")
	})
	site.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: while open\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	site.HandleFunc("/early", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 413 No\r\nContent-Length: 9\r\nConnection: close\r\n\r\ntoo large")
		_ = conn.Close()
	})
	begun := make(chan struct{}, 1)
	site.HandleFunc("/begun", func(http.ResponseWriter, *http.Request) { begun <- struct{}{} })
	site.HandleFunc("/torn", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\nContent-Type: text/csv\r\n\r\nhalf of it")
		<-begun
		_, _ = conn.(*net.TCPConn).SetLinger(0), conn.Close()
	})
	agent := serve(t, allowing(site)).Dial(t)
	agent.Call("browser.open", args{"url": site.URL("/")})
	const upload = `{method: "POST", body: new Uint8Array(20e6)}`
	for script, want := range map[string]string{
		`fetch("/count", ` + upload + `).then((r) => r.text())`:                            "20000000 bytes",
		`fetch("/early", ` + upload + `).then((r) => r.text())`:                            "too large",
		`fetch("/hinted").then((r) => r.text())`:                                           "after hints",
		`new Promise((r) => new EventSource("/events").onmessage = (e) => r(e.data))`:      "while open",
		`fetch("/torn").then((r) => (fetch("/begun"), r.text())).catch(() => "broke off")`: "broke off",
		`(async () => { const peers = new Set(); for (let i = 0; i < 20; i++) peers.add(await (await fetch("/peer")).text());
			return peers.size < 10 ? "kept alive" : peers.size })()`: "kept alive",
	} {
		agent.Call("browser.act", eval(script)).Has(want)
	}
}

func TestAProxyThatIsDownIsNamedWithTheWayOut(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(proxy.Close)
	serve(t, "HTTPS_PROXY="+proxy.URL).Dial(t).Try("browser.open", args{"url": "https://shop.onion/"}).
		Refused("load_failed").Has("gave no answer", "TABWIRE_PROXY").Lacks("its server is up")
}
