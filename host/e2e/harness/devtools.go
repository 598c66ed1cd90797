package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"tabwire/host/internal/must"
)

const activePortFile = "DevToolsActivePort"

// DevTools is a test's own connection to a browser, for judging pages by their state.
type DevTools struct {
	// Endpoint is the browser's WebSocket address, which Playwright's connectOverCDP also takes.
	Endpoint string

	conn    *websocket.Conn
	lastID  atomic.Int64
	waiting sync.Map
	// dialogs holds the sessions that have been told of a dialog that is still open.
	dialogs sync.Map
	// listeners holds a function for each session whose events a test hears.
	listeners sync.Map
	closed    chan struct{}
}

type devToolsReply struct {
	// An event has these three.
	Method, SessionID string
	Params            json.RawMessage

	ID     int64
	Result json.RawMessage
	Error  *struct{ Message string }
}

// ConnectDevTools connects to a browser that runs on the profile with --remote-debugging-port=0.
func ConnectDevTools(t testing.TB, profileDir string) *DevTools {
	t.Helper()
	var portAndPath []string
	Eventually(t, "the DevTools port", func() bool {
		data, _ := os.ReadFile(filepath.Join(profileDir, activePortFile))
		portAndPath = strings.Fields(string(data))
		return len(portAndPath) == 2
	})
	d := &DevTools{Endpoint: "ws://127.0.0.1:" + portAndPath[0] + portAndPath[1], closed: make(chan struct{})}
	var err error
	d.conn, _, err = websocket.Dial(context.Background(), d.Endpoint, nil)
	must.Pass(t, err)
	d.conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = d.conn.CloseNow() })
	go d.read()
	return d
}

func (d *DevTools) read() {
	defer close(d.closed)
	for {
		var reply devToolsReply
		if wsjson.Read(context.Background(), d.conn, &reply) != nil {
			return
		}
		switch reply.Method {
		case "Page.javascriptDialogOpening":
			d.dialogs.Store(reply.SessionID, true)
		case "Page.javascriptDialogClosed":
			d.dialogs.Delete(reply.SessionID)
		}
		if hear, found := d.listeners.Load(reply.SessionID); found && reply.Method != "" {
			hear.(func(string, json.RawMessage))(reply.Method, reply.Params)
		}
		if answer, found := d.waiting.LoadAndDelete(reply.ID); found {
			answer.(chan devToolsReply) <- reply
		}
	}
}

// post sends a command, and returns where its answer will arrive.
func (d *DevTools) post(session, method string, params Args) (<-chan devToolsReply, error) {
	id, answer := d.lastID.Add(1), make(chan devToolsReply, 1)
	d.waiting.Store(id, answer)
	return answer, wsjson.Write(context.Background(), d.conn, struct {
		ID      int64  `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Args   `json:"params,omitempty"`
	}{id, session, method, params})
}

func (d *DevTools) call(session, method string, params Args, result any) error {
	answer, err := d.post(session, method, params)
	if err != nil {
		return err
	}
	select {
	case reply := <-answer:
		if reply.Error != nil {
			return fmt.Errorf("%s: %s", method, reply.Error.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(reply.Result, result)
	case <-d.closed:
		return errors.New(method + ": the browser has gone")
	case <-time.After(Patience):
		return errors.New(method + ": no answer")
	}
}

// Send sends a command to the browser itself, and decodes the answer into result unless that is nil.
func (d *DevTools) Send(t testing.TB, method string, params Args, result any) {
	t.Helper()
	must.Pass(t, d.call("", method, params, result))
}

// Targets lists the browser's pages, cross-site frames and workers.
func (d *DevTools) Targets(t testing.TB) []*Target {
	t.Helper()
	var result struct{ TargetInfos []*Target }
	d.Send(t, "Target.getTargets", nil, &result)
	for _, target := range result.TargetInfos {
		target.tools, target.t = d, t
	}
	return result.TargetInfos
}

// Find waits for a page, cross-site frame or worker whose URL contains part.
func (d *DevTools) Find(t testing.TB, part string) *Target {
	t.Helper()
	var found *Target
	Eventually(t, "a target at "+part, func() bool {
		for _, target := range d.Targets(t) {
			if strings.Contains(target.URL, part) {
				found = target
			}
		}
		return found != nil
	})
	return found
}
