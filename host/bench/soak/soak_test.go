package soak

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

const (
	timeLimit = 30 * time.Minute
	slowCall  = 8 * time.Second
)

// explained are the failures that the faults can rightly cause. Any other is a fault of ours.
var explained = []protocol.Kind{
	protocol.KindOutcomeUnknown, protocol.KindNoService, protocol.KindNoExtension, protocol.KindRunLost,
	protocol.KindTabClosed, protocol.KindPageCrashed, protocol.KindStaleRef, protocol.KindLoadFailed,
	protocol.KindDialogOpen, protocol.KindPageBlocked,
}

type soak struct {
	*harness.Stack
	t       *testing.T
	ctx     context.Context
	abandon context.CancelFunc
	began   time.Time
	ledger  *ledger
	site    *harness.Site
	// closed holds the targets that were told to close, which the browser may list a little longer.
	closed map[string]bool

	mu      sync.Mutex
	answers map[string]int
	struck  map[string]int
	slowest time.Duration
	// timeline has every fault, failure and slow call, to explain a violation by.
	timeline []string
}

func TestRunsSurviveFaults(t *testing.T) {
	soakOnly(t)
	s := &soak{
		Stack: harness.Start(t, harness.Options{}), t: t, began: time.Now(), ledger: newLedger(),
		closed: map[string]bool{}, answers: map[string]int{}, struck: map[string]int{},
	}
	s.site = servePage(t, s.ledger)
	// A run that lost its target would fall on this tab.
	s.Browser.UserOpens(t, s.site.On("user.test", "/#user"))
	// What the first call sets up once is no leak.
	first := s.Dial(t)
	first.Quiet = true
	first.Call(protocol.MethodNavigate, harness.Args{"url": s.site.On("user.test", "/#first"), "new_tab": true})
	first.Close()
	before := s.awaitRest(nil)

	s.ctx, s.abandon = context.WithTimeout(t.Context(), timeLimit)
	defer s.abandon()
	var agents []*agent
	var working sync.WaitGroup
	for number := range runCount {
		a := s.newAgent(number)
		agents = append(agents, a)
		working.Go(func() { a.work((*actionCount + number) / runCount) })
	}
	t.Cleanup(working.Wait)
	finished := make(chan struct{})
	go func() {
		working.Wait()
		close(finished)
	}()
	s.breakThings(agents, finished)
	<-finished
	took := s.clock()

	// A run ends with its connection, which the last fault may have cut.
	s.AwaitBrowsers(t, 1)
	for _, a := range agents {
		must.Pass(t, a.client.Connect(t.Context()))
		a.client.Close()
	}
	// Closing a tab would end an attachment that had leaked, but an open one rightly keeps its logs.
	s.Browser.Worker(t).Await(countAttachments + ".then((count) => count === 0)")
	s.closeAbandoned(nil)
	after := s.awaitRest(before)

	violations, tally := s.ledger.judge()
	for _, violation := range violations {
		t.Error(violation)
	}
	if sent := s.ledger.count(); sent != *actionCount {
		t.Errorf("only %d actions of %d were sent", sent, *actionCount)
	}
	if succeeded := tally[string(done)+", ran 1×"]; succeeded < *actionCount/3 {
		t.Errorf("only %d actions succeeded, which proves too little", succeeded)
	}
	if t.Failed() || *showTimeline {
		t.Log("timeline:\n" + strings.Join(s.timeline, "\n"))
	}
	t.Logf("seed %d, %s, slowest call %v\nfaults: %s\nanswers: %s\nactions: %s\nat rest before: %s\nat rest after:  %s",
		*seed, took, s.slowest.Round(time.Millisecond), list(s.struck), list(s.answers), list(tally), list(before), list(after))
}

func (s *soak) clock() string { return fmt.Sprintf("%.2f s", time.Since(s.began).Seconds()) }

func (s *soak) noteFault(name string, run int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.struck[name]++
	if strings.HasPrefix(name, "tab") {
		name += fmt.Sprint(" in run ", run)
	}
	s.timeline = append(s.timeline, s.clock()+" "+strings.ToUpper(name))
}

func (s *soak) noteCall(run int, method string, took time.Duration, failure *protocol.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slowest = max(s.slowest, took)
	if failure == nil {
		s.answers["ok"]++
		if took > slowCall {
			s.timeline = append(s.timeline, fmt.Sprintf("%s run %d: %s took %.1f s", s.clock(), run, method, took.Seconds()))
		}
		return
	}
	kind := failure.Data.Kind
	s.answers[string(kind)]++
	line := fmt.Sprintf("%s run %d: %s after %.1f s: %s: %s", s.clock(), run, method, took.Seconds(), kind, failure.Message)
	if kind != protocol.KindNoService {
		s.timeline = append(s.timeline, line)
	}
	if !slices.Contains(explained, kind) {
		s.t.Error("no fault explains this: " + line)
	}
}

func list(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", name, counts[name]))
	}
	return strings.Join(parts, "; ")
}
