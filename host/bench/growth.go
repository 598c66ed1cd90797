package main

import (
	"cmp"
	"fmt"
	"html/template"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

const (
	growthFactor = 10
	growthRounds = 2
	// mostGrowth is the factor, and room for noise.
	mostGrowth = 12
	savedFile  = "rows.csv"
)

// probe is one call of the survey. Its reply must hold `want`.
type probe struct {
	name, method string
	arguments    args
	want         string
}

func opProbe(name string, ops ...args) probe { return probe{name, "browser_act", args{"ops": ops}, ""} }

// crowd is something that a page or a browser may have many of. Its id names its template in pages/growth.html.
type crowd struct {
	id    string
	usual int
	// own are the calls that only this crowd has a use for. `last` is the text of its last member.
	own func(last string) []probe
}

func clickLast(role string) func(string) []probe {
	return func(last string) []probe {
		return []probe{opProbe("click the last", harness.Click(fmt.Sprintf("role=%s[name=%q]", role, last)))}
	}
}

func extractAll(string) []probe {
	return []probe{
		opProbe("extract all", harness.Op("extract", "#many", "path", savedFile)),
		opProbe("extract links", harness.Op("extract", "", "as", "links", "path", savedFile)),
	}
}

var crowds = []crowd{
	{"rows", 500, extractAll},
	{"siblings", 500, func(last string) []probe { return extractAll(last)[1:] }},
	{"labels", 600, clickLast("checkbox")},
	{"radios", 500, func(last string) []probe { return []probe{opProbe("check the last", harness.Check("label="+last))} }},
	{"aria", 300, clickLast("switch")},
	{"options", 500, func(last string) []probe {
		return []probe{
			opProbe("select the last", harness.Select("#native", last)),
			opProbe("select in a list", harness.Select("#several", last)),
			opProbe("select in a custom list", harness.Select("#custom", last)),
		}
	}},
	{"shadows", 300, extractAll},
	{"frames", 8, func(last string) []probe {
		return []probe{opProbe("click in the last", harness.Op("click_text", "", "text", last))}
	}},
	{"logs", 500, func(string) []probe {
		return []probe{
			opProbe("log", harness.Click("#log"), harness.Op("wait", "", "text", "Logged", "timeout_ms", 60_000)),
			{"console, with find", "browser_logs", args{"find": "failure"}, "failure"},
		}
	}},
	{"tabs", 5, func(string) []probe { return nil }},
}

// everyProbe has each tool, and each op that needs neither a person nor a page that offers tools.
func everyProbe(url, last, file string) []probe {
	op := harness.Op
	return []probe{
		{"observe", "browser_observe", args{"text": true}, "Growth"},
		{"find one", "browser_observe", args{"find": last}, ""},
		{"find many", "browser_observe", args{"find": "o"}, ""},
		{"find none", "browser_observe", args{"find": "zebra"}, "no control matches"},
		{"snapshot", "browser_observe", args{"view": "snapshot"}, "Growth"},
		{"snapshot with find", "browser_observe", args{"view": "snapshot", "find": last}, ""},
		{"read", "browser_read", nil, "Growth"},
		{"read with find", "browser_read", args{"find": "Oak"}, ""},
		{"read a part", "browser_read", args{"selector": "#many", "links": true}, ""},
		{"assert", "browser_assert", args{"contains": "Closing remarks"}, "PASS"},
		{"screenshot", "browser_screenshot", nil, ""},
		{"status", "browser_status", nil, ""},
		{"tabs", "browser_tabs", nil, "Growth"},
		{"console", "browser_logs", nil, ""},
		{"network", "browser_logs", args{"kind": "network"}, ""},
		{"vitals", "browser_logs", args{"kind": "vitals"}, ""},
		opProbe("scroll", op("scroll", "", "dy", 300)),
		opProbe("click by role", harness.Click(`role=button[name="Save changes"]`)),
		opProbe("click_text", op("click_text", "", "text", "Save changes")),
		opProbe("click_xy", op("screenshot", ""), op("click_xy", "", "x", 5, "y", 5)),
		opProbe("hover by text", op("hover", "text=Closing remarks")),
		opProbe("type by label", harness.Type("label=Remark", "Thanks")),
		opProbe("key", harness.Key("Tab")),
		opProbe("select", harness.Select("#plan", "Team")),
		opProbe("check", harness.Check("#agree")),
		opProbe("upload", harness.Upload("#file", file)),
		opProbe("drag", op("drag", "#parcel", "to_text", "Depot")),
		opProbe("select_text", op("select_text", "", "text", "remarks follow")),
		opProbe("wait", op("wait", "", "text_gone", "zebra")),
		opProbe("inspect", op("inspect", `section:has-text("Closing") >> button >> nth=0`)),
		opProbe("extract", op("extract", "#totals")),
		opProbe("eval and dialog", op("eval", "", "script", "confirm('Sure?')", "dialog", "accept")),
		opProbe("mock", op("mock", "", "url", "*/mocked", "status", 204), op("mock", "", "reset", true)),
		opProbe("emulate", op("emulate", "", "color_scheme", "dark"), op("emulate", "", "reset", true)),
		opProbe("click that redraws", harness.Click("#redraw")),
		opProbe("reload", op("reload", "")),
		opProbe("back and forward", op("navigate", "", "url", url+"#panel"), op("back", ""), op("forward", "")),
	}
}

func serveCrowds(site *harness.Site, templates *template.Template) {
	site.HandleFunc("/growth/{crowd}/{count}", func(w http.ResponseWriter, r *http.Request) {
		count, _ := strconv.Atoi(r.PathValue("count"))
		// The browser may hang up at any point.
		_ = templates.ExecuteTemplate(w, "before", nil)
		_, _ = fmt.Fprint(w, `<main id="many">`)
		_ = templates.ExecuteTemplate(w, r.PathValue("crowd"), items(count))
		_, _ = fmt.Fprint(w, "</main>")
		_ = templates.ExecuteTemplate(w, "after", nil)
	})
}

func (b *bench) crowdURL(id string, count int) string {
	return b.site.URL(fmt.Sprintf("/growth/%s/%d", id, count))
}

// measureGrowth looks for costs that grow faster than their input. It counts processor time, which no wait dilutes.
func (b *bench) measureGrowth(t *scope) {
	for _, c := range crowds {
		if !slices.Contains(b.pages, c.id) {
			continue
		}
		own := t.child()
		stack := harness.Start(own, harness.Options{Env: []string{"TABWIRE_ALLOW_EVAL=1"}})
		names, small := b.survey(own, stack, c, c.usual)
		_, large := b.survey(own, stack, c, growthFactor*c.usual)
		own.end()
		surveyed := Survey{Name: c.id, Usual: c.usual}
		for _, name := range names {
			surveyed.Calls = append(surveyed.Calls, Growth{name, milliseconds(small[name]), milliseconds(large[name])})
			log.Printf("%s, %s", c.id, surveyed.Calls[len(surveyed.Calls)-1])
		}
		b.results.Surveys = append(b.results.Surveys, surveyed)
	}
}

// survey returns the calls in their order, and the least that each cost.
func (b *bench) survey(t *scope, stack *harness.Stack, c crowd, count int) (names []string, least map[string]time.Duration) {
	t = t.child()
	defer t.end()
	tab := stack.Open(t, b.site.URL("/blank"))
	tab.Quiet = !b.verbose
	if c.id == "tabs" {
		for range count - 1 {
			tab.Call("browser_tabs", args{"action": "new", "url": b.site.URL("/form")})
		}
		tab.Call("browser_tabs", args{"action": "select", "tabId": tab.TabID})
	}
	url, last := b.crowdURL(c.id, count), items(count)[count-1].Product
	file := harness.WriteFile(t, filepath.Join(stack.Work, "note.txt"), "A note")
	probes := slices.Concat([]probe{{"navigate", "browser_navigate", args{"url": url}, "Growth"}}, c.own(last), everyProbe(url, last, file))
	// A run may write only over its own files.
	t.Cleanup(func() { must.Pass(t, os.RemoveAll(filepath.Join(stack.Work, savedFile))) })
	least = map[string]time.Duration{}
	for range min(b.repeats, growthRounds) {
		for _, p := range probes {
			spent := processorTime(t, stack, func() { tab.Call(p.method, p.arguments).Has(p.want) })
			if earlier, met := least[p.name]; !met || spent < earlier {
				least[p.name] = spent
			}
		}
		tab.Navigate(b.site.URL("/blank"))
	}
	return ids(probes, func(p probe) string { return p.name }), least
}

// measureSearches times the calls that must go through a whole page, each on a page that has just changed.
func (b *bench) measureSearches(t *scope) {
	p := b.join(t, tools[0], false)
	d := p.driver.(tabwire)
	timeOf := func(url, want string, call func() string) float64 {
		defer b.leave(p)
		p.open(url)
		var samples []sample
		for range b.repeats {
			p.change()
			samples = append(samples, p.measure(want, call))
		}
		return costOf(samples).MS
	}
	find := func(count int) float64 {
		last := items(count)[count-1].Product
		return timeOf(b.crowdURL("labels", count), last, func() string { return d.call("browser_observe", args{"find": last}) })
	}
	onRows := func(name, want string, call func() string) Growth {
		return Growth{name, timeOf(b.site.URL("/table/3000"), want, call), timeOf(b.site.URL("/table/30000"), want, call)}
	}
	b.results.Searches = &Searches{
		Find: Growth{"`find` over 6,000 labelled checkboxes against 600", find(600), find(6000)},
		Read: onRows("`read` on 30,000 rows against 3,000", "INV-10008", func() string { return d.call("browser_read", args{}) }),
		Role: onRows("A `role=` selector on 30,000 rows against 3,000", "/invoice/12718", func() string {
			return d.act(harness.Op("inspect", `role=link[name="INV-12718"]`))
		}),
	}
}

func (g Growth) factor() float64 { return g.LargeMS / g.SmallMS }

func (g Growth) figures() string {
	return fmt.Sprintf("%.1f× (%s against %s ms)", g.factor(), grouped(g.LargeMS), grouped(g.SmallMS))
}

func (g Growth) String() string { return g.Name + ": " + g.figures() }

func (r *Results) growthBars() []bar {
	var bars []bar
	most := fmt.Sprintf("At most %d×", mostGrowth)
	if s := r.Searches; s != nil {
		onRows := func(g Growth, mostMS float64) bar {
			target := fmt.Sprintf("At most %d×, and %s ms", growthFactor, grouped(mostMS))
			return bar{g.Name, target, g.figures(), g.factor() <= growthFactor && g.LargeMS <= mostMS}
		}
		bars = append(bars, bar{s.Find.Name, most, s.Find.figures(), s.Find.factor() <= mostGrowth}, onRows(s.Read, 1000), onRows(s.Role, 1800))
	}
	for _, s := range r.Surveys {
		worst := slices.MaxFunc(s.Calls, func(a, b Growth) int { return cmp.Compare(a.factor(), b.factor()) })
		measure := fmt.Sprintf("Steepest call at %s against %d: %s", grouped(float64(growthFactor*s.Usual)), s.Usual, s.Name)
		bars = append(bars, bar{measure, most, worst.String(), worst.factor() <= mostGrowth})
	}
	return bars
}
