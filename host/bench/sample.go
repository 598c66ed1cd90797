package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// sample is one go at a step or job.
type sample struct {
	took              time.Duration
	requests, replies []string
}

// Cost is what a step or job took in its median round.
type Cost struct {
	MS     float64 `json:"ms"`
	Calls  int     `json:"calls"`
	Tokens int     `json:"tokens"`
	// WholePageTokens is what agent-browser's reply would be without --delta.
	WholePageTokens int `json:"wholePageTokens,omitempty"`
	// ChangedPageMS is Tabwire's time to observe a page that is not as it last saw it.
	ChangedPageMS float64 `json:"changedPageMs,omitempty"`
	// RoundsMS holds every round's time, in order.
	RoundsMS []float64 `json:"roundsMs"`
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// median is the lower of the middle two when there is no middle one.
func median(samples []sample) sample {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return cmp.Compare(a.took, b.took) })
	return sorted[(len(sorted)-1)/2]
}

func costOf(samples []sample) *Cost {
	middle := median(samples)
	cost := &Cost{MS: milliseconds(middle.took), Calls: len(middle.requests)}
	for _, s := range samples {
		cost.RoundsMS = append(cost.RoundsMS, milliseconds(s.took))
	}
	return cost
}

// tokenCounter puts counting off until nothing is being timed.
type tokenCounter struct {
	texts  []string
	counts []*int
}

func (c *tokenCounter) add(count *int, texts ...string) {
	c.texts, c.counts = append(c.texts, strings.Join(texts, "\n")), append(c.counts, count)
}

func (c *tokenCounter) count(t *scope) {
	if len(c.texts) == 0 {
		return
	}
	cmd := exec.Command("node", filepath.Join(harness.Root(t), "host", "bench", "count-tokens.cjs"))
	cmd.Stdin, cmd.Stderr = strings.NewReader(harness.JS(c.texts)), os.Stderr
	output, err := cmd.Output()
	must.Pass(t, err)
	var counts []int
	must.Pass(t, json.Unmarshal(output, &counts))
	for i, count := range counts {
		*c.counts[i] = count
	}
}
