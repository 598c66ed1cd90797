package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// What "flat" and "no measurable CPU" allow: the noise of Go's collector, of V8's caches and of an idle browser.
const (
	serviceGrowthMB = 2
	heapGrowthMB    = 0.5
	cpuNoisePercent = 0.5
	extractGrowthMB = 5
)

// bar is a target, with what the run made of it.
type bar struct {
	measure, target, result string
	met                     bool
}

func timeOf(c *Cost) float64   { return c.MS }
func tokensOf(c *Cost) float64 { return float64(c.Tokens) }
func callsOf(c *Cost) float64  { return float64(c.Calls) }

func changedPageTimeOf(c *Cost) float64 { return cmp.Or(c.ChangedPageMS, c.MS) }
func wholePageTokensOf(c *Cost) float64 { return float64(cmp.Or(c.WholePageTokens, c.Tokens)) }

// bestPeer is the lowest figure of any peer. It is infinite when none ran.
func (c Comparison) bestPeer(figure func(*Cost) float64) float64 {
	best := math.Inf(1)
	for name, cost := range c.Costs {
		if name != tabwireName {
			best = min(best, figure(cost))
		}
	}
	return best
}

func (c Comparison) contested() bool { return c.Costs[tabwireName] != nil && len(c.Costs) > 1 }

// lead is how many times less Tabwire takes than the best peer.
func (c Comparison) lead(figure func(*Cost) float64) float64 {
	return c.bestPeer(figure) / figure(c.Costs[tabwireName])
}

func (c Comparisons) contested() bool {
	for _, one := range c {
		if !one.contested() {
			return false
		}
	}
	return len(c) > 0
}

// leads returns the geometric mean of Tabwire's leads, and the least of them.
func (c Comparisons) leads(figure func(*Cost) float64) (mean, least float64) {
	logs, least := 0.0, math.Inf(1)
	for _, one := range c {
		logs, least = logs+math.Log(one.lead(figure)), min(least, one.lead(figure))
	}
	return math.Exp(logs / float64(len(c))), least
}

func (r *Results) bars() []bar {
	var bars []bar
	add := func(measure, target string, met bool, format string, figures ...any) {
		bars = append(bars, bar{measure, target, fmt.Sprintf(format, figures...), met})
	}
	if r.Steps.contested() {
		mean, least := r.Steps.leads(timeOf)
		add("Time against each step's fastest peer", "5× by geometric mean", mean >= 5, "%.2f×", mean)
		mean, _ = r.Steps.leads(changedPageTimeOf)
		add("The same, if the page changes before each observe", "5× by geometric mean", mean >= 5, "%.2f×", mean)
		add("The step with the least lead in time", "Not slower", least >= 1, "%.2f×", least)
		mean, _ = r.Steps.leads(tokensOf)
		add("Tokens against each step's leanest peer", "10× by geometric mean", mean >= 10, "%.2f×", mean)
		mean, _ = r.Steps.leads(wholePageTokensOf)
		add("The same, if peers always return the whole page", "10× by geometric mean", mean >= 10, "%.2f×", mean)
	}
	bars = append(bars, r.Firefox.bars()...)
	for _, job := range r.Jobs {
		if job.contested() {
			calls, tokens, seconds := job.lead(callsOf), job.lead(tokensOf), job.lead(timeOf)
			add(job.Name, "Fewer calls, tokens and seconds than every peer", min(calls, tokens, seconds) > 1,
				"%s", strings.Join([]string{verdict(calls, "calls"), verdict(tokens, "tokens"), verdict(seconds, "seconds")}, ", "))
		}
	}
	for _, list := range r.ToolLists {
		if most, ours := map[string]int{tabToolsName: 2200, tabwireName: 4000}[list.Name]; ours {
			add("Tool list of "+list.Name, "At most "+grouped(float64(most))+" tokens", list.Tokens <= most,
				"%s", grouped(float64(list.Tokens)))
		}
	}
	if s := r.Scale; s != nil {
		add("Reply for 30,000 rows against 3,000", "No larger", s.Large.Characters <= s.Small.Characters,
			"%s against %s characters", grouped(float64(s.Large.Characters)), grouped(float64(s.Small.Characters)))
		add("Observing 30,000 rows against 3,000", "At most 3× slower", s.Large.MS <= 3*s.Small.MS,
			"%.2f× (%.1f against %.1f ms)", s.Large.MS/s.Small.MS, s.Large.MS, s.Small.MS)
	}
	bars = append(bars, r.growthBars()...)
	for _, e := range r.Extractions {
		measure := "Extracting 10,000 rows against 1,000: " + e.Name
		add(measure, "At most 11× slower", e.Large.MS <= 11*e.Small.MS,
			"%.1f× (%s against %s ms)", e.Large.MS/e.Small.MS, grouped(e.Large.MS), grouped(e.Small.MS))
		more := max(e.Large.ServiceMB-e.Small.ServiceMB, e.Large.WorkerMB-e.Small.WorkerMB)
		judged := "The first two"
		if e.Virtual {
			more, judged = max(more, e.Large.PageMB-e.Small.PageMB), "Each"
		}
		add("Its peak growth in the service / worker / page", fmt.Sprintf("%s at most %d MB more", judged, extractGrowthMB), more <= extractGrowthMB,
			"%.1f / %.1f / %.1f against %.1f / %.1f / %.1f MB",
			e.Large.ServiceMB, e.Large.WorkerMB, e.Large.PageMB, e.Small.ServiceMB, e.Small.WorkerMB, e.Small.PageMB)
	}
	if m := r.Memory; m != nil {
		add("Service memory, idle", "At most 30 MB", m.IdleMB <= 30, "%.1f MB", m.IdleMB)
		first, last := m.Points[0], m.Points[len(m.Points)-1]
		flat := func(what string, from, to, allowed float64) {
			add(fmt.Sprintf("%s, call %s to %s", what, grouped(float64(first.Calls)), grouped(float64(last.Calls))),
				fmt.Sprintf("Flat: at most %g MB more", allowed), to-from <= allowed, "%.2f to %.2f MB", from, to)
		}
		flat("Service memory", first.ServiceMB, last.ServiceMB, serviceGrowthMB)
		flat("Worker's heap", first.WorkerMB, last.WorkerMB, heapGrowthMB)
		flat("Page's heap", first.PageMB, last.PageMB, heapGrowthMB)
	}
	if s := r.SessionStart; s != nil {
		add("Opening a later session against bare Chromium", "At most 0.3×", s.SessionMS <= 0.3*s.BareMS,
			"%.2f× (%s against %s ms)", s.SessionMS/s.BareMS, grouped(s.SessionMS), grouped(s.BareMS))
	}
	if c := r.IdleCPU; c != nil {
		add("CPU of an idle driven page against undriven", fmt.Sprintf("Within %g%% of a core", cpuNoisePercent),
			c.DrivenPercent-c.UndrivenPercent <= cpuNoisePercent, "%.1f%% against %.1f%%", c.DrivenPercent, c.UndrivenPercent)
	}
	return bars
}

func verdict(lead float64, what string) string {
	switch {
	case lead > 1:
		return "fewer " + what
	case lead < 1:
		return "more " + what
	}
	return "as many " + what
}
