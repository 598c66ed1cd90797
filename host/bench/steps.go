package main

import (
	"slices"
	"strconv"
	"time"
)

// stepPage is a page with the steps taken on it: open, observe, and those that it has a button or form for.
type stepPage struct {
	id, name, path string
	// shows is in any fair account of the first screen, and whole is true in the page once all of it is there.
	shows, whole string
	// Clicking the first button with this label relabels it, and makes the page note the id.
	button, relabelled, clickedID string
	hasForm                       bool
}

var stepPages = []stepPage{
	{
		id: "form", name: "Small form", path: "/form", shows: submitLabel, whole: "state.sent.length === 0",
		button: "Save draft", relabelled: "Draft saved", clickedID: "draft", hasForm: true,
	},
	{
		id: "cards", name: "300 cards", path: "/cards", shows: "Granite stool 4",
		whole:  "document.querySelectorAll('article').length === 300",
		button: "Add to cart", relabelled: "In your cart", clickedID: strconv.Itoa(firstNumber),
	},
	{
		id: "table", name: "3,000 rows", path: "/table/3000", shows: "INV-10008",
		whole:  "document.querySelectorAll('tbody tr').length === 3000",
		button: "Approve", relabelled: "Undo approval", clickedID: strconv.Itoa(firstNumber),
	},
	{
		id: "manual", name: "Python manual", path: manualPath, shows: "Truth Value Testing",
		whole: "document.querySelector('.footer') !== null",
	},
}

const stepAllowance = 25 * time.Second

var stepActions = []string{"open", "observe", "click", "five fields and submit"}

// These are no steps, but show what two of the steps would cost without their short cuts.
const (
	withoutDelta = "agent-browser's whole page after the click"
	afterChange  = "Tabwire's observe of a page that has changed"
)

func (b *bench) measureSteps(t *scope) {
	for _, page := range stepPages {
		if !slices.Contains(b.pages, page.id) {
			continue
		}
		taken := b.inTurns(t, false, stepAllowance, func(p *player) map[string]sample { return b.takeSteps(p, page) })
		for _, action := range stepActions {
			for name, all := range taken {
				if all[action] == nil {
					continue
				}
				cost := costOf(all[action])
				b.tokens.add(&cost.Tokens, median(all[action]).replies...)
				if whole := all[withoutDelta]; action == "click" && whole != nil {
					b.tokens.add(&cost.WholePageTokens, whole[0].replies...)
				}
				if fresh := all[afterChange]; action == "observe" && fresh != nil {
					cost.ChangedPageMS = costOf(fresh).MS
				}
				b.results.Steps.put(page.name+": "+action, name, cost)
			}
		}
	}
}

func (b *bench) takeSteps(p *player, page stepPage) map[string]sample {
	taken := map[string]sample{}
	taken["open"] = p.measure(page.shows, func() string { return p.open(b.site.URL(page.path)) })
	p.tab.Want(page.whole, true)
	p.rest()
	taken["observe"] = p.measure(page.shows, p.observe)
	seen := taken["observe"].replies[0]
	if page.button != "" {
		p.rest()
		taken["click"] = p.measure(page.relabelled, func() string { return p.click(seen, page.button) })
		p.tab.Want("state.clicked", []string{page.clickedID})
		if _, usesDelta := p.driver.(agentBrowser); usesDelta && p.rounds == 0 {
			taken[withoutDelta] = p.measure(page.relabelled, p.observe)
		}
	}
	if p.name == tabwireName {
		taken[afterChange] = p.observeChanged(page.shows)
	}
	if page.hasForm {
		p.rest()
		taken["five fields and submit"] = p.measure(formConfirmation, func() string { return p.submitForm(seen) })
		p.tab.Want("state.sent", []string{formAsSent})
	}
	return taken
}

// change keeps Tabwire from repeating its last study of the page.
func (p *player) change() {
	p.tab.Eval("document.body.toggleAttribute('data-changed')")
	p.rest()
}

func (p *player) observeChanged(want string) sample {
	p.change()
	return p.measure(want, p.observe)
}
