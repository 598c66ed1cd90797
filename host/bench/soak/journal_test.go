package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"tabwire/host/bench/proc"
	"tabwire/protocol"
)

const (
	slowCall = 20 * time.Second
	anyRun   = -1
	// leadUp is how many lines of the timeline are shown with a violation.
	leadUp = 50
	// fewActions is what the other runs get through, at most, during a call that the machine has starved.
	fewActions = 300
	// blowLasts is how long after it was dealt a fault may take effect.
	blowLasts = 2 * time.Second
)

// explained are the failures that the faults can rightly cause. Any other is a fault of ours.
var explained = []protocol.Kind{
	protocol.KindOutcomeUnknown, protocol.KindNoService, protocol.KindNoExtension, protocol.KindRunLost,
	protocol.KindTabClosed, protocol.KindPageCrashed, protocol.KindStaleRef, protocol.KindLoadFailed,
	protocol.KindDialogOpen, protocol.KindPageBlocked, protocol.KindSessionClosed, protocol.KindEmulationEnded,
}

// causes has the faults without which a run must not lose its page.
var causes = map[protocol.Kind][]string{
	protocol.KindTabClosed:     {"tab closed"},
	protocol.KindPageCrashed:   {"tab crashed"},
	protocol.KindRunLost:       {"service killed"},
	protocol.KindSessionClosed: {"service killed", "session closed", "session deleted", "session's browser killed", "session's relay killed"},
}

// excuse names what can have caused a failure that is not of those kinds.
func excuse(kind protocol.Kind, began, now moment) string {
	starved := now.waited-began.waited > now.time.Sub(began.time)/4
	switch {
	case kind == protocol.KindNoBrowser && now.breaks > began.breaks:
		return "when struck"
	// Typing or a drag that is cut short by its page's end.
	case kind == protocol.KindNotApplied && now.hits > began.hits:
		return "when struck"
	case starved && (kind == protocol.KindLimit || kind == protocol.KindNoBrowser):
		return "when starved"
	// A call that hangs by itself leaves the other runs at their pace.
	case starved && kind == protocol.KindTimeout && now.actions-began.actions < fewActions:
		return "when starved"
	}
	return ""
}

// journal counts what happens, and keeps what is needed to explain a violation.
type journal struct {
	mu                    sync.Mutex
	answers, struck, done map[string]int
	// blows has the last time of each fault.
	blows      map[blow]time.Time
	violations int
	slowest    time.Duration
	// timeline has the latest faults, failures and slow calls that have not been shown.
	timeline []string
}

// moment is the time, with how far the run has come and how long the browser has waited for a core.
type moment struct {
	time         time.Time
	actions      int
	breaks, hits int64
	waited       time.Duration
}

func (s *soak) now(run int) moment {
	return moment{time.Now(), s.ledger.count(), s.breaks.Load(), s.hits[run].Load(), proc.Waited(s.Browser.PID())}
}

func (s *soak) clock() string { return fmt.Sprintf("%.2f s", time.Since(s.began).Seconds()) }

// violate fails the test and lets it go on.
func (s *soak) violate(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.violations++
	s.t.Errorf("VIOLATION at %s: %s\n%s", s.clock(), fmt.Sprintf(format, args...), strings.Join(s.timeline, "\n"))
	s.timeline = nil
}

// note needs s.mu.
func (s *soak) note(line string) {
	if line = s.clock() + " " + line; *showTimeline {
		s.t.Log(line)
	} else {
		s.timeline = append(s.timeline[max(0, len(s.timeline)+1-leadUp):], line)
	}
}

func (s *soak) noteFault(name string, run int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.struck[name]++
	if run != anyRun {
		name += fmt.Sprint(" in run ", run)
	}
	s.note(strings.ToUpper(name))
}

// count with 0 notes what was tried, so that `wantAllMet` can miss it.
func (s *soak) count(counts map[string]int, name string, by int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	counts[name] += by
}

func (s *soak) wantAllMet() {
	for _, counts := range []map[string]int{s.struck, s.done} {
		for name, count := range counts {
			if count == 0 {
				s.violate("never met: %s", name)
			}
		}
	}
}

type blow struct {
	fault string
	run   int
}

func (s *soak) noteBlow(fault string, run int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blows[blow{fault, run}] = time.Now()
}

// wasCaused tells whether a loss follows a fault that can bring it about.
func (s *soak) wasCaused(kind protocol.Kind, run int, since time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return causes[kind] == nil || slices.ContainsFunc(causes[kind], func(fault string) bool {
		return s.blows[blow{fault, run}].Add(blowLasts).After(since) || s.blows[blow{fault, anyRun}].Add(blowLasts).After(since)
	})
}

func (s *soak) noteCall(run int, method string, began moment, failure *protocol.Error) {
	now := s.now(run)
	took, waited, meanwhile := now.time.Sub(began.time), now.waited-began.waited, now.actions-began.actions
	line := fmt.Sprintf("run %d: %s took %.1f s (%.1f s with no core, %d actions)", run, method, took.Seconds(), waited.Seconds(), meanwhile)
	answer, isExplained := "ok", true
	if failure != nil {
		answer, isExplained = string(failure.Data.Kind), slices.Contains(explained, failure.Data.Kind)
		// This page hides no input, so only a guard that outlived its op can have.
		isExplained = isExplained && !strings.Contains(failure.Message, "before it could be checked")
		if why := excuse(failure.Data.Kind, began, now); why != "" {
			answer, isExplained = answer+" "+why, true
		}
		line += fmt.Sprintf(": %s: %.300s", answer, failure.Message)
	}
	if answer == string(protocol.KindPageCrashed) && meanwhile > 3*fewActions {
		s.violate("a crash was told late: %s", line)
	}
	if !isExplained {
		s.violate("no fault explains this: %s\n%.600s", line, failure.Data.Text)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slowest = max(s.slowest, took)
	s.answers[answer]++
	if took > slowCall || failure != nil && failure.Data.Kind != protocol.KindNoService {
		s.note(line)
	}
}

func (s *soak) logProgress() {
	count, tally := s.ledger.count(), s.ledger.tally()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.t.Logf("%s: %d actions ran, %d violations, slowest call %v\nfaults: %s\nanswers: %s\nops done: %s\nactions: %s", s.clock(),
		count, s.violations, s.slowest.Round(time.Millisecond), list(s.struck), list(s.answers), list(s.done), list(tally))
}

func list(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", name, counts[name]))
	}
	return strings.Join(parts, "; ")
}
