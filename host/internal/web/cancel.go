package web

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"

	"tabwire/host/internal/tokens"
	"tabwire/protocol"
)

// clientHeader keeps apart the request ids of clients that share a token. Nothing is stored under it.
const clientHeader = "Mcp-Session-Id"

// callKey names one call of one client.
type callKey struct {
	token  string
	client string
	id     any
}

// postKey gives the context that ends when a POST's client hangs up or cancels.
type postKey struct{}

// cancels stops a call when its client says so. The SDK does that only for MCP 2026-07-28 and later,
// since an older client's cancel comes in a request of its own.
type cancels struct {
	next http.Handler
	// running holds a *context.CancelFunc for each callKey.
	running sync.Map
}

// envelope is as much of a message as says which call it starts or cancels.
type envelope struct {
	ID     any
	Method string
	Params struct{ RequestID any }
}

func envelopesOf(body []byte) []envelope {
	// What is wrong with a message is for the SDK to say.
	all := make([]envelope, 1)
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		_ = json.Unmarshal(body, &all)
	} else {
		_ = json.Unmarshal(body, &all[0])
	}
	return all
}

func (c *cancels) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, protocol.MaxRequestBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, "the request passed the size limit, so nothing was done; send less", http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	post, stop := context.WithCancel(r.Context())
	defer stop()
	keyOf := func(id any) callKey {
		switch id.(type) {
		case string, float64:
		default:
			id = nil
		}
		return callKey{r.Context().Value(tokenKey{}).(tokens.Token).ID, r.Header.Get(clientHeader), id}
	}
	for _, message := range envelopesOf(body) {
		switch message.Method {
		case "initialize":
			w.Header().Set(clientHeader, rand.Text())
		case "tools/call":
			c.running.Store(keyOf(message.ID), &stop)
			defer c.running.CompareAndDelete(keyOf(message.ID), &stop)
		case "notifications/cancelled":
			if stopCall, found := c.running.Load(keyOf(message.Params.RequestID)); found {
				(*stopCall.(*context.CancelFunc))()
			}
		}
	}
	r = r.WithContext(context.WithValue(r.Context(), postKey{}, post))
	r.Body = io.NopCloser(bytes.NewReader(body))
	c.next.ServeHTTP(w, r)
}

// untilCancelled is a call's context, which also ends with its POST's.
func untilCancelled(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx.Value(postKey{}).(context.Context), cancel)
	return ctx, cancel
}
