package firefox

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestATabOutOfSightHasALiveView(t *testing.T) {
	s := stack(t)
	site := harness.Serve(t, harness.Pages{"/": `<body bgcolor="red">`, "/framing": `<iframe src="http://denied.test:{{port}}/"></iframe>`})
	agent := s.MCP(t, "--trace")
	agent.Call("browser_navigate", args{"url": site.URL("/"), "new_tab": true})
	driven := s.Browser.Find(t, site.URL("/"))
	defer driven.Close()
	page := s.Browser.TabTarget(t, s.Browser.UserOpens(t, strings.TrimSpace(s.CLI(t, "ui", "--no-open").Stdout)))
	defer page.Close()
	awaitColour := func(rgb string) {
		page.Await(`(() => {
			const pen = new OffscreenCanvas(1, 1).getContext("2d"), image = document.querySelector('[id^="open-r-"] img');
			pen.drawImage(image, -image.naturalWidth / 2, -image.naturalHeight / 2);
			return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3).map((part) => Math.round(part / 255)).join("") === "` + rgb + `";
		})()`)
	}
	awaitColour("100")
	driven.Eval(`document.bgColor = "blue"`)
	awaitColour("001")
	agent.Navigate(site.URL("/framing"))
	page.AwaitText(".stale", "the tab shows a denied site")
}
