package sessions

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/egress"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

// listener is the test's own loopback port, on which it counts whatever arrives.
type listener struct {
	port     uint16
	tcp, udp atomic.Int32
}

func listen(t *testing.T) *listener {
	var config net.ListenConfig
	for {
		stream, err := config.Listen(t.Context(), "tcp4", "127.0.0.1:0")
		must.Pass(t, err)
		t.Cleanup(func() { _ = stream.Close() })
		packets, err := config.ListenPacket(t.Context(), "udp4", stream.Addr().String())
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = packets.Close() })
		l := &listener{port: netip.MustParseAddrPort(stream.Addr().String()).Port()}
		go func() {
			for conn, err := stream.Accept(); err == nil; conn, err = stream.Accept() {
				l.tcp.Add(1)
				_ = conn.Close()
			}
		}()
		go func() {
			buffer := make([]byte, 2048)
			for _, _, err := packets.ReadFrom(buffer); err == nil; _, _, err = packets.ReadFrom(buffer) {
				l.udp.Add(1)
			}
		}()
		return l
	}
}

func (l *listener) at(host string) string { return fmt.Sprintf("%s:%d", host, l.port) }

func (l *listener) wantNothing(t *testing.T) {
	t.Helper()
	if tcp, udp := l.tcp.Load(), l.udp.Load(); tcp+udp > 0 {
		t.Errorf("the listener got %d connections and %d packets", tcp, udp)
	}
}

// routes each try to reach an address, and settle once the browser has given up or succeeded.
const routes = `
const settled = (target, ...events) => new Promise((done) => events.forEach((e) => target.addEventListener(e, done)));
const element = async (tag, src) => {
  const added = document.body.appendChild(Object.assign(document.createElement(tag), { src }));
  await settled(added, "load", "error");
  added.remove();
};
const peer = async (urls) => {
  const connection = new RTCPeerConnection({ iceServers: [{ urls, username: "u", credential: "p" }] });
  connection.createDataChannel("x");
  const gathered = new Promise((done) => (connection.onicecandidate = (e) => e.candidate ?? done()));
  await connection.setLocalDescription();
  await gathered;
};
const routes = {
  frame: (at) => element("iframe", "http://" + at),
  image: (at) => element("img", "http://" + at),
  script: (at) => element("script", "http://" + at),
  fetch: (at) => fetch("http://" + at, { mode: "no-cors" }),
  secure: (at) => fetch("https://" + at, { mode: "no-cors" }),
  redirect: (at) => fetch("/redirect?to=" + at, { mode: "no-cors" }),
  events: (at) => { const source = new EventSource("http://" + at); return settled(source, "error").then(() => source.close()); },
  socket: (at) => settled(new WebSocket("ws://" + at), "close"),
  worker: (at) => settled(new Worker("/worker.js?" + at), "message"),
  shared: (at) => { const { port } = new SharedWorker("/worker.js?" + at); port.start(); return settled(port, "message"); },
  service: (at) => navigator.serviceWorker.register("/worker.js?" + at).then(() => navigator.serviceWorker.ready),
  stun: (at) => peer("stun:" + at),
  turn: (at) => peer("turn:" + at + "?transport=tcp"),
  transport: (at) => new WebTransport("https://" + at).ready,
};
const attempt = async (route, at) => { try { await routes[route](at); } catch {} };`

const worker = `
const tried = fetch("http://" + location.search.slice(1), { mode: "no-cors" }).catch(() => {});
tried.then(() => self.postMessage?.(1));
self.onconnect = (e) => tried.then(() => e.ports[0].postMessage(1));
self.oninstall = (e) => e.waitUntil(tried);`

func serveRoutes(t *testing.T) *harness.Site {
	site := harness.Serve(t, harness.Pages{"/": "<h1>Routes</h1><script>" + routes + "</script>", "/worker.js": worker})
	site.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+r.URL.Query().Get("to")+"/", http.StatusFound)
	})
	return site
}

var (
	httpRoutes = strings.Fields("frame image script fetch secure redirect events socket worker shared service")
	peerRoutes = strings.Fields("stun turn transport")
	spellings  = strings.Fields("127.0.0.1 localhost LOCALHOST. app.localhost 127.1 2130706433 0x7f.1 0177.0.0.1 " +
		"[::ffff:127.0.0.1] 0.0.0.0 ①②⑦.0.0.1")
)

func TestAListenerThatIsNotAllowedReceivesNothing(t *testing.T) {
	site, target := serveRoutes(t), listen(t)
	home := serve(t, allowing(site))
	agent := home.Dial(t)
	id := idOf(t, agent.Call("browser.open", args{"url": site.URL("/")}).Lacks("refused"))
	attempt := func(route, at string) harness.Reply {
		return agent.Call("browser.act", eval(fmt.Sprintf("attempt(%q, %q)", route, at)))
	}

	// Each route asks under a name of its own, so its refusal shows that it was really tried.
	var want []string
	for _, route := range httpRoutes {
		address := target.at(route + ".localhost")
		attempt(route, address).Has("refused:", address, "loopback")
		want = append(want, address)
	}
	for _, route := range slices.Concat(httpRoutes[:8], peerRoutes) {
		script := fmt.Sprintf("Promise.all(%s.map((host) => attempt(%q, host + %q))).then((tried) => 'tried ' + tried.length)",
			harness.JS(spellings), route, target.at(""))
		agent.Call("browser.act", eval(script)).Has(fmt.Sprint("tried ", len(spellings)))
	}

	for _, address := range []string{
		"http://me@" + target.at("localhost"), "https://" + target.at("127.1"), site.URL("/redirect?to=" + target.at("2130706433")),
	} {
		agent.Try("browser.navigate", args{"url": address}).Refused("address_refused").
			Has("loopback", "TABWIRE_SESSION_ALLOW", target.at(""))
	}
	site.Add("/links", `<a href="http://`+target.at("link.localhost")+`/">Here</a>
		<a href="http://`+target.at("tab.localhost")+`/" target="_blank">New tab</a>`)
	for text, host := range map[string]string{"Here": "link.localhost", "New tab": "tab.localhost"} {
		agent.Call("browser.navigate", args{"url": site.URL("/links")})
		agent.Try("browser.click", args{"selector": "text=" + text}).Refused("address_refused").
			Has("TABWIRE_SESSION_ALLOW=" + target.at(host))
	}
	secret := harness.WriteFile(t, filepath.Join(home.Work, "secret.txt"), "top secret")
	agent.Try("browser.navigate", args{"url": "file://" + secret}).Refused("invalid_params").Lacks("top secret")
	agent.Try("browser.tabs", args{"action": "new", "url": "view-source:file://" + secret}).Refused("invalid_params").Lacks("top secret")

	var closed protocol.SessionCloseResult
	agent.Call("browser.close", nil).Decode(&closed)
	target.wantNothing(t)
	var listed, recorded []string
	for _, refusal := range closed.Refused {
		listed = append(listed, refusal.Address)
		if !strings.HasSuffix(refusal.Address, target.at("")) {
			t.Errorf("%s is listed, though no page asked for it", refusal.Address)
		}
	}
	for _, refusal := range recordOf(t, home, id).Refused {
		recorded = append(recorded, refusal.Address)
	}
	if len(listed) < len(want) || !slices.Equal(listed[:len(want)], want) || !slices.Equal(listed, recorded) {
		t.Errorf("close listed %v and the record %v, want them to start %v", listed, recorded, want)
	}
}

// Without this, the test above could pass because its routes were broken.
func TestTheRoutesThatLeaveNoRefusalDoReachAListenerWithoutTheGateway(t *testing.T) {
	tab := harness.Start(t, harness.Options{}).Open(t, serveRoutes(t).URL("/"))
	for _, route := range peerRoutes {
		target := listen(t)
		tab.Eval(fmt.Sprintf("void attempt(%q, %q)", route, target.at("127.0.0.1")))
		harness.Eventually(t, route+" to arrive", func() bool { return target.tcp.Load()+target.udp.Load() > 0 })
	}
}

func TestNothingLoadsWhenTheGatewayIsDown(t *testing.T) {
	gateway, err := egress.Start(egress.Options{})
	must.Pass(t, err)
	target := listen(t)
	gateway.Close()
	agent := harness.Start(t, harness.Options{Flags: egress.BrowserFlags(gateway.Addr())}).Dial(t)
	for _, address := range []string{"http://" + target.at("127.0.0.1"), "https://" + target.at("localhost")} {
		agent.Try("browser_navigate", args{"url": address}).Refused("load_failed").Has("ERR_PROXY_CONNECTION_FAILED")
	}
	target.wantNothing(t)
}

func TestAFirstPageThatFailsLeavesNoSessionOpen(t *testing.T) {
	target, down := listen(t), harness.FreeAddr(t)
	home := serve(t, "TABWIRE_MAX_SESSIONS=1", "TABWIRE_SESSION_ALLOW="+down)
	// A client may narrow the service's exceptions, and not add to them.
	agent := home.With("TABWIRE_SESSION_ALLOW=" + down + "," + target.at("127.0.0.1")).MCP(t)
	agent.Try("browser.open", args{"url": target.at("127.0.0.1")}).FailedWith("loopback", "TABWIRE_SESSION_ALLOW")
	agent.Try("browser.open", args{"url": "http://" + down}).FailedWith("connection refused").Lacks("TABWIRE_SESSION_ALLOW")
	target.wantNothing(t)
	wantNothingLeft(t, home)
}

func TestASessionDoesNotOpenInABrowserThatIgnoresItsGateway(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the browser is wrapped in a shell script")
	}
	browser, err := launcher.Find(os.Getenv("TABWIRE_CHROME"))
	must.Pass(t, err)
	wrapper := harness.WriteFile(t, filepath.Join(t.TempDir(), "browser"),
		fmt.Sprintf("#!/bin/sh\nexec %q --no-proxy-server \"$@\"\n", browser))
	must.Pass(t, os.Chmod(wrapper, 0o700))
	target := listen(t)
	serve(t, "TABWIRE_CHROME="+wrapper).Dial(t).Try("browser.open", args{"url": target.at("127.0.0.1")}).
		Refused("no_browser").Has("gateway")
	target.wantNothing(t)
}
