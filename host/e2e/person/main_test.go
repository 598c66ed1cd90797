// Package person does the same thing by an op and with a real keyboard and mouse, played by xdotool under Xvfb,
// and compares the events that the page gets and the state that it ends in.
package person

import (
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// recorder notes each event in one line. How often a pointer reports on its way is no part of what is compared.
// Nor is it, in Firefox, that an event is imitated, or whether X still counts a modifier as down at its own release.
var recorder = `<meta charset="utf-8"><script>
events = [];
for (const type of ("keydown keypress keyup beforeinput input change submit paste compositionstart focusin focusout " +
  "pointerover pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu wheel dragstart drop").split(" "))
  addEventListener(type, (e) => events.push([
    type, ` + harness.ByBrowser(`e.isTrusted ? "" : "untrusted"`, `""`) + `, e.target.closest?.("[id]")?.id, e.key, e.code, e.keyCode, e.location, e.inputType, e.data,
    e.button, e.buttons, e.detail, e.pointerType, Math.sign(e.deltaY),
    ...["shift", "ctrl", "alt"].filter((name) => e[name + "Key"] && !(` + harness.JS(harness.Firefox) + ` && type === "keyup" && e.location)),
  ].filter(Boolean).join(" ")), true);
</script>`

var desk struct {
	sync.Once
	display string
}

type person struct {
	*testing.T
	tab *harness.Tab
}

// trial is one thing to do both ways.
type trial struct {
	page string
	// state is an expression for what the page has made of it.
	state  string
	ops    []harness.Args
	byHand func(person)
	// differ holds the starts of the events that the two ways are known not to share.
	differ []string
}

func (tr trial) compare(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("xdotool"); err != nil || runtime.GOOS != "linux" {
		t.Skip("a real keyboard and mouse take xdotool and X11")
	}
	desk.Do(func() { desk.display = harness.Xvfb(harness.ForPackage(t)) })
	stack := harness.Shared(t, harness.Options{Headed: true, Display: desk.display})
	site := harness.Serve(t, harness.Pages{"/": recorder + tr.page + `<i id="rest" style="position: fixed; right: 40px; bottom: 40px; padding: 20px"></i>`})
	site.Mount("/npm/", harness.NodeModules(t))
	p := person{t, stack.Open(t, site.URL("/"))}
	stack.Browser.Worker(t).Eval(`chrome.tabs.update(` + strconv.Itoa(p.tab.TabID) + `, {active: true})`)

	p.begin()
	tr.byHand(p)
	realEvents, realState := p.end(tr)
	// At a reload Firefox would keep what the fields hold.
	p.tab.Navigate(site.URL("/?again"))
	p.begin()
	untouched := harness.JS(p.tab.Eval(tr.state))
	p.tab.Act(tr.ops...)
	events, state := p.end(tr)

	if len(realEvents) == 0 || realState == untouched {
		t.Fatalf("the real keyboard and mouse did nothing: the state is %s", realState)
	}
	if state != realState {
		t.Errorf("the ops left %s, and a person %s", state, realState)
	}
	if !slices.Equal(events, realEvents) {
		t.Errorf("the ops gave:\n%s\n\nand a person:\n%s", strings.Join(events, "\n"), strings.Join(realEvents, "\n"))
	}
}

// begin gives the window the keyboard with a click on an empty spot, and then lets the page place its focus.
func (p person) begin() {
	p.tab.Await("window.ready !== false")
	harness.Eventually(p, "a real click to reach the page", func() bool {
		p.moveTo("#rest")
		p.do("click", "1", "sleep", "0.1")
		return p.tab.Eval(`events.some((line) => line.startsWith("click rest"))`) == true
	})
	p.drain()
	p.tab.Eval(`window.start?.(), new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50))).then(() => events.length = 0)`)
}

// drain returns once all real input so far has arrived, since a key that follows it has.
func (p person) drain() {
	p.tab.Eval(`drained = false, addEventListener("keyup", (e) => drained ||= e.key === "Pause", true)`)
	p.do("key", "Pause")
	p.tab.Await("drained")
}

func (p person) end(tr trial) (events []string, state string) {
	p.drain()
	p.tab.Eval(`new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))`)
	p.tab.EvalInto(&events, "events")
	return slices.DeleteFunc(events, func(line string) bool {
		return strings.Contains(line, " Pause ") ||
			slices.ContainsFunc(tr.differ, func(start string) bool { return strings.HasPrefix(line, start) })
	}), harness.JS(p.tab.Eval(tr.state))
}

func (p person) do(words ...string) {
	p.Helper()
	cmd := exec.Command("xdotool", words...)
	cmd.Env = []string{"DISPLAY=" + desk.display}
	if output, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("xdotool %v: %v: %s", words, err, output)
	}
}

func (p person) moveTo(selector string) {
	var at struct{ X, Y int }
	p.tab.EvalInto(&at, `((box) => ({
  x: Math.round((window.mozInnerScreenX ?? screenX + (outerWidth - innerWidth) / 2) + box.x + box.width / 2),
  y: Math.round((window.mozInnerScreenY ?? screenY + outerHeight - innerHeight - (outerWidth - innerWidth) / 2) + box.y + box.height / 2),
}))(document.querySelector(`+harness.JS(selector)+`).getBoundingClientRect())`)
	p.do("mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y), "sleep", "0.05")
}

func (p person) click(selector string, how ...string) {
	p.moveTo(selector)
	p.do(append([]string{"click"}, how...)...)
}

// press takes X's key names. A modifier is held around its key, as a person holds it.
func (p person) press(chords ...string) {
	var words []string
	for _, chord := range chords {
		if modifier, key, held := strings.Cut(chord, "+"); held {
			words = append(words, "keydown", modifier, "key", key, "keyup", modifier)
		} else {
			words = append(words, "key", chord)
		}
		words = append(words, "sleep", "0.03")
	}
	p.do(words...)
}
