package ops

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestAPointIsRefusedOnceTheBoxUnderItHasScrolled(t *testing.T) {
	const (
		rows = `<style>body { margin: 0 } button { display: block; width: 200px; height: 100px }</style>` +
			`<button onclick='top.clicks.push(1)'>One</button><button onclick='top.clicks.push(2)'>Two</button><button>Three</button>`
		size  = `display: block; border: 0; width: 300px; height: 100px;`
		aside = `<div id="aside" style="overflow: auto;` + size + `"><p style="height: 900px"></div><script>clicks = []</script>`
	)
	for name, c := range map[string]struct{ html, box string }{
		"box":     {`<div id="box" style="overflow: auto;` + size + `">` + rows + `</div>`, "box"},
		"clipped": {`<div id="box" style="overflow: hidden;` + size + `">` + rows + `</div>`, "box"},
		"shadow root": {`<div id="host"><template shadowrootmode="open"><div style="overflow: auto;` + size + `">` + rows + `</div></template></div>`,
			"host.shadowRoot.firstChild"},
		"frame": {`<iframe style="` + size + `" srcdoc="` + rows + `"></iframe>`, "frames[0]"},
		"box around a frame": {`<div id="box" style="overflow: auto;` + size + `"><iframe style="border: 0; height: 300px" srcdoc="` + rows + `"></iframe></div>`,
			"box"},
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, c.html+aside)
			click := harness.Op("click_xy", "", "x", 50, "y", 50)
			tab.Call("browser_screenshot", harness.Args{})
			tab.Eval("aside.scrollTo(0, 100)")
			tab.Act(click)
			tab.Eval(c.box + ".scrollTo(0, 100)")
			tab.TryAct(click).Refused("stale_ref")
			tab.Want("clicks", []int{1})

			tab.Call("browser_screenshot", harness.Args{})
			tab.Act(click)
			tab.Eval(c.box + ".scrollTo(0, 0)")
			tab.TryAct(click).Refused("stale_ref")
			tab.Want("clicks", []int{1, 2})
		})
	}
}
