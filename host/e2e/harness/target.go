package harness

import (
	"encoding/json"
	"fmt"
	"testing"

	"tabwire/host/internal/must"
)

// Target is a page, frame or worker seen through DevTools. It attaches only while it needs to,
// so that watching a page does not keep it awake.
type Target struct {
	ID string `json:"targetId"`
	// Type and URL are as Targets listed them.
	Type string `json:"type"`
	URL  string `json:"url"`

	tools *DevTools
	t     testing.TB
}

// JS writes a Go value as JavaScript.
func JS(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// Session is a lasting attachment to a target, for commands that depend on each other.
type Session struct {
	id    string
	tools *DevTools
	t     testing.TB
}

func (g *Target) attach() (*Session, error) {
	var result struct{ SessionID string }
	err := g.tools.call("", "Target.attachToTarget", Args{"targetId": g.ID, "flatten": true}, &result)
	return &Session{id: result.SessionID, tools: g.tools, t: g.t}, err
}

// Attach opens a session that lasts until Detach or the test's end.
func (g *Target) Attach() *Session {
	g.t.Helper()
	session, err := g.attach()
	must.Pass(g.t, err)
	g.t.Cleanup(session.Detach)
	return session
}

// Send sends a command, and decodes the answer into result unless that is nil.
func (s *Session) Send(method string, params Args, result any) {
	s.t.Helper()
	must.Pass(s.t, s.Try(method, params, result))
}

// Try is Send for a command that may fail.
func (s *Session) Try(method string, params Args, result any) error {
	return s.tools.call(s.id, method, params, result)
}

// DialogOpen tells whether the page shows a dialog. The session must have sent Page.enable before it opened.
func (s *Session) DialogOpen() bool {
	_, open := s.tools.dialogs.Load(s.id)
	return open
}

// Listen has hear called with each of the session's events, one at a time. It must not send commands.
func (s *Session) Listen(hear func(method string, params json.RawMessage)) {
	s.tools.listeners.Store(s.id, hear)
}

// Detach ends the session. It is repeatable.
func (s *Session) Detach() {
	_ = s.tools.call("", "Target.detachFromTarget", Args{"sessionId": s.id}, nil)
}

// TryEval evaluates an expression in the target's own world, awaits it, and returns its value as JSON.
func (g *Target) TryEval(expression string) (json.RawMessage, error) {
	session, err := g.attach()
	if err != nil {
		return nil, err
	}
	defer session.Detach()
	return session.eval(expression)
}

// EvalInto is Target.EvalInto without the cost of attaching.
func (s *Session) EvalInto(result any, expression string) {
	s.t.Helper()
	value, err := s.eval(expression)
	must.Pass(s.t, err)
	must.Pass(s.t, json.Unmarshal(value, result))
}

func (s *Session) eval(expression string) (json.RawMessage, error) {
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	params := Args{"expression": expression, "awaitPromise": true, "returnByValue": true}
	if err := s.Try("Runtime.evaluate", params, &answer); err != nil {
		return nil, err
	}
	if answer.ExceptionDetails != nil {
		return nil, fmt.Errorf("%s threw %s", clip(expression), answer.ExceptionDetails.Exception.Description)
	}
	if answer.Result.Value == nil {
		return json.RawMessage("null"), nil
	}
	return answer.Result.Value, nil
}

// EvalInto decodes an expression's value into result.
func (g *Target) EvalInto(result any, expression string) {
	g.t.Helper()
	value, err := g.TryEval(expression)
	must.Pass(g.t, err)
	must.Pass(g.t, json.Unmarshal(value, result))
}

// Eval returns an expression's value.
func (g *Target) Eval(expression string) any {
	g.t.Helper()
	var value any
	g.EvalInto(&value, expression)
	return value
}

// Want checks an expression's value right now, comparing as JSON.
func (g *Target) Want(expression string, want any) {
	g.t.Helper()
	if got := JS(g.Eval(expression)); got != JS(want) {
		g.t.Errorf("in the page, %s is %s, want %s", expression, got, JS(want))
	}
}

// Await waits until an expression is true, across navigations.
func (g *Target) Await(expression string) {
	g.t.Helper()
	Eventually(g.t, expression, func() bool {
		value, _ := g.TryEval("Promise.resolve(" + expression + ").then(Boolean)")
		return string(value) == "true"
	})
}

// AwaitText waits until an element that matches the CSS selector holds the text.
func (g *Target) AwaitText(selector, text string) {
	g.t.Helper()
	g.Await(fmt.Sprintf(`[...document.querySelectorAll(%s)].some((e) => e.textContent.includes(%s))`, JS(selector), JS(text)))
}

// Crash kills the page's renderer, which leaves its tab open.
func (g *Target) Crash() {
	g.t.Helper()
	// The command never answers.
	_, err := g.tools.post(g.Attach().id, "Page.crash", nil)
	must.Pass(g.t, err)
}

// Close closes the target if it is still open, whatever the page thinks of that.
func (g *Target) Close() {
	_ = g.tools.call("", "Target.closeTarget", Args{"targetId": g.ID}, nil)
}
