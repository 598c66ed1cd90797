package recording_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"tabwire/host/e2e/harness"
)

// viewer is a trace open in Playwright's own viewer.
type viewer struct {
	*harness.Target
}

func view(t *testing.T, trace string) viewer {
	site := harness.Serve(t, nil)
	site.Mount("/viewer/", filepath.Join(harness.NodeModules(t), "playwright-core", "lib", "vite", "traceViewer"))
	site.HandleFunc("/trace.zip", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, trace) })
	browser := harness.Shared(t, harness.Options{}).Browser
	v := viewer{browser.TabTarget(t, browser.UserOpens(t, site.URL("/viewer/?trace=/trace.zip")))}
	v.Await(`document.querySelector(".action-title")`)
	return v
}

func (v viewer) actions() (titles []string) {
	v.EvalInto(&titles, `[...document.querySelectorAll(".action-title-method")].map((title) => title.textContent)`)
	return titles
}

// pick clicks the action or the tab with this text.
func (v viewer) pick(text string) {
	v.Eval(fmt.Sprintf(`[...document.querySelectorAll(".action-title-method, .tabbed-pane-tab-label")]
		.find((element) => element.textContent.includes(%s)).click()`, harness.JS(text)))
}

// awaitPage waits for an expression on the snapshot that is showing, whose document is `page`.
func (v viewer) awaitPage(expression string) {
	v.Await(`(() => {
		const page = document.querySelector("iframe.snapshot-visible")?.contentDocument;
		const $ = (selector, root = page) => root.querySelector(selector);
		const style = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
		try { return ` + expression + `; } catch { return false; }
	})()`)
}
