package web

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/internal/mcpserver"
	"tabwire/host/internal/tokens"
	"tabwire/protocol"
)

// TokenCaller performs a call on behalf of a token's holder.
type TokenCaller func(ctx context.Context, token tokens.Token, method string, params json.RawMessage) (any, error)

type tokenKey struct{}

// MCP serves the session tools over streamable HTTP to the holders of a token.
func MCP(store *tokens.Store, call TokenCaller) http.Handler {
	caller := func(ctx context.Context, method string, params json.RawMessage) (any, error) {
		token, ok := ctx.Value(tokenKey{}).(tokens.Token)
		if !ok {
			return nil, protocol.Errorf(protocol.KindForbidden, "this call carries no token")
		}
		ctx, cancel := untilCancelled(ctx)
		defer cancel()
		return call(ctx, token, method, params)
	}
	server := mcpserver.New(caller, mcpserver.Options{Tools: protocol.MethodsOf(protocol.FamilySessions), RequireSession: true})
	// Stateless, because the token is the run: each request stands alone, with its own context.
	return requireToken(store, &cancels{next: mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{
			Stateless:           true,
			MaxRequestBodyBytes: protocol.MaxRequestBytes,
			// The server's guard has judged Host, and knows the name in TABWIRE_HTTP_ADDR.
			DisableLocalhostProtection: true,
		},
	)})
}

func requireToken(store *tokens.Store, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			unauthorized(w, "no token: send `Authorization: Bearer <token>`")
			return
		}
		switch token, err := store.Verify(strings.TrimSpace(secret)); {
		case errors.Is(err, tokens.ErrUnknown):
			unauthorized(w, err.Error())
		case err != nil:
			slog.Error("reading the tokens", "error", err)
			http.Error(w, "the service cannot read its tokens; its log says why", http.StatusInternalServerError)
		default:
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), tokenKey{}, token)))
		}
	})
}

func unauthorized(w http.ResponseWriter, cause string) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="Tabwire"`)
	http.Error(w, cause+"; the service's user makes one with `tabwire token create NAME`", http.StatusUnauthorized)
}
