package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

type playwright struct {
	*rig
	client *harness.MCP
}

func servePlaywright(r *rig, flags ...string) *harness.MCP {
	return r.serveMCP("node", append([]string{modulePath(r.t, "@playwright/mcp/cli.js"), "--codegen=none"}, flags...)...)
}

func startPlaywright(r *rig) driver {
	r.launchForPeer()
	flags := []string{"--cdp-endpoint=" + r.browser.Endpoint}
	if r.forJobs {
		flags = append(flags, "--snapshot-mode=none")
	}
	return playwright{r, servePlaywright(r, flags...)}
}

func listPlaywright(r *rig) []*mcp.Tool { return servePlaywright(r).Tools }

var snapshotLink = regexp.MustCompile(`\[Snapshot\]\((.+)\)`)

func (d playwright) call(name string, arguments args) string {
	return d.callMCP(d.client, name, arguments)
}

// withPage reads the file in which an action left the page.
func (d playwright) withPage(reply string) string {
	link := snapshotLink.FindStringSubmatch(reply)
	if link == nil {
		return reply
	}
	return d.metered("read "+link[1], func() string {
		page, err := os.ReadFile(filepath.Join(d.home.Work, link[1]))
		must.Pass(d.t, err)
		return string(page)
	})
}

func (d playwright) ref(seen, label string) string {
	return d.refIn(seen, `(?:button|textbox|combobox|checkbox) "LABEL".*?\[ref=(\w+)\]`, label)
}

func (d playwright) open(url string) string {
	return d.withPage(d.call("browser_navigate", args{"url": url}))
}

func (d playwright) observe() string { return d.call("browser_snapshot", args{}) }

func (d playwright) click(seen, label string) string {
	return d.withPage(d.call("browser_click", args{"target": d.ref(seen, label)}))
}

func (d playwright) submitForm(seen string) string {
	var fields []args
	for _, f := range formFields {
		fields = append(fields, args{"target": d.ref(seen, f.label), "name": f.label, "type": f.role, "value": f.value})
	}
	d.call("browser_fill_form", args{"fields": fields})
	return d.click(seen, submitLabel)
}

func (d playwright) formJob(url string) string {
	d.open(url)
	d.submitForm(d.observe())
	return d.observe()
}

// rowJob scopes its snapshots to the row, where browser_find would take one of the whole page.
func (d playwright) rowJob(url, row, button string) string {
	d.open(url)
	inRow := args{"target": `tr:has-text("` + row + `")`}
	d.click(d.call("browser_snapshot", inRow), button)
	return d.call("browser_snapshot", inRow)
}

func (d playwright) manualJob(url, term string) string {
	d.open(url)
	found := d.call("browser_find", args{"text": methodOf(term), "maxResults": 1})
	// The match shows only the signature. The entry is the element that holds it.
	return d.call("browser_snapshot", args{"target": d.refIn(found, `\[ref=(\w+)\]:\s+- LABEL`, "term")})
}

func (d playwright) bugJob(url, button, dir string) {
	d.open(url)
	d.call("browser_click", args{"target": "text=" + button})
	index := d.refIn(d.call("browser_network_requests", args{"static": false}), `(\d+)\. \[LABEL\]`, "POST")
	number, err := strconv.Atoi(index)
	must.Pass(d.t, err)
	d.call("browser_network_request", args{"index": number, "part": "response-body"})
	d.shell(d.sourceSearch(d.call("browser_console_messages", args{"level": "error"}), dir))
}

func (d playwright) phoneJob(url, file, selector, style string) {
	d.call("browser_run_code_unsafe", args{"code": fmt.Sprintf(`async (page) => {
await page.setViewportSize({width: %d, height: %d}); await page.emulateMedia({colorScheme: "dark"}); await page.goto(%q);
const style = await page.locator(%q).evaluate(e => getComputedStyle(e).getPropertyValue(%q));
await page.screenshot({fullPage: true, path: %q}); return style }`, phoneWidth, phoneHeight, url, selector, style, filepath.Join(d.work, file))})
}

func (d playwright) saveRows(url, script, file string) {
	d.open(url)
	d.observe()
	d.call("browser_evaluate", args{"function": script, "filename": file})
	d.shell(unquoted(file))
}

func (d playwright) gridJob(url, file string)  { d.saveRows(url, gridScript, file) }
func (d playwright) pagesJob(url, file string) { d.saveRows(url, pagesScript, file) }
