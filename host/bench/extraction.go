package main

import (
	"fmt"
	"time"

	"tabwire/host/e2e/harness"
)

const (
	extractionRounds = 3
	samplingGap      = 50 * time.Millisecond
)

// measureExtraction takes each size in a browser of its own, so that the smaller has not grown the heaps for the larger.
func (b *bench) measureExtraction(t *scope) {
	for _, page := range []struct {
		name    string
		virtual bool
		path    func(rows int) string
	}{
		{"a table", false, func(rows int) string { return fmt.Sprint("/table/", rows) }},
		{"AG Grid", true, b.gridPath},
	} {
		take := func(rows int) Taking {
			own := t.child()
			defer own.end()
			return b.takeRows(own, b.site.URL(page.path(rows)), rows)
		}
		b.results.Extractions = append(b.results.Extractions, Extraction{page.name, page.virtual, take(1000), take(10_000)})
	}
}

// takeRows follows memory in a round of its own, since collecting garbage would slow the timed ones.
func (b *bench) takeRows(t *scope, url string, rows int) Taking {
	stack := harness.Start(t, harness.Options{})
	tab := stack.Open(t, url)
	tab.Quiet = true
	extract := func() harness.Reply { return tab.TryAct(harness.Op("extract", "", "path", "rows.csv")) }
	wantAll := func(reply harness.Reply) {
		reply.Has(fmt.Sprintf("extracted %d rows", rows), "stopped at its end; saved")
	}
	worker := stack.Browser.Worker(t)
	sizes := func() [3]float64 {
		return [3]float64{residentMB(t, stack.Service.PID()), heapMB(worker), heapMB(tab.Target)}
	}
	awaitQuietMachine(t)
	before, grown, done := sizes(), [3]float64{}, make(chan harness.Reply, 1)
	go func() { done <- extract() }()
	for len(done) == 0 {
		for i, size := range sizes() {
			grown[i] = max(grown[i], size-before[i])
		}
		time.Sleep(max(samplingGap, time.Duration(rows)*samplingGap/1000))
	}
	wantAll(<-done)
	var samples []sample
	for range min(b.repeats, extractionRounds) {
		awaitQuietMachine(t)
		start := time.Now()
		wantAll(extract())
		samples = append(samples, sample{took: time.Since(start)})
	}
	return Taking{MS: milliseconds(median(samples).took), ServiceMB: grown[0], WorkerMB: grown[1], PageMB: grown[2]}
}
