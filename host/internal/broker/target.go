package broker

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"tabwire/protocol"
)

// A closed tab stays its run's target, and the extension says that it is closed. These are for when there is no tab
// to ask about.
const (
	noTarget = 0
	// voidTarget was a tab of the browser's last life. The run may not know, and may name ids that other tabs have now.
	voidTarget = -1
	// knownVoidTarget is void, and an answer has said so.
	knownVoidTarget = -2
)

// Why a run's target is lost, as clauses.
const (
	lostWithBrowser = "the browser or its extension restarted"
	lostWithService = "the service restarted"
	lostByIdling    = "the run went unused for too long and ended"
	lostToUser      = "the user closed the run"
)

// lapseMemory is how long the name of a run that idled out with a target is remembered.
const lapseMemory = 7 * 24 * time.Hour

// reliance is what a call needs of its run's target.
type reliance int

const (
	// needsNoTab is for listing, the status and opening a tab.
	needsNoTab reliance = iota
	namesTab
	// beginsByLeaving can do with a new tab.
	beginsByLeaving
	needsTarget
)

func relianceOf(args any) reliance {
	leaves := false
	switch args := args.(type) {
	case *protocol.StatusParams:
		return needsNoTab
	case *protocol.TabsParams:
		if args.Action != "select" && args.Action != "close" {
			return needsNoTab
		}
	case *protocol.NavigateParams:
		if args.NewTab {
			return needsNoTab
		}
		leaves = true
	case *protocol.ActParams:
		leaves = protocol.Opening(args.Ops).Is(protocol.OpensURL)
	}
	if on, ok := args.(interface{ NamedTab() int }); ok && on.NamedTab() != 0 {
		return namesTab
	}
	if leaves {
		return beginsByLeaving
	}
	return needsTarget
}

// loss says why the run's target here is lost, if it is. It needs b.mu.
func (br *Browser) loss(run *Run) string {
	switch {
	case br.targets[run] < noTarget:
		return lostWithBrowser
	case br.IsSession():
		return ""
	}
	return run.lost
}

// aim gives a call its run's target here. While that is lost, every call that relies on it fails.
func (br *Browser) aim(run *Run, sent *protocol.LinkCall) error {
	b, needs := br.broker, relianceOf(sent.Args)
	tabs, isTabs := sent.Args.(*protocol.TabsParams)
	b.mu.Lock()
	target, loss := br.targets[run], br.loss(run)
	refuse := loss != "" && needs == needsTarget || target == voidTarget && needs == namesTab
	if target == voidTarget && (refuse || isTabs && cmp.Or(tabs.Action, "list") == "list") {
		target = knownVoidTarget
	}
	if run.ctx.Err() == nil {
		br.targets[run] = target
	}
	b.mu.Unlock()
	if refuse {
		return protocol.Errorf(protocol.KindRunLost, "this run's target tab and refs were lost when %s, so nothing was done; "+
			"list the tabs and select one with %s, or navigate, which opens a new tab", loss, br.tool(protocol.MethodTabs))
	}
	if sent.Target, sent.Lost = target, loss; loss != "" {
		sent.Target = noTarget
	}
	return nil
}

// doubtKnowledge is for when an answer may not have reached the run. It needs b.mu.
func (br *Browser) doubtKnowledge(run *Run) {
	if br.targets[run] == knownVoidTarget {
		br.targets[run] = voidTarget
	}
}

// voidTabs is for a browser that has restarted, and may give the old tab ids to other tabs. It needs b.mu.
func (br *Browser) voidTabs() {
	clear(br.holds)
	for run, target := range br.targets {
		if target != noTarget {
			br.targets[run] = voidTarget
		}
	}
}

// swapTab moves holds and targets to the id that the browser has given a tab.
func (br *Browser) swapTab(swap protocol.LinkSwapParams) {
	if swap.From <= 0 || swap.To <= 0 {
		return
	}
	b := br.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	if h := br.holds[swap.From]; h != nil {
		delete(br.holds, swap.From)
		br.holds[swap.To] = cmp.Or(br.holds[swap.To], h)
	}
	for run, target := range br.targets {
		if target == swap.From {
			br.targets[run], b.store.useChanged = swap.To, true
		}
	}
}

// hadTarget needs b.mu.
func (b *Broker) hadTarget(run *Run) bool {
	return run.lost != "" || run.browser != nil && run.browser.targets[run] != noTarget
}

// noteLapse has the next run of this name begin with its target lost, since its agent may only have paused.
// It needs b.mu.
func (b *Broker) noteLapse(key string, at time.Time) {
	maps.DeleteFunc(b.lapsed, func(_ string, then time.Time) bool { return time.Since(then) > lapseMemory })
	if len(b.lapsed) >= maxNamedRuns {
		oldest := slices.MinFunc(slices.Collect(maps.Keys(b.lapsed)), func(x, y string) int { return b.lapsed[x].Compare(b.lapsed[y]) })
		delete(b.lapsed, oldest)
	}
	b.lapsed[key] = at
	maps.DeleteFunc(b.dismissed, func(name string, _ bool) bool { return b.lapsed[name].IsZero() })
}

// inheritedLoss is the loss with which a new lasting run begins, if any. It needs b.mu.
func (b *Broker) inheritedLoss(key string) string {
	at, lapsed := b.lapsed[key]
	dismissed := b.dismissed[key]
	delete(b.lapsed, key)
	delete(b.dismissed, key)
	switch {
	case dismissed:
		return lostToUser
	case lapsed && time.Since(at) <= lapseMemory:
		return lostByIdling
	case time.Now().Before(b.lostUntil):
		return lostWithService
	}
	return ""
}
