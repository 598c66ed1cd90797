package main

import (
	"slices"
	"time"

	"tabwire/host/e2e/harness"
)

// job is a whole task. It is done when the agent has read the outcome, and the page agrees.
type job struct {
	page, name, path string
	do               func(d driver, url string) string
	outcome          string
	check            func(tab *harness.Target)
}

var jobs = []job{
	{
		page: "form", name: "Send the form", path: "/form", do: driver.formJob, outcome: formConfirmation,
		check: func(tab *harness.Target) { tab.Want("state.sent", []string{formAsSent}) },
	},
	{
		page: "table", name: "Approve row 2,718 of 3,000", path: "/table/3000", outcome: "Undo approval",
		do:    func(d driver, url string) string { return d.rowJob(url, "INV-12718", "Approve") },
		check: func(tab *harness.Target) { tab.Want("state.clicked", []string{"12718"}) },
	},
	{
		// The outcome is the last words of the description, so that no tool gains by cutting it short.
		page: "manual", name: "Look up str.zfill in the manual", path: manualPath, outcome: "len(s)",
		do: func(d driver, url string) string { return d.manualJob(url, "str.zfill") },
	},
}

const jobAllowance = 20 * time.Second

func (b *bench) measureJobs(t *scope) {
	for _, j := range jobs {
		if !slices.Contains(b.pages, j.page) {
			continue
		}
		taken := b.inTurns(t, true, jobAllowance, func(p *player) map[string]sample {
			s := p.measure(j.outcome, func() string { return j.do(p.driver, b.site.URL(j.path)) })
			if j.check != nil {
				j.check(p.tab)
			}
			return map[string]sample{j.name: s}
		})
		b.putJob(j.name, taken)
	}
}

func (b *bench) putJob(job string, taken map[string]samples) {
	for name, all := range taken {
		cost, middle := costOf(all[job]), median(all[job])
		b.tokens.add(&cost.Tokens, slices.Concat(middle.requests, middle.replies)...)
		b.results.Jobs.put(job, name, cost)
	}
}
