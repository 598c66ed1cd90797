package main

import (
	"log"
	"time"

	"tabwire/host/bench/proc"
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
	p.tab = p.find(t, b.site.URL("/form"))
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

// entrant is one tool's part in a series of rounds.
type entrant struct {
	tool
	scope   *scope
	player  *player
	spent   time.Duration
	retried bool
}

// inTurns gives the tools a round each in turn, so that a slow spell of the machine falls on them all.
// A tool whose rounds have used up the allowance sits the rest out: slow rounds vary least.
func (b *bench) inTurns(t *scope, forJobs bool, allowance time.Duration, round func(*player) map[string]sample) map[string]samples {
	var entrants []*entrant
	taken := map[string]samples{}
	for _, contender := range b.contenders {
		entrants, taken[contender.name] = append(entrants, &entrant{tool: contender, scope: t.child()}), samples{}
	}
	play := func(e *entrant) {
		if e.player == nil {
			e.player = b.join(e.scope, e.tool, forJobs)
		}
		start := time.Now()
		for name, s := range round(e.player) {
			taken[e.name][name] = append(taken[e.name][name], s)
		}
		e.player.rounds++
		b.leave(e.player)
		e.spent += time.Since(start)
	}
	for range b.repeats {
		for _, e := range entrants {
			if e.spent < allowance {
				e.takeTurn(t, play)
			}
		}
	}
	for _, e := range entrants {
		e.scope.end()
	}
	return taken
}

// takeTurn lets a peer start again, once: peers have short deadlines of their own, which one busy moment can pass.
func (e *entrant) takeTurn(t *scope, play func(*entrant)) {
	err := e.scope.try(func() { play(e) })
	if err == nil {
		return
	}
	if e.retried || e.module == "" {
		t.Fatalf("%s: %v", e.name, err)
	}
	log.Printf("%s failed, and starts again: %v", e.name, err)
	e.scope.end()
	*e = entrant{tool: e.tool, scope: t.child(), retried: true}
	e.takeTurn(t, play)
}

// awaitQuietMachine lets the last call's aftermath pass, such as a garbage collection in any of the browsers.
func awaitQuietMachine(t *scope) {
	const window, mostBusy, patience = 100 * time.Millisecond, 2 * proc.Tick, 3 * time.Second
	for start, before := time.Now(), proc.Busy(t); time.Since(start) < patience; {
		time.Sleep(window)
		now := proc.Busy(t)
		if now-before <= mostBusy {
			return
		}
		before = now
	}
}
