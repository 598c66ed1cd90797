package firefox

import (
	"slices"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/protocol"
)

func TestStatusAndARunsFirstReplySayThatInputIsImitated(t *testing.T) {
	tab := stack(t).OpenHTML(t, strings.Repeat("<button>One of very many buttons</button>", 200))
	harness.TextReply(t, string(tab.Page.Raw)).Has(protocol.ImitatedInputMessage)
	tab.Observe().Lacks("imitated")

	var status protocol.StatusResult
	tab.Call("browser_status", nil).Has(`browser "firefox": Firefox 1`, protocol.ImitatedInputMessage, `("emulate")`).Decode(&status)
	firefox := status.Browsers[slices.IndexFunc(status.Browsers, func(b protocol.BrowserInfo) bool { return b.Current })]
	if !firefox.ImitatesInput || !slices.ContainsFunc(firefox.Lacks, func(lack protocol.Lack) bool { return lack.Capability == "pdf" }) {
		t.Errorf("the browser is %+v", firefox)
	}
	tab.Refuses(t, "pdf", harness.Op("pdf", "", "path", "page.pdf"))

	// The notice keeps within max_chars, and waits for a reply that has room.
	other := stack(t).Dial(t)
	other.Call("browser_tabs", args{"max_chars": 200}).Lacks("imitated")
	if text := other.Call("browser_tabs", args{"max_chars": 500}).Has(protocol.ImitatedInputMessage).Text; len(text) > 500 {
		t.Errorf("the reply has %d characters", len(text))
	}
}

func TestFirefoxAndChromiumAreConnectedAtOnce(t *testing.T) {
	s := harness.Start(t, harness.Options{})
	chromium := s.Launch(t, harness.Options{Chromium: true})
	s.AwaitBrowsers(t, 2)
	site := harness.Serve(t, harness.Pages{"/": `<input aria-label="Name" id="field">`})
	var status protocol.StatusResult
	s.Dial(t).Call("browser_status", nil).Decode(&status)

	var pages []*harness.Target
	for _, info := range status.Browsers {
		browser, agent := chromium, s.Dial(t)
		if info.Name == "firefox" {
			browser = s.Browser
		}
		page := agent.Call("browser_tabs", args{"action": "new", "url": site.URL("/"), "browser": info.Name})
		if told := strings.Contains(page.Text, "imitated"); told != (browser == s.Browser) || told != info.ImitatesInput {
			t.Errorf("%+v replied:\n%s", info, page.Text)
		}
		agent.Act(harness.Type(page.Ref("Name"), info.Name))
		pages = append(pages, browser.TabTarget(t, page.TabID))
	}
	for i, page := range pages {
		name := status.Browsers[i].Name
		page.Want(`[field.value, navigator.userAgent.includes("Firefox")]`, []any{name, name == "firefox"})
	}
}
