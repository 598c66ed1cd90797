package hazards

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestAHiddenCheckboxIsTickedWithoutFollowingItsLabelsLink(t *testing.T) {
	for _, hiding := range []string{"display: none", "position: absolute; opacity: 0; width: 0; height: 0"} {
		t.Run(hiding, func(t *testing.T) {
			tab := open(t, `<input id="agree" type="checkbox" style="`+hiding+`">
<label for="agree">I <a href="#terms">accept the terms and conditions of this very shop</a></label>`)
			box := tab.Page.Where(func(row harness.Row) bool { return row.Flags == "·" })
			if len(box) != 1 {
				t.Fatalf("want one unchecked box, got %v", box)
			}
			tab.Act(harness.Check(box[0].Ref)).Has(box[0].Ref + " click✓")
			tab.Want("[agree.checked, location.hash]", []any{true, ""})
		})
	}
}

func TestAnInnerListScrollsWhenTheBodyDoesNot(t *testing.T) {
	tab := open(t, `<body style="margin: 0; height: 100vh; overflow: hidden; display: flex">
<nav style="width: 200px"><button>Compose</button></nav><main id="list" style="flex: 1; overflow: auto"></main>
<script>for (let n = 1; n <= 200; n++) list.innerHTML += "<p style='height: 50px; margin: 0'><a href=#>Mail " + n + "</a>"</script>`)
	tab.Act(harness.Op("scroll", "", "dy", 2000)).Has("2000", `"Mail 45"`)
	tab.Want("list.scrollTop", 2000)

	tab.Eval("list.scrollTop = 120")
	tab.Act(harness.Op("scroll", "", "dy", -500)).Has("120").Lacks("500 px")
	tab.Want("list.scrollTop", 0)
}

func TestAFreePointIsClicked(t *testing.T) {
	for name, html := range map[string]string{
		"half covered": `<button id="target" style="width: 200px; height: 40px">Pay</button>
<div id="cover" style="position: fixed; left: 0; top: 0; width: 160px; height: 100px; background: gray"></div>`,
		"under a sticky header": `<header id="cover" style="position: sticky; top: 0; height: 150px; background: gray"></header>
<div style="height: 900px"></div><button id="target">Pay</button><div style="height: 2000px"></div>
<script>scrollTo(0, target.offsetTop - 40)</script>`,
		"wrapped over two lines": `<p id="cover" style="width: 30ch; font: 20px/3 monospace">aaaaaaaaaaaaaaaaaaaaaaaaa
<a id="target" href="#">Pay now</a> bbbbbbbbbbbbbbbbbbbbbbbb</p>`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, html)
			tab.Act(harness.Click(tab.Page.Ref("Pay")))
			wantClicks(tab, "target")
		})
	}
}

func TestACoveredButtonIsRefusedAndTheCoverNamed(t *testing.T) {
	tab := open(t, `<button>Pay</button>
<div role="dialog" aria-label="Cookie choices" style="position: fixed; inset: 0; background: white"></div>`)
	reply := tab.TryAct(harness.Op("click", tab.Page.Ref("Pay", "⊘ covered"), "timeout_ms", 100)).Refused("covered")
	harness.TextReply(t, reply.Message).Has("Cookie choices")
	wantClicks(tab)
}

// keypad has small keys far from the origin, so that any error of scale hits a neighbour. One key is red.
const keypad = `<body style="margin: 0"><script>
for (let n = 0; n < 100; n++) {
  const key = document.body.appendChild(document.createElement("button"));
  key.id = "k" + n;
  key.ariaLabel = "Key " + n;
  key.style = "position: absolute; border: 0; padding: 0; width: 14px; height: 14px; left: " + (200 + n % 10 * 15) +
    "px; top: " + (40 + Math.floor(n / 10) * 15) + "px; background: " + (n === 87 ? "red" : "silver");
}
</script>
<iframe style="position: absolute; left: 380px; top: 100px; width: 120px; height: 90px" src="http://frame.test:{{port}}/frame"></iframe>`

func TestClicksLandAtAnyZoomAndPixelRatio(t *testing.T) {
	for _, c := range []struct {
		stack func(*testing.T) *harness.Stack
		ratio int
		zoom  float64
	}{{headless, 1, 0.8}, {headless, 1, 1.25}, {headed, 2, 1}, {headed, 2, 1.25}} {
		t.Run(fmt.Sprintf("ratio %d zoom %v", c.ratio, c.zoom), func(t *testing.T) {
			stack := c.stack(t)
			site := harness.Serve(t, harness.Pages{
				"/":      recordClicks + keypad,
				"/frame": recordClicks + `<button id="framed" style="margin: 50px 0 0 70px; padding: 0">Go</button>`,
			})
			// Zoom belongs to a host, so each case has its own.
			tab := stack.Open(t, site.On(fmt.Sprintf("zoom%v.test", c.zoom*100), "/"))
			stack.Browser.Worker(t).Eval(fmt.Sprintf("chrome.tabs.setZoom(%d, %v)", tab.TabID, c.zoom))
			tab.Await(fmt.Sprintf("Math.abs(devicePixelRatio - %v) < 0.01", float64(c.ratio)*c.zoom))

			page := tab.Observe()
			tab.Act(harness.Click(page.Ref("Key 78")), harness.Click(page.Ref("Go")))
			stack.Browser.Find(t, site.On("frame.test", "/frame")).Want("clicks", []string{"framed"})

			picture := screenshot(t, tab)
			tab.Want(fmt.Sprintf("Math.abs(innerWidth - %d) <= 1", picture.Bounds().Dx()), true)
			red := redCentre(t, picture)
			tab.Act(harness.Op("click_xy", "", "x", red.X, "y", red.Y))
			wantClicks(tab, "k78", "k87")
		})
	}
}

func screenshot(t *testing.T, tab *harness.Tab) image.Image {
	t.Helper()
	var result struct{ Data []byte }
	tab.Call("browser_screenshot", harness.Args{"labels": false}).Decode(&result)
	picture, err := jpeg.Decode(bytes.NewReader(result.Data))
	must.Pass(t, err)
	return picture
}

func redCentre(t *testing.T, picture image.Image) image.Point {
	t.Helper()
	var sum image.Point
	count := 0
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xc000 && g < 0x4000 && b < 0x4000 {
				sum, count = sum.Add(image.Pt(x, y)), count+1
			}
		}
	}
	if count == 0 {
		t.Fatal("the screenshot has nothing red in it")
	}
	return sum.Div(count)
}
