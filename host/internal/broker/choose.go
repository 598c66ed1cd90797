package broker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/protocol"
)

const noExtensionRemedy = "Open a browser that has the Tabwire extension: `tabwire install` adds it to yours, " +
	"`tabwire browser` starts one that has it, and `tabwire doctor` finds what is wrong. " +
	"browser.open needs none of these, and gives a signed-out headless browser"

// choose picks the user's browser for a call: the one that is named, else the run's own, else the one focused last.
// It waits for one that is about to reconnect, and never takes another in its place.
func (b *Broker) choose(ctx context.Context, caller *Caller, argument string) (*Browser, error) {
	var chosen *Browser
	err := b.await(ctx, func() (until time.Time, err error) {
		if chosen, err = b.pick(caller, strings.TrimSpace(argument)); err != nil {
			return until, err
		}
		return chosen.awaited()
	})
	if err != nil {
		return nil, err
	}
	return chosen, nil
}

// pick needs b.mu.
func (b *Broker) pick(caller *Caller, argument string) (*Browser, error) {
	setting := caller.Settings.Browser
	name := cmp.Or(setting, argument)
	if name == "" && caller.Run.browser != nil {
		return caller.Run.browser, nil
	}
	var candidates []*Browser
	for _, browser := range b.profiles {
		if (browser.ready() || time.Now().Before(browser.expected)) && (name == "" || browser.isCalled(name)) {
			candidates = append(candidates, browser)
		}
	}
	connected := b.connected()
	switch {
	case len(candidates) == 0 && len(connected) == 0:
		return nil, protocol.Errorf(protocol.KindNoExtension, "no extension connected. %s", noExtensionRemedy)
	case len(candidates) == 0:
		source := "browser"
		if setting != "" {
			source = "TABWIRE_BROWSER"
		}
		return nil, protocol.Errorf(protocol.KindNoExtension,
			"no connected browser is called %.100q; start it, or set %s to %s", name, source, names(connected))
	case name == "":
		return slices.MaxFunc(candidates, func(x, y *Browser) int {
			return cmp.Or(cmp.Compare(x.state.FocusedAt, y.state.FocusedAt), strings.Compare(y.name, x.name))
		}), nil
	case len(candidates) > 1:
		return nil, protocol.Errorf(protocol.KindAmbiguous,
			"%d browsers are called %q; rename one in the extension's popup", len(candidates), name)
	case argument != "" && !candidates[0].isCalled(argument):
		return nil, protocol.Errorf(protocol.KindForbidden,
			"TABWIRE_BROWSER holds this client to %q; leave out the browser argument", setting)
	}
	return candidates[0], nil
}

// connected lists the user's browsers that can take a call, by name. It needs b.mu.
func (b *Broker) connected() []*Browser {
	var list []*Browser
	for _, browser := range b.profiles {
		if browser.ready() {
			list = append(list, browser)
		}
	}
	slices.SortFunc(list, func(x, y *Browser) int { return strings.Compare(x.shownName(), y.shownName()) })
	return list
}

// freeName is the brand in lower case, with a number if another profile has that. It needs b.mu.
func (b *Broker) freeName(brand string) string {
	stem := cmp.Or(strings.ToLower(strings.ReplaceAll(plainName(brand), " ", "-")), "browser")
	browsers, name := b.allBrowsers(), stem
	for n := 2; slices.ContainsFunc(browsers, func(other *Browser) bool { return other.isCalled(name) }); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}

func names(browsers []*Browser) string {
	quoted := make([]string, len(browsers))
	for i, browser := range browsers {
		quoted[i] = fmt.Sprintf("%q", browser.shownName())
	}
	return strings.Join(quoted, " or ")
}
