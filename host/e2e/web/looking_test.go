package web_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/records"
	"tabwire/protocol/endpoint"
)

// hurry shortens the pauses between a page's refreshes and pictures, which are most of a test's time.
const hurry = `{ const wait = setTimeout; window.setTimeout = (work, ms) => wait(work, ms / 4) }`

// watch opens a page in a window of this size, and fails the test if its console shows an error or a warning.
func watch(t *testing.T, link string, width, height int) page {
	p := visit(t, shared(t), link)
	t.Cleanup(p.Close)
	var mu sync.Mutex
	var complaints []string
	p.input.Listen(func(method string, params json.RawMessage) {
		var event struct {
			Type  string
			Entry struct{ Level string }
		}
		_ = json.Unmarshal(params, &event) // Other events have other shapes.
		if level := event.Type + event.Entry.Level; level == "error" || level == "warning" || method == "Runtime.exceptionThrown" {
			mu.Lock()
			defer mu.Unlock()
			complaints = append(complaints, string(params))
		}
	})
	// Each also tells of what was logged before.
	p.input.Send("Log.enable", nil, nil)
	p.input.Send("Runtime.enable", nil, nil)
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		for _, complaint := range complaints {
			t.Errorf("the console shows %s", complaint)
		}
	})
	p.input.Send("Page.enable", nil, nil)
	p.input.Send("Page.addScriptToEvaluateOnNewDocument", args{"source": hurry, "runImmediately": true}, nil)
	p.resize(width, height)
	return p
}

func (p page) resize(width, height int) {
	p.input.Send("Emulation.setDeviceMetricsOverride", args{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
	p.Await(fmt.Sprint("innerWidth === ", width))
}

func element(selector string) string { return "document.querySelector(" + harness.JS(selector) + ")" }

func box(selector string) string { return element(selector) + ".getBoundingClientRect()" }

// click presses the middle of an element, wherever the page is scrolled to.
func (p page) click(selector string) {
	var at struct{ X, Y float64 }
	p.EvalInto(&at, "(({x, y, width, height}) => ({x: x + width / 2, y: y + height / 2}))("+box(selector)+")")
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.input.Send("Input.dispatchMouseEvent", args{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil)
	}
}

// awaitLoaded waits for a page that has the element, and whose script has run.
func (p page) awaitLoaded(selector string) {
	p.Await(element(selector) + ` !== null && document.readyState === "complete"`)
}

// awaitFocus waits until the row with this name has the focus, and is wholly in the window.
func (p page) awaitFocus(name string) {
	p.Await(`document.readyState === "complete" && document.activeElement.textContent === ` + harness.JS(name) + ` &&
		(({top, bottom}) => top > -1 && bottom < innerHeight + 1)(document.activeElement.closest("li").getBoundingClientRect())`)
}

// pastID is that of the nth newest record of homeWithPast.
func pastID(n int) string {
	return fmt.Sprintf("s-aaaaaaa%c%c%c", 'a'+n/26/26, 'a'+n/26%26, 'a'+n%26)
}

// homeWithPast starts a service that has these closed sessions, newest first.
func homeWithPast(t *testing.T, past ...records.Record) *harness.Home {
	home := harness.NewHome(t, allowLoopback)
	data := endpoint.For(runtime.GOOS, home.Dir).Data
	for n, record := range past {
		record.Version, record.ID, record.Kind, record.Reason = 1, pastID(n), records.KindSession, records.ReasonAgent
		record.Owner, record.Run = "owner", "nightly"
		record.Opened = time.Now().Add(-time.Duration(n+2) * time.Second)
		record.Closed = record.Opened.Add(time.Second)
		harness.WriteFile(t, filepath.Join(data, "records", record.ID, "record.json"), harness.JS(record))
	}
	home.Serve(t)
	return home
}

func openSession(agent *harness.Client, params args) string {
	var opened struct{ Session string }
	agent.Call("browser.open", params).Decode(&opened)
	return opened.Session
}
