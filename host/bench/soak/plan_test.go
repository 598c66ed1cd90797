package soak

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/host/e2e/harness"
)

// mostMoves bounds a batch. A reply costs as much as several ops, so long batches check more in a second.
const mostMoves = 24

// step is one op, with what shows that it ran.
type step struct {
	op harness.Args
	// mark is what the page reports, and answer what the op's value holds. Either may be empty.
	mark, answer string
	// sets is the change that it makes to the tab's setup.
	sets setup
	// saves is the file that it writes.
	saves string
}

// move is a kind of action. It is made for a run, in the variant n.
type move struct {
	weight int
	make   func(a *agent, n int) []step
}

func one(op harness.Args, mark string) []step { return []step{{op: op, mark: mark}} }

func byRole(role, name string) string { return fmt.Sprintf("role=%s[name=%q]", role, name) }

// The weights favour what agents do most, which is also what costs least.
var moves = []move{
	{150, func(a *agent, _ int) []step { return a.afterPress() }},
	{30, func(a *agent, _ int) []step {
		name := a.anyButton()
		return one(harness.Op("click_text", "", "text", name), name)
	}},
	{20, func(a *agent, _ int) []step {
		name := a.anyButton()
		return one(harness.Op("click", a.button(name), "modifiers", []string{"Alt"}), "Alt "+name)
	}},
	{20, func(a *agent, _ int) []step {
		name := a.anyButton()
		return one(harness.Op("click", a.button(name), "button", "right"), "Right "+name)
	}},
	{15, func(a *agent, _ int) []step {
		name := label("Twice", a.number, 0)
		return one(harness.Op("click", a.button(name), "count", 2), name)
	}},
	{15, func(a *agent, n int) []step {
		name := label("Ask", a.number, n)
		return one(harness.Op("click", a.button(name), "dialog", "accept"), name)
	}},
	{100, func(a *agent, _ int) []step {
		x, y := a.padColumn(), 2+a.random.IntN(16)
		return one(harness.Op("click_xy", "", "x", x, "y", y), fmt.Sprintf("pad %d,%d", x, y))
	}},
	{10, func(a *agent, n int) []step {
		x, y := a.padColumn(), 25+n
		return one(harness.Op("drag", "", "x", x, "y", y, "dx", 40), fmt.Sprintf("pad %d,%d", x, y))
	}},
	{10, func(a *agent, n int) []step {
		dy := 20 + a.number*variants + n
		return one(harness.Op("scroll", "#box", "dy", dy), fmt.Sprint("wheel ", dy))
	}},
	// A run has few keys, so the page tells them apart by the press before.
	{250, func(a *agent, n int) []step {
		steps := a.afterPress()
		for _, letter := range a.random.Perm(variants)[:n+1] {
			key := string(rune([]int{'b', 'B'}[a.random.IntN(2)] + a.number*variants + letter))
			steps = append(steps, step{op: harness.Key(key), mark: fmt.Sprintf("key %s after %s", key, steps[0].mark)})
		}
		return steps
	}},
	{80, func(a *agent, n int) []step {
		text := fmt.Sprintf("%d%d.", a.number, a.random.IntN(10))
		return []step{
			{op: harness.Type("#note", text), mark: "typed " + text}, {op: harness.Key("Enter"), mark: "entered " + text},
		}[:min(n+1, 2)]
	}},
	{40, func(a *agent, n int) []step {
		name := label("Hover", a.number, n)
		return a.afterPress(step{op: harness.Op("hover", a.button(name)), mark: name})
	}},
	{30, func(a *agent, n int) []step {
		name := label("Option", a.number, n)
		return a.afterPress(step{op: harness.Select(a.own("select"), name), mark: name})
	}},
	{20, func(a *agent, _ int) []step {
		name := label("Tick", a.number, 0)
		return a.afterPress(step{op: harness.Check(byRole("checkbox", name)), mark: name})
	}},
	{10, func(a *agent, n int) []step {
		text := word(a.number, n)
		return a.afterPress(step{op: harness.Op("select_text", a.own(".words"), "text", text), mark: "selected " + text})
	}},
	{8, func(a *agent, _ int) []step {
		return a.afterPress(step{op: harness.Upload("#file", a.upload), mark: filepath.Base(a.upload)})
	}},
	{4, func(a *agent, _ int) []step {
		op := harness.Op("extract", a.own("table"), "next", a.own(".next"))
		return a.afterPress(step{op: op, mark: label("Next", a.number, 0), answer: a.pageName() + ",2b"})
	}},
	{30, func(a *agent, n int) []step {
		mark := label("eval", a.number, n)
		return []step{{op: harness.Op("eval", "", "script", fmt.Sprintf("report(%q), page", mark)), mark: mark, answer: a.pageName()}}
	}},
	{20, func(a *agent, n int) []step {
		mark := label("tool", a.number, n)
		return []step{{op: harness.Op("tool", "", "name", "report", "input", harness.Args{"mark": mark}), mark: mark, answer: a.pageName()}}
	}},
	{5, func(a *agent, _ int) []step {
		return []step{{op: harness.Op("inspect", a.own("tbody")), answer: a.pageName()}}
	}},
	{1, func(a *agent, n int) []step {
		op, ending := "screenshot", "png"
		if n == 0 {
			op, ending = "pdf", "pdf"
		}
		path := filepath.Join(a.Work, fmt.Sprintf("run%d.%s", a.number, ending))
		return []step{{op: harness.Op(op, "", "path", path), saves: path}}
	}},
	{10, func(a *agent, n int) []step { return a.thenProbe(n) }},
	{4, func(a *agent, n int) []step { return a.thenProbe(n, emulating()) }},
	{4, func(a *agent, n int) []step { return a.thenProbe(n, a.mocking()) }},
	{4, func(a *agent, n int) []step {
		return a.thenProbe(n, step{op: harness.Op("emulate", "", "reset", true), sets: setup{scheme: untouched.scheme}})
	}},
	{6, func(a *agent, n int) []step {
		return a.thenProbe(n, step{op: harness.Op("mock", "", "reset", true), sets: setup{probe: untouched.probe}})
	}},
}

func emulating() step {
	return step{op: harness.Op("emulate", "", "color_scheme", "dark"), sets: setup{scheme: "dark"}}
}

func (a *agent) mocking() step {
	body := fmt.Sprint("mock", a.number)
	return step{op: harness.Op("mock", "", "url", "/probe.txt", "body", body), sets: setup{probe: body}}
}

func (a *agent) anyButton() string     { return label("Press", a.number, a.random.IntN(plainButtons)) }
func (a *agent) padColumn() int        { return 10 + 20*a.number }
func (a *agent) own(css string) string { return fmt.Sprintf("#run%d %s", a.number, css) }

// button names one by its ref or by a selector.
func (a *agent) button(name string) string {
	if ref := a.refs[name]; ref != "" && a.random.IntN(4) > 0 {
		return ref
	}
	return byRole("button", name)
}

func (a *agent) afterPress(then ...step) []step {
	name := a.anyButton()
	return append(one(harness.Click(a.button(name)), name), then...)
}

func (a *agent) thenProbe(n int, first ...step) []step {
	name := label("Probe", a.number, n)
	return append(first, step{op: harness.Click(a.button(name)), mark: name})
}

func (a *agent) anyMove() []step {
	total := 0
	for _, m := range moves {
		total += m.weight
	}
	roll, i := a.random.IntN(total), 0
	for ; roll >= moves[i].weight; i++ {
		roll -= moves[i].weight
	}
	return moves[i].make(a, a.random.IntN(variants))
}

// plan makes a batch. It has no mark twice, and none of the last batch's, so a late op is not taken for a new one.
func (a *agent) plan(last []step) (batch []step) {
	taken := func(s step) bool {
		same := func(other step) bool { return s.mark+s.saves != "" && other.mark+other.saves == s.mark+s.saves }
		return slices.ContainsFunc(batch, same) || slices.ContainsFunc(last, same)
	}
	for tries := 1 + a.random.IntN(mostMoves); tries > 0 || len(batch) == 0; tries-- {
		if steps := a.anyMove(); !slices.ContainsFunc(steps, taken) {
			batch = append(batch, steps...)
		}
	}
	return batch
}

func (s step) isProbe() bool { return strings.HasPrefix(s.mark, "Probe") }
