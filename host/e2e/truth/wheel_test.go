package truth

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func wheel(element string, dy int) harness.Args { return harness.Op("scroll", element, "dy", dy) }

const tallSpace = `<div style="height: 3000px"></div>`

func TestScrollingAWidgetMovesTheBoxInsideIt(t *testing.T) {
	tab := openNoting(t, `<div id="grid" role="grid" style="overflow: hidden; height: 240px"><b>Id</b>
<div id="rows" style="overflow: auto; height: 200px"><div style="height: 1200px">Rows</div></div></div>`+tallSpace+
		`<section id="far"></section>`+tallSpace+`<script>
far.attachShadow({mode: "open"}).innerHTML = '<div style="overflow: auto; height: 200px">`+tallSpace+`</div>'</script>`)
	tab.Act(wheel("#grid", 300)).Has("down 300 px", "at 300/1000")
	tab.Act(wheel("#grid", 5000)).Has("down 700 px")
	tab.Act(wheel("#grid", 100)).Has("0 px: already at the end", "at 1000/1000")
	tab.Want("[rows.scrollTop, scrollY]", []int{1000, 0})
	tab.Act(wheel("#far", 150))
	tab.Want("far.shadowRoot.firstChild.scrollTop", 150)
}

func TestWhatTakesTheWheelHearsIt(t *testing.T) {
	tab := openNoting(t, `<canvas id="chart" width="900" height="700" style="background: teal"></canvas>`+tallSpace+
		`<div id="map" style="height: 200px; overflow: hidden">Map</div><script>
chart.onwheel = map.onwheel = (event) => { event.preventDefault(); note(event.target.id + " " + event.deltaY) }</script>`)
	tab.Act(wheel("#chart", -300)).Has("took it itself").Lacks("0 px", "undefined")
	// With no element, the page is scrolled beside the chart.
	tab.Act(wheel("", 200))
	tab.Want("scrollY", 200)
	tab.Act(wheel("#map", 120)).Has("took it itself")
	wantNotes(tab, "chart -300", "map 120")
}

func TestADistanceIsOnlySaidOfAMeasuredBox(t *testing.T) {
	tab := openNoting(t, `<p id="short">Short</p>`)
	tab.Act(wheel("#short", 100), wheel("", 100)).Has("nothing there scrolls").Lacks("0 px", "at the end", "undefined")

	tab = openNoting(t, `<div id="box" style="height: 200px; overflow: hidden">`+tallSpace+`</div><script>
box.onwheel = (event) => { event.preventDefault(); box.scrollBy({top: event.deltaY / 2, behavior: "smooth"}) }</script>`)
	tab.Act(wheel("#box", 400)).Has("down 200 px")
	tab.Want("box.scrollTop", 200)
}

func TestTheWheelReachesAFrame(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/":      tallSpace + `<iframe id="far" src="http://other.test:{{port}}/inner"></iframe>` + tallSpace + `<script>onmessage = (e) => inner = e.data</script>`,
		"/whole": `<iframe src="/inner" style="position: fixed; inset: 0; width: 100%; height: 100%"></iframe><script>onmessage = (e) => inner = e.data</script>`,
		"/inner": tallSpace + `<script>onscroll = () => parent.postMessage(scrollY, "*")</script>`,
	})
	for path, element := range map[string]string{"/": "#far", "/whole": ""} {
		tab := visit(t, site.URL(path))
		tab.Act(wheel(element, 250)).Has("down 250 px")
		tab.Await("window.inner === 250")
	}
}
