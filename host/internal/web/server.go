// Package web is the service's HTTP side: MCP for holders of a token, and the pages for people.
package web

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// Server is the service's one HTTP server. It checks Host and Origin; each route checks its own credential.
type Server struct {
	// configured is TABWIRE_HTTP_ADDR.
	configured string
	onListen   func([]netip.AddrPort)
	mux        *http.ServeMux

	mu     sync.Mutex
	server *http.Server
	// addrs begin with the one for new links.
	addrs  []netip.AddrPort
	closed bool
	// earlier are the ports of links given out before.
	earlier []uint16
}

// NewServer prepares a server for addr, or for a free loopback port if that is empty.
// onListen hears of the addresses before any request is served. The first is the one for new links.
func NewServer(addr string, onListen func([]netip.AddrPort)) *Server {
	return &Server{configured: addr, onListen: onListen, mux: http.NewServeMux()}
}

// Handle mounts a route, as http.ServeMux does. A page that posts forms must not set
// "Referrer-Policy: no-referrer", under which browsers send the Origin "null".
func (s *Server) Handle(pattern string, handler http.Handler) { s.mux.Handle(pattern, handler) }

// Origin starts listening if need be, and returns the start of links for this machine's browsers.
func (s *Server) Origin() (string, error) {
	addr, err := s.Listen()
	if err != nil {
		return "", err
	}
	if addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), addr.Port())
	}
	return "http://" + addr.String(), nil
}

// Listen starts listening, once, and returns the address.
func (s *Server) Listen() (netip.AddrPort, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return netip.AddrPort{}, errors.New("the service is stopping")
	}
	if s.server != nil {
		return s.addrs[0], nil
	}
	listeners, err := s.bind()
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("%w; set TABWIRE_HTTP_ADDR to a free address of this machine", err)
	}
	for _, listener := range listeners {
		s.addrs = append(s.addrs, netip.MustParseAddrPort(listener.Addr().String()))
	}
	s.onListen(s.addrs)
	s.server = &http.Server{
		Handler:           guard{next: s.mux, names: s.names(), outward: !s.addrs[0].Addr().IsLoopback()},
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	for _, listener := range listeners {
		go func() { _ = s.server.Serve(listener) }()
	}
	return s.addrs[0], nil
}

func (s *Server) bind() (listeners []net.Listener, err error) {
	for _, port := range s.earlier {
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil {
			listeners = append(listeners, listener)
		}
	}
	if len(listeners) > 0 {
		return listeners, nil
	}
	listener, err := net.Listen("tcp", cmp.Or(s.configured, "127.0.0.1:0"))
	return []net.Listener{listener}, err
}

// ReturnTo has a server with no configured address take all of these ports that are free.
func (s *Server) ReturnTo(ports []uint16) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.configured == "" {
		s.earlier = ports
	}
}

// Ports returns the ports that the server listens on.
func (s *Server) Ports() (ports []uint16) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, addr := range s.addrs {
		ports = append(ports, addr.Port())
	}
	return ports
}

// Close stops listening for good, and drops every connection.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.server != nil {
		_ = s.server.Close()
	}
}

// names are the host names, beside localhost, by which the server may be asked for.
func (s *Server) names() []string {
	configured, _, _ := net.SplitHostPort(strings.ToLower(s.configured))
	names := []string{configured}
	if machine, err := os.Hostname(); err == nil && !s.addrs[0].Addr().IsLoopback() {
		names = append(names, strings.ToLower(machine))
	}
	return names
}

// guard keeps web pages out. A foreign Host is a name that some site has pointed at this
// machine; a foreign Origin is a site calling it directly.
type guard struct {
	next  http.Handler
	names []string
	// outward is set when other machines can connect, by whichever address they know.
	outward bool
}

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if !g.ownsHost(r.Host) {
		http.Error(w, "forbidden: foreign Host; use the address that `tabwire status` shows", http.StatusForbidden)
		return
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) {
			http.Error(w, "forbidden: foreign Origin; other sites may not call Tabwire", http.StatusForbidden)
			return
		}
	}
	g.next.ServeHTTP(w, r)
}

// ownsHost ignores the port, which a tunnel or a container may have changed.
func (g guard) ownsHost(header string) bool {
	host, _, err := net.SplitHostPort(header)
	if err != nil {
		host = strings.Trim(header, "[]")
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || g.outward
	}
	host = strings.ToLower(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || host != "" && slices.Contains(g.names, host)
}
