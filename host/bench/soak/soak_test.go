package soak

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

// enoughToMeetAll is the number of actions in which each fault must have struck, and each op have been done.
const enoughToMeetAll = 20_000

type soak struct {
	*harness.Stack
	journal
	t       *testing.T
	ctx     context.Context
	abandon context.CancelFunc
	began   time.Time
	ledger  *ledger
	site    *harness.Site
	// breaks counts the faults that cut a link between the service and a browser.
	breaks atomic.Int64
	// hits rises as a fault on a run's own page begins, and as it ends.
	hits [runCount]atomic.Int64

	// These two are the faults' own. Closed holds the targets that were told to close, which may be listed a little longer.
	random *rand.Rand
	closed map[string]bool
}

func startSoak(t *testing.T) *soak {
	s := &soak{t: t, began: time.Now(), random: rand.New(rand.NewPCG(*seed, runCount)), closed: map[string]bool{}}
	s.answers, s.struck, s.done = map[string]int{}, map[string]int{}, map[string]int{}
	s.blows = map[blow]time.Time{}
	s.ledger = newLedger(s.violate, harness.Patience/2)
	s.site = servePage(t, s.ledger)
	var origins []string
	for run := range runCount {
		origins = append(origins, s.site.On(hostOf(run), ""))
	}
	s.Stack = &harness.Stack{Home: harness.NewHome(t, harness.WithSpare+spareIdle.String())}
	// A service that a relay starts takes the run settings only from the file.
	harness.WriteFile(t, filepath.Join(s.Dir, ".config", "tabwire", "env"),
		"TABWIRE_ALLOW_EVAL=1\nTABWIRE_MAX_SESSIONS=4\nTABWIRE_SESSION_ALLOW="+s.site.Addr())
	s.Service = s.Serve(t)
	s.Browser = s.Launch(t, harness.Options{
		// A small window is quick to draw. The runs' sites are to be as trusted as loopback, or they could offer no tool.
		Flags: []string{
			"--window-size=520,480", "--enable-features=WebMCP", "--unsafely-treat-insecure-origin-as-secure=" + strings.Join(origins, ","),
		},
	})
	s.AwaitBrowsers(t, 1)
	s.ctx, s.abandon = context.WithCancel(t.Context())
	// A run that lost its target would fall on this tab.
	s.Browser.UserOpens(t, s.site.On("user.test", "/#user"))
	return s
}

// warmUp uses each part once, since what that sets up is no leak.
func (s *soak) warmUp() {
	first := s.Dial(s.t)
	defer first.Close()
	first.Quiet = true
	first.Call(protocol.MethodNavigate, harness.Args{"url": s.site.On("user.test", "/#first"), "new_tab": true})
	first.Act(emulating().op, harness.Op("emulate", "", "reset", true))
	first.Call(protocol.MethodUILink, nil)
	s.discard("first")
}

func TestRunsSurviveFaults(t *testing.T) {
	soakOnly(t)
	s := startSoak(t)
	s.warmUp()
	before := s.awaitRest(nil)

	var agents []*agent
	var working sync.WaitGroup
	for number := range runCount {
		agents = append(agents, s.newAgent(number))
		working.Go(agents[number].work)
	}
	finished := make(chan struct{})
	go func() {
		working.Wait()
		close(finished)
	}()
	var logging sync.WaitGroup
	logging.Go(func() { s.logUntil(finished) })
	t.Cleanup(logging.Wait)
	s.breakThings(agents, finished)
	logging.Wait()
	if ran := s.ledger.count(); ran < *actionCount {
		t.Fatalf("only %d actions of %d ran", ran, *actionCount)
	}
	if succeeded := s.ledger.tally()[string(done)+", ran 1×"]; succeeded < *actionCount/3 {
		t.Errorf("only %d actions succeeded, which proves too little", succeeded)
	}
	if *actionCount >= enoughToMeetAll {
		s.wantAllMet()
	}

	// A run ends with its connection, which the last fault may have cut.
	for _, a := range agents {
		a.lastSuccess = time.Now()
		working.Go(a.leaveSetUp)
	}
	working.Wait()
	for _, a := range agents {
		must.Pass(t, a.client.Connect(t.Context()))
		a.client.Close()
	}
	// Closing a tab would end an attachment that had leaked, but an open one rightly keeps its logs.
	s.Browser.Worker(t).Await(countAttachments + ".then((count) => count === 0)")
	s.wantUntouched(agents)
	s.closeAbandoned(nil)
	t.Logf("seed %d\nat rest before: %s\nat rest after:  %s", *seed, list(before), list(s.awaitRest(before)))
}

func (s *soak) logUntil(finished <-chan struct{}) {
	defer s.logProgress()
	for ticks := time.Tick(*progressEvery); ; s.logProgress() {
		select {
		case <-finished:
			return
		case <-ticks:
		}
	}
}
