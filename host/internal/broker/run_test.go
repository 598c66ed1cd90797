package broker

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/must"
	"tabwire/protocol"
)

const observe = protocol.MethodObserve

func endedRuns() (chan string, func(*Broker)) {
	ended := make(chan string, 100)
	return ended, func(b *Broker) { b.OnRunEnd(func(run *Run) { ended <- run.Name }) }
}

func (a agent) hasLost(why string) {
	a.t.Helper()
	for range 2 {
		a.refused(protocol.KindRunLost, why, observe, nil)
		a.refused(protocol.KindRunLost, why, protocol.MethodAct, args{"ops": []args{{"op": "key", "key": "Enter"}}})
		a.refused(protocol.KindRunLost, why, protocol.MethodTabs, args{"action": "close"})
	}
}

func TestATabIsHeldUntilItsRunEnds(t *testing.T) {
	ended, setup := endedRuns()
	r := newRig(t, Timing{}, setup)
	f := r.browser("p", 1)
	ada, bob := r.agent(hello{Name: "ada\nfake line"}), r.agent(hello{Name: "bob"})
	ada.drives("p/7", observe, args{"tabId": "7"})
	ada.observes("p/7")
	bob.refused(protocol.KindTabHeld, `"ada fake line"`, observe, args{"tabId": 7})
	bob.observes("p/1")

	ada.Close()
	if got := receive(t, ended); got != "ada fake line" {
		t.Errorf("%s ended", got)
	}
	if n := receive(t, f.notices); n.Method != protocol.LinkRunEnded || !strings.Contains(string(n.Params), ada.RunID()) {
		t.Errorf("the extension got %s %s", n.Method, n.Params)
	}
	if f.holder(7) != "" {
		t.Error("the extension still sees the hold")
	}
	bob.drives("p/7", observe, args{"tabId": 7})

	must.Do(f.ask(protocol.LinkForget, protocol.LinkTabParams{Run: bob.RunID(), Tab: 7}, nil))
	eventually(t, "the hold to go", func() bool { return f.holder(7) == "" })
	bob.observes("p/7") // It is for the extension to say that the tab has closed.
}

func TestAHoldLapsesButNotDuringACall(t *testing.T) {
	const idle = 20 * time.Millisecond
	r := newRig(t, Timing{HoldIdle: idle}, nil)
	f := r.browser("p", 1)
	ada, bob := r.agent(hello{}), r.agent(hello{})
	done := ada.later(t.Context(), observe, args{"tabId": 7, "find": "stall"})
	receive(t, f.calls)
	time.Sleep(3 * idle)
	bob.refused(protocol.KindTabHeld, "tab 7", observe, args{"tabId": 7})
	f.proceed <- struct{}{}
	must.Do(receive(t, done))
	eventually(t, "the hold to lapse", func() bool { return f.holder(7) == "" })
	ada.observes("p/7") // The target outlasts the hold.
}

func TestALastingRunOutlivesItsConnectionsUntilItIdles(t *testing.T) {
	ended, setup := endedRuns()
	r := newRig(t, Timing{}, setup)
	r.browser("p", 1)
	first := r.agent(hello{Run: "cli"})
	first.drives("p/7", observe, args{"tabId": 7})
	first.Close()
	second := r.agent(hello{Run: "cli"})
	second.observes("p/7")
	second.Close()

	eventually(t, "the run to lapse", func() bool {
		r.lapseRuns(time.Now().Add(protocol.RunIdle))
		return len(ended) > 0
	})
	r.crash(nil)
	r.browser("p", 1)
	third := r.agent(hello{Run: "cli"})
	third.hasLost("unused for too long")
	third.drives("p/7", observe, args{"tabId": 7})
	third.observes("p/7")
	r.agent(hello{Run: "another"}).observes("p/1")
}

func TestAnOwnedRunEndsWithItsOwnerAlone(t *testing.T) {
	ended, setup := endedRuns()
	r := newRig(t, Timing{}, setup)
	f := r.browser("p", 1)
	owner, guest := r.agent(hello{Run: "job", Own: true}), r.agent(hello{Run: "job"})
	owner.drives("p/7", observe, args{"tabId": 7})
	passing := r.agent(hello{Run: "job", Own: true})
	passing.observes("p/7")
	passing.Close()
	guest.observes("p/7")

	for len(f.calls) > 0 {
		<-f.calls
	}
	inFlight := guest.later(t.Context(), observe, args{"find": "stall"})
	receive(t, f.calls)
	owner.Close()
	receive(t, ended)
	if err := receive(t, inFlight); !protocol.IsKind(err, protocol.KindCancelled) {
		t.Errorf("the guest's call gave %v", err)
	}
	guest.refused(protocol.KindRunLost, "has ended", observe, nil)
}

func TestNamedRunsSurviveACrash(t *testing.T) {
	for name, h := range map[string]hello{"lasting": {Run: "cli"}, "owned": {Run: "mcp", Own: true}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Timing{}, nil)
			r.browser("other", 1)
			f := r.browser("p", 2)
			a := r.agent(h)
			a.drives("p/7", observe, args{"tabId": 7})
			if first, next := f.reserve(a.RunID(), 400), f.reserve(a.RunID(), 10); first != 1 || next != 401 {
				t.Errorf("refs began at %d and %d", first, next)
			}

			r.crash(nil)
			if got := r.browser("other", 9).greeted.Name; got != "chromium" {
				t.Errorf("the first profile is now called %s", got)
			}
			waiting := a.later(t.Context(), observe, nil)
			f = r.browser("p", 2)
			must.Do(receive(t, waiting))
			if call := receive(t, f.calls); call.Target != 7 || f.greeted.Name != "chromium-2" || len(f.greeted.Holds) != 1 {
				t.Errorf("got %+v after %+v", call, f.greeted)
			}
			if first := f.reserve(a.RunID(), 1); first <= 410 {
				t.Errorf("ref %d was handed out again", first)
			}
		})
	}
}

func TestALostRunFailsUntilItTakesATab(t *testing.T) {
	for name, c := range map[string]struct {
		hello hello
		alter func(string) string
	}{
		"unnamed":    {hello{}, nil},
		"unreadable": {hello{Run: "cli"}, func(saved string) string { return saved[:len(saved)/2] }},
		"missing":    {hello{Run: "mcp", Own: true}, func(string) string { return `{"version":1}` }},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Timing{}, nil)
			r.browser("p", 1)
			a := r.agent(c.hello)
			a.drives("p/7", observe, args{"tabId": 7})
			r.crash(c.alter)
			if name == "unreadable" {
				a = r.agent(c.hello) // Each command is a new client.
			}
			f := r.browser("p", 1)
			a.drives("p", protocol.MethodTabs, nil)
			a.hasLost("the service restarted")
			if len(f.calls) > 0 {
				t.Error("the call reached the browser")
			}
			a.drives("p/7", observe, args{"tabId": 7})
			a.observes("p/7")
		})
	}
}

func TestARestartedBrowserVoidsEveryTarget(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	f := r.browser("p", 1)
	ada, bob := r.agent(hello{}), r.agent(hello{})
	ada.drives("p/7", observe, args{"tabId": 7})
	bob.drives("p/8", observe, args{"tabId": 8})
	f.Close()
	if f = must.Get(r.dialLink("", protocol.LinkHelloParams{Profile: "p", Epoch: "second"})); len(f.greeted.Holds) > 0 {
		t.Errorf("holds outlived their tabs: %v", f.greeted.Holds)
	}
	ada.refused(protocol.KindRunLost, "restarted", observe, args{"tabId": 7})
	r.browser("other", 0)
	ada.drives("other", protocol.MethodTabs, args{"browser": "chromium-2"})
	ada.hasLost("browser or its extension restarted")
	ada.drives("p/3", observe, args{"tabId": 3})
	ada.observes("p/3")
	bob.drives("p/9", protocol.MethodTabs, args{"action": "new", "tabId": 9})
	bob.observes("p/9")
}

func TestASwappedTabKeepsItsRunAndItsHold(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	f := r.browser("p", 1)
	ada := r.agent(hello{Name: "ada"})
	ada.drives("p/7", observe, args{"tabId": 7})
	must.Do(f.Notify(protocol.LinkSwap, protocol.LinkSwapParams{From: 7, To: 8}))
	eventually(t, "the hold to move", func() bool { return f.holder(8) == ada.RunID() })
	r.agent(hello{}).refused(protocol.KindTabHeld, "ada", observe, args{"tabId": 8})
	ada.observes("p/8")
}

// The released version stored a target that had closed as -2, and went on to the active tab.
func TestAClosedTargetInAnOlderFileStaysLost(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	r.browser("p", 1)
	a := r.agent(hello{Run: "cli"})
	a.drives("p/7", observe, args{"tabId": 7})
	r.crash(func(saved string) string { return strings.Replace(saved, a.RunID()+`":7`, a.RunID()+`":-2`, 1) })
	r.browser("p", 1)
	a.hasLost("nothing was done")
}

func TestAnOwnerThatLeftDuringARestartIsNoticed(t *testing.T) {
	ended, setup := endedRuns()
	r := newRig(t, Timing{}, setup)
	must.Do(r.agent(hello{Run: "mcp", Own: true}).Connect(t.Context()))
	gone := exec.Command(must.Get(os.Executable()), "-test.list=^$")
	must.Do(gone.Run())
	r.crash(func(saved string) string {
		const field = `"owner_pid":%d`
		return strings.Replace(saved, fmt.Sprintf(field, os.Getpid()), fmt.Sprintf(field, gone.Process.Pid), 1)
	})
	if got := receive(t, ended); got != "mcp" {
		t.Errorf("%s ended", got)
	}
}

func TestNewerStateIsRefusedAndKept(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	r.stop()
	const newer = `{"version":2,"runs":["another shape"]}`
	must.Do(os.WriteFile(r.statePath(), []byte(newer), 0o600))
	if _, err := New(r.options); err == nil || string(must.Get(os.ReadFile(r.statePath()))) != newer {
		t.Errorf("got %v", err)
	}
}

func TestHelloGovernsTheCallsSentBehindIt(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	f := r.browser("p", 1)
	converse := func(settings string) string {
		conn := must.Get(r.options.Config.Paths.Dial(t.Context())).(*net.UnixConn)
		defer func() { _ = conn.Close() }()
		must.Get(fmt.Fprintf(conn, `{"id":1,"method":"hello","params":{"settings":%s}}`+"\n"+
			`{"id":2,"method":"browser_observe"}`+"\n", settings))
		must.Do(conn.CloseWrite())
		return string(must.Get(io.ReadAll(conn)))
	}
	if got := converse(`{"TABWIRE_DENY_SITES":"no scheme://here"}`); strings.Count(got, "TABWIRE_DENY_SITES") != 2 || len(f.calls) > 0 {
		t.Errorf("behind a failed hello: %s", got)
	}
	converse(`{"TABWIRE_DENY_SITES":"Bank.example","TABWIRE_ALLOW_EVAL":"true"}`)
	if call := receive(t, f.calls); fmt.Sprint(call.DenySites, call.AllowEval) != "[bank.example] true" {
		t.Errorf("the extension got %+v", call)
	}
	r.agent(hello{}).refused(protocol.KindInvalidRequest, "first call", protocol.MethodHello, nil)
}
