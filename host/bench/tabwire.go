package main

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/e2e/harness"
)

// tabwire drives the user's browser over MCP stdio, through the service, the relay and the extension.
type tabwire struct {
	*rig
	client *harness.MCP
}

func startTabwire(r *rig) driver {
	stack := harness.Start(r.t, harness.Options{})
	r.browser = stack.Browser.DevTools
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
