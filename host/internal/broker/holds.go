package broker

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"tabwire/protocol"
)

// hold is a run's claim to drive a tab.
type hold struct {
	run  *Run
	used time.Time
}

// lapsed needs b.mu.
func (br *Browser) lapsed(h *hold, now time.Time) bool {
	return !br.IsSession() && h.run.inFlight == 0 && now.Sub(h.used) >= br.broker.timing.HoldIdle
}

// hold makes a tab the run's target and holds it. The extension is told, and the state saved, before the answer.
func (br *Browser) hold(params protocol.LinkTabParams) error {
	return br.changeTab(params, func(run *Run) error {
		now := time.Now()
		// Who may use a session is settled before its browser is called.
		if h := br.holds[params.Tab]; h != nil && h.run != run && !br.IsSession() && !br.lapsed(h, now) {
			failure := protocol.Errorf(protocol.KindTabHeld,
				"tab %d is held by the run %q, until that ends or leaves it alone for %g minutes; "+
					"use another tab, or open one with browser_navigate {url, new_tab: true}",
				params.Tab, h.run.Name, br.broker.timing.HoldIdle.Minutes())
			failure.Data.TabID = params.Tab
			return failure
		}
		br.holds[params.Tab] = &hold{run: run, used: now}
		br.targets[run] = params.Tab
		if !br.IsSession() {
			run.browser, run.lost = br, ""
		}
		return nil
	})
}

func (br *Browser) forget(params protocol.LinkTabParams) error {
	return br.changeTab(params, func(run *Run) error {
		if h := br.holds[params.Tab]; h != nil && h.run == run {
			delete(br.holds, params.Tab)
		}
		return nil
	})
}

func (br *Browser) changeTab(params protocol.LinkTabParams, change func(*Run) error) error {
	if params.Tab <= 0 {
		return protocol.Errorf(protocol.KindNoTab, "there is no tab %d; list them with %s", params.Tab, br.tool(protocol.MethodTabs))
	}
	b := br.broker
	b.mu.Lock()
	run, err := b.runs[params.Run], runEnded()
	if run != nil {
		err = change(run)
	}
	b.mu.Unlock()
	if err != nil {
		return err
	}
	if !br.IsSession() {
		b.save()
	}
	br.sync()
	return nil
}

// dropRun reports whether the run had called this browser. It needs b.mu.
func (br *Browser) dropRun(run *Run) bool {
	_, visited := br.targets[run]
	delete(br.targets, run)
	maps.DeleteFunc(br.holds, func(_ int, h *hold) bool { return h.run == run })
	return visited
}

func (b *Broker) lapseHolds(now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, browser := range b.profiles {
		before := len(browser.holds)
		maps.DeleteFunc(browser.holds, func(_ int, h *hold) bool { return browser.lapsed(h, now) })
		if len(browser.holds) < before {
			b.store.useChanged = true
			go browser.sync()
		}
	}
}

// view needs b.mu.
func (br *Browser) view() protocol.LinkSyncParams {
	view := protocol.LinkSyncParams{
		Name: br.shownName(), Holds: []protocol.LinkHeld{}, OwnAddrs: append([]string{}, br.broker.ownAddrs...),
		PausedAll: br.broker.pause.on,
	}
	for tab, h := range br.holds {
		view.Holds = append(view.Holds, protocol.LinkHeld{Tab: tab, Run: h.run.ID, RunName: h.run.Name})
	}
	slices.SortFunc(view.Holds, func(x, y protocol.LinkHeld) int { return cmp.Compare(x.Tab, y.Tab) })
	return view
}

// sync tells the extension the service's view, if that has changed.
func (br *Browser) sync() {
	l := br.currentLink()
	if l == nil {
		return
	}
	l.syncing.Lock() // An older view must not overtake a newer one.
	defer l.syncing.Unlock()
	br.broker.mu.Lock()
	view := br.view()
	send := l.greeted && !reflect.DeepEqual(view, l.told)
	if send {
		l.told = view
	}
	br.broker.mu.Unlock()
	if send {
		_ = l.conn.Notify(protocol.LinkSync, view) // A new link is told everything in its hello.
	}
}
