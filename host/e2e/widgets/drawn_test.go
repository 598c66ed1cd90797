package widgets

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestXtermGetsTypedCharactersOnce(t *testing.T) {
	for name, options := range map[string]string{"plain": "{}", "for screen readers": "{screenReaderMode: true}"} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, `<link rel="stylesheet" href="/npm/@xterm/xterm/css/xterm.css"><script src="/npm/@xterm/xterm/lib/xterm.js"></script>
<div id="box"></div><script>sent = ""; const terminal = new Terminal(`+options+`); terminal.open(box);
terminal.onData((data) => { sent += data; terminal.write(data) }); terminal.write("$ ", () => ready = true)</script>`)
			input := onlyField(t, tab.Page).Ref
			tab.Act(harness.Type(input, "echo one"))
			tab.Want("sent", "echo one")
			tab.Act(harness.Key("Enter"), harness.Type(input, "ls -A ~/\"É\" | wc\n"), harness.Key("Control+c"))
			tab.TryAct(harness.Type(input, "")).Refused("not_actionable")
			tab.Want("sent", "echo one\rls -A ~/\"É\" | wc\r\x03")
		})
	}
}

func TestAPieMenusSliceHearsItsClickOrTheClickFails(t *testing.T) {
	tab := open(t, `<script src="/npm/raphael/raphael.min.js"></script><script src="/npm/wheelnav/js/dist/wheelnav.min.js"></script>
<div id="pie" style="width: 400px; height: 400px"></div><script>
heard = []; wheel = new wheelnav("pie"); wheel.animatetime = 1; wheel.animateeffect = "linear"; wheel.createWheel(["North", "East", "South", "West"]);
for (const item of wheel.navItems) item.navigateFunction = () => heard.push(item.title);
ready = true</script>`)
	heard := []string{}
	// North is chosen at the start.
	for _, step := range []struct {
		slice  string
		chosen bool
	}{{"North", true}, {"East", false}, {"East", true}, {"West", false}} {
		tab.Await("!wheel.animateLocked")
		rows := tab.Observe().Where(func(row harness.Row) bool { return row.Label == step.slice })
		if reply := tab.TryAct(harness.Click(rows[0].Ref)); reply.Failed && step.chosen {
			reply.Refused("not_applied")
		} else {
			heard = append(heard, step.slice)
			tab.Await("heard.length >= " + harness.JS(len(heard)))
		}
		tab.Want("heard", heard)
	}
}
