package main

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/e2e/harness"
)

// tabwire drives the user's browser over MCP stdio, through the service, the relay and the extension.
type tabwire struct {
	*rig
	client *harness.MCP
}

func startTabwire(r *rig) driver { return startTabwireIn(r, harness.Options{}) }

func startTabwireIn(r *rig, browser harness.Options) driver {
	stack := harness.Start(r.t, browser)
	r.find, r.work = stack.Browser.Find, stack.Work
	return tabwire{r, stack.MCP(r.t, "--tools", "tabs")}
}

func listTabwire(r *rig) []*mcp.Tool { return r.home.MCP(r.t).Tools }

func (d tabwire) call(name string, arguments args) string {
	return d.callMCP(d.client, name, arguments)
}
func (d tabwire) act(ops ...args) string { return d.call("browser_act", args{"ops": ops}) }

func (d tabwire) ref(seen, label string) string {
	return d.refIn(seen, `(?m)^(e\d+) \S+ "LABEL"`, label)
}

func (d tabwire) open(url string) string          { return d.call("browser_navigate", args{"url": url}) }
func (d tabwire) observe() string                 { return d.call("browser_observe", args{}) }
func (d tabwire) click(seen, label string) string { return d.act(harness.Click(d.ref(seen, label))) }

func (d tabwire) submitForm(seen string) string {
	var ops []args
	for _, f := range formFields {
		switch ref := d.ref(seen, f.label); f.role {
		case "combobox":
			ops = append(ops, harness.Select(ref, f.value))
		case "checkbox":
			ops = append(ops, harness.Check(ref))
		default:
			ops = append(ops, harness.Type(ref, f.value))
		}
	}
	return d.act(append(ops, harness.Click(d.ref(seen, submitLabel)))...)
}

func (d tabwire) formJob(url string) string { return d.submitForm(d.open(url)) }

func (d tabwire) rowJob(url, row, button string) string {
	seen := d.call("browser_navigate", args{"url": url, "find": button + " " + row})
	return d.call("browser_act", args{"ops": []args{harness.Click(d.ref(seen, button))}, "find": row})
}

func (d tabwire) manualJob(url, term string) string {
	return d.call("browser_navigate", args{"url": url, "read": true, "find": term})
}

func (d tabwire) bugJob(url, button, _ string) {
	seen := d.act(harness.Op("navigate", "", "url", url), harness.Op("click_text", "", "text", button))
	d.call("browser_logs", args{"request": d.refIn(seen, `(r\d+) LABEL`, "POST")})
	// The reply's line on the error may have its place already.
	if !strings.Contains(seen, "src/api.ts:") {
		d.call("browser_logs", args{})
	}
}

func (d tabwire) phoneJob(url, file, selector, style string) {
	d.act(
		harness.Op("navigate", "", "url", url),
		harness.Op("emulate", "", "width", phoneWidth, "height", phoneHeight, "color_scheme", "dark"),
		harness.Op("screenshot", "", "full_page", true, "path", file),
		harness.Op("inspect", selector, "styles", []string{style}),
	)
}

func (d tabwire) gridJob(url, file string) {
	d.open(url)
	d.act(harness.Op("extract", "", "path", file))
}

func (d tabwire) pagesJob(url, file string) {
	d.open(url)
	d.act(harness.Op("extract", "", "next", "text=Next", "path", file))
}
