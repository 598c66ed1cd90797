package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tabwire/host/internal/config"
	"tabwire/host/internal/must"
	"tabwire/protocol"
	"tabwire/protocol/client"
	"tabwire/protocol/endpoint"
	"tabwire/protocol/wire"
)

const (
	patience  = 20 * time.Second
	build     = "build-1"
	activeTab = 1
)

type (
	args  = map[string]any
	hello = protocol.HelloParams
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

// rig is a broker on a real socket in a throwaway home.
type rig struct {
	*Broker
	t       *testing.T
	options Options
	setup   func(*Broker)
	stop    func()
}

func newRig(t *testing.T, timing Timing, setup func(*Broker)) *rig {
	home := must.Get(filepath.EvalSymlinks(must.Get(os.MkdirTemp("", "b"))))
	paths := must.Get(endpoint.For(runtime.GOOS, home).WithSocket(filepath.Join(home, "s")))
	timing.Sweep, timing.Reconnect = 5*time.Millisecond, cmp.Or(timing.Reconnect, patience)
	r := &rig{t: t, setup: setup, options: Options{Config: config.Config{Paths: paths}, ExtensionBuild: build, LinkProtocol: "p1", Timing: timing}}
	t.Cleanup(func() {
		r.stop()
		_ = os.RemoveAll(home)
	})
	r.start()
	return r
}

func (r *rig) start() {
	ctx, cancel := context.WithCancel(context.Background())
	listener := must.Get(r.options.Config.Paths.Listen(ctx))
	b := must.Get(New(r.options))
	if r.Broker = b; r.setup != nil {
		r.setup(b)
	}
	var work sync.WaitGroup
	work.Go(func() { b.Sweep(ctx) })
	work.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			work.Go(func() { b.Serve(ctx, conn) })
		}
	})
	r.stop = sync.OnceFunc(func() {
		b.Stop()
		_ = listener.Close()
		cancel()
		work.Wait()
		listener.Unlock()
	})
}

// crash restarts the broker with nothing but what was on disk before it began to stop, as alter leaves that.
func (r *rig) crash(alter func(saved string) string) {
	saved := string(must.Get(os.ReadFile(r.statePath())))
	r.stop()
	if alter != nil {
		saved = alter(saved)
	}
	must.Do(os.WriteFile(r.statePath(), []byte(saved), 0o600))
	r.start()
}

func (r *rig) count(what func() int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return what()
}

type agent struct {
	*client.Client
	t *testing.T
}

func (r *rig) agent(h hello) agent {
	a := agent{client.New(client.Options{Paths: r.options.Config.Paths, Hello: h, NoStart: true}), r.t}
	r.t.Cleanup(a.Close)
	return a
}

// drives calls a tool and checks where it landed, given as "profile/tab".
func (a agent) drives(want, method string, params args) {
	a.t.Helper()
	if got, err := client.Do[protocol.PageResult](a.t.Context(), a.Client, method, params); err != nil || got.Text != want {
		a.t.Fatalf("%s %v: landed on %q (%v), want %q", method, params, got.Text, err, want)
	}
}

func (a agent) observes(want string) {
	a.t.Helper()
	a.drives(want, protocol.MethodObserve, nil)
}

func (a agent) refused(kind protocol.Kind, words, method string, params args) {
	a.t.Helper()
	if err := a.Call(a.t.Context(), method, params, nil); !protocol.IsKind(err, kind) || !strings.Contains(err.Error(), words) {
		a.t.Fatalf("%s %v: got %+v, want %s with %q", method, params, protocol.AsError(err), kind, words)
	}
}

// later makes a call in the background.
func (a agent) later(ctx context.Context, method string, params args) <-chan error {
	done := make(chan error, 1)
	go func() { done <- a.Call(ctx, method, params, nil) }()
	return done
}

// fake stands in for the extension. It picks and holds tabs by the link's rules, and answers with where it acted.
// A call whose arguments mention "stall" is answered only when the test sends on proceed.
type fake struct {
	*wire.Conn
	profile string
	greeted protocol.LinkHelloResult
	calls   chan protocol.LinkCall
	notices chan wire.Request
	proceed chan struct{}

	mu   sync.Mutex
	view protocol.LinkSyncParams
}

func (r *rig) dialLink(sessionKey string, h protocol.LinkHelloParams) (*fake, error) {
	socket := must.Get(r.options.Config.Paths.Dial(r.t.Context()))
	must.Get(socket.Write(wire.RelayGreeting(sessionKey)))
	f := &fake{
		profile: h.Profile, calls: make(chan protocol.LinkCall, 1000), notices: make(chan wire.Request, 1000),
		proceed: make(chan struct{}),
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.Conn = wire.New(socket, wire.Options{Framing: wire.Chrome{}, Handle: f.handle, Notice: f.notice})
	r.t.Cleanup(f.Close)
	h.Brand, h.Epoch, h.Build = "Chromium", cmp.Or(h.Epoch, "first"), cmp.Or(h.Build, build)
	err := f.ask(protocol.LinkHello, h, &f.greeted)
	f.view = f.greeted.LinkSyncParams
	return f, err
}

func (r *rig) browser(profile string, focusedAt int64) *fake {
	return must.Get(r.dialLink("", protocol.LinkHelloParams{Profile: profile, LinkStateParams: protocol.LinkStateParams{FocusedAt: focusedAt}}))
}

func (f *fake) ask(method string, params, result any) error {
	raw, err := f.Call(context.Background(), method, params)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(raw, result)
}

func (f *fake) notice(n wire.Request) {
	if n.Method != protocol.LinkSync {
		f.notices <- n
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.view = protocol.LinkSyncParams{}
	must.Do(json.Unmarshal(n.Params, &f.view))
}

func (f *fake) holder(tab int) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, held := range f.view.Holds {
		if held.Tab == tab {
			return held.Run
		}
	}
	return ""
}

func (f *fake) handle(ctx context.Context, request wire.Request) (any, error) {
	var params protocol.TabsParams
	call := protocol.LinkCall{Args: &params}
	must.Do(json.Unmarshal(request.Params, &call))
	tab := cmp.Or(params.TabID, call.Target, activeTab)
	held := f.holder(tab) == call.Run
	switch {
	case request.Method == protocol.MethodStatus && call.Target == 0:
		return protocol.LinkStatusResult{}, nil
	case request.Method == protocol.MethodStatus:
		return protocol.LinkStatusResult{TabAttached: held, Target: &protocol.Tab{ID: tab, Title: "A\ntitle", URL: "about:blank"}}, nil
	case request.Method == protocol.MethodTabs && params.Action == "":
		return protocol.PageResult{Text: f.profile}, nil
	case !held || tab != call.Target:
		if err := f.ask(protocol.LinkHold, protocol.LinkTabParams{Run: call.Run, Tab: tab}, nil); err != nil {
			return nil, err
		}
	}
	f.calls <- call
	if strings.Contains(string(request.Params), "stall") {
		wire.Release(ctx)
		select {
		case <-f.proceed:
		case <-ctx.Done():
		}
	}
	page := protocol.PageResult{Text: f.profile + "/" + string(must.Get(json.Marshal(tab))), TabID: tab}
	return protocol.ActResult{PageResult: page, Steps: []protocol.Step{{Op: "click", OK: true}}}, nil
}

func (f *fake) reserve(run string, count int) int {
	var result protocol.LinkReserveResult
	must.Do(f.ask(protocol.LinkReserve, protocol.LinkReserveParams{Run: run, Count: count}, &result))
	return result.First
}
