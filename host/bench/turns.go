package main

import (
	"log"
	"os"
	"strconv"
	"strings"
	"time"

	"tabwire/host/e2e/harness"
)

// player is a tool at work in a browser of its own.
type player struct {
	tool
	*rig
	driver
	tab *harness.Target
	// rounds is how many it has finished.
	rounds int
}

// samples holds one tool's rounds, by the name of the step or job.
type samples map[string][]sample

// join readies a tool, and has it make its first calls, which pay for connecting and loading code.
func (b *bench) join(t *scope, contender tool, forJobs bool) *player {
	p := &player{tool: contender, rig: newRig(t)}
	p.forJobs = forJobs
	p.driver = contender.start(p.rig)
	p.formJob(b.site.URL("/form"))
	p.tab = p.browser.Find(t, b.site.URL("/form"))
	var viewport string
	p.tab.EvalInto(&viewport, "`${innerWidth}×${innerHeight}`")
	if b.results.Viewport == "" {
		b.results.Viewport = viewport
	}
	if viewport != b.results.Viewport {
		t.Fatalf("the viewport is %s, but the first tool had %s", viewport, b.results.Viewport)
	}
	p.tab.Want("document.visibilityState", "visible")
	b.leave(p)
	return p
}

// rest stands for the agent's thinking, in which the page finishes loading and drawing.
func (p *player) rest() {
	p.tab.Await("document.readyState === 'complete'")
	p.tab.Eval("new Promise(done => requestAnimationFrame(() => requestIdleCallback(() => done(), {timeout: 2000})))")
	awaitQuietMachine(p.t)
}

// leave keeps the cost of unloading one page out of the next one's time.
func (b *bench) leave(p *player) {
	p.open(b.site.URL("/blank"))
	p.rest()
}

// inTurns gives the tools a round each in turn, so that a slow spell of the machine falls on them all.
// A tool whose rounds have used up the allowance sits the rest out: slow rounds vary least.
func (b *bench) inTurns(t *scope, forJobs bool, allowance time.Duration, round func(*player) map[string]sample) map[string]samples {
	type entrant struct {
		scope   *scope
		player  *player
		spent   time.Duration
		retried bool
	}
	entrants, taken := make([]entrant, len(b.contenders)), map[string]samples{}
	play := func(e *entrant, contender tool) {
		if e.player == nil {
			e.player = b.join(e.scope, contender, forJobs)

		}
		if taken[contender.name] == nil {
			taken[contender.name] = samples{}
		}
		start := time.Now()
		for name, s := range round(e.player) {
			taken[contender.name][name] = append(taken[contender.name][name], s)
		}
		e.player.rounds++
		b.leave(e.player)
		e.spent += time.Since(start)
	}
	for range b.repeats {
		for i, contender := range b.contenders {
			for e := &entrants[i]; e.spent < allowance; {
				if e.scope == nil {
					e.scope = t.child()
				}
				err := e.scope.try(func() { play(e, contender) })
				if err == nil {
					break
				}
				if e.retried || contender.name == tabwireName {
					t.Fatalf("%s: %v", contender.name, err)
				}
				// Peers have short deadlines of their own, which one busy moment can pass.
				log.Printf("%s failed, and starts again: %v", contender.name, err)
				e.scope.end()
				*e = entrant{retried: true}
			}
		}
	}
	for _, e := range entrants {
		e.scope.end()
	}
	return taken
}

// awaitQuietMachine lets the last call's aftermath pass, such as a garbage collection in any of the browsers.
func awaitQuietMachine(t *scope) {
	const window, mostBusyTicks, patience = 100 * time.Millisecond, 2, 3 * time.Second
	for start, before := time.Now(), busyTicks(t); time.Since(start) < patience; {
		time.Sleep(window)
		now := busyTicks(t)
		if now-before <= mostBusyTicks {
			return
		}
		before = now
	}
}

// busyTicks is the user, nice and system time of all cores.
func busyTicks(t *scope) (ticks int) {
	data, err := os.ReadFile("/proc/stat")
	harness.Must(t, err)
	for _, field := range strings.Fields(string(data))[1:4] {
		n, err := strconv.Atoi(field)
		harness.Must(t, err)
		ticks += n
	}
	return ticks
}
