// Package egress is the proxy through which all of a headless session's traffic goes.
// It keeps pages from this machine and its network by judging each address as it is dialled.
package egress

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"
)

// User goes with a gateway's password.
const User = "tabwire"

// Options configure one session's gateway.
type Options struct {
	// OwnHost is where the browser sends its own background requests. They are neither forwarded nor listed.
	OwnHost string
	// ServicePorts gives a new slice of the ports that the service listens on now.
	ServicePorts func() []uint16
	// Proxy is the network's own, if it has one.
	Proxy Proxy
	// Resolver is the system's if nil.
	Resolver *net.Resolver
}

// Gateway is an HTTP proxy on a loopback port of its own.
type Gateway struct {
	options Options
	addr    netip.AddrPort
	// password keeps other users of the machine from borrowing the session's exceptions.
	password string
	stop     context.CancelFunc
	listener net.Listener
	reached  atomic.Bool

	// open is set once allow and log are.
	open  atomic.Bool
	allow []Rule
	log   failureLog
}

// Start listens and serves until Close. Nothing goes out before Open.
func Start(options Options) (*Gateway, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	g := &Gateway{
		options:  options,
		addr:     netip.MustParseAddrPort(listener.Addr().String()),
		password: rand.Text(),
		stop:     cancel,
		listener: listener,
	}
	go g.accept(ctx)
	return g, nil
}

// Open lets traffic out, with these exceptions to the policy. Call it once.
// OnRefusal is called for every refused connection, before the browser hears of it.
func (g *Gateway) Open(allow []Rule, onRefusal func(Failure)) {
	g.allow, g.log.onRefusal = allow, onRefusal
	g.open.Store(true)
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
	g.stop()
	_ = g.listener.Close()
}

func (g *Gateway) accept(ctx context.Context) {
	for ctx.Err() == nil {
		if browser, err := g.listener.Accept(); err == nil {
			go g.serve(ctx, browser)
		} else {
			time.Sleep(10 * time.Millisecond) // Running out of descriptors passes.
		}
	}
}

// serve answers the browser itself until a request may go out, and then gives the connection to that site.
func (g *Gateway) serve(ctx context.Context, browser net.Conn) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	context.AfterFunc(ctx, func() { _ = browser.Close() })
	requests := bufio.NewReader(browser)
	for {
		_ = browser.SetReadDeadline(time.Now().Add(time.Minute))
		r, err := readRequest(requests)
		if err != nil {
			if r != nil {
				answer(browser, http.StatusBadRequest)
			}
			return
		}
		status := g.ownAnswer(r)
		if status == 0 {
			_ = browser.SetReadDeadline(time.Time{})
			g.carry(ctx, end, browser, requests, r)
			return
		}
		if _, err := io.CopyN(io.Discard, requests, r.length); err != nil {
			return
		}
		answer(browser, status)
	}
}

// ownAnswer is the status for a request that goes no further, or 0.
func (g *Gateway) ownAnswer(r *request) int {
	switch own := r.host == g.options.OwnHost; {
	case own && r.tunnels():
		return http.StatusForbidden
	case own && r.path == "":
		// The extension asks for this before it takes a call, to make sure that the gateway is in use.
		g.reached.Store(true)
		return http.StatusNoContent
	case !own && !g.open.Load():
		return http.StatusForbidden
	case subtle.ConstantTimeCompare([]byte(r.credentials), []byte(basicCredentials(User, g.password))) != 1:
		return http.StatusProxyAuthRequired
	case own:
		// A spare loads an empty page here, and so has shown the password before its first site.
		return http.StatusOK
	}
	return 0
}

func answer(browser net.Conn, status int) {
	challenge := ""
	if status == http.StatusProxyAuthRequired {
		challenge = "Proxy-Authenticate: Basic realm=\"Tabwire\"\r\n"
	}
	_, _ = fmt.Fprintf(browser, "HTTP/1.1 %d %s\r\n%sContent-Type: text/html\r\nContent-Length: 0\r\n\r\n", status, http.StatusText(status), challenge)
}
