package pictures

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

const long = "lime 500, blue 701, yellow 333, cyan 650"

// unmoved holds every scroll position, and the markup.
const unmoved = `[[...document.querySelectorAll("*")].map(e => e.scrollTop + e.scrollLeft).join(), document.documentElement.outerHTML,
	document.getAnimations().length].join()`

func TestAFullPageShowsEachPartOnce(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/inner": bare + bands(long), "/red": `<body style="background: red">`})
	site.HandleFunc("/red.png", func(w http.ResponseWriter, _ *http.Request) {
		dot := image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{color.RGBA{255, 0, 0, 255}})
		_ = png.Encode(w, dot)
	})
	const (
		bar   = `left: 0; width: 100%; height: 50px;`
		shell = `<style>html, body { height: 100%; overflow: hidden } body { display: grid; grid: 50px minmax(0, 1fr) 30px / 100px 1fr }</style>` +
			`<header style="grid-column: span 2; background: red"></header><nav style="background: magenta">Menu</nav>`
		foot = `<footer style="grid-column: span 2; background: black"></footer>`
	)
	for name, c := range map[string]struct{ html, before, want string }{
		"scrolled": {bands(long), "scrollTo(0, 900)", long},
		"fixed bars": {`<div style="position: fixed; top: 0; background: red;` + bar + `"></div>` + bands(long) +
			`<div style="position: fixed; bottom: 0; background: black;` + bar + `"></div>`, "scrollTo(0, 300)",
			"red 50, lime 450, blue 701, yellow 333, cyan 600, black 50"},
		"sticky": {bands("white 100") + `<div style="position: sticky; top: 0; background: red;` + bar + `"></div>` + bands(long),
			"scrollTo(0, 900)", "white 100, red 50, " + long},
		"sticky by force": {`<div style="position: sticky !important; top: 0 !important; background: red;` + bar + `"></div>` + bands(long),
			"", "red 50, " + long},
		"fixed by a script": {`<div id="b" style="top: 0; background: red; position: absolute;` + bar + `"></div>` + bands("white 50, "+long) +
			`<script>onscroll = () => b.style.position = scrollY ? "fixed" : "absolute"</script>`, "", "red 50, " + long},
		"fixed background": {`<div style="position: fixed; inset: 0; z-index: -1; background: black"></div>` + bands("transparent 1500, red 100"),
			"", "black 1500, red 100"},
		"snapping": {`<style>html { scroll-snap-type: y mandatory; scroll-behavior: smooth } div { scroll-snap-align: center }</style>` + bands(long), "", long},
		"drawn when seen": {bands(long) + `<div style="content-visibility: auto; height: 100px">` + bands("magenta 100") + `</div>` +
			`<img loading="lazy" src="/red.png" style="display: block; width: 100%; height: 100px">` +
			`<div id="late" style="height: 100px; background: black"></div><script>new IntersectionObserver(([seen]) => seen.isIntersecting &&
			late.animate({background: "lime"}, {duration: 300, fill: "forwards"}).finished.then(a => a.persist())).observe(late)</script>`,
			"", long + ", magenta 100, red 100, lime 100"},
		"grown above": {`<div id="chart" style="background: red"></div>` + bands(long) +
			`<script>onscroll = () => chart.style.height = "200px"</script>`, "", "red 200, " + long},
		"scrolled by a script": {bands(long) + `<script>onscroll = () => { onscroll = null; scrollTo(0, 9000) }</script>`, "", long},
		"another site's frame": {bands(long) + `<iframe loading="lazy" src="http://other.test:{{port}}/red" style="width: 100%; height: 900px"></iframe>`,
			"", long + ", red 900"},
		"a box in a shell": {shell + `<main id="m" style="overflow: auto">` + bands(long) + `</main>` + foot,
			"m.scrollTo(0, 700)", "red 50, " + long + ", black 30"},
		"a reversed box": {shell + `<main style="overflow: auto; display: flex; flex-direction: column-reverse"><div>` + bands(long) + `</div></main>` + foot,
			"", "red 50, " + long + ", black 30"},
		"a frame in a shell": {shell + `<iframe src="http://other.test:{{port}}/inner" style="width: 100%; height: 100%"></iframe>` + foot,
			"", "red 50, " + long + ", black 30"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := "/" + strings.ReplaceAll(name, " ", "-")
			site.Add(path, bare+c.html)
			tab := stack(t).Open(t, site.URL(path))
			tab.Eval(c.before)
			before := tab.Eval(unmoved)
			page, reply := saved(t, tab, "", "full_page", true)
			reply.Lacks("cut", "moving", "grey")
			page.wantColumn(600, c.want)
			if strings.HasPrefix(c.html, shell) {
				page.wantColumn(90, "red 50, magenta 2184, black 30")
			}
			if !strings.Contains(c.html, "<script>") {
				tab.Want(unmoved, before)
			}
		})
	}
}

func TestAWidePageIsPicturedAcross(t *testing.T) {
	for _, direction := range []string{"ltr", "rtl"} {
		t.Run(direction, func(t *testing.T) {
			tab := open(t, `<html dir="`+direction+`"><div style="width: 3000px; height: 1000px;
			background: linear-gradient(to right, red 1000px, lime 0 2500px, blue 0)"></div>`)
			page, _ := saved(t, tab, "", "full_page", true)
			page.wantRow(950, "red 1000, lime 1500, blue 500")
			page.wantColumn(2900, "blue 1000")
		})
	}
}

func TestALongPageIsShrunkForAReplyAndAFeedIsCut(t *testing.T) {
	tab := open(t, bands("red 3000, blue 1000"))
	page := shown(t, tab.Call("browser_screenshot", args{"full_page": true}).Has("×2000 px", "shrunk to 50%"))
	if top, end := page.colourAt(100, 1490), page.colourAt(100, 1990); top != "red" || end != "blue" {
		t.Errorf("the page goes from %s to %s", top, end)
	}

	tab = open(t, bands("red 1000")+`<script>onscroll = () => document.body.insertAdjacentHTML("beforeend", "`+bands("red 2000")+`")</script>`)
	page, reply := saved(t, tab, "", "full_page", true)
	reply.Has("cut: only the top", "grows as it is scrolled", "page changed")
	page.wantColumn(100, fmt.Sprint("red ", page.Bounds().Dy()))
}

func TestAnElementIsPicturedWhereverItIs(t *testing.T) {
	const card = `<div id='card' style='width: 200px; margin-left: 70px'>%s</div>`
	small, tall := fmt.Sprintf(card, bands("lime 30, blue 70")), fmt.Sprintf(card, bands(long))
	site := harness.Serve(t, harness.Pages{"/inner": bare + bands("white 900") + tall + bands("white 300")})
	const header = `<div style="position: fixed; inset: 0 0 auto; height: 60px; background: red"></div>`
	const inFrame = "iframe >> internal:control=enter-frame >> #card"
	for name, c := range map[string]struct {
		html, selector string
		whole          bool
		want           string
	}{
		"in view":          {bands("white 100") + small, "#card", false, "lime 30, blue 70"},
		"under a header":   {header + small, "#card", false, "lime 30, blue 70"},
		"far down":         {header + bands(long) + small + bands(long), "#card", false, "lime 30, blue 70"},
		"taller than view": {header + bands("white 100") + tall, "#card", false, long},
		"in a small box":   {bands(long) + `<div style="height: 600px; overflow: auto">` + tall + `</div>`, "#card", false, long},
		"cut off":          {`<div style="height: 50px; overflow: clip">` + small + `</div>`, "#card", false, "lime 30, blue 20"},
		"scaled":           {`<div style="scale: 1 2; transform-origin: 0 0">` + small + `</div>`, "#card", false, "lime 60, blue 140"},
		"in a dialog":      {`<dialog id="d">` + small + `</dialog><script>d.showModal()</script>` + bands(long), "#card", false, "lime 30, blue 70"},
		"in a frame": {header + bands(long) + `<iframe src="http://other.test:{{port}}/inner" style="width: 400px; height: 600px; margin: 20px"></iframe>`,
			inFrame, false, long},
		"a box as it shows": {`<div id="box" style="width: 200px; height: 600px; overflow: hidden auto">` + bands(long) + `</div>`, "#box", false, "lime 500, blue 100"},
		"all that a box scrolls": {`<div id="box" style="width: 200px; height: 600px; overflow: hidden auto; scrollbar-width: none">` + bands(long) + `</div>`,
			"#box", true, long},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := "/" + strings.ReplaceAll(name, " ", "-")
			site.Add(path, bare+c.html)
			tab := stack(t).Open(t, site.URL(path))
			before := tab.Eval(unmoved)
			element, reply := saved(t, tab, c.selector, "full_page", c.whole)
			reply.Has("page did NOT change", " 200×").Lacks("cut:")
			element.wantColumn(0, c.want)
			element.wantColumn(150, c.want)
			tab.Want(unmoved, before)
		})
	}
}

func TestAPointOfAPictureReachesItsPlaceOrIsRefused(t *testing.T) {
	tab := open(t, `<canvas id="near" width="200" height="100" style="margin: 150px 300px"></canvas>`+bands(long)+
		`<canvas id="far"></canvas><p hidden id="gone">Gone<script>clicks = []; onclick = e => clicks.push([e.target.id, e.offsetX, e.offsetY])</script>`)
	click := op("click_xy", "x", 20, "y", 30)
	tab.Call("browser_screenshot", args{"selector": "#near"}).Has("200×100 px")
	tab.Act(click, harness.Op("screenshot", "#near"), click)
	tab.TryAct(op("click_xy", "x", 220, "y", 30)).Refused("invalid_params").Has("200 by 100")
	// Its point was chosen on the canvas, before the new picture could be seen.
	tab.TryAct(op("screenshot"), click).Refused("stale_ref").Has("another call")
	for _, framing := range []args{{"selector": "#far"}, {"full_page": true}} {
		tab.Call("browser_screenshot", framing)
		tab.TryAct(click).Refused("stale_ref").Has("plain screenshot")
	}
	tab.Call("browser_screenshot", nil)
	tab.Act(op("click_xy", "x", 320, "y", 180))
	tab.Want("clicks", [][]any{{"near", 20, 30}, {"near", 20, 30}, {"near", 20, 30}})
	tab.TryAct(harness.Op("screenshot", "#gone", "timeout_ms", 100)).Refused("not_actionable")
}

func TestLabelsHideNoSmallControlAndWorkFarDown(t *testing.T) {
	const button = `<button aria-label="%s" onclick="clicked = this.ariaLabel" style="all: unset; float: left; width: 16px; height: 16px; margin: 2px; background: lime"></button>`
	var toolbar string
	for i := range 24 {
		toolbar += fmt.Sprintf(button, fmt.Sprint("Tool ", i))
	}
	tab := open(t, `<div style="width: 160px; height: 60px; margin: 60px">`+toolbar+`</div>`+bands("white 1500")+fmt.Sprintf(button, "Last")+bands("white 100"))
	plain, _ := saved(t, tab, "", "full_page", true)
	labelled, _ := saved(t, tab, "", "full_page", true, "labels", true)
	if got := labelled.count("lime"); got != 25*16*16 || got != plain.count("lime") {
		t.Errorf("%d pixels of the controls are left, of %d", got, plain.count("lime"))
	}
	if plain.count("other") > 0 || labelled.count("other") < 15*200 || labelled.colourAt(1, 1690) == "white" {
		t.Errorf("labels take %d pixels, and %d where none were asked for", labelled.count("other"), plain.count("other"))
	}
	tab.Act(harness.Click(tab.Call("browser_observe", args{"find": "Last"}).Ref("Last")))
	tab.Want("clicked", "Last")
}

func TestPicturesLeaveOutDeniedFramesAndShownPasswords(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/red":   `<body style="background: red">`,
		"/field": `<input name="password" value="MMMMMMMM" style="color: red; font: bold 40px sans-serif">`,
		"/": bare + bands(long) + `<div id="part"><iframe src="http://denied.test:{{port}}/red" style="height: 1000px"></iframe>` +
			`<iframe src="http://other.test:{{port}}/field" onload="loaded = true"></iframe></div>`,
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Await("window.loaded")
	for element, whole := range map[string]bool{"": true, "#part": false} {
		page, reply := saved(t, tab, element, "full_page", whole)
		reply.Has("denied sites are greyed out", "password is greyed out")
		if red := page.count("red"); red > 0 {
			t.Errorf("%q has %d pixels that must not show", element, red)
		}
	}
	tab.TryAct(op("pdf", "path", fileIn(t, "page.pdf"))).Refused(harness.ByBrowser("site_denied", "unsupported"))
	if _, err := os.Stat(filepath.Join(stack(t).Work, fileIn(t, "page.pdf"))); err == nil {
		t.Error("the PDF was saved")
	}
}

func TestAFrameThatDoesNotAnswerIsLeftOutOfAPicture(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<iframe src="http://other.test:{{port}}/field"></iframe>`,
		"/field": `<input name="password" value="MMMMMMMM" style="color: red; font: bold 40px sans-serif"><script>onmessage = () => {
			const request = new XMLHttpRequest(); request.open("GET", "/held", false); request.send() }</script>`,
	})
	hung, release := make(chan struct{}), make(chan struct{})
	site.HandleFunc("/held", func(http.ResponseWriter, *http.Request) {
		close(hung)
		<-release
	})
	defer close(release)
	tab := stack(t).Open(t, site.URL("/"))
	harness.Eventually(t, "the frame's field", func() bool { return strings.Contains(tab.Observe().Text, "password") })
	tab.Eval(`frames[0].postMessage("", "*")`)
	<-hung
	page, reply := saved(t, tab, "")
	reply.Has("a frame that did not answer is greyed out")
	if red := page.count("red"); red > 0 {
		t.Errorf("%d pixels of the password show", red)
	}
}

func TestAPhonesPageIsPicturedWholeEvenIfItOverflows(t *testing.T) {
	const fitted = `<meta name="viewport" content="width=device-width, initial-scale=1">`
	for name, c := range map[string]struct{ html, row string }{
		"fitted":   {fitted + bands(long), "cyan 390"},
		"unfitted": {bands(long), "cyan 980"},
		"too wide": {fitted + `<div style="width: 600px; border-right: 50px solid red">` + bands(long) + `</div>`, "cyan 600, red 50"},
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, c.html)
			phone := op("emulate", "device", "phone", "width", 390)
			if tab.Refuses(t, "emulate", phone) {
				tab.Want("innerWidth > 390", true)
				return
			}
			tab.Act(phone)
			page, reply := saved(t, tab, "", "full_page", true)
			reply.Lacks("cut", "cannot")
			page.wantRow(2180, c.row)
			if name != "unfitted" { // That one is drawn small, and its edges blur.
				page.wantColumn(300, long)
			}
			tab.Want("[visualViewport.pageLeft, visualViewport.pageTop]", []int{0, 0})
		})
	}
}
