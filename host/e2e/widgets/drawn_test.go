package widgets

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestATerminalIsOneFillRow(t *testing.T) {
	tab := open(t, `<link rel=stylesheet href="/npm/@xterm/xterm/css/xterm.css"><script src="/npm/@xterm/xterm/lib/xterm.js"></script>
<div id=shown></div><div style="height: 0; overflow: hidden"><div id=folded></div></div><script>
terminal = new Terminal({rows: 6, fontSize: 30, cols: 40});
terminal.open(shown);
new Terminal().open(folded);
ready = true</script>`)
	wantOneRow := func(table harness.Reply) {
		t.Helper()
		if rows := table.Lacks("covered").Rows(); len(rows) != 1 || rows[0].Kind != "fill" {
			t.Errorf("want one fill row, got %v", rows)
		}
	}
	wantOneRow(tab.Page)
	// In use, its field follows the cursor and it grows a scroll bar.
	tab.Eval(`terminal.focus(), new Promise((done) => terminal.write("line\r\n".repeat(30) + "$ ", done))`)
	tab.AwaitText("#shown", "$")
	wantOneRow(tab.Observe())
}

func TestEachSliceOfAPieMenuIsHit(t *testing.T) {
	tab := open(t, `<script src="/npm/wheelnav/js/dist/raphael.min.js"></script><script src="/npm/wheelnav/js/dist/wheelnav.js"></script>
<div id=pie style="width: 400px; height: 400px"></div><script>
chosen = [];
wheel = new wheelnav("pie");
Object.assign(wheel, {clickModeRotate: false, animatetime: 0, selectedNavItemIndex: null, slicePathFunction: slicePath().DonutSlice});
wheel.createWheel(["Cut", "Copy", "Paste"]);
for (const item of wheel.navItems) item.navigateFunction = () => chosen.push(item.title);
ready = true</script>`)
	for _, slice := range []string{"1", "2", "0"} {
		tab.Act(harness.Click("#wheelnav-pie-slice-" + slice))
	}
	tab.Await("chosen.length >= 3")
	tab.Want("chosen", []string{"Copy", "Paste", "Cut"})
}
