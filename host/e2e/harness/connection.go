package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"tabwire/host/internal/must"
)

// connection carries the commands and events of DevTools or of WebDriver BiDi.
type connection struct {
	conn    *websocket.Conn
	lastID  atomic.Int64
	waiting sync.Map
	// dialogs holds the sessions that have been told of a dialog that is still open.
	dialogs sync.Map
	// listeners holds a function for each session whose events a test hears.
	listeners sync.Map
	closed    chan struct{}
}

type browserMessage struct {
	// An event has these three.
	Method, SessionID string
	Params            json.RawMessage

	ID     int64
	Result json.RawMessage
	// WebDriver gives its message beside the error, and DevTools within it.
	Error   json.RawMessage
	Message string
}

func dial(ctx context.Context, t testing.TB, address string) *connection {
	t.Helper()
	conn, _, err := websocket.Dial(ctx, address, nil)
	must.Pass(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	d := &connection{conn: conn, closed: make(chan struct{})}
	go d.read()
	return d
}

func (d *connection) read() {
	defer close(d.closed)
	for {
		var reply browserMessage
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
			answer.(chan browserMessage) <- reply
		}
	}
}

// post sends a command, and returns where its answer will arrive.
func (d *connection) post(session, method string, params Args) (<-chan browserMessage, error) {
	id, answer := d.lastID.Add(1), make(chan browserMessage, 1)
	d.waiting.Store(id, answer)
	return answer, wsjson.Write(context.Background(), d.conn, struct {
		ID      int64  `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Args   `json:"params,omitempty"`
	}{id, session, method, params})
}

func (d *connection) call(session, method string, params Args, result any) error {
	answer, err := d.post(session, method, params)
	if err != nil {
		return err
	}
	select {
	case reply := <-answer:
		if reply.Error != nil {
			return fmt.Errorf("%s: %s %s", method, reply.Error, reply.Message)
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
