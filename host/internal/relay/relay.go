// Package relay is the native-messaging host. The browser starts it and owns its stdio, so it only copies bytes.
package relay

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"tabwire/protocol"
	"tabwire/protocol/endpoint"
	"tabwire/protocol/wire"
)

const (
	// waitInterval is how often a waiting relay looks for the service.
	waitInterval = 250 * time.Millisecond
	// restartInterval is how long it leaves a service that would not start, such as for a bad setting.
	restartInterval = 10 * time.Second
	chunkBytes      = 32 << 10
	bufferedChunks  = 64
)

// Run joins the browser's pipes to the service, until either end goes. The extension then starts a new relay.
func Run(ctx context.Context, fromBrowser io.Reader, toBrowser io.Writer) error {
	paths, err := endpoint.Default()
	if err != nil {
		explain(toBrowser, err)
		return err
	}
	return run(ctx, paths, os.Getenv(protocol.SessionKeyVariable), fromBrowser, toBrowser)
}

func run(ctx context.Context, paths endpoint.Paths, sessionKey string, fromBrowser io.Reader, toBrowser io.Writer) error {
	// Reading ahead is what tells a waiting relay that its browser has gone.
	waiting, stopWaiting := context.WithCancel(ctx)
	defer stopWaiting()
	chunks := make(chan []byte, bufferedChunks)
	go func() {
		defer stopWaiting()
		defer close(chunks)
		_, _ = io.CopyBuffer(chunkWriter(chunks), struct{ io.Reader }{fromBrowser}, make([]byte, chunkBytes))
	}()

	conn, err := reach(waiting, paths, sessionKey, toBrowser)
	if conn == nil {
		return err
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	go func() {
		defer hangUp()
		for chunk, more := wire.RelayGreeting(sessionKey), true; more; chunk, more = <-chunks {
			if _, err := conn.Write(chunk); err != nil {
				return
			}
		}
	}()
	_, _ = io.Copy(toBrowser, conn) // However it ends, one side has gone.
	return nil
}

// reach returns a connection to the service, or none if the browser goes first.
func reach(ctx context.Context, paths endpoint.Paths, sessionKey string, toBrowser io.Writer) (net.Conn, error) {
	if sessionKey != "" {
		return paths.Dial(ctx) // A session means nothing to any service but the one that opened it.
	}
	var nextStart time.Time
	for explained := false; ; explained = true {
		conn, err := paths.Dial(ctx)
		if errors.Is(err, endpoint.ErrNotRunning) && !paths.Stopped() && time.Now().After(nextStart) {
			conn, err = paths.Connect(ctx)
			nextStart = time.Now().Add(restartInterval)
		}
		if err == nil {
			return conn, nil
		}
		if !explained {
			explain(toBrowser, err)
		}
		select {
		case <-ctx.Done():
			return nil, nil
		case <-time.After(waitInterval):
		}
	}
}

// explain gives the extension the reason to show in its popup.
func explain(toBrowser io.Writer, reason error) {
	message, _ := wire.Marshal(map[string]any{
		"jsonrpc": "2.0", "method": protocol.LinkUnavailable,
		"params": protocol.LinkUnavailableParams{Message: reason.Error()},
	})
	_, _ = toBrowser.Write(wire.Chrome{}.Frame(message))
}

type chunkWriter chan<- []byte

func (w chunkWriter) Write(p []byte) (int, error) {
	w <- bytes.Clone(p)
	return len(p), nil
}
