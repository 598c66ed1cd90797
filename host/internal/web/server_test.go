package web

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/internal/tokens"
	"tabwire/protocol"
)

func TestGuardJudgesHostAndOrigin(t *testing.T) {
	for _, c := range []struct {
		host, origin string
		outward, ok  bool
	}{
		{host: "127.0.0.1:7000", ok: true},
		{host: "[::1]:7000", ok: true},
		{host: "LOCALHOST", ok: true},
		{host: "viewer.localhost:7000", origin: "http://viewer.localhost:7000", ok: true},
		{host: "box.lan:7000", ok: true},
		{host: "192.0.2.1:7000", outward: true, ok: true},
		{host: "192.0.2.1:7000"},
		{host: ""},
		{host: "evil.example:7000", outward: true},
		{host: "localhost.evil.example"},
		{host: "127.0.0.1.evil.example:7000"},
		{host: "127.0.0.1:7000", origin: "http://evil.example"},
		{host: "127.0.0.1:7000", origin: "http://127.0.0.1:3000"},
		{host: "127.0.0.1:7000", origin: "null"},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
		request.Host = c.host
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response := httptest.NewRecorder()
		guard{next: http.NotFoundHandler(), names: []string{"", "box.lan"}, outward: c.outward}.ServeHTTP(response, request)
		if passed := response.Code == http.StatusNotFound; passed != c.ok {
			t.Errorf("%+v: status %d", c, response.Code)
		}
	}
}

func TestNothingListensUntilALinkIsAskedFor(t *testing.T) {
	var told []netip.AddrPort
	server := NewServer("", func(addrs []netip.AddrPort) { told = append(told, addrs...) })
	defer server.Close()
	if ports := server.Ports(); len(ports) != 0 {
		t.Fatalf("listening on %v", ports)
	}
	first, err := server.Origin()
	second, _ := server.Origin()
	if err != nil || len(told) != 1 || !told[0].Addr().IsLoopback() || first != "http://"+told[0].String() || second != first {
		t.Fatalf("origins %s and %s, told %v, %v", first, second, told, err)
	}
	if _, err := NewServer(told[0].String(), nil).Listen(); err == nil || !strings.Contains(err.Error(), "TABWIRE_HTTP_ADDR") {
		t.Errorf("listening on a taken port: %v", err)
	}
}

func TestEachMCPCallIsMadeAsItsOwnToken(t *testing.T) {
	store := tokens.NewStore(filepath.Join(t.TempDir(), "tokens.json"))
	handler := MCP(store, func(_ context.Context, token tokens.Token, method string, _ json.RawMessage) (any, error) {
		return protocol.PageResult{Text: token.Name + " called " + method}, nil
	})
	for _, name := range []string{"first", "second"} {
		secret, err := store.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"browser__open"}}`
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", strings.NewReader(call))
		request.Header.Set("Authorization", "bearer "+secret)
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), name+" called browser.open") {
			t.Errorf("%s got %d %s", name, response.Code, body)
		}
	}
}
