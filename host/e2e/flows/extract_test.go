package flows

import (
	"os"
	"path/filepath"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestATracedExtractionReplays(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/":    `<div class="part"><b>Nut</b> <i>-2</i></div><div class="part"><b>Bolt</b> <i>3</i></div><a href="/two">Next</a>`,
		"/two": `<div class="part"><b>Pin</b> <i>@4</i></div>`,
	})
	home := newHome(t, site.Addr())
	wantSaved := func() {
		t.Helper()
		path := filepath.Join(home.Work, "parts.csv")
		saved, err := os.ReadFile(path)
		must.Pass(t, err)
		harness.WantLines(t, string(saved), "text,text 2\nNut,-2\nBolt,3\nPin,'@4\n")
		must.Pass(t, os.Remove(path))
	}
	agent := home.MCP(t)
	agent.Call("browser.open", args{"url": site.URL("/"), "trace": true})
	agent.Call("browser.act", args{"ops": []args{harness.Op("extract", ".part", "next", "text=Next", "path", "parts.csv")}})
	agent.Call("browser.close", nil)
	wantSaved()
	exportLatest(t, home).Has("op: extract", ".part", "text=Next")
	cli(t, home, 0, "run", "flow.yaml")
	wantSaved()
}
