package person

import (
	"testing"

	"tabwire/host/e2e/harness"
)

const pad = `<button id="pad" style="margin: 60px; padding: 30px" oncontextmenu="return false">Pad</button>
<script>count = 0; pad.onmouseup = () => count++</script>`

func TestClicksOfEveryKind(t *testing.T) {
	for name, tr := range map[string]trial{
		"plain":  {ops: ops{harness.Click("#pad")}, byHand: func(p person) { p.click("#pad", "1") }},
		"double": {ops: ops{harness.Op("click", "#pad", "count", 2)}, byHand: func(p person) { p.click("#pad", "--repeat", "2", "--delay", "20", "1") }},
		"right":  {ops: ops{harness.Op("click", "#pad", "button", "right")}, byHand: func(p person) { p.click("#pad", "3") }},
		"with Shift": {ops: ops{harness.Op("click", "#pad", "modifiers", []string{"Shift"})}, byHand: func(p person) {
			p.do("keydown", "shift", "sleep", "0.05")
			p.click("#pad", "1", "keyup", "shift")
		}},
	} {
		tr.page, tr.state = pad, "count"
		t.Run(name, tr.compare)
	}
}

func TestTickingAfterTyping(t *testing.T) {
	trial{
		// What other tests submitted would be offered in a list, over the box.
		page:  `<p><input id="who" autocomplete="off"><p><input id="agree" type="checkbox" style="zoom: 3"><script>start = () => who.focus()</script>`,
		state: "[who.value, agree.checked]",
		ops:   ops{harness.Type("#who", "a"), harness.Check("#agree")},
		byHand: func(p person) {
			p.press("a")
			p.click("#agree", "1")
		},
	}.compare(t)
}

func TestHoveringAndTurningTheWheel(t *testing.T) {
	trial{
		page: `<canvas id="map" width="400" height="300" style="background: teal"></canvas>
<script>zoom = 0; map.onwheel = (event) => { event.preventDefault(); zoom += Math.sign(event.deltaY) }</script>`,
		state:  "[zoom, map.matches(':hover')]",
		ops:    ops{harness.Op("hover", "#map"), harness.Op("scroll", "#map", "dy", -120)},
		byHand: func(p person) { p.click("#map", "4", "sleep", "0.1") },
	}.compare(t)
}

func TestChoosingInAWidget(t *testing.T) {
	trial{
		page: `<link rel="stylesheet" href="/npm/tom-select/dist/css/tom-select.css"><script src="/npm/tom-select/dist/js/tom-select.complete.js"></script>
<select id="plan"><option>Free<option>Team<option>Pro</select><script>new TomSelect(plan, {controlInput: null})</script>`,
		state: "plan.value",
		ops:   ops{harness.Op("select", ".ts-control", "value", "Pro")},
		byHand: func(p person) {
			p.click(".ts-control", "1")
			p.tab.Await(`document.querySelector(".option[data-value=Pro]")?.checkVisibility()`)
			p.click(".option[data-value=Pro]", "1")
		},
		// What lies under a resting pointer when a list closes is reported sooner or later.
		differ: []string{"pointerover"},
	}.compare(t)
}
