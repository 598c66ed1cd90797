package harness

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tabwire/host/internal/must"
)

// Args are a call's arguments, or one op.
type Args = map[string]any

// Agent calls tools through one entrance, and logs each call and reply to its test.
type Agent struct {
	// Quiet turns the log off, for tests that make very many calls.
	Quiet bool

	t     testing.TB
	send  func(method string, args Args) Reply
	calls atomic.Int64
}

// Try makes a call that may fail. Several may be in flight at once.
func (a *Agent) Try(method string, args Args) Reply {
	a.t.Helper()
	if args == nil {
		args = Args{}
	}
	a.calls.Add(1)
	reply := a.send(method, args)
	reply.t = a.t
	if !a.Quiet {
		a.t.Logf("%s %s\n%s", method, clip(JS(args)), clip(reply.Text))
	}
	return reply
}

// Call makes a call that must succeed.
func (a *Agent) Call(method string, args Args) Reply {
	a.t.Helper()
	reply := a.Try(method, args)
	if reply.Failed {
		a.t.Fatalf("%s failed (%s): %s", method, reply.Kind, reply.Message)
	}
	return reply
}

// Act runs a batch of ops that must succeed.
func (a *Agent) Act(ops ...Args) Reply {
	a.t.Helper()
	return a.Call("browser_act", Args{"ops": ops})
}

// TryAct runs a batch of ops that may fail.
func (a *Agent) TryAct(ops ...Args) Reply {
	a.t.Helper()
	return a.Try("browser_act", Args{"ops": ops})
}

// Navigate loads a page in the target tab.
func (a *Agent) Navigate(url string) Reply {
	a.t.Helper()
	return a.Call("browser_navigate", Args{"url": url})
}

// Observe returns the target tab's full table.
func (a *Agent) Observe() Reply {
	a.t.Helper()
	return a.Call("browser_observe", nil)
}

// Calls counts the calls made so far.
func (a *Agent) Calls() int { return int(a.calls.Load()) }

func clip(text string) string {
	const most = 6000
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Client is an agent on the socket. It shares no code with the product's own client.
type Client struct {
	Agent
	conn    net.Conn
	lastID  atomic.Int64
	waiting sync.Map
	closed  chan struct{}
}

type socketReply struct {
	ID     int64
	Result json.RawMessage
	Error  *struct {
		Message string
		Data    json.RawMessage
	}
}

// Connect opens a bare connection to a service that is already running.
func (h *Home) Connect(t testing.TB) *Client {
	t.Helper()
	conn, err := net.Dial("unix", h.Socket)
	must.Pass(t, err)
	c := &Client{conn: conn, closed: make(chan struct{})}
	c.t, c.send = t, c.exchange
	t.Cleanup(c.Close)
	go c.read()
	return c
}

// Dial connects as a new run, named after the test and working in the home's Work folder.
func (h *Home) Dial(t testing.TB) *Client {
	t.Helper()
	c := h.Connect(t)
	name := t.Name()
	if reply := c.exchange("hello", Args{"name": name[max(0, len(name)-40):], "cwd": h.Work}); reply.Failed {
		t.Fatalf("hello failed: %s", reply.Text)
	}
	return c
}

// Close ends the connection, and with it an unnamed run.
func (c *Client) Close() { _ = c.conn.Close() }

func (c *Client) read() {
	defer close(c.closed)
	lines := bufio.NewReader(c.conn)
	for {
		var reply socketReply
		line, err := lines.ReadBytes('\n')
		if err != nil || json.Unmarshal(line, &reply) != nil {
			return
		}
		if answer, found := c.waiting.LoadAndDelete(reply.ID); found {
			answer.(chan socketReply) <- reply
		}
	}
}

func (c *Client) exchange(method string, args Args) Reply {
	id, answer := c.lastID.Add(1), make(chan socketReply, 1)
	c.waiting.Store(id, answer)
	if _, err := fmt.Fprintln(c.conn, JS(Args{"jsonrpc": "2.0", "id": id, "method": method, "params": args})); err != nil {
		return unanswered(err.Error())
	}
	select {
	case reply := <-answer:
		return reply.decode()
	case <-c.closed:
		if len(answer) > 0 {
			return (<-answer).decode()
		}
		return unanswered("the connection closed")
	case <-time.After(6 * Patience): // Longer than any op works.
		return unanswered("the call timed out")
	}
}

func (s socketReply) decode() Reply {
	reply := Reply{Raw: s.Result}
	if s.Error != nil {
		reply = Reply{Raw: s.Error.Data, Failed: true, Message: s.Error.Message}
	}
	var common struct {
		Text, Kind string
		TabID      int
	}
	_ = json.Unmarshal(reply.Raw, &common) // Each of these is optional.
	reply.Text, reply.Kind, reply.TabID = common.Text, common.Kind, common.TabID
	if reply.Failed {
		reply.Text = strings.TrimSpace(reply.Message + "\n" + common.Text)
	}
	return reply
}

// AwaitBrowsers waits until at least this many browsers are connected, across restarts of the service.
func (h *Home) AwaitBrowsers(t testing.TB, count int) {
	t.Helper()
	Eventually(t, fmt.Sprintf("%d connected browser(s)", count), func() bool {
		if !h.Listening() {
			return false
		}
		client := h.Connect(t)
		defer client.Close()
		var status struct{ Browsers []json.RawMessage }
		return json.Unmarshal(client.exchange("browser_status", Args{}).Raw, &status) == nil && len(status.Browsers) >= count
	})
}
