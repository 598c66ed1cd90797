package recording_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// shop is a page with all that a snapshot must keep. It frames `far` from another site.
func shop(t *testing.T, far string) *harness.Site {
	return harness.Serve(t, harness.Pages{
		"/": `<title>Shop</title><link rel="stylesheet" href="site.css?token=abc"><style id="made"></style>
			<h1>Tea shop</h1><img src="logo.svg" alt="Logo"><p id="said">Nothing yet</p>
			<label>Note <input id="note"></label><label><input id="gift" type="checkbox"> Gift</label>
			<button onclick="order()">Order</button><div id="host"></div>
			<iframe id="near" src="/near"></iframe><iframe id="far" src="http://localhost:{{port}}/far"></iframe>
			<script>
				made.sheet.insertRule("#said { color: rgb(4, 5, 6) }");
				const root = host.attachShadow({ mode: "closed" }), sheet = new CSSStyleSheet();
				root.innerHTML = "<b>In the shadow</b>";
				sheet.replaceSync("b { color: rgb(7, 8, 9) }");
				root.adoptedStyleSheets = [sheet];
				async function order() {
					console.warn("ordering %s", note.value);
					said.textContent = await (await fetch("/order.txt", { method: "POST", body: note.value })).text();
				}
			</script>`,
		"/site.css":  `@import "more.css"; body { font-family: sans-serif; background: #bebebe }`,
		"/more.css":  `h1 { color: rgb(1, 2, 3) }`,
		"/logo.svg":  `<svg xmlns="http://www.w3.org/2000/svg" width="41" height="41"><circle cx="20" cy="20" r="20" fill="teal"/></svg>`,
		"/order.txt": `Ordered`,
		"/near":      `<p>Near frame</p>`,
		"/far":       far,
	})
}

const wholeShop = `style($("h1")).color === "rgb(1, 2, 3)" && $("img").naturalWidth === 41
	&& style($("#said")).color === "rgb(4, 5, 6)" && style($("b", $("#host").shadowRoot)).color === "rgb(7, 8, 9)"
	&& $("#near").contentDocument.body.textContent === "Near frame"`

const styledFarFrame = `style($("h1", $("#far").contentDocument)).color === "rgb(1, 2, 3)"`

func TestTwoExportsAndACloseGiveThreeWholeTraces(t *testing.T) {
	s := open(t, shop(t, `<link rel="stylesheet" href="more.css"><h1>Far frame</h1>`).URL("/"))
	s.act(harness.Type("#note", "oolong"))
	first := s.export()
	s.act(harness.Click("text=Order"))
	second := s.export()
	s.act(harness.Check("#gift"))
	third := s.close().Trace.Path

	for _, want := range []struct {
		trace, actions, last, before, after string
	}{
		{first, "navigate type", "type", `$("#note").value === ""`, `$("#note").value === "oolong"`},
		{second, "click", "click", `$("#said").textContent === "Nothing yet"`, `$("#said").textContent === "Ordered"`},
		{third, "check", "check", `!$("#gift").checked`, `$("#gift").checked`},
	} {
		t.Run(filepath.Base(want.trace), func(t *testing.T) {
			v := view(t, want.trace)
			var verbs []string
			for _, title := range v.actions() {
				verbs = append(verbs, strings.Fields(title)[0])
			}
			if got := strings.Join(verbs, " "); got != want.actions {
				t.Errorf("the actions are %q, want %q", got, want.actions)
			}
			v.pick(want.last)
			v.pick("Before")
			v.awaitPage(want.before + "&&" + wholeShop + "&&" + styledFarFrame)
			v.pick("After")
			v.awaitPage(want.after + "&&" + wholeShop + "&&" + styledFarFrame)
			v.Await(`document.querySelector(".film-strip-frame")`)
			if want.trace == second {
				v.pick("Console")
				v.AwaitText(".console-line", "ordering oolong")
				v.pick("Network")
				v.AwaitText(".grid-view-cell", "order.txt")
			}
		})
	}
}

func TestARunInTheUsersBrowserIsRecorded(t *testing.T) { recordRunIn(t, harness.Options{Headed: true}) }

func TestARunInFirefoxIsRecorded(t *testing.T) {
	recordRunIn(t, harness.Options{Headed: true, Firefox: true})
}

func recordRunIn(t *testing.T, browser harness.Options) {
	site := shop(t, `<p>Private frame</p><script>setInterval(() => { console.log("Private line"); fetch("/private-call"); }, 100)</script>`)
	stack := harness.Start(t, browser)
	// The page, and so its styles, were loaded before the run began.
	tab := stack.Browser.UserOpens(t, site.URL("/"))
	stack.Browser.UserOpens(t, site.URL("/near")) // The driven tab is in the background.
	agent := stack.With("TABWIRE_DENY_SITES=localhost").MCP(t, "--trace", "--video")
	agent.Call("browser_act", args{"tabId": tab, "ops": []args{harness.Type("#note", "sencha"), harness.Click("text=Order")}})
	site.Add("/grey", grey(90, ""))
	agent.Act(harness.Op("navigate", "", "url", site.URL("/grey")))
	awaitFilmed(t, stack.Home, "video-1.webm", 90)
	agent.Close()

	dir := folder(t, stack.Home)
	record := awaitRecord(t, dir, "the recordings to be collected", isCollected)
	if record.Actions != 2 || len(record.Videos) != 1 {
		t.Errorf("got %+v", record)
	}
	// The shop is darker than a blank page, and was not to be filmed while it held a denied frame.
	video := filepath.Join(dir, record.Videos[0].Name)
	probe(t, video)
	if shown, err := shows(t, video, 190); shown || err != nil {
		t.Errorf("the video shows the shop: %v, %v", shown, err)
	}
	expectNowhere(t, dir, "Private frame", "Private line", "private-call")
	v := view(t, filepath.Join(dir, record.Traces[0].Name))
	v.pick("click")
	v.pick("After")
	v.awaitPage(`$("#note").value === "sencha" &&` + wholeShop)
}
