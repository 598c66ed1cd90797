package entrances

import (
	"slices"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestARunKeepsToItsProfile(t *testing.T) {
	s := harness.Start(t, harness.Options{})
	names := func() (all []string) {
		var status struct{ Browsers []struct{ Name string } }
		s.Dial(t).Call("browser_status", nil).Decode(&status)
		for _, browser := range status.Browsers {
			all = append(all, browser.Name)
		}
		return all
	}
	first := names()[0]
	work := s.Launch(t, harness.Options{Profile: "work"})
	s.AwaitBrowsers(t, 2)
	second := slices.DeleteFunc(names(), func(name string) bool { return name == first })[0]

	site := harness.Serve(t, harness.Pages{"/": `<button onclick="saved = true">Save</button>`})
	agent := s.Dial(t)
	page := agent.Call("browser_tabs", harness.Args{"action": "new", "url": site.URL("/"), "browser": second})
	agent.Act(harness.Click(page.Ref("Save")))
	work.Find(t, site.URL("/")).Want("saved", true)

	work.Stop()
	harness.Eventually(t, "the profile to leave", func() bool { return len(names()) == 1 })
	for range 2 {
		agent.Try("browser_navigate", harness.Args{"url": site.URL("/")}).Refused("no_extension").Has(second)
	}
	s.Browser.Worker(t).Want("chrome.tabs.query({}).then((tabs) => tabs.map((tab) => tab.url))", []string{"about:blank"})

	s.Launch(t, harness.Options{Profile: "work"})
	s.AwaitBrowsers(t, 2)
	if again := names(); !slices.Contains(again, second) {
		t.Errorf("%q came back under another name: %q", second, again)
	}
}
