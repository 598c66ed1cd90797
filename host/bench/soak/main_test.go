// Package soak holds the long runs of `make soak`. They are skipped without -soak.
package soak

import (
	"flag"
	"runtime"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
)

var (
	enabled       = flag.Bool("soak", false, "run the long tests")
	seed          = flag.Uint64("seed", 1, "the seed of the actions and the faults")
	actionCount   = flag.Int("actions", 100_000, "how many actions the pages must count, over all runs")
	onlyFaults    = flag.String("faults", "", "strike only the faults whose names have this text")
	faultEvery    = flag.Int("fault-every", 150, "the mean number of actions between two faults")
	progressEvery = flag.Duration("progress", time.Minute, "how often to log the counts so far")
	showTimeline  = flag.Bool("timeline", false, "list every fault and failed call, even in a run that passes")
)

func TestMain(m *testing.M) { harness.Main(m) }

func soakOnly(t *testing.T) {
	if !*enabled {
		t.Skip("`make soak` runs this")
	}
	if runtime.GOOS != "linux" {
		t.Fatal("the soak reads /proc, and so needs Linux")
	}
}
