package soak

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/host/e2e/harness"
)

// fault is one way to break the chain. A process that is killed takes its leaks with it, so the service and the
// worker are each spared for the last part of the run.
type fault struct {
	name string
	// until is the share of the actions after which it no longer strikes.
	until float64
	// hits tells which runs can be its victim. Without it, the fault has none.
	hits   func(*agent) bool
	strike func(s *soak, victim *agent) (struck bool)
}

func inTab(a *agent) bool     { return !a.headless }
func inSession(a *agent) bool { return a.headless }

var faults = []fault{
	{"service killed", 0.6, nil, func(s *soak, _ *agent) bool {
		running := s.Listening()
		s.KillService()
		return running
	}},
	{"worker killed", 0.7, nil, func(s *soak, _ *agent) bool { s.Browser.KillWorker(s.t); return true }},
	{"relay killed", 1, nil, func(s *soak, _ *agent) bool { s.Browser.KillRelay(s.t); return true }},
	{"tab closed", 1, inTab, func(s *soak, victim *agent) bool { return s.onTabOf(victim, s.closeTab) }},
	{"tab crashed", 1, inTab, func(s *soak, victim *agent) bool { return s.onTabOf(victim, (*harness.Target).Crash) }},
	{"tab discarded", 1, inTab, func(s *soak, victim *agent) bool { return s.discard(victim.pageName()) }},
	{"session closed", 1, inSession, (*soak).closeSession},
	{"session deleted", 1, inSession, (*soak).deleteSession},
	{"session's browser killed", 1, nil, func(s *soak, _ *agent) bool { return s.killOne(sessionBrowsers) }},
	{"session's relay killed", 1, nil, func(s *soak, _ *agent) bool { return s.killOne(sessionRelays) }},
}

// breakThings strikes until the last action is sent. Faults follow the count of actions, so a slow machine gets as many.
func (s *soak) breakThings(agents []*agent, finished <-chan struct{}) {
	for due := *faultEvery; due < *actionCount; due += s.random.IntN(2**faultEvery + 1) {
		allowed := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool {
			return float64(due) > f.until*float64(*actionCount) || !strings.Contains(f.name, *onlyFaults)
		})
		if len(allowed) == 0 {
			return
		}
		next := allowed[s.random.IntN(len(allowed))]
		for s.ledger.count() < due {
			select {
			case <-finished:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
		// The count rises as an op lands, and a fault should meet every stage of one.
		time.Sleep(time.Duration(s.random.IntN(100)) * time.Millisecond)
		s.inflict(next, agents)
		s.closeAbandoned(agents)
	}
}

func (s *soak) inflict(f fault, agents []*agent) {
	var victim *agent
	run := anyRun
	if f.hits == nil {
		s.breaks.Add(1)
	} else {
		exposed := slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool { return !f.hits(a) })
		victim = exposed[s.random.IntN(len(exposed))]
		run = victim.number
		s.hits[run].Add(1)
		defer s.hits[run].Add(1)
	}
	s.count(s.struck, f.name, 0)
	s.noteBlow(f.name, run)
	defer s.noteBlow(f.name, run)
	if f.strike(s, victim) {
		s.noteFault(f.name, run)
	}
}

func (s *soak) discard(page string) bool {
	discarded, _ := s.Browser.Worker(s.t).TryEval(fmt.Sprintf(`chrome.tabs.query({})
	  .then((tabs) => chrome.tabs.discard(tabs.find(({ url }) => url.endsWith(%q)).id)).then(Boolean)`, "#"+page))
	return string(discarded) == "true"
}

// pages lists the open tabs of the runs, by their names.
func (s *soak) pages() map[string]*harness.Target {
	pages := map[string]*harness.Target{}
	for _, target := range s.Browser.Targets(s.t) {
		if _, name, _ := strings.Cut(target.URL, "#"); target.Type == "page" && strings.HasPrefix(name, "run") && !s.closed[target.ID] {
			pages[name] = target
		}
	}
	return pages
}

func (s *soak) onTabOf(victim *agent, strike func(*harness.Target)) bool {
	tab := s.pages()[victim.pageName()]
	if tab != nil {
		strike(tab)
	}
	return tab != nil
}

func (s *soak) closeTab(tab *harness.Target) {
	s.closed[tab.ID] = true
	tab.Close()
}

// closeAbandoned closes the tabs that runs have given up on, as their user would.
func (s *soak) closeAbandoned(agents []*agent) {
	for name, tab := range s.pages() {
		if !slices.ContainsFunc(agents, func(a *agent) bool { return a.pageName() == name }) {
			s.closeTab(tab)
		}
	}
}
