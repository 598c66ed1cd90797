package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/protocol"
	"tabwire/protocol/client"
	"tabwire/protocol/endpoint"
)

const (
	// answerLimit is longer than any deadline of the service's own.
	answerLimit = 3 * time.Minute
	// stuckLimit is how long a run may go without one success.
	stuckLimit = 4 * time.Minute
	retryPause = 100 * time.Millisecond
	// blindRepeats is how often every other run sends a failed call again, unread.
	blindRepeats = 2
)

// agent is one run. It gets over a failure the way that its message says, though a blind one first just tries again.
type agent struct {
	*soak
	number          int
	blind, headless bool
	random          *rand.Rand
	client          *client.Client
	upload          string
	// page names the page that it drives, and session the session that has it. The faults read both.
	page, session atomic.Pointer[string]
	// older is a session that it keeps open and never acts in.
	older  string
	opened int
	// since is when it began to open the last page that did open.
	since time.Time
	refs  map[string]string
	// setup is what it has been told of its tab.
	setup       setup
	lastSuccess time.Time
}

func (s *soak) newAgent(number int) *agent {
	a := &agent{
		soak: s, number: number, blind: number%2 == 1, headless: number < sessionRuns,
		random: rand.New(rand.NewPCG(*seed, uint64(number))), lastSuccess: time.Now(),
		upload: harness.WriteFile(s.t, filepath.Join(s.Work, fmt.Sprintf("upload%d.txt", number)), "x"),
	}
	a.page.Store(new(""))
	a.session.Store(new(""))
	a.client = s.connect(protocol.HelloParams{Run: fmt.Sprint("soak-", number), Own: true, Cwd: s.Work})
	s.t.Cleanup(a.client.Close)
	return a
}

func (s *soak) connect(hello protocol.HelloParams) *client.Client {
	return client.New(client.Options{Paths: endpoint.Paths{Socket: s.Socket}, NoStart: true, Hello: hello})
}

func (a *agent) pageName() string { return *a.page.Load() }

// work sends batches until the pages have counted enough.
func (a *agent) work() {
	a.open()
	var batch []step
	for a.ledger.count() < *actionCount && a.going() {
		batch = a.plan(batch)
		a.mend(a.send(batch))
		if a.headless && a.random.IntN(closeEvery) == 0 {
			a.replaceSession()
		}
	}
}

func (a *agent) going() bool {
	if time.Since(a.lastSuccess) > stuckLimit && a.ctx.Err() == nil {
		a.violate("run %d has had no success for %v", a.number, stuckLimit)
		a.abandon()
	}
	return a.ctx.Err() == nil
}

func (a *agent) send(batch []step) *protocol.Error {
	actions := make([]*action, len(batch))
	for i, s := range batch {
		if s.mark != "" {
			actions[i] = a.ledger.intend(s.mark, a.pageName())
		}
	}
	failure := a.act(batch, actions)
	for repeats := 0; failure != nil && a.blind && repeats < blindRepeats; repeats++ {
		failure = a.act(batch, actions)
	}
	return failure
}

func (a *agent) act(batch []step, actions []*action) *protocol.Error {
	var ops []harness.Args
	for i, s := range batch {
		ops = append(ops, s.op)
		a.count(a.done, s.op["op"].(string), 0)
		if actions[i] != nil {
			a.ledger.ask(actions[i])
		}
	}
	result, failure := a.call(protocol.MethodAct, harness.Args{"ops": ops})
	text, steps := result.Text, result.Steps
	if failure != nil {
		text, steps = fmt.Sprintf("%s: %s\n%s", failure.Data.Kind, failure.Message, failure.Data.Text), failure.Data.Steps
	}
	for i, s := range batch {
		what, line := claimOf(i, failure), ""
		if i < len(steps) {
			line = steps[i].Text
		}
		// A page reports what follows its dialog only if it outlives the answer.
		if what == done && s.op["dialog"] != nil && i >= len(steps)-2 && tellsOfClosing(text) {
			what = unsure
		}
		reply := fmt.Sprintf("(op %d of %d at %s) %s | %.300s", i+1, len(batch), a.clock(), line, text)
		found := ""
		if actions[i] != nil {
			found = a.ledger.told(actions[i], what, reply)
		}
		a.setup = a.setup.after(s.sets, what)
		if tellsOfLapse(line) {
			a.setup = setup{} // It may have come before this op or after it.
		}
		if what == done {
			a.verify(s, found, line+string(steps[i].Value)+text, reply)
		}
		_ = os.Remove(s.saves)
	}
	a.hear(failure)
	return failure
}

func tellsOfLapse(line string) bool { return strings.Contains(line, " ended when ") }

func tellsOfClosing(text string) bool {
	return strings.HasPrefix(text, string(protocol.KindTabClosed)) || strings.Contains(text, " has closed")
}

// verify checks what a mark does not tell of an op that was done.
func (a *agent) verify(s step, found, answer, reply string) {
	a.count(a.done, s.op["op"].(string), 1)
	if s.isProbe() && !a.setup.allows(found) {
		a.violate("wrong setup: %s has %q, and its agent was told %q; the reply was: %s", a.pageName(), found, a.setup, reply)
	}
	if !strings.Contains(answer, s.answer) {
		a.violate("wrong answer: %s lacks %q; the reply was: %s", harness.JS(s.op), s.answer, reply)
	}
	if s.saves == "" {
		return
	}
	if file, err := os.Stat(s.saves); err != nil || file.Size() == 0 {
		a.violate("false success: %s is missing or empty; the reply was: %s", s.saves, reply)
	}
}

// hear takes from a batch's failure what it says of the setup.
func (a *agent) hear(failure *protocol.Error) {
	if failure != nil && failure.Data.Kind == protocol.KindEmulationEnded {
		a.setup = untouched
	}
}

// claimOf reads from a batch's answer what became of one op.
func claimOf(op int, failure *protocol.Error) claim {
	if failure == nil {
		return done
	}
	switch steps, kind := failure.Data.Steps, failure.Data.Kind; {
	case op < len(steps) && steps[op].OK:
		return done
	case kind == protocol.KindEmulationEnded, kind == protocol.KindStaleRef && strings.Contains(failure.Message, "use a ref"):
		return notDone
	case op < len(steps), len(steps) == 0 && (kind == protocol.KindOutcomeUnknown || kind == protocol.KindTimeout),
		kind == protocol.KindSessionClosed && strings.Contains(failure.Message, "outcome is unknown"):
		return unsure
	}
	return notDone
}

// call takes the name of a tab tool. A headless run calls its counterpart, and at times names the session.
func (a *agent) call(method string, args harness.Args) (protocol.SessionActResult, *protocol.Error) {
	if a.headless && method != protocol.MethodSessionOpen {
		method = protocol.SessionToolFor(method)
		if a.random.IntN(4) == 0 {
			args["session"] = *a.session.Load()
		}
	}
	ctx, cancel := context.WithTimeout(a.ctx, answerLimit)
	defer cancel()
	began := a.now(a.number)
	result, err := client.Do[protocol.SessionActResult](ctx, a.client, method, args)
	failure := protocol.AsError(err)
	if failure == nil {
		a.lastSuccess = time.Now()
	}
	if a.ctx.Err() == nil {
		a.noteCall(a.number, method, began, failure)
		if failure != nil && !a.wasCaused(failure.Data.Kind, a.number, a.since) {
			a.violate("no fault caused this loss in run %d: %s: %s", a.number, failure.Data.Kind, failure.Message)
		}
		if ctx.Err() != nil {
			a.violate("unanswered: run %d's %s, after %v", a.number, method, answerLimit)
		}
	}
	return result, failure
}

// mend returns once the run has a page to act on again.
func (a *agent) mend(failure *protocol.Error) {
	for failure != nil && a.going() {
		switch failure.Data.Kind {
		case protocol.KindNoService, protocol.KindNoExtension:
			time.Sleep(retryPause)
			failure = a.look(protocol.MethodObserve, harness.Args{})
		case protocol.KindOutcomeUnknown, protocol.KindEmulationEnded:
			return // Going straight on is the harder case: the next op must still find the right tab.
		case protocol.KindStaleRef:
			failure = a.look(protocol.MethodObserve, harness.Args{})
		case protocol.KindDialogOpen:
			_, failure = a.call(protocol.MethodAct, harness.Args{"ops": []harness.Args{{"op": "dialog", "accept": false}}})
		case protocol.KindPageCrashed:
			failure = a.look(protocol.MethodAct, harness.Args{"ops": []harness.Args{{"op": "reload"}}})
		default:
			a.open()
			return
		}
		a.hear(failure)
	}
}

func (a *agent) look(method string, args harness.Args) *protocol.Error {
	result, failure := a.call(method, args)
	a.refs = map[string]string{}
	for _, row := range harness.TextReply(a.t, result.Text).Rows() {
		a.refs[row.Label] = row.Ref
	}
	if result.Session != "" {
		a.session.Store(&result.Session)
	}
	return failure
}

// open gives the run a new page. Each run's tabs have a site of their own, and so a renderer that crashes alone.
func (a *agent) open() {
	for ; a.going(); time.Sleep(retryPause) {
		a.opened++
		a.setup = untouched
		began, open := time.Now(), a.openTab
		if a.headless {
			open = a.openSession
		}
		if open() == nil {
			a.since = began
			return
		}
	}
}

func (a *agent) openTab() *protocol.Error {
	a.page.Store(new(fmt.Sprintf("run%d-tab%d", a.number, a.opened)))
	return a.look(protocol.MethodNavigate, harness.Args{"url": a.site.On(hostOf(a.number), "/#"+a.pageName()), "new_tab": true})
}
