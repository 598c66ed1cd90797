package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// claim is what Tabwire told the agent about an op.
type claim string

const (
	done    claim = "done"
	notDone claim = "not done"
	unsure  claim = "unsure"
)

// action is one op that a page counts, with each time that the agent asked for it.
type action struct {
	// mark is what the page reports. It names the run, and no other recent action has it.
	mark string
	// page is the page that the agent meant.
	page   string
	claims []claim
	reply  string
	ran    int
	// setup is what the page found at the latest probe.
	setup string
}

func (a *action) claimed(kinds ...claim) int {
	return len(slices.DeleteFunc(slices.Clone(a.claims), func(c claim) bool { return !slices.Contains(kinds, c) }))
}

// ledger sets what pages report beside what agents were told, and judges each as it comes. It lives in the test, and
// so outlasts any crash.
type ledger struct {
	violate func(format string, args ...any)
	// patience is how long a report may come after the reply.
	patience time.Duration

	mu     sync.Mutex
	latest map[string]*action
	ran    int
	// past counts the actions that are no longer the latest of their mark.
	past map[string]int
}

func newLedger(violate func(string, ...any), patience time.Duration) *ledger {
	return &ledger{violate: violate, patience: patience, latest: map[string]*action{}, past: map[string]int{}}
}

func (l *ledger) intend(mark, page string) *action {
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.latest[mark]; old != nil {
		l.past[old.outcome()]++
	}
	l.latest[mark] = &action{mark: mark, page: page}
	return l.latest[mark]
}

// ask comes before each call that has the action.
func (l *ledger) ask(a *action) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a.claims = append(a.claims, unsure)
}

// told returns once the page has reported all that was claimed, with what its probe found.
func (l *ledger) told(a *action, what claim, reply string) (setup string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a.claims[len(a.claims)-1], a.reply = what, reply
	if what == notDone {
		l.refuseExcess(a)
	}
	for deadline := time.Now().Add(l.patience); what == done && a.ran < a.claimed(done); {
		if time.Now().After(deadline) {
			l.blame("false success", a)
			break
		}
		l.mu.Unlock()
		time.Sleep(5 * time.Millisecond)
		l.mu.Lock()
	}
	return a.setup
}

func (l *ledger) report(mark, page, setup string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch a := l.latest[mark]; {
	case a == nil:
		l.violate("unasked: %q ran in %s", mark, page)
	case a.page != page:
		l.blame("wrong page: in "+page, a)
	default:
		l.ran++
		a.ran++
		a.setup = setup
		l.refuseExcess(a)
	}
}

func (l *ledger) refuseExcess(a *action) {
	if a.ran > len(a.claims) {
		l.blame("ran twice", a)
	} else if a.ran > a.claimed(done, unsure) {
		l.blame("false denial", a)
	}
}

func (l *ledger) blame(wrong string, a *action) {
	l.violate("%s: %q, meant for %s, was claimed %q and ran there %d×; the reply was: %s", wrong, a.mark, a.page, a.claims, a.ran, a.reply)
}

// count is the number of times that an action ran. One that was sent and did not run is judged, but not counted.
func (l *ledger) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ran
}

func (a *action) outcome() string {
	if len(a.claims) == 1 {
		return fmt.Sprintf("%s, ran %d×", a.claims[0], a.ran)
	}
	return fmt.Sprintf("repeated, ran %d×", a.ran)
}

// tally counts the actions by what was claimed and what happened.
func (l *ledger) tally() map[string]int {
	l.mu.Lock()
	defer l.mu.Unlock()
	tally := maps.Clone(l.past)
	for _, a := range l.latest {
		tally[a.outcome()]++
	}
	return tally
}

func TestTheLedgerFindsEachViolation(t *testing.T) {
	// In a story, "ask" is a call, "own" and "other" are pages' reports, and a claim is the reply.
	for story, want := range map[string]string{
		"ask,own,done":                    "",
		"ask,own,unsure":                  "",
		"ask,unsure,own":                  "",
		"ask,unsure":                      "",
		"ask,not done":                    "",
		"ask,own,unsure,ask,own,done":     "",
		"ask,done":                        "false success",
		"ask,own,done,ask,done":           "false success",
		"ask,own,not done":                "false denial",
		"ask,not done,own":                "false denial",
		"ask,not done,ask,own,own,done":   "false denial",
		"ask,own,own,unsure":              "ran twice",
		"ask,own,unsure,ask,own,done,own": "ran twice",
		"ask,other,unsure":                "wrong page",
		"ask,not done,ask,other,not done": "wrong page",
		"stray":                           "unasked",
	} {
		var found string
		l := newLedger(func(format string, args ...any) { found += fmt.Sprintf(format, args...) }, 0)
		a := l.intend("press", "own")
		for event := range strings.SplitSeq(story, ",") {
			switch event {
			case "ask":
				l.ask(a)
			case "own", "other":
				l.report("press", event, "")
			case "stray":
				l.report("another", "own", "")
			default:
				l.told(a, claim(event), "")
			}
		}
		if got, _, _ := strings.Cut(found, ":"); got != want {
			t.Errorf("%s: got %q, want %q", story, found, want)
		}
	}
}
