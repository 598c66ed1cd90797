package broker

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/must"
	"tabwire/protocol"
)

func (a agent) status(connected bool, words ...string) protocol.StatusResult {
	a.t.Helper()
	status := must.Get(a.Status(a.t.Context()))
	for _, want := range words {
		if status.ExtensionConnected != connected || !strings.Contains(status.Text, want) {
			a.t.Fatalf("want connected %v and %q, got %+v", connected, want, status)
		}
	}
	return status
}

func (r *rig) awaitBrowsers(want int) {
	eventually(r.t, "the browsers", func() bool { return r.count(func() int { return len(r.connected()) }) == want })
}

func TestWithoutABrowser(t *testing.T) {
	r := newRig(t, Timing{Reconnect: time.Hour}, nil) // Any waiting would hang the test.
	a := r.agent(hello{})
	a.status(false, "No extension connected", "tabwire install")
	a.refused(protocol.KindNoExtension, "tabwire install", observe, nil)
	a.refused(protocol.KindUnknownMethod, observe, "browser_observ", nil)
	a.refused(protocol.KindInvalidParams, "find", observe, args{"fnid": "x"})

	r.browser("p", 1)
	a.status(true, "no tab attached", `browser "chromium"`)
	a.observes("p/1")
	if status := a.status(true, `target: tab 1 "A\ntitle"`); !status.TabAttached || !status.Browsers[0].Current {
		t.Errorf("got %+v", status)
	}
}

func TestARunKeepsToItsBrowser(t *testing.T) {
	r := newRig(t, Timing{Reconnect: time.Nanosecond}, nil)
	home, work := r.browser("home", 1), r.browser("work", 2)
	r.awaitBrowsers(2)
	a := r.agent(hello{})
	a.observes("work/1")

	must.Do(home.Notify(protocol.LinkState, protocol.LinkStateParams{Name: "Mine", FocusedAt: 3}))
	home.reserve(a.RunID(), 1) // The notification has been read by then.
	r.agent(hello{}).drives("home/2", observe, args{"tabId": 2})
	a.observes("work/1")
	a.drives("home", protocol.MethodTabs, args{"browser": "mine"})
	a.observes("work/1")

	fixed := r.agent(hello{Settings: map[string]string{"TABWIRE_BROWSER": "chromium-2"}})
	fixed.drives("work/3", observe, args{"tabId": 3})
	fixed.refused(protocol.KindForbidden, "TABWIRE_BROWSER", protocol.MethodTabs, args{"browser": "Mine"})
	a.refused(protocol.KindNoExtension, `"Mine" or "chromium-2"`, protocol.MethodTabs, args{"browser": "edge"})
	a.refused(protocol.KindTabHeld, "tab 2", protocol.MethodTabs, args{"browser": "Mine", "action": "select", "tabId": 2})
	a.observes("work/1")

	work.Close()
	r.awaitBrowsers(1)
	a.refused(protocol.KindNoExtension, `"chromium-2", is not connected`, observe, nil)
	fixed.refused(protocol.KindNoExtension, "TABWIRE_BROWSER", observe, nil)
	a.status(false, "No extension connected", `browser "Mine"`)
	a.drives("home/4", protocol.MethodTabs, args{"browser": "Mine", "action": "select", "tabId": 4})
	a.observes("home/4")
}

func TestACopiedProfileIsAnotherBrowser(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	r.browser("p", 1)
	a := r.agent(hello{})
	a.drives("p/7", observe, args{"tabId": 7})
	if twin := must.Get(r.dialLink("", protocol.LinkHelloParams{Profile: "p", Epoch: "other"})); twin.greeted.Name != "chromium-2" {
		t.Errorf("the copy is called %s", twin.greeted.Name)
	}
	a.observes("p/7")
}

func TestALostLinkIsNeverReplayed(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	f := r.browser("p", 1)
	a := r.agent(hello{})
	inFlight := a.later(t.Context(), observe, args{"tabId": 7, "find": "stall"})
	receive(t, f.calls)
	f.Close()
	if err := receive(t, inFlight); !protocol.IsKind(err, protocol.KindOutcomeUnknown) {
		t.Errorf("got %v", err)
	}
	next := a.later(t.Context(), observe, nil)
	eventually(t, "the call to wait", func() bool { return r.count(func() int { return r.runs[a.RunID()].inFlight }) == 1 })
	f = r.browser("p", 1)
	must.Do(receive(t, next))
	if len(f.calls) != 1 || (<-f.calls).Target != 7 {
		t.Error("the new link did not get exactly the next call")
	}
}

func TestCancelsAndDeadlinesReachTheBrowser(t *testing.T) {
	for _, want := range []protocol.Kind{protocol.KindCancelled, protocol.KindTimeout} {
		timing := Timing{}
		if want == protocol.KindTimeout {
			timing.Answer = 300 * time.Millisecond
		}
		r := newRig(t, timing, nil)
		f := r.browser("p", 1)
		ctx, cancel := context.WithCancel(t.Context())
		done := r.agent(hello{}).later(ctx, observe, args{"find": "stall"})
		call := receive(t, f.calls)
		if want == protocol.KindCancelled {
			cancel()
		}
		if err := receive(t, done); !protocol.IsKind(err, want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if n := receive(t, f.notices); n.Method != protocol.LinkCancel || string(n.Params) != fmt.Sprintf(`{"id":%q}`, call.ID) {
			t.Errorf("the extension got %s %s", n.Method, n.Params)
		}
		cancel()
	}
}

func TestTheDeadlineAllowsForTheOpsOwnWaits(t *testing.T) {
	ops := []protocol.Op{{Op: "wait", MS: new(60_000)}, {Op: "click", TimeoutMS: new(30_000)}}
	if got := askedTime(&protocol.LinkCall{Args: &protocol.ActParams{Ops: ops}}); got != 140*time.Second {
		t.Errorf("a batch gets %v more", got)
	}
	if got := askedTime(&protocol.LinkCall{Args: &protocol.AssertParams{TimeoutMS: new(60_000)}}); got != time.Minute {
		t.Errorf("an assertion gets %v more", got)
	}
}

func TestAnOutdatedExtensionIsReloadedOnceAndThenNamed(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	old := protocol.LinkHelloParams{Profile: "p", Build: "build-0"}
	f := must.Get(r.dialLink("", old))
	if n := receive(t, f.notices); n.Method != protocol.LinkReload {
		t.Fatalf("got %s", n.Method)
	}
	f.Close()
	f = must.Get(r.dialLink("", old))
	status := r.agent(hello{}).status(true, "build-0", "tabwire install")
	if !status.Browsers[0].Outdated || len(f.notices) > 0 {
		t.Errorf("got %+v and %d more notices", status, len(f.notices))
	}
}

func TestAnotherBuildIsJudgedByItsProtocolAndReloadedOnlyToOurs(t *testing.T) {
	for version, outdated := range map[string]bool{"p1": false, "p0": true} {
		r := newRig(t, Timing{}, nil)
		f := must.Get(r.dialLink("", protocol.LinkHelloParams{Profile: "p", Build: "build-0", Protocol: version}))
		if got := r.agent(hello{}).status(true).Browsers[0]; got.Outdated != outdated || !got.OtherBuild || len(f.notices) > 0 {
			t.Errorf("%s: got %+v and %d notices", version, got, len(f.notices))
		}
		f = must.Get(r.dialLink("", protocol.LinkHelloParams{Profile: "q", Build: "build-0", Protocol: version, Stored: build}))
		if n := receive(t, f.notices); n.Method != protocol.LinkReload {
			t.Errorf("%s: got %s", version, n.Method)
		}
	}
}

func TestASpareHoldsUpNoUpgrade(t *testing.T) {
	r := newRig(t, Timing{}, func(*Broker) {})
	spare := r.ExpectSession("s1", protocol.LinkSession{})
	used := r.ExpectSession("s2", protocol.LinkSession{})
	must.Do(used.aim(r.TokenCaller("ada").Run, &protocol.LinkCall{}))
	if r.StopIfIdle() {
		t.Fatal("the service would stop under a session")
	}
	if used.Release(); !r.StopIfIdle() {
		t.Errorf("%s holds the service up", spare.Name())
	}
}

func TestASessionsBrowser(t *testing.T) {
	var session *Browser
	finished := make(chan *Finished, 10)
	r := newRig(t, Timing{HoldIdle: time.Nanosecond}, func(b *Broker) {
		session = b.ExpectSession("s1", protocol.LinkSession{Width: 800})
		b.OnCall(func(done *Finished) { finished <- done })
		b.Handle(protocol.MethodSessionAct, func(ctx context.Context, call *Call) (any, error) {
			_, act := protocol.AsTabCall(call.Method, call.Params)
			return session.Forward(ctx, call, protocol.MethodAct, act, func(sent *protocol.LinkCall) { sent.Video = true })
		})
		b.Handle(protocol.MethodSessionLogs, func(context.Context, *Call) (any, error) { panic("on purpose") })
	})
	if _, err := r.dialLink("unknown", protocol.LinkHelloParams{}); !protocol.IsKind(err, protocol.KindSessionClosed) {
		t.Errorf("an unknown key got %v", err)
	}
	f := must.Get(r.dialLink(session.Key(), protocol.LinkHelloParams{Profile: "s"}))
	must.Do(session.Await(t.Context()))
	click := args{"ops": []args{{"op": "click", "ref": "e1"}}}
	a := r.agent(hello{})
	a.drives("s/1", protocol.MethodSessionAct, click)
	if call := receive(t, f.calls); call.View != "snapshot" || call.WaitMS != 15_000 || !call.AllowEval || !call.Video ||
		f.greeted.Session.Width != 800 {
		t.Errorf("got %+v after %+v", call, f.greeted)
	}
	if done := receive(t, finished); done.Method != protocol.MethodSessionAct || done.Browser != session || done.TabID != 1 ||
		len(done.Steps) != 1 || done.Run.ID != a.RunID() {
		t.Errorf("the observer got %+v", done)
	}
	if r.lapseHolds(time.Now().Add(time.Hour)); r.count(func() int { return len(session.holds) }) != 1 {
		t.Error("a session's hold lapsed")
	}
	a.refused(protocol.KindNoExtension, "no extension", observe, nil)
	a.refused(protocol.KindInternal, "fault", protocol.MethodSessionLogs, nil)

	limited := r.agent(hello{Tools: []string{"browser.*"}})
	limited.drives("s/1", protocol.MethodSessionAct, click)
	limited.refused(protocol.KindForbidden, "browser.*", protocol.MethodStatus, nil)
	r.agent(hello{Tools: []string{"*"}}).refused(protocol.KindForbidden, "tools", protocol.MethodShutdown, nil)

	token := r.TokenCaller("ada")
	if r.TokenCaller("ada").Run != token.Run || r.TokenCaller("bob").Run == token.Run {
		t.Error("a token does not have one run of its own")
	}
	for _, c := range []struct {
		method, params string
		want           protocol.Kind
	}{
		{protocol.MethodStatus, `{}`, protocol.KindForbidden},
		{protocol.MethodShutdown, `{}`, protocol.KindForbidden},
		{protocol.MethodSessionAct, `{"ops":[{"op":"upload","ref":"e1","paths":["a.txt"]}]}`, protocol.KindUploadRefused},
	} {
		if _, err := r.Call(t.Context(), token, c.method, json.RawMessage(c.params)); !protocol.IsKind(err, c.want) {
			t.Errorf("a token's %s gave %v", c.method, err)
		}
	}

	session.Release()
	receive(t, f.Done())
	a.refused(protocol.KindSessionClosed, "has gone", protocol.MethodSessionAct, click)
}

func TestNoticesKeepTheirOrderAndDoNotHoldUpCalls(t *testing.T) {
	gate := make(chan struct{})
	var got, want []string
	r := newRig(t, Timing{}, func(b *Broker) {
		b.OnNotice("frame", func(_ *Browser, params json.RawMessage) {
			<-gate
			got = append(got, string(params))
		})
	})
	f := r.browser("p", 1)
	for i := range 2_000 {
		want = append(want, fmt.Sprint(i))
		must.Do(f.Notify("frame", i))
	}
	r.AddOwnAddrs("127.0.0.1:7331")
	r.agent(hello{}).observes("p/1")
	if f.mu.Lock(); !slices.Equal(f.view.OwnAddrs, []string{"127.0.0.1:7331"}) {
		t.Errorf("the extension sees %+v", f.view)
	}
	f.mu.Unlock()
	f.Close()

	f = r.browser("p", 1)
	want = append(want, `"after reconnecting"`)
	must.Do(f.Notify("frame", "after reconnecting"))
	r.agent(hello{}).drives("p/2", observe, args{"tabId": 2})
	f.Close()
	var browser *Browser
	eventually(t, "the second link to drop", func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		browser = r.profiles["p"]
		return browser.link == nil
	})
	close(gate)
	if must.Do(browser.Flush(t.Context())); !slices.Equal(got, want) {
		t.Errorf("%d notices were handled, ending with %v", len(got), got[max(0, len(got)-3):])
	}
}
