package flow

import (
	"context"
	"slices"

	"tabwire/protocol"
	"tabwire/protocol/client"
)

// tabsBefore lists the user's tabs, if this run is to close its own. Without a list it closes none.
func (r *runner) tabsBefore(ctx context.Context, steps []Step) []protocol.Tab {
	if !r.closesTabs || !slices.ContainsFunc(steps, func(step Step) bool { return isTabTool(step.Tool) }) {
		return nil
	}
	return r.listTabs(ctx)
}

func (r *runner) listTabs(ctx context.Context) []protocol.Tab {
	listed, _ := client.Do[protocol.TabsResult](ctx, r.service, protocol.MethodTabs, nil)
	return listed.Tabs
}

func isTabTool(name string) bool {
	method, _ := protocol.Lookup(name)
	return method.Family == protocol.FamilyTabs
}

// closeOpenedTabs closes the new tabs that the run drove. They stay if a person must see what became of the run.
func (r *runner) closeOpenedTabs(ctx context.Context, before []protocol.Tab, report Report) {
	if last := report.Steps[len(report.Steps)-1]; len(before) == 0 || !last.OK && last.Error.inDoubt {
		return
	}
	var driven []int
	for _, outcome := range report.Steps {
		if isTabTool(outcome.Tool) {
			driven = append(driven, outcome.tab)
		}
	}
	// The list is taken again, since a step may have moved the run to a browser whose tabs are all new to it.
	now := r.listTabs(ctx)
	isOld := func(tab protocol.Tab) bool {
		return slices.ContainsFunc(before, func(old protocol.Tab) bool { return old.ID == tab.ID })
	}
	if !slices.ContainsFunc(now, isOld) {
		return
	}
	for _, tab := range now {
		if slices.Contains(driven, tab.ID) && !isOld(tab) {
			_ = r.service.Call(ctx, protocol.MethodTabs, map[string]any{"action": "close", "tabId": tab.ID}, nil)
		}
	}
}
