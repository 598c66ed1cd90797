package oracle

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

var seed = flag.Int("seed", 1, "the seed of generated inputs, from 1")

// wholePage is the largest reply budget there is.
const wholePage = 100_000

// tally counts comparisons, and describes those that went wrong.
type tally struct {
	Total, Right int
	Faults       []string
}

func (c *tally) count(right bool, fault string) {
	c.Total++
	if right {
		c.Right++
	} else {
		c.Faults = append(c.Faults, fault)
	}
}

func (c *tally) add(other tally, url string) {
	c.Total += other.Total
	c.Right += other.Right
	for _, fault := range other.Faults {
		c.Faults = append(c.Faults, url+": "+fault)
	}
}

// require fails on too few comparisons as well, since that means that the method itself has broken.
func (c tally) require(t *testing.T, what string, percent float64, fewest int) {
	t.Helper()
	got := 100 * float64(c.Right) / float64(max(c.Total, 1))
	report := fmt.Sprintf("%s: %d of %d (%.2f%%)\n%s", what, c.Right, c.Total, got, strings.Join(c.Faults, "\n"))
	if got < percent || c.Total < fewest {
		t.Errorf("want %v%% of at least %d %s", percent, fewest, report)
	} else {
		t.Log(report)
	}
}

type figures struct {
	listed, named, covered, snapshot, selectors tally
	// matching counts the selectors that pick something.
	matching int
}

func (f *figures) add(page figures, url string) {
	f.listed.add(page.listed, url)
	f.named.add(page.named, url)
	f.covered.add(page.covered, url)
	f.snapshot.add(page.snapshot, url)
	f.selectors.add(page.selectors, url)
	f.matching += page.matching
}

func TestRealPages(t *testing.T) {
	stack := harness.Start(t, harness.Options{Flags: []string{"--window-size=1280,863"}})
	// The tab is in front, because the browser reports what is in view only for a page that it draws.
	tabID := stack.Browser.UserOpens(t, harness.Serve(t, harness.Pages{"/": "<title>Start</title>"}).URL("/"))
	tab := &harness.Tab{Client: stack.Dial(t), Target: stack.Browser.TabTarget(t, tabID), TabID: tabID}
	tab.Quiet = true
	tab.Call("browser_observe", harness.Args{"tabId": tabID})

	pages := append(append(adminLTEPages(t), pythonPages(t)...), giteaPages(t, tab)...)
	if len(pages) < 40 {
		t.Fatalf("only %d pages", len(pages))
	}
	o := oracle{tab, tab.Attach(), newProbe(t, stack, tabID), attachPlaywright(t, stack)}
	var all figures
	for index, page := range pages {
		all.add(o.judge(t, page, *seed*1000+index), page.url)
	}

	t.Logf("%d pages; %d selectors pick something", len(pages), all.matching)
	all.listed.require(t, "controls in the table", 99.5, 1000)
	all.named.require(t, "names as in Chromium", 98, 1000)
	all.covered.require(t, "covered controls that no click reaches", 100, 20)
	all.snapshot.require(t, "snapshot controls as in Playwright", 98, 1000)
	all.selectors.require(t, "selectors that pick as in Playwright", 100, 800)
	if all.matching < all.selectors.Total/2 {
		t.Error("most selectors picked nothing, so their agreement says little")
	}
}

type oracle struct {
	tab        *harness.Tab
	session    *harness.Session
	probe      probe
	playwright playwright
}

func (o oracle) judge(t *testing.T, page realPage, seed int) (f figures) {
	// The test loads the page itself, so that the probe is there before the first ref is given.
	o.tab.Eval("globalThis.leaving = true")
	o.session.Send("Page.navigate", harness.Args{"url": page.url}, nil)
	o.tab.Await(`!globalThis.leaving && document.readyState === "complete"`)
	o.probe.install()
	if page.open != "" {
		o.tab.Eval(fmt.Sprintf("document.querySelector(%s).click()", harness.JS(page.open)))
	}
	o.probe.call(new(any), "quiet", nil)
	url := fmt.Sprint(o.tab.Eval("location.href"))

	// A page may change between the two looks, as when "now" becomes "1 minute ago". A real fault shows twice.
	for range 2 {
		snapshot := o.tab.Call("browser_observe", harness.Args{"view": "snapshot", "max_chars": wholePage})
		theirs := o.playwright.ask(t, question{URL: url, Snapshot: snapshot.Text, Seed: seed})
		f.snapshot = theirs.Snapshot
		if f.selectors, f.matching = theirs.compareSelectors(o.probe); len(f.selectors.Faults) == 0 {
			break
		}
	}

	table := tableJudge{o.tab, o.session, o.probe, chromiumControls(o.session), &f}
	for range viewsPerPage {
		table.judgeView()
		if page.open != "" || o.tab.Eval(scrollDown) != true {
			break
		}
	}
	return f
}

const viewsPerPage = 4

// scrollDown moves by one view, and tells whether there was anywhere to go.
const scrollDown = `(async () => {
	const from = scrollY;
	scrollBy({ top: innerHeight, behavior: "instant" });
	await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
	return scrollY > from;
})()`
