// Package broker is the one place that every entrance goes through. It validates a call, decides who may make it,
// keeps runs, targets and holds, and forwards tab tools to the right browser.
package broker

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tabwire/host/internal/config"
	"tabwire/protocol"
)

// Timing holds the broker's waits. A zero field has its default.
type Timing struct {
	HoldIdle time.Duration
	RunIdle  time.Duration
	// Reconnect is how long calls wait for a browser that was connected a moment ago.
	Reconnect time.Duration
	// Answer is how long a browser has to answer, beyond the waits that the call asks for.
	Answer time.Duration
	// Sweep is how often lapsed holds and runs are looked for.
	Sweep time.Duration
}

// Options set up a Broker.
type Options struct {
	Config config.Config
	Log    *slog.Logger
	// ExtensionBuild is the build that a browser should be running.
	ExtensionBuild string
	// LinkProtocol is what any other build must speak.
	LinkProtocol string
	Timing       Timing
	ReadPDF      PDFReader
}

// PDFReader takes the text out of a PDF that an extension has fetched.
type PDFReader func(context.Context, protocol.LinkPDFParams) (protocol.LinkPDFResult, error)

// Handler serves a method. The result is encoded as JSON, or passed on as it is if it is a json.RawMessage.
type Handler func(ctx context.Context, call *Call) (any, error)

// Broker routes calls. Handle and the On methods are for setting up, before the first connection is served.
type Broker struct {
	config         config.Config
	log            *slog.Logger
	extensionBuild string
	linkProtocol   string
	timing         Timing
	readPDF        PDFReader
	store          store
	peers          peers
	// life and lastCallID make up the ids of forwarded calls.
	life       string
	lastCallID atomic.Uint64

	handlers  map[string]Handler
	onNotice  map[string]func(*Browser, json.RawMessage)
	onCall    []func(*Finished)
	onRefused []func(Refused)
	onForward []func(*Call, *Browser)
	onRunEnd  []func(*Run)

	// pausing orders the changes of pause. It is taken before mu.
	pausing sync.Mutex

	// mu guards what follows, and the changing fields of every Run, Browser and link. It is never held during I/O.
	mu   sync.Mutex
	runs map[string]*Run
	// profiles are the user's browsers, connected or not, and sessions the headless ones by their keys.
	profiles map[string]*Browser
	sessions map[string]*Browser
	// changed is closed and replaced when a browser comes or goes.
	changed chan struct{}
	// lostUntil is set after an unreadable state file. Until then, a lasting run that seems new may be one it held.
	lostUntil time.Time
	// lapsed holds the names of the lasting runs that idled out with a target, and when.
	lapsed map[string]time.Time
	// dismissed holds those of the names whose run the user closed instead.
	dismissed map[string]bool
	pause     pause
	ownAddrs  []string
	httpAddr  string
	stopping  bool
}

// New makes a broker, with the named runs and the browsers that the last one left.
func New(options Options) (*Broker, error) {
	t := options.Timing
	b := &Broker{
		config:         options.Config,
		log:            cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
		extensionBuild: options.ExtensionBuild,
		linkProtocol:   options.LinkProtocol,
		timing: Timing{
			HoldIdle:  cmp.Or(t.HoldIdle, protocol.HoldIdle),
			RunIdle:   cmp.Or(t.RunIdle, protocol.RunIdle),
			Reconnect: cmp.Or(t.Reconnect, 8*time.Second),
			Answer:    cmp.Or(t.Answer, 55*time.Second),
			Sweep:     cmp.Or(t.Sweep, 2*time.Second),
		},
		readPDF:   options.ReadPDF,
		peers:     peers{byPID: map[int]*peer{}},
		life:      rand.Text()[:4] + "-",
		handlers:  map[string]Handler{},
		onNotice:  map[string]func(*Browser, json.RawMessage){},
		runs:      map[string]*Run{},
		lapsed:    map[string]time.Time{},
		dismissed: map[string]bool{},
		profiles:  map[string]*Browser{},
		sessions:  map[string]*Browser{},
		changed:   make(chan struct{}),
	}
	paused := b.config.Paths.Paused()
	b.pause = pause{on: paused, marked: paused}
	return b, b.restore()
}

// Handle serves a method of the table that is not a tab tool.
func (b *Broker) Handle(method string, handler Handler) { b.handlers[method] = handler }

// OnCall observes every valid tool call as it ends, before it is answered. The observer must be quick.
func (b *Broker) OnCall(observe func(*Finished)) { b.onCall = append(b.onCall, observe) }

// OnRefused observes every call that is refused for its arguments or by a pause. The observer must be quick.
func (b *Broker) OnRefused(observe func(Refused)) { b.onRefused = append(b.onRefused, observe) }

// OnForward is told of a tab tool just before it goes to one of the user's browsers. The hook must be quick.
func (b *Broker) OnForward(hook func(*Call, *Browser)) { b.onForward = append(b.onForward, hook) }

// OnRunEnd is told of each run that ends, though not of those that the service's stopping interrupts. It may be slow.
func (b *Broker) OnRunEnd(hook func(*Run)) { b.onRunEnd = append(b.onRunEnd, hook) }

// OnNotice takes a notification of the extension's. A browser's notices are handled one at a time and in order,
// away from its calls. The handler must not wait for that browser.
func (b *Broker) OnNotice(method string, handle func(from *Browser, params json.RawMessage)) {
	b.onNotice[method] = handle
}

// AddOwnAddrs names host:port addresses that the service listens on. Every browser has been told on return.
func (b *Broker) AddOwnAddrs(addrs ...string) {
	b.mu.Lock()
	b.ownAddrs = slices.Concat(b.ownAddrs, addrs)
	browsers := b.allBrowsers()
	b.mu.Unlock()
	for _, browser := range browsers {
		browser.sync()
	}
}

// SetHTTPAddr sets what browser_status gives as http_addr.
func (b *Broker) SetHTTPAddr(addr string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.httpAddr = addr
}

// Load counts what the broker has in hand.
func (b *Broker) Load() protocol.ServiceLoad {
	b.peers.mu.Lock()
	load := protocol.ServiceLoad{Connections: b.peers.connections, Goroutines: runtime.NumGoroutine()}
	b.peers.mu.Unlock()
	b.mu.Lock()
	defer b.mu.Unlock()
	load.Runs = len(b.runs)
	for _, run := range b.runs {
		load.Calls += run.inFlight
	}
	for _, browser := range b.allBrowsers() {
		load.Holds += len(browser.holds)
	}
	return load
}

// Sweep lets idle holds and runs lapse, until the context ends.
func (b *Broker) Sweep(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-time.After(b.timing.Sweep):
			b.Paused()
			b.lapseRuns(now)
			b.lapseHolds(now)
			b.saveUse(now)
		}
	}
}

// Stop refuses new calls. From here on a closing connection ends no run, so the next service carries on with them.
func (b *Broker) Stop() {
	b.mu.Lock()
	b.stopping = true
	b.mu.Unlock()
	b.save()
}

// StopIfIdle begins to refuse calls, provided that a restart now would cost no one anything:
// no call is in flight, no session is open, and no connection is a run of its own.
func (b *Broker) StopIfIdle() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, run := range b.runs {
		if run.inFlight > 0 || run.Key == "" && run.connections > 0 {
			return false
		}
	}
	for _, session := range b.sessions {
		// One that no run has called is a spare.
		if len(session.targets) > 0 {
			return b.stopping
		}
	}
	b.stopping = true
	return true
}

// announce wakes the calls that wait for a browser. It needs b.mu.
func (b *Broker) announce() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// await calls try, with b.mu held, until it gives no time to wait until, and returns its error.
// It tries again when a browser comes or goes.
func (b *Broker) await(ctx context.Context, try func() (waitUntil time.Time, err error)) error {
	for {
		b.mu.Lock()
		until, err := try()
		changed := b.changed
		b.mu.Unlock()
		if until.IsZero() {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changed:
		case <-time.After(time.Until(until)):
		}
	}
}
