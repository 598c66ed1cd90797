// Package egress is the proxy through which all of a headless session's traffic goes.
// It keeps pages from this machine and its network by judging each address as it is dialled.
package egress

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"
)

// User goes with a gateway's password.
const User = "tabwire"

// Options configure one session's gateway.
type Options struct {
	Allow []Rule
	// OwnHost is where the browser sends its own background requests. They are neither forwarded nor listed.
	OwnHost string
	// ServicePorts gives a new slice of the ports that the service listens on now.
	ServicePorts func() []uint16
	// OnRefusal is called for every refused connection, before the browser hears of it.
	OnRefusal func(Failure)
	// Resolver is the system's if nil.
	Resolver *net.Resolver
}

// Gateway is an HTTP proxy on a loopback port of its own.
type Gateway struct {
	options Options
	addr    netip.AddrPort
	// password keeps other users of the machine from borrowing the session's exceptions.
	password  string
	server    *http.Server
	transport *http.Transport
	forwarder *httputil.ReverseProxy
	// endTunnels reaches the connections that the server has handed over.
	endTunnels context.CancelFunc
	log        failureLog
	reached    atomic.Bool
}

// Start listens and serves until Close.
func Start(options Options) (*Gateway, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	g := &Gateway{
		options:    options,
		addr:       netip.MustParseAddrPort(listener.Addr().String()),
		password:   rand.Text(),
		endTunnels: cancel,
		log:        failureLog{onRefusal: options.OnRefusal},
	}
	quiet := slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug)
	g.transport = &http.Transport{
		DialContext:         g.dial,
		DisableCompression:  true,
		MaxIdleConns:        64,
		MaxIdleConnsPerHost: 6,
		IdleConnTimeout:     30 * time.Second,
	}
	g.forwarder = &httputil.ReverseProxy{
		Rewrite:        keepRequestTarget,
		Transport:      g.transport,
		FlushInterval:  -1,
		ModifyResponse: refuseProxyChallenge,
		// Any answer, even an error's, would pass for the site's own and count as a loaded page.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
		ErrorLog:     quiet,
	}
	g.server = &http.Server{
		Handler:           http.HandlerFunc(g.serve),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: time.Minute,
		// Chromium's URLs may be 2 MB long.
		MaxHeaderBytes: 4 << 20,
		ErrorLog:       quiet,
	}
	go func() { _ = g.server.Serve(listener) }()
	return g, nil
}

// Addr is the proxy's host:port.
func (g *Gateway) Addr() string { return g.addr.String() }

// Port is the proxy's port.
func (g *Gateway) Port() uint16 { return g.addr.Port() }

// Password is what the session's browser must present, as User.
func (g *Gateway) Password() string { return g.password }

// Reached reports whether the browser has shown that it uses the gateway.
func (g *Gateway) Reached() bool { return g.reached.Load() }

// Close stops listening and ends every connection.
func (g *Gateway) Close() {
	g.endTunnels()
	_ = g.server.Close()
	g.transport.CloseIdleConnections()
}

func (g *Gateway) serve(w http.ResponseWriter, r *http.Request) {
	want := "Basic " + base64.StdEncoding.EncodeToString([]byte(User+":"+g.password))
	own := canonicalHost(r.URL.Hostname()) == g.options.OwnHost
	switch {
	case own && r.Method == http.MethodConnect:
		w.WriteHeader(http.StatusForbidden)
	case own:
		// The extension asks for this before it takes a call, to make sure that the gateway is in use.
		g.reached.Store(true)
		w.WriteHeader(http.StatusNoContent)
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(want)) != 1:
		w.Header().Set("Proxy-Authenticate", `Basic realm="Tabwire"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		g.tunnel(w, r)
	case r.URL.Scheme == "http":
		// A site that sends no type must not get one guessed for it.
		w.Header()["Content-Type"] = nil
		g.forwarder.ServeHTTP(w, r)
	default:
		w.WriteHeader(http.StatusBadRequest)
	}
}

// keepRequestTarget undoes the tidying that Go applies, so the site gets what the browser sent.
func keepRequestTarget(r *httputil.ProxyRequest) {
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	if path := r.In.URL.RawPath; path != "" && !strings.HasPrefix(path, "//") {
		r.Out.URL.Opaque = path
	}
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := r.In.Header[name]; ok {
			r.Out.Header[name] = values
		}
	}
}

// refuseProxyChallenge stops a site from making the browser forget the gateway's password.
func refuseProxyChallenge(response *http.Response) error {
	if response.StatusCode == http.StatusProxyAuthRequired {
		return errors.New("the site answered as a proxy")
	}
	return nil
}

func (g *Gateway) tunnel(w http.ResponseWriter, r *http.Request) {
	site, err := g.dial(r.Context(), "tcp", r.URL.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer func() { _ = site.Close() }()
	browser, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	end := func() { _, _ = browser.Close(), site.Close() }
	defer end()
	defer context.AfterFunc(r.Context(), end)()
	if _, err := io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		// Browsers never half-close, so the end of their side is the end of the tunnel.
		defer end()
		_, _ = io.Copy(site, io.MultiReader(io.LimitReader(buffered, int64(buffered.Reader.Buffered())), browser))
	}()
	_, _ = io.Copy(browser, site)
}
