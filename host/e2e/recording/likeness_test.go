package recording_test

import (
	"fmt"
	"net/http"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
)

const styled = `<title>Styled</title>
	<link rel="preload stylesheet" as="style" href="early.css"><link rel="stylesheet" href="css/linked.css">
	<link rel="stylesheet" href="off.css" id="off"><style id="inline">#own { color: rgb(9, 9, 9) }
	#behind { background-image: url("img?access_code=vert pâle") }</style>
	<img id="red" src="img?access_code=crimson"><img id="blue" src="img?access_code=navyblue"><img id="led" src="moved">
	<p id="early">Early</p><p id="own">Own</p><p id="linked">Linked</p><p id="imported">Imported</p><p id="behind">Behind</p>
	<button onclick="inline.sheet.cssRules[0].style.color = 'rgb(2, 2, 2)'; linked.cssRules[1].style.color = 'rgb(3, 3, 3)'">Edit</button>
	<a target="_blank" href="away?first=1">Away</a><button onclick="open('slow', 'popup', 'width=400')">Pop</button>
	<form target="_blank" method="post" action="sent"><input name="note" value="teapot"><input name="token" value="s3cr3t" type="hidden"><button>Send</button></form>
	<script>
		const linked = document.styleSheets[1];
		linked.cssRules[0].styleSheet.cssRules[0].style.color = "rgb(4, 4, 4)";
		off.sheet.disabled = true;
	</script>`

// styledSite counts the requests for its linked sheet and its form.
func styledSite(t *testing.T) (site *harness.Site, loads *atomic.Int32) {
	site, loads = harness.Serve(t, harness.Pages{
		"/": styled, "/arrived": `<h1>Arrived</h1>`,
		"/early.css": `#early { color: rgb(1, 1, 1) }`, "/off.css": `#early { color: red }`, "/css/imported.css": `#imported { color: red }`,
	}), new(atomic.Int32)
	site.HandleFunc("/css/linked.css", func(w http.ResponseWriter, _ *http.Request) {
		loads.Add(1)
		w.Header().Set("Content-Type", "text/css")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = fmt.Fprint(w, `@import "imported.css"; #linked { color: rgb(8, 8, 8) }`)
	})
	site.HandleFunc("/sent", func(w http.ResponseWriter, _ *http.Request) {
		loads.Add(1)
		_, _ = fmt.Fprint(w, `<h1>Sent</h1>`)
	})
	// The driver attaches while this one is on its way, and hears of it too.
	site.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(300 * time.Millisecond)
		_, _ = fmt.Fprint(w, `<h1>Popped</h1>`)
	})
	// Each picture is as wide as its code is long.
	site.HandleFunc("/img", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "image/svg+xml")
		_, _ = fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="9"/>`, len(r.FormValue("access_code")))
	})
	site.Handle("/moved", http.RedirectHandler("/img?access_code=ochre", http.StatusFound))
	site.Handle("/away", http.RedirectHandler("/arrived", http.StatusFound))
	return site, loads
}

func TestTheViewerShowsWhatThePageShowed(t *testing.T) {
	site, loads := styledSite(t)
	s := open(t, site.URL("/"))
	var first struct{ TabID int }
	s.act(harness.Click("text=Edit")).Decode(&first)
	s.act(harness.Click("text=Away")).Has("Arrived")
	s.Call("browser.act", args{"tabId": first.TabID, "ops": []args{harness.Click("text=Send")}}).Has("Sent")
	s.Call("browser.act", args{"tabId": first.TabID, "ops": []args{harness.Click("text=Pop")}}).Has("Popped")
	trace := s.close().Trace.Path

	content := unzip(t, trace)
	expect(t, "the trace", content, []string{"note=teapot"}, []string{"crimson", "navyblue", "ochre", "vert", "s3cr3t"})
	for path, method := range map[string]string{"/arrived": "GET", "/sent": "POST", "/slow": "GET"} {
		entry := regexp.MustCompile(fmt.Sprintf(`"method":%q,.*"url":%q},"response"`, method, site.URL(path)))
		if count := len(entry.FindAllString(content, -1)); count != 1 {
			t.Errorf("the trace has %s %s %d times", method, path, count)
		}
	}
	if count := loads.Load(); count != 2 {
		t.Errorf("the site had %d requests for its style sheet and its form, want one each", count)
	}

	v := view(t, trace)
	const colours = `["early", "own", "linked", "imported"].map((id) => style($("#" + id)).color[4]).join("")`
	v.pick("Edit")
	v.pick("Before")
	v.awaitPage(colours + ` === "1984"`)
	v.pick("After")
	v.awaitPage(colours + ` === "1234" && ["red", "blue", "led"].map((id) => $("#" + id).naturalWidth).join() === "7,8,5"`)
	v.awaitPage(`(page.behind ??= Object.assign(page.createElement("img"), { src: style($("#behind")).backgroundImage.slice(5, -2) })).naturalWidth === 10`)
	v.pick("Network")
	v.AwaitText(".grid-view-cell", "away?first=1")
}
