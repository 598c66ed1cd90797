package main

import (
	"fmt"
	"os"
	"slices"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
)

const (
	firefoxName = "Firefox"
	// mostOnFirefox is how many times longer a step may take there.
	mostOnFirefox = 2
)

// OnFirefox holds Tabwire's steps in both browsers, from rounds in which they took turns.
type OnFirefox struct {
	Browser string      `json:"browser"`
	Steps   Comparisons `json:"steps"`
}

func (b *bench) measureFirefox(t *scope) {
	_, edition, err := launcher.FindFirefox(os.Getenv("TABWIRE_FIREFOX"))
	must.Pass(t, err)
	start := func(r *rig) driver { return startTabwireIn(r, harness.Options{Firefox: true}) }
	pair := &bench{options: b.options, site: b.site, results: b.results, contenders: []tool{tools[0], {name: firefoxName, start: start}}}
	found := &OnFirefox{Browser: edition.Name}
	for _, page := range stepPages {
		if !slices.Contains(b.pages, page.id) {
			continue
		}
		taken := pair.inTurns(t, false, stepAllowance, func(p *player) map[string]sample { return pair.takeSteps(p, page) })
		for _, action := range stepActions {
			for name, all := range taken {
				if all[action] != nil {
					found.Steps.put(page.name+": "+action, name, costOf(all[action]))
				}
			}
		}
	}
	if len(found.Steps) > 0 {
		b.results.Firefox = found
	}
}

func (f *OnFirefox) rows() [][]string {
	if f == nil {
		return nil
	}
	rows := [][]string{{"Step", "Chromium", f.Browser, "Ratio"}}
	for _, step := range f.Steps {
		rows = append(rows, []string{
			step.Name, grouped(step.Costs[tabwireName].MS), grouped(step.Costs[firefoxName].MS), fmt.Sprintf("%.1f×", step.lead(timeOf)),
		})
	}
	return rows
}

func (f *OnFirefox) bars() []bar {
	if f == nil {
		return nil
	}
	mean, _ := f.Steps.leads(timeOf)
	worst := 0.0
	for _, step := range f.Steps {
		worst = max(worst, step.lead(timeOf))
	}
	target := fmt.Sprintf("At most %d×", mostOnFirefox)
	return []bar{
		{"Time on Firefox against Chromium", target + " by geometric mean", fmt.Sprintf("%.2f×", mean), mean <= mostOnFirefox},
		{"The step that Firefox slows most", target, fmt.Sprintf("%.2f×", worst), worst <= mostOnFirefox},
	}
}
