package broker

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"tabwire/protocol"
	"tabwire/protocol/wire"
)

const (
	maxNameLength = 100
	// maxHelloBytes bounds what a connection keeps for its whole life, and sends to the browser with every call.
	maxHelloBytes = 256 << 10
	// farewell is how long a closing service lets calls in flight be answered.
	farewell = time.Second
)

// Serve serves one connection to the socket, a client's or a relay's, until it closes or the context ends.
func (b *Broker) Serve(ctx context.Context, socket net.Conn) {
	share, leave, err := b.peers.admit(socket)
	if err != nil {
		wire.Refuse(socket, err)
		return
	}
	defer leave()
	reader := bufio.NewReaderSize(socket, 16<<10)
	keep := context.AfterFunc(ctx, func() { _ = socket.Close() })
	sessionKey, isRelay, err := wire.ReadRelayGreeting(reader)
	switch {
	case !keep() || err != nil:
		_ = socket.Close()
	case isRelay:
		b.serveLink(ctx, socket, reader, sessionKey)
	default:
		b.serveClient(ctx, socket, reader, share)
	}
}

// connection is a client on the socket.
type connection struct {
	broker *Broker

	mu     sync.Mutex
	caller *Caller
	// refused is why the hello failed. Calls sent behind it must not run without the limits that it asked for.
	refused error
	closed  bool
}

func (b *Broker) serveClient(ctx context.Context, socket net.Conn, reader *bufio.Reader, share *wire.Share) {
	c := &connection{broker: b}
	conn := wire.New(socket, wire.Options{
		Framing: share.Lines(protocol.MaxRequestBytes), Share: share, Reader: reader, Handle: c.handle,
		Cancels: true, HalfClose: true, Log: b.log,
	})
	select {
	case <-conn.Done():
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
		conn.Wait(grace)
		cancel()
		conn.Close()
	}
	c.mu.Lock()
	c.closed = true
	caller := c.caller
	c.mu.Unlock()
	if caller != nil {
		b.leave(c, caller.Run)
	}
}

func (c *connection) handle(ctx context.Context, request wire.Request) (any, error) {
	if request.Method == protocol.MethodHello {
		return c.hello(request.Params)
	}
	caller, err := c.identify()
	if err != nil {
		return nil, err
	}
	return c.broker.Call(ctx, caller, request.Method, request.Params)
}

func (c *connection) identify() (*Caller, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refused != nil {
		return nil, protocol.Errorf(protocol.KindInvalidRequest, "send hello again, since it failed: %v", c.refused)
	}
	if c.caller == nil {
		if err := c.introduce(&protocol.HelloParams{}); err != nil {
			return nil, err
		}
	}
	return c.caller, nil
}

func (c *connection) hello(raw json.RawMessage) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.caller != nil {
		return nil, protocol.Errorf(protocol.KindInvalidRequest,
			"hello must be a connection's first call, and comes once; open another connection")
	}
	if len(raw) > maxHelloBytes {
		c.refused = protocol.Errorf(protocol.KindLimit, "a hello is at most %d KiB; give shorter settings", maxHelloBytes>>10)
		return nil, c.refused
	}
	params, err := protocol.Decode(protocol.MethodHello, raw)
	if err == nil {
		err = c.introduce(params.(*protocol.HelloParams))
	}
	if c.refused = err; err != nil {
		return nil, err
	}
	run := c.caller.Run
	return protocol.HelloResult{
		Text: fmt.Sprintf("Tabwire %s, run %q", protocol.Version, run.Name), RunID: run.ID, Version: protocol.Version,
	}, nil
}

// introduce needs c.mu.
func (c *connection) introduce(hello *protocol.HelloParams) error {
	if c.closed {
		return context.Canceled
	}
	b := c.broker
	if err := checkHello(hello); err != nil {
		return protocol.Errorf(protocol.KindInvalidParams, "hello: %v", err)
	}
	settings, err := b.config.Run.Narrow(hello.Settings, b.config.Paths.Home, hello.Cwd)
	if err != nil {
		return protocol.Errorf(protocol.KindInvalidParams, "%v", err)
	}
	hello.Name = plainName(hello.Name)
	run, err := b.join(c, hello)
	if err != nil {
		return err
	}
	if run.Key != "" {
		b.save()
	}
	c.caller = &Caller{Run: run, Cwd: hello.Cwd, Settings: settings, Tools: hello.Tools, Trace: hello.Trace, Video: hello.Video, AnswerMS: hello.AnswerMS}
	return nil
}

func checkHello(hello *protocol.HelloParams) error {
	if hello.Cwd != "" && !filepath.IsAbs(hello.Cwd) {
		return errors.New("cwd must be an absolute path")
	}
	if hello.Run = strings.TrimSpace(hello.Run); utf8.RuneCountInString(hello.Run) > maxNameLength ||
		strings.ContainsFunc(hello.Run, unicode.IsControl) {
		return fmt.Errorf("run must be one line of at most %d characters", maxNameLength)
	}
	for _, pattern := range hello.Tools {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("tools: %.60q is neither a tool's name nor a pattern such as browser.*", pattern)
		}
	}
	return nil
}

// plainName makes a name that someone else chose fit for one line of a reply.
func plainName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.*s", maxNameLength, strings.Join(words, " "))
}
