package main

import (
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

type devTools struct {
	*rig
	client *harness.MCP
}

func serveDevTools(r *rig, flags ...string) *harness.MCP {
	return r.serveMCP("node", append([]string{modulePath(r.t, ".bin/chrome-devtools-mcp"),
		"--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing", "--workspace=" + r.home.Work}, flags...)...)
}

func startDevTools(r *rig) driver {
	r.launchForPeer()
	return devTools{r, serveDevTools(r, "--wsEndpoint="+r.browser.Endpoint)}
}

func listDevTools(r *rig) []*mcp.Tool { return serveDevTools(r).Tools }

func (d devTools) call(name string, arguments args) string {
	return d.callMCP(d.client, name, arguments)
}

func (d devTools) ref(seen, label string) string {
	return d.refIn(seen, `uid=(\S+) (?:button|textbox|combobox|checkbox) " ?LABEL ?"`, label)
}

func (d devTools) navigate(url string) { d.call("navigate_page", args{"url": url}) }
func (d devTools) observe() string     { return d.call("take_snapshot", args{}) }

func (d devTools) open(url string) string {
	d.navigate(url)
	return d.observe()
}

func (d devTools) click(seen, label string) string {
	return d.call("click", args{"uid": d.ref(seen, label), "includeSnapshot": true})
}

func (d devTools) submitForm(seen string) string {
	var elements []args
	for _, f := range formFields {
		elements = append(elements, args{"uid": d.ref(seen, f.label), "value": f.value})
	}
	d.call("fill_form", args{"elements": elements})
	return d.click(seen, submitLabel)
}

func (d devTools) formJob(url string) string { return d.submitForm(d.open(url)) }

// search stands in for the search that this tool lacks: a large page's snapshot is more than a client accepts.
func (d devTools) search(grepArguments string) string {
	d.call("take_snapshot", args{"filePath": filepath.Join(d.home.Work, "page.txt")})
	return d.shell("grep -F " + grepArguments + " page.txt")
}

func (d devTools) rowJob(url, row, button string) string {
	d.navigate(url)
	d.call("click", args{"uid": d.ref(d.search("-A3 "+row), button)})
	return d.search("-A3 " + row)
}

func (d devTools) manualJob(url, term string) string {
	d.navigate(url)
	return d.search("-m1 -A18 " + methodOf(term))
}

func (d devTools) bugJob(url, button, _ string) {
	d.call("click", args{"uid": d.ref(d.open(url), button)})
	number := func(listed, pattern, label string) int {
		id, err := strconv.Atoi(d.refIn(listed, pattern, label))
		must.Pass(d.t, err)
		return id
	}
	requests := d.call("list_network_requests", args{"resourceTypes": []string{"fetch"}})
	d.call("get_network_request", args{"reqid": number(requests, `reqid=(\d+) LABEL`, "POST")})
	d.call("list_console_messages", args{"types": []string{"error"}, "includeStackTraces": true})
}

func (d devTools) phoneJob(url, file, selector, style string) {
	d.call("emulate", args{"viewport": fmt.Sprintf("%dx%dx1", phoneWidth, phoneHeight), "colorScheme": "dark"})
	d.navigate(url)
	d.call("take_screenshot", args{"fullPage": true, "filePath": filepath.Join(d.work, file)})
	d.call("evaluate_script", args{"function": fmt.Sprintf(styleScript, selector, style)})
}

// saveRows has the result saved as JSON, which is the only ending that the tool gives it.
func (d devTools) saveRows(url, script, file string) {
	d.open(url)
	d.call("evaluate_script", args{"function": script, "filePath": filepath.Join(d.work, "rows.json")})
	d.shell("mv rows.json " + file + " && " + unquoted(file))
}

func (d devTools) gridJob(url, file string)  { d.saveRows(url, gridScript, file) }
func (d devTools) pagesJob(url, file string) { d.saveRows(url, pagesScript, file) }
