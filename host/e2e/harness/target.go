package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"tabwire/host/internal/must"
)

// Target is a page, frame or worker seen from outside the extension. It attaches only while it needs to,
// so that watching a page does not keep it awake.
type Target struct {
	ID string `json:"targetId"`
	// Type and URL are as Targets listed them.
	Type string `json:"type"`
	URL  string `json:"url"`

	judge judge
	t     testing.TB
}

// judge reaches a browser's pages in a way that owes nothing to the extension.
type judge interface {
	targets() ([]*Target, error)
	eval(target *Target, expression string, asGesture bool) (json.RawMessage, error)
	close(target *Target)
	crash(target *Target) error
}

func listTargets(t testing.TB, j judge) []*Target {
	t.Helper()
	targets, err := j.targets()
	must.Pass(t, err)
	for _, target := range targets {
		target.judge, target.t = j, t
	}
	return targets
}

func findTarget(t testing.TB, j judge, part string) *Target {
	t.Helper()
	var found *Target
	Eventually(t, "a target at "+part, func() bool {
		for _, target := range listTargets(t, j) {
			if strings.Contains(target.URL, part) {
				found = target
			}
		}
		return found != nil
	})
	return found
}

// BiDi sends Firefox a command about this target, and decodes the answer into result unless that is nil.
func (g *Target) BiDi(method string, params Args, result any) {
	g.t.Helper()
	params["context"] = g.ID
	g.judge.(*BiDi).Command(g.t, method, params, result)
}

// EvalAsGesture runs a script as if the user had just clicked.
func (g *Target) EvalAsGesture(script string) {
	g.t.Helper()
	_, err := g.judge.eval(g, script, true)
	must.Pass(g.t, err)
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
	tools, isChromium := g.judge.(*DevTools)
	if !isChromium {
		return nil, errors.New("only Chromium has DevTools sessions")
	}
	var result struct{ SessionID string }
	err := tools.call("", "Target.attachToTarget", Args{"targetId": g.ID, "flatten": true}, &result)
	return &Session{id: result.SessionID, tools: tools, t: g.t}, err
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
	return g.judge.eval(g, expression, false)
}

// EvalInto is Target.EvalInto without the cost of attaching.
func (s *Session) EvalInto(result any, expression string) {
	s.t.Helper()
	value, err := s.eval(expression, false)
	must.Pass(s.t, err)
	must.Pass(s.t, json.Unmarshal(value, result))
}

func (s *Session) eval(expression string, asGesture bool) (json.RawMessage, error) {
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	params := Args{"expression": expression, "awaitPromise": true, "returnByValue": true, "userGesture": asGesture}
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
	must.Pass(g.t, g.judge.crash(g))
}

// Close closes the target if it is still open, whatever the page thinks of that.
func (g *Target) Close() { g.judge.close(g) }
