package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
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

func (d agentBrowser) bugJob(url, button, dir string) {
	seen := d.shell(batch("open "+url, "find role button click --name '"+button+"'", "wait --load networkidle",
		"network requests --status 400-599") + " && agent-browser errors --json")
	ids := regexp.MustCompile(`\[([\d.]+)\] POST`).FindAllStringSubmatch(seen, -1)
	if ids == nil {
		d.t.Fatalf("no request in:\n%.2000s", seen)
	}
	d.shell("agent-browser network request " + ids[len(ids)-1][1] + " --json && " + d.sourceSearch(seen, dir))
	// Its logs outlast the page, and would grow with each round.
	d.output(d.command("sh", "-c", batch("network requests --clear", "errors --clear")))
}

func (d agentBrowser) phoneJob(url, file, selector, style string) {
	d.shell(batch(fmt.Sprintf("set viewport %d %d", phoneWidth, phoneHeight), "set media dark", "open "+url, "wait --load networkidle",
		"screenshot --full ./"+file, "get styles "+selector) + " | grep '^" + style + "'")
}

// saveRows leaves the script running and asks until it is done, since one command gives up after 30 s.
func (d agentBrowser) saveRows(url, script, file string) {
	d.shell(batch("open "+url, wholePage))
	d.shell("agent-browser eval --stdin <<'END'\nvoid (" + script + ")().then(text => csv = text)\nEND\n" +
		"for try in $(seq 900); do agent-browser eval csv >" + file + " 2>&1 && break; sleep 0.1; done; " + unquoted(file))
}

func (d agentBrowser) gridJob(url, file string)  { d.saveRows(url, gridScript, file) }
func (d agentBrowser) pagesJob(url, file string) { d.saveRows(url, pagesScript, file) }
