package emulation

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// wide is larger than any screen, with small buttons side by side in each part.
const wide = `<style>button { width: 30px; height: 20px; padding: 0 } p { position: absolute; margin: 0; display: flex }</style>
<script>heard = []; onclick = ({target, pointerType, detail}) => heard.push(target.id + " " + pointerType + detail)</script>
<div style="width: 1200px; height: 4000px"></div>
<p style="left: 20px; top: 20px"><button id="a">a</button><button id="near">near</button><button id="b">b</button>
<p style="left: 1100px; top: 3000px"><button id="c">c</button><button id="far">far</button><button id="d">d</button>
<p style="position: fixed; right: 0; bottom: 0"><button id="fixed">fixed</button>
<p style="left: 700px; top: 2000px"><iframe src="http://tapped.test:{{port}}/frame"></iframe>`

func TestTapsLandAtEveryScaleOfAPhone(t *testing.T) {
	if refused(t, "emulate") {
		return
	}
	for name, head := range map[string]string{
		"made for desktops": "", "too wide": responsive, "zoomed in": `<meta name="viewport" content="width=device-width, initial-scale=2">`,
	} {
		t.Run(name, func(t *testing.T) {
			site := harness.Serve(t, harness.Pages{
				"/":      head + wide + `<script>onmessage = ({data}) => heard.push(data)</script>`,
				"/frame": `<button onclick="parent.postMessage('framed ' + event.pointerType, '*')">framed</button>`,
			})
			tab := stack(t).Open(t, site.URL("/"))
			tab.Act(emulate("device", "phone"), harness.Click("#near"), harness.Click("#near"), harness.Click("#far")).Row("far")
			tab.Eval(`c.onpointerover = () => hovered = true`)
			tab.Act(harness.Op("hover", "#c"))
			tab.Want(`hovered`, true)

			var at struct{ X, Y float64 }
			var shot struct{ Width float64 }
			tab.Call("browser_screenshot", nil).Decode(&shot)
			tab.EvalInto(&at, `((box, view, scale) => ({x: (box.x + 15 - view.offsetLeft) * scale, y: (box.y + 10 - view.offsetTop) * scale}))(
				c.getBoundingClientRect(), visualViewport, `+harness.JS(shot.Width)+` / visualViewport.width)`)
			tab.Act(harness.Op("click_xy", "", "x", at.X, "y", at.Y), harness.Click("#fixed"),
				harness.Op("click", "#a", "count", 2), harness.Op("click_text", "", "text", "framed"))
			tab.Await(`heard.length == 8`)
			tab.Want(`heard`, []string{"near touch1", "near touch1", "far touch1", "c touch1", "fixed touch1", "a mouse1", "a mouse2", "framed touch"})

			before := tab.Eval(`visualViewport.pageTop`)
			tab.Act(harness.Op("scroll", "", "dy", 300)).Has("scrolled down 300 px")
			tab.Want(`Math.round(visualViewport.pageTop - `+harness.JS(before)+`)`, 300)
		})
	}
}

func TestAPageThatHearsOnlyFingersIsTappedAndSwiped(t *testing.T) {
	if refused(t, "emulate") {
		return
	}
	tab := stack(t).OpenHTML(t, responsive+`<button id="go">Go</button> <label><input type="checkbox" id="box"> Gift</label> <input id="field">
		<div id="card" style="width: 200px; height: 80px; touch-action: none; position: relative">Card</div><script>
		taps = 0
		go.addEventListener("touchend", event => { event.preventDefault(); taps++ })
		let from
		card.addEventListener("touchstart", ({touches}) => from = touches[0].clientX)
		card.addEventListener("touchmove", ({touches}) => card.style.left = touches[0].clientX - from + "px")</script>`)
	tab.Act(emulate("device", "phone"), harness.Click("#go"), harness.Check("#box"), harness.Type("#field", "tea"), harness.Op("drag", "#card", "dx", 120))
	tab.Want(`[taps, box.checked, field.value, card.style.left]`, []any{1, true, "tea", "120px"})
}

func TestTheUsersZoomChangesNeitherSizesNorAim(t *testing.T) {
	if refused(t, "emulate") {
		return
	}
	site := harness.Serve(t, harness.Pages{"/": responsive + wide, "/frame": ``})
	tab := stack(t).Open(t, site.On("zoomed.test", "/"))
	zoom := func(factor float64) {
		stack(t).Browser.Worker(t).Eval(`chrome.tabs.setZoom(` + harness.JS(tab.TabID) + `, ` + harness.JS(factor) + `)`)
	}
	zoom(1.5)
	tab.Act(emulate("width", 600))
	tab.Want(`innerWidth`, 600)
	zoom(1.1)
	tab.Await(`innerWidth == 600 && devicePixelRatio < 1.2`)
	tab.Act(emulate("device", "phone"), harness.Click("#far"), harness.Op("scroll", "", "dy", 200)).Has("scrolled down 200 px")
	tab.Want(`[visualViewport.width, ...heard]`, []any{390, "far touch1"})
	tab.Act(emulate("device", "tablet"))
	tab.Want(`visualViewport.width`, 820)
}
