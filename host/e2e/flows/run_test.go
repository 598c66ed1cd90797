package flows

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestAMistakeInTheLastStepStopsTheFirst(t *testing.T) {
	home := harness.NewHome(t)
	cli(t, home, 2, "run", writeFlow(t, home, "\uFEFFsteps:\r\n  - tool: browser.open\r\n  - tool: browser.clik\r\n")).
		Has(`flow.yaml:3: there is no tool "browser.clik"; did you mean "browser.click"?`)
	if home.Listening() {
		t.Error("the service was started")
	}
}

func TestValuesReachThePageWholeAndStayOutOfTheOutput(t *testing.T) {
	const name = `x" >> text="Other`
	token := `"}, {"op":"reload"} {{ run.number }} $(id) ` + strings.Repeat("s3cr3t", 12)
	site := serveLedger(t, harness.Pages{"/": `<title>Keys</title><input aria-label="Token">
		<button onclick="did(document.querySelector('input').value); did(new URLSearchParams(location.search).get('q'))"
		>x" >> text="Other</button><button onclick="did('wrong')">Other</button>`})
	home := newHome(t, site.Addr()).With("SITE="+site.URL(""), "NAME="+name, "TOKEN="+token)
	exit := home.CLI(t, "run", "--json", writeFlow(t, home, `steps:
  - { key: start, tool: browser.open, with: { url: "{{ env.SITE }}/?q={{ env.NAME }}" } }
  - { tool: browser.fill, with: { selector: label=Token, value: "{{ steps.start.title }} {{ run.number }} {{ env.TOKEN }}" } }
  - { tool: browser.click, with: { selector: 'text="{{ env.NAME }}"' } }
  - { tool: browser.wait, with: { text: "{{ env.TOKEN }}", timeout_ms: 0 } }`))
	site.want(t, "Keys 1 "+token, name)
	harness.TextReply(t, exit.Stdout+exit.Stderr).Has("{{ env.TOKEN }}").Lacks("s3cr3t", "$(id)", site.Addr())

	var report struct {
		OK    bool
		Run   string
		Steps []struct{ Error struct{ Kind string } }
	}
	must.Pass(t, json.Unmarshal([]byte(exit.Stdout), &report))
	if exit.Code != 1 || report.OK || len(report.Steps) != 4 || report.Steps[3].Error.Kind != "timeout" {
		t.Errorf("the status is %d and the report %+v", exit.Code, report)
	}
	if left := recordsOf(t, home); len(left) != 1 || left[0].Reason != "run_ended" {
		t.Errorf("the sessions are %+v", left)
	}
	cli(t, home, 1, "flow", "export", report.Run).Has("was not traced", "trace: true")
}

func TestTheExampleRuns(t *testing.T) {
	site := harness.ServeDir(t, harness.PythonManual(t))
	home := newHome(t, site.Addr()).With("MANUAL=" + site.URL(""))
	output := cli(t, home, 0, "run", filepath.Join(harness.Root(t), "docs", "example-flow.yaml")).
		Has("If the string starts with the", "run 1 passed").Matches(`trace of s-\w+: \S+ http://127`)
	words := strings.Fields(output.Text)
	_, err := os.Stat(words[len(words)-2])
	must.Pass(t, err)
}
