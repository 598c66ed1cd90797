package pixels

import (
	"fmt"
	"image/color"
	"math/rand/v2"
	"strings"

	"tabwire/host/e2e/harness"
)

const controlsPerLayout = 14

// layout is a generated page with its frames. Each control is painted in a colour of its own, and nothing else is.
type layout struct {
	random   *rand.Rand
	pages    harness.Pages
	controls int
}

func generate(seed uint64) *layout {
	l := &layout{random: rand.New(rand.NewPCG(seed, 0)), pages: harness.Pages{"/probe.js": probe}}
	var body strings.Builder
	for l.controls < controlsPerLayout {
		body.WriteString(l.box(1))
	}
	l.pages["/"] = l.document(body.String())
	return l
}

func nameOf(control int) string { return fmt.Sprintf("Control %c.", 'A'+control) }

// colourOf gives colours that no blend of another with the white page or a grey scroll bar can be taken for.
func colourOf(control int) color.RGBA {
	level := uint8(30 + control/6*45)
	mixes := [][3]uint8{{255, level, 0}, {level, 255, 0}, {0, 255, level}, {0, level, 255}, {level, 0, 255}, {255, 0, level}}
	mix := mixes[control%6]
	return color.RGBA{mix[0], mix[1], mix[2], 255}
}

func (l *layout) between(low, high int) int { return low + l.random.IntN(high-low+1) }

func (l *layout) pick(choices ...string) string { return choices[l.random.IntN(len(choices))] }

// sometimes picks one of the choices this many times in a hundred.
func (l *layout) sometimes(percent int, choices ...string) string {
	if l.random.IntN(100) >= percent {
		return ""
	}
	return l.pick(choices...) + ";"
}

// Only controls take the pointer, so that nothing unseen lies over one.
const sheet = `<script src="/probe.js"></script><style>
body, body * { pointer-events: none } [data-control], [data-control] *, img, iframe, object, embed { pointer-events: auto }
button { border: 0; padding: 0; outline: 0 } [popover] { border: 0; background: none; margin: 0 }
.faded, .faded * { pointer-events: none !important }
.away, .away * { opacity: 0 !important; pointer-events: none !important }
</style>`

func (l *layout) document(body string) string {
	return fmt.Sprintf(`<!doctype html><html style="%s">%s<body style="%s">%s`, l.sometimes(10, "direction: rtl"), sheet, l.sometimes(20, "overflow: hidden", "margin: 0", "position: relative"), body)
}

func (l *layout) position(percent int) string {
	offsets := fmt.Sprintf(";left: %dpx; top: %dpx", l.between(-90, 260), l.between(-70, 200))
	if l.random.IntN(8) == 0 {
		offsets = fmt.Sprintf(";left: %dpx; top: %dpx", l.between(-500, 1500), l.between(-300, 1100))
	}
	return l.sometimes(percent, "position: absolute"+offsets, "position: absolute"+offsets, "position: fixed"+offsets,
		"position: relative"+offsets, "position: relative", "position: sticky; top: 0")
}

func (l *layout) transform(percent int) string {
	return l.sometimes(percent,
		fmt.Sprintf("transform: rotate(%ddeg)", l.between(-180, 180)),
		fmt.Sprintf("rotate: %ddeg", 90*l.between(1, 3)),
		fmt.Sprintf("scale: %.1f", float64(l.between(6, 15))/10),
		fmt.Sprintf("translate: %dpx %dpx", l.between(-150, 250), l.between(-100, 150)),
		fmt.Sprintf("transform: skewX(%ddeg) scaleX(-1)", l.between(-35, 35)),
		fmt.Sprintf("transform: perspective(1500px) rotateY(%ddeg)", l.between(-40, 40)),
		"zoom: 1.25")
}

func (l *layout) clipping() string {
	return l.sometimes(65, "overflow: auto", "overflow: scroll", "overflow: hidden", "overflow: hidden", "overflow: clip",
		"overflow-x: clip", "overflow-y: clip", "overflow: clip; overflow-clip-margin: 30px", "contain: paint",
		"overflow: hidden; height: 0", "overflow: auto; direction: rtl", "content-visibility: auto",
		"overflow: auto; display: flex; flex-direction: column-reverse") +
		l.sometimes(15, "clip-path: inset(10px 30% 20% 15px)", "clip-path: circle(45%)", "clip-path: inset(50%)",
			"clip-path: polygon(0 0, 100% 20%, calc(50% + 10px) 100%)", "clip-path: ellipse(60% 40% at 30% 50%)",
			"clip: rect(10px, 150px, auto, 20px)", "clip: rect(0, 0, 0, 0)")
}

func (l *layout) content(depth int) string {
	var html strings.Builder
	for range l.between(1, 3) {
		switch kind := l.random.IntN(10); {
		case l.controls >= controlsPerLayout:
		case kind < 4 && depth < 4:
			html.WriteString(l.box(depth + 1))
		case kind == 4 && depth < 3:
			html.WriteString(l.frame(depth + 1))
		default:
			html.WriteString(l.control())
		}
	}
	return html.String()
}

func (l *layout) box(depth int) string {
	style := fmt.Sprintf("flex: none; width: %dpx; height: %dpx;", l.between(120, 420), l.between(70, 260)) +
		l.sometimes(30, "border: 7px solid transparent; padding: 9px", "margin: 40px 0 0 120px") +
		l.position(45) + l.transform(25) + l.clipping() +
		l.sometimes(12, "will-change: transform", "filter: blur(0)", "contain: layout", "display: contents", "container-type: size") +
		l.sometimes(6, "visibility: hidden", "display: none", "content-visibility: hidden", "transform: scale(0)")
	attribute := ""
	switch l.random.IntN(30) {
	case 0:
		attribute = "popover=manual"
	case 1:
		attribute, style = "class=faded", style+"opacity: 0; display: block"
	}
	content := l.content(depth)
	if attribute == "class=faded" {
		// A popover would show through, and take no pointer.
		content = strings.ReplaceAll(content, "popover=manual", "")
	}
	return fmt.Sprintf(`<div %s style="%s">%s</div>`, attribute, style, content)
}

func (l *layout) frame(depth int) string {
	path := fmt.Sprintf("/frame%d", len(l.pages))
	l.pages[path] = ""
	// Chromium's hit test misses a strip of a frame whose scroll bar is on the left.
	l.pages[path] = strings.Replace(l.document(l.content(depth)), `<html style="direction: rtl;">`, "<html>", 1)
	address := l.pick("", "", "http://other.test:{{port}}") + path
	style := fmt.Sprintf("flex: none; width: %dpx; height: %dpx; border: %dpx solid transparent; padding: %dpx;",
		l.between(180, 360), l.between(110, 240), l.between(0, 8), l.between(0, 8)) + l.position(30) + l.transform(45)
	return fmt.Sprintf(l.pick(`<iframe src="%s" style="%s"></iframe>`, `<iframe src="%s" style="%s"></iframe>`,
		`<object type="text/html" data="%s" style="%s"></object>`, `<embed type="text/html" src="%s" style="%s">`), address, style)
}

func (l *layout) control() string {
	c := colourOf(l.controls)
	paint := fmt.Sprintf("rgb(%d,%d,%d)", c.R, c.G, c.B)
	marks := fmt.Sprintf(`data-control=%d aria-label="%s"`, l.controls, nameOf(l.controls))
	place := "flex: none;" + l.position(45) + l.transform(15) + l.sometimes(25, "margin-top: 220px", "margin-left: 330px", "margin-left: -70px")
	l.controls++
	switch l.random.IntN(10) {
	case 0, 1:
		shape := l.pick(`<line x1=10 y1=30 x2=80 y2=30 stroke-width=12 stroke="%s" %s />`,
			`<path d="M10 10 Q 90 0 75 55" fill=none stroke-width=8 stroke="%s" %s />`,
			`<path d="M8 8 H 80 V 22 H 22 V 55 H 8 Z" fill="%s" %s />`,
			`<circle cx=45 cy=30 r=22 fill=none stroke-width=9 stroke="%s" %s />`,
			`<g stroke="%s" %s><line x1=40 y1=5 x2=40 y2=55 stroke-width=10 /></g>`,
			`<rect x=130 y=10 width=40 height=30 fill="%s" %s />`)
		return fmt.Sprintf(`<svg width=90 height=60 style="%s">%s</svg>`, place+l.sometimes(30, "overflow: visible"),
			fmt.Sprintf(shape, paint, "role=button "+marks))
	case 2:
		picture := fmt.Sprintf(`<svg xmlns='http://www.w3.org/2000/svg' width='90' height='60'><path d='M5 5H80V22H25V55H5Z' fill='%s'/></svg>`, paint)
		return fmt.Sprintf(`<span style="display: contents"><img usemap="#map%d" width=90 height=60 src="data:image/svg+xml,%s" style="%s">`+
			`<map name="map%[1]d"><area href="#" shape=poly coords="5,5,80,5,80,22,25,22,25,55,5,55" style="outline: 0" %[4]s></map></span>`,
			l.controls, picture, place, marks)
	default:
		return fmt.Sprintf(`<button %s style="width: %dpx; height: %dpx; background: %s; %s"></button>`,
			marks, l.between(30, 90), l.between(20, 45), paint, place+l.sometimes(10, "visibility: visible", "border-radius: 50%",
				"position: relative; transform: rotateY(180deg); backface-visibility: hidden"))
	}
}

// probe runs in every document. everywhere(name, argument) runs a command in all of them, and joins their answers.
const probe = `
const clicks = [], waiting = new Map();
let asked = 0;
addEventListener("click", (event) => {
  event.preventDefault();
  clicks.push(Number(event.target.closest("[data-control]")?.dataset.control ?? -1));
});
addEventListener("DOMContentLoaded", () => document.querySelectorAll("[popover]").forEach((box) => box.showPopover()));
addEventListener("message", async ({data, source}) => {
  if (data.name) source.postMessage({id: data.id, answer: await everywhere(data.name, data.argument, data.where)}, "*");
  else waiting.get(data.id)(data.answer);
});
const drawn = (control) => {
  const element = document.querySelector('[data-control="' + control + '"]');
  return element?.localName === "area" ? element.parentNode.previousSibling : element;
};
const scrollAll = (share) => {
  for (const box of document.querySelectorAll("*")) {
    const [across, down] = [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight];
    box.scrollTo(share() * across, share() * down);
  }
};
const commands = {
  clicks: () => clicks.splice(0),
  rest: () => scrollAll(() => 0),
  shuffle: (seed) => scrollAll(() => (seed = (seed * 16807 + 11) % 2147483647) % 201 / 80 - 1.25),
  reveal: (control) => void drawn(control)?.scrollIntoView({block: "center", inline: "center"}),
  // Takes out of sight, but not out of the layout, whatever could lie over these controls.
  only: (controls, where) => {
    const holders = [...document.querySelectorAll("iframe,object,embed")].filter((frame) =>
      controls.some((control) => where[control]?.includes(new URL(frame.src ?? frame.data).pathname)));
    const kept = [...holders, ...controls.flatMap((control) => drawn(control) ?? [])];
    for (const element of document.body.querySelectorAll(":not(map,area)"))
      element.classList.toggle("away", !kept.some((each) => element.contains(each) || each.contains(element)));
  },
  paths: () => [...document.querySelectorAll("[data-control]")].map(({dataset}) => [dataset.control]),
};
async function everywhere(name, argument, where) {
  const own = commands[name](argument, where) ?? [];
  const inner = await Promise.all(Array.from({length: window.length}, (_, index) => new Promise((resolve) => {
    waiting.set(++asked, resolve);
    window[index].postMessage({id: asked, name, argument, where}, "*");
  })));
  const answers = [...own, ...inner.flat()];
  return name === "paths" ? answers.map((path) => [...path, location.pathname]) : answers;
}
async function command(name, argument) {
  const where = Object.fromEntries((await everywhere("paths")).map((path) => [path[0], path]));
  const answer = await everywhere(name, argument, where);
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  return answer;
}
`
