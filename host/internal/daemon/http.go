package daemon

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"sync"

	"tabwire/host/internal/headless"
	"tabwire/host/internal/tokens"
	"tabwire/host/internal/web"
)

// serveHTTP listens from the start if TABWIRE_HTTP_ADDR is set, and otherwise once a link has been asked for.
func (s *service) serveHTTP() (*web.Server, error) {
	server := web.NewServer(s.config.HTTPAddr, func(addrs []netip.AddrPort) {
		for _, addr := range addrs {
			s.broker.AddOwnAddrs(addr.String())
			s.log.Info("listening", "http_addr", addr)
		}
		s.broker.SetHTTPAddr(addrs[0].String())
	})
	s.onStop(server.Close)
	if s.config.HTTPAddr == "" {
		server.Handle("/mcp", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "MCP over HTTP is off; set TABWIRE_HTTP_ADDR and restart the service", http.StatusNotFound)
		}))
		return server, nil
	}
	call := func(ctx context.Context, token tokens.Token, method string, params json.RawMessage) (any, error) {
		select {
		case <-s.ready:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		return s.broker.Call(ctx, s.broker.TokenCaller(headless.TokenRun(token)), method, params)
	}
	mcp := sync.OnceValue(func() http.Handler { return web.MCP(tokens.For(s.config.Paths), call) })
	server.Handle("/mcp", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { mcp().ServeHTTP(w, r) }))
	_, err := server.Listen()
	return server, err
}
