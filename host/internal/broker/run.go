package broker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

const (
	maxNamedRuns = 1_000
	// refsAhead is how far the saved ceiling runs ahead of the ref numbers in use, to spare a write for each call.
	refsAhead   = 250
	maxReserved = 1_000_000
)

// Run is one agent's stretch of work. Its exported fields do not change.
type Run struct {
	// ID is unique to this life of the run.
	ID string
	// Name is what people see.
	Name string
	// Key is the name by which others join it. It is empty for a run that is one connection or a token.
	Key string
	// Token is the person that the bearer token names, for a run over HTTP.
	Token string

	ctx context.Context
	end context.CancelCauseFunc
	// closedBy is set before ctx ends.
	closedBy string

	limit   atomic.Pointer[toolLimit]
	written writtenFiles

	// An owned run ends with its owner's connection. While a restart has the owner away, ownerPID stands in.
	owned    bool
	owner    *connection
	ownerPID int

	connections int
	inFlight    int
	used        time.Time
	browser     *Browser
	// lost says why the target that the run had is gone with no trace. It stands until the run takes a tab.
	lost       string
	nextRef    int
	refCeiling int
}

// Done is closed when the run has ended.
func (r *Run) Done() <-chan struct{} { return r.ctx.Done() }

// EndedByUser tells a run that the user has closed from one that ended by itself.
func (r *Run) EndedByUser() bool { return errors.Is(context.Cause(r.ctx), errClosedByUser) }

// ClosedBy says who that was and where, or nothing.
func (r *Run) ClosedBy() string {
	if !r.EndedByUser() {
		return ""
	}
	return r.closedBy
}

var errClosedByUser = protocol.Errorf(protocol.KindRunLost,
	"this run has ended, with its sessions, because the user closed it; ask them before you connect again")

// addRun needs b.mu.
func (b *Broker) addRun(run *Run) *Run {
	run.ID = cmp.Or(run.ID, strings.ToLower(rand.Text()[:12]))
	run.Name = cmp.Or(run.Name, run.Key, "agent "+run.ID[:min(4, len(run.ID))])
	run.ctx, run.end = context.WithCancelCause(context.Background())
	run.nextRef = max(run.refCeiling, 1)
	if run.used.IsZero() {
		run.used = time.Now()
	}
	b.runs[run.ID] = run
	return run
}

// join puts a connection in the run that its hello names, or in a new one.
func (b *Broker) join(conn *connection, hello *protocol.HelloParams) (*Run, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var run *Run
	named := 0
	for _, candidate := range b.runs {
		if candidate.Key != "" {
			named++
			if candidate.Key == hello.Run {
				run = candidate
			}
		}
	}
	if run == nil {
		if hello.Run != "" && named >= maxNamedRuns {
			return nil, protocol.Errorf(protocol.KindLimit, "there are %d named runs already; reuse a name", maxNamedRuns)
		}
		run = b.addRun(&Run{Name: hello.Name, Key: hello.Run, owned: hello.Own || hello.Run == ""})
		if !run.owned {
			run.lost = b.inheritedLoss(run.Key)
		}
	}
	if run.owned && (hello.Own || hello.Run == "") && run.owner == nil {
		run.owner, run.ownerPID = conn, hello.PID
	}
	if hello.Resume != "" && hello.Resume != run.ID {
		run.lost = cmp.Or(run.lost, lostWithService)
	}
	run.connections++
	return run, nil
}

func (b *Broker) leave(conn *connection, run *Run) {
	b.mu.Lock()
	run.connections--
	owner := run.owner == conn
	b.mu.Unlock()
	if owner {
		b.EndRun(run)
	}
}

func (b *Broker) begin(run *Run) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.stopping:
		return protocol.Errorf(protocol.KindNoService, "the service is stopping, and did nothing; call again in a moment")
	case run.EndedByUser():
		return errClosedByUser
	case run.ctx.Err() != nil:
		return protocol.Errorf(protocol.KindRunLost, "the run %q has ended; connect again to begin another", run.Name)
	}
	run.inFlight++
	return nil
}

func (b *Broker) finish(run *Run) {
	b.mu.Lock()
	defer b.mu.Unlock()
	run.inFlight--
	run.used = time.Now()
	b.store.useChanged = b.store.useChanged || run.Key != ""
}

// EndRun cancels a run's calls and releases its tabs, which stay open. It returns when the hooks have run.
func (b *Broker) EndRun(run *Run) { b.endRunIf(run, nil, func() bool { return true }) }

// CloseRun is EndRun at the user's word, which the agent hears even if it joins again by name.
func (b *Broker) CloseRun(run *Run, by string) {
	b.endRunIf(run, errClosedByUser, func() bool {
		run.closedBy = by
		if run.Key != "" && !run.owned {
			b.noteLapse(run.Key, time.Now())
			b.dismissed[run.Key] = true
		}
		return true
	})
}

func (b *Broker) endRunIf(run *Run, cause error, due func() bool) {
	b.mu.Lock()
	if b.stopping || b.runs[run.ID] != run || !due() {
		b.mu.Unlock()
		return
	}
	delete(b.runs, run.ID)
	run.end(cause)
	var visited []*Browser
	for _, browser := range b.allBrowsers() {
		if browser.dropRun(run) {
			visited = append(visited, browser)
		}
	}
	b.mu.Unlock()

	if run.Key != "" {
		b.save()
	}
	// Hooks come first, so that a recording can be closed while its tabs are still attached.
	for _, hook := range b.onRunEnd {
		b.safely("a run's end", func() { hook(run) })
	}
	for _, browser := range visited {
		browser.sync()
		_ = browser.Notify(protocol.LinkRunEnded, protocol.LinkRunParams{Run: run.ID})
	}
}

func (b *Broker) lapseRuns(now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, run := range b.runs {
		due := func() bool {
			ownerGone := run.owned && run.owner == nil && run.ownerPID != 0 && !endpoint.ProcessAlive(run.ownerPID)
			idle := min(now.Sub(run.used), b.pause.over(now))
			return ownerGone || run.Key != "" && run.connections == 0 && idle >= b.timing.RunIdle
		}
		if due() {
			go b.endRunIf(run, nil, func() bool {
				ends := due()
				if ends && !run.owned && b.hadTarget(run) {
					b.noteLapse(run.Key, time.Now())
				}
				return ends
			})
		}
	}
}

// reserveRefs hands out numbers that the run has never used, even before a restart.
func (b *Broker) reserveRefs(params protocol.LinkReserveParams) (protocol.LinkReserveResult, error) {
	if params.Count < 0 || params.Count > maxReserved {
		return protocol.LinkReserveResult{}, protocol.Errorf(protocol.KindLimit, "at most %d refs at a time", maxReserved)
	}
	b.mu.Lock()
	run := b.runs[params.Run]
	if run == nil {
		b.mu.Unlock()
		return protocol.LinkReserveResult{}, runEnded()
	}
	first := run.nextRef
	run.nextRef += params.Count
	raise := run.Key != "" && run.nextRef > run.refCeiling
	if raise {
		run.refCeiling = run.nextRef + refsAhead
	}
	b.mu.Unlock()
	if raise {
		b.save()
	}
	return protocol.LinkReserveResult{First: first}, nil
}

func runEnded() error { return protocol.Errorf(protocol.KindRunLost, "the run has ended") }

// RunByID returns nil for a run that has ended, or that belongs to another service.
func (b *Broker) RunByID(id string) *Run {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.runs[id]
}
