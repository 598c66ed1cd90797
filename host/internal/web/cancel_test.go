package web

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tabwire/host/internal/must"
	"tabwire/host/internal/tokens"
	"tabwire/protocol/endpoint"
)

func TestACallStopsWhenItsOwnClientCancelsOrHangsUp(t *testing.T) {
	store := tokens.For(endpoint.Paths{Data: t.TempDir()})
	ada, bo := must.Get(store.Create("ada")), must.Get(store.Create("bo"))
	calls := make(chan context.Context)
	server := httptest.NewServer(MCP(store, func(ctx context.Context, _ tokens.Token, _ string, _ json.RawMessage) (any, error) {
		calls <- ctx
		<-ctx.Done()
		return nil, ctx.Err()
	}))
	defer server.Close()
	post := func(ctx context.Context, token, client, message string) (newClient string) {
		request := must.Get(http.NewRequestWithContext(ctx, http.MethodPost, server.URL, strings.NewReader(`{"jsonrpc":"2.0",`+message+"}")))
		request.Header = http.Header{
			"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
			"Mcp-Protocol-Version": {"2025-11-25"}, clientHeader: {client},
		}
		response, err := server.Client().Do(request)
		if err != nil {
			return ""
		}
		defer func() { _ = response.Body.Close() }()
		_, _ = io.Copy(io.Discard, response.Body)
		return response.Header.Get(clientHeader)
	}
	const (
		initialize = `"id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}`
		call       = `"id":1,"method":"tools/call","params":{"name":"browser__open"}`
		cancel     = `"method":"notifications/cancelled","params":{"requestId":1}`
	)
	first, second := post(t.Context(), ada, "", initialize), post(t.Context(), ada, "", initialize)

	go post(t.Context(), ada, first, call)
	running := <-calls
	post(t.Context(), ada, second, cancel)
	post(t.Context(), bo, first, cancel)
	post(t.Context(), ada, first, strings.Replace(cancel, "1", `{"a":1}`, 1))
	if running.Err() != nil {
		t.Error("another's cancel stopped the call")
	}
	post(t.Context(), ada, first, cancel)
	<-running.Done()

	connected, hangUp := context.WithCancel(t.Context())
	go post(connected, ada, first, call)
	running = <-calls
	hangUp()
	<-running.Done()
}
