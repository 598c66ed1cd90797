package ops

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestClickVariants(t *testing.T) {
	tab := open(t, `<button id="pad">Pad</button><script>
for (const type of ["click", "dblclick", "auxclick"]) pad.addEventListener(type, (e) => last = [type, e.button, e.shiftKey, e.isTrusted]);
pad.oncontextmenu = () => !(menu = true);
</script>`)
	pad, trusted := tab.Page.Ref("Pad"), harness.ByBrowser(true, false)
	tab.Act(harness.Op("click", pad, "count", 2))
	tab.Want("last", []any{"dblclick", 0, false, trusted})
	tab.Act(harness.Op("click", pad, "modifiers", []string{"Shift"}))
	tab.Want("last", []any{"click", 0, true, trusted})
	tab.Act(harness.Op("click", pad, "button", "middle"))
	tab.Want("last", []any{"auxclick", 1, false, trusted})
	tab.Act(harness.Op("click", pad, "button", "right"))
	tab.Want("menu", true)
}

func TestClickTextTakesTheInnermostShownElement(t *testing.T) {
	tab := open(t, `<p hidden id="unseen">Oolong</p><div id="outer" style="padding: 50px">Teas: <span id="inner">Oolong</span></div>
<script>onclick = (event) => hit = event.target.id</script>`)
	tab.Act(harness.Op("click_text", "", "text", "Oolong"))
	tab.Want("hit", "inner")
}

func TestHoverOpensAMenu(t *testing.T) {
	tab := open(t, `<style>nav:not(:hover) a { display: none }</style><nav><button>Products</button><a href="#kettles">Kettles</a></nav>`)
	tab.Act(harness.Click(tab.Act(harness.Op("hover", tab.Page.Ref("Products"))).Ref("Kettles")))
	tab.Want("location.hash", "#kettles")
}

func TestDraggingToADropTargetAndAlongASlider(t *testing.T) {
	tab := open(t, `<div draggable="true" ondragstart="event.dataTransfer.setData('text', 'A')">Card A</div>
<p style="height: 80px" ondragover="return false" ondrop="dropped = event.dataTransfer.getData('text')">Done</p>
<div role="slider" aria-label="Volume" id="knob" style="width: 20px; height: 20px; background: gray"></div>
<script>
knob.onpointerdown = (down) => {
  knob.setPointerCapture(down.pointerId);
  knob.onpointerup = (up) => knob.ariaValueNow = Math.round(up.clientX - down.clientX);
};
</script>`)
	tab.Act(harness.Op("drag", tab.Page.Ref("Card A"), "to_text", "Done"), harness.Op("drag", tab.Page.Ref("Volume"), "dx", 120))
	tab.Want("[dropped, knob.ariaValueNow]", []string{"A", "120"})
}

func TestAClickWaitsForItsElementToBeEnabledAndStill(t *testing.T) {
	tab := open(t, `<button onclick="setTimeout(() => { late.disabled = false;
  slide = late.animate({marginLeft: ['0', '600px']}, {duration: 400, fill: 'forwards'}) }, 700)">Start</button>
<p><button id="late" disabled onclick="state = slide.playState">Finish</button>`)
	finish := tab.Page.Ref("Finish")
	tab.TryAct(briefly(harness.Click(finish))).Refused("not_actionable").Has("disabled")
	tab.Act(harness.Click(tab.Page.Ref("Start")), harness.Op("click", finish, "timeout_ms", 15000))
	tab.Want("state", "finished")
}

func TestAControlThatIsSwappedUnderThePointerIsNotClicked(t *testing.T) {
	tab := open(t, `<button id="keep" onmouseenter="outerHTML = '<button onclick=\'erased = true\'>Erase all</button>'">Keep all</button>
<script>erased = false</script>`)
	tab.TryAct(briefly(harness.Click(tab.Page.Ref("Keep all")))).Refused("stale_ref")
	tab.Want("erased", false)
}

func TestScrollingTheBoxThatHoldsAnElement(t *testing.T) {
	tab := open(t, `<div id="box" style="width: 200px; height: 100px; overflow: auto"><div style="width: 900px; height: 900px">
<button>Inside</button></div></div><div style="height: 3000px"></div>`)
	tab.Act(harness.Op("scroll", tab.Page.Ref("Inside"), "dx", 30, "dy", 200))
	tab.Want("[box.scrollLeft, box.scrollTop, scrollY]", []int{30, 200, 0})
	tab.Act(harness.Op("scroll", "", "dy", -100)).Has("page did NOT change")
}
