package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/internal/must"
)

// agentBrowser is used from a shell, with each step's commands in one batch.
type agentBrowser struct{ *rig }

// installAgentBrowser puts the native program on the path, as a global install does, so that no call waits for Node.
func installAgentBrowser(r *rig) string {
	native := modulePath(r.t, "agent-browser/bin/agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	link := filepath.Join(r.home.Dir, "agent-browser")
	must.Pass(r.t, os.Chmod(native, 0o755))
	must.Pass(r.t, os.Symlink(native, link))
	r.home = r.home.With("PATH=" + r.home.Dir + string(os.PathListSeparator) + os.Getenv("PATH"))
	return link
}

func startAgentBrowser(r *rig) driver {
	program := installAgentBrowser(r)
	r.launchForPeer()
	r.t.Cleanup(func() { _ = r.command(program, "close").Run() })
	r.output(r.command(program, "connect", r.browser.Endpoint))
	return agentBrowser{r}
}

func listAgentBrowser(r *rig) []*mcp.Tool { return r.serveMCP(installAgentBrowser(r), "mcp").Tools }

const (
	wholePage   = "snapshot -i"
	newBaseline = "snapshot -i --delta --full"
	changesOnly = "snapshot -i --delta"
)

func batch(commands ...string) string {
	return `agent-browser batch --bail "` + strings.Join(commands, `" "`) + `"`
}

func (d agentBrowser) ref(seen, label string) string {
	return "@" + d.refIn(seen, `(?:button|textbox|combobox|checkbox) " ?LABEL ?" \[[^\]]*ref=(e\d+)`, label)
}

func (d agentBrowser) open(url string) string { return d.shell(batch("open "+url, wholePage)) }
func (d agentBrowser) observe() string        { return d.shell("agent-browser " + newBaseline) }

func (d agentBrowser) click(seen, label string) string {
	return d.shell(batch("click "+d.ref(seen, label), changesOnly))
}

// submitForm asks for the whole page, because little of the old one is left.
func (d agentBrowser) submitForm(seen string) string {
	var commands []string
	for _, f := range formFields {
		switch ref := d.ref(seen, f.label); f.role {
		case "combobox":
			commands = append(commands, fmt.Sprintf("select %s '%s'", ref, f.value))
		case "checkbox":
			commands = append(commands, "check "+ref)
		default:
			commands = append(commands, fmt.Sprintf("fill %s '%s'", ref, f.value))
		}
	}
	return d.shell(batch(append(commands, "click "+d.ref(seen, submitLabel), wholePage)...))
}

func (d agentBrowser) formJob(url string) string { return d.submitForm(d.open(url)) }

// rowJob takes no snapshot, which on this page costs far more than all the rest.
func (d agentBrowser) rowJob(url, row, button string) string {
	// A batch strips one level of quotes.
	inRow := `xpath=//tr[contains(.,\'` + row + `\')]`
	if seen := d.shell(batch("open "+url, "get text "+inRow)); !strings.Contains(seen, button) {
		d.t.Fatalf("no %q in:\n%.2000s", button, seen)
	}
	return d.shell(batch("click "+inRow+`//button[.=\'`+button+`\']`, "get text "+inRow))
}

// manualJob fetches the page without the browser, which is agent-browser's own advice for documentation.
func (d agentBrowser) manualJob(url, term string) string {
	return d.shell(fmt.Sprintf("agent-browser read %s --filter %s | grep -A7 '^%s'", url, term, term))
}
