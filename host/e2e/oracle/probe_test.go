package oracle

import (
	"fmt"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"tabwire/host/e2e/harness"
)

// probe runs testdata/probe.js beside the extension's content script, in a tab's top frame.
type probe struct {
	worker *harness.Target
	tabID  int
	source string
}

func newProbe(t *testing.T, stack *harness.Stack, tabID int) probe {
	t.Helper()
	bundle := api.Build(api.BuildOptions{EntryPoints: []string{"testdata/probe.js"}, Bundle: true})
	if len(bundle.Errors) > 0 {
		t.Fatal(api.FormatMessages(bundle.Errors, api.FormatMessagesOptions{}))
	}
	return probe{stack.Browser.Worker(t), tabID, string(bundle.OutputFiles[0].Contents)}
}

// install must be called once for each document.
func (p probe) install() { p.run(new(any), p.source) }

// call decodes what one of the probe's functions returns.
func (p probe) call(result any, function string, argument any) {
	p.run(result, fmt.Sprintf("return probe.%s(%s)", function, harness.JS(argument)))
}

func (p probe) text(function, argument string) (result string) {
	p.call(&result, function, argument)
	return result
}

func (p probe) run(result any, body string) {
	p.worker.EvalInto(result, fmt.Sprintf(`chrome.scripting.executeScript({
		target: { tabId: %d },
		func: async () => { try { return { value: await (async () => { %s })() } } catch (e) { return { error: e.stack } } },
	}).then(([{ result }]) => { if (result.error) throw new Error(result.error); return result.value })`, p.tabID, body))
}

// openProbed opens a page with the probe in it.
func openProbed(t *testing.T, html string) (*harness.Tab, probe) {
	t.Helper()
	stack := harness.Shared(t, harness.Options{})
	tab := stack.OpenHTML(t, html)
	p := newProbe(t, stack, tab.TabID)
	p.install()
	return tab, p
}
