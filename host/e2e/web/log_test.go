package web_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol/endpoint"
)

func TestRowsTellWhatRanAndWhatIsLost(t *testing.T) {
	home := homeWithPast(t)
	agent := home.Dial(t)
	site := harness.Serve(t, harness.Pages{"/": `<title>Order</title><label>Size <select><option>Small</select></label><button>Pay</button>`})
	id := openSession(agent, args{"url": site.URL("/"), "viewport": args{"width": 360, "height": 640}})
	agent.Try("browser.select", args{"selector": "select", "value": "Huge", "timeout_ms": 1}).Refused("not_found")
	agent.Call("browser.act", args{"ops": []args{harness.Op("eval", "", "script", "'<b>' + 6 * 7")}})
	agent.Try("browser.click", args{"selectr": "#pay"}).Refused("invalid_params")
	over := make(chan struct{})
	go func() {
		defer close(over)
		agent.Try("browser.act", args{"ops": []args{
			harness.Click("text=Pay"), harness.Op("wait", "", "text", "Paid", "timeout_ms", 60_000), harness.Key("Enter"),
		}})
	}()

	p := watch(t, signInLink(t, home), 1000, 800)
	p.awaitLoaded("#open .name")
	p.click("#open .name")
	const marks = `[...document.querySelectorAll("#action-5 .op .outcome")].map((mark) => mark.textContent).join()`
	p.Await(marks + ` === "done,running,never ran"`)
	p.AwaitText("#action-1", "viewport: {height: 640, width: 360}")
	p.AwaitText("#action-2.failed .op", `"Size"`)
	p.AwaitText("#action-3 pre", "'<b>' + 6 * 7")
	p.AwaitText("#action-4.refused", `unknown argument "selectr"`)
	home.CLI(t, "sessions", "close", id)
	<-over
	p.Await(marks + ` === "done,cut off,never ran" && !document.querySelector("#close-` + id + `")`)

	folder := filepath.Join(endpoint.For(runtime.GOOS, home.Dir).Data, "records", id)
	log := filepath.Join(folder, "actions.jsonl")
	must.Pass(t, os.Truncate(log, must.Get(os.Stat(log)).Size()/2))
	p.Eval("location.reload()")
	p.AwaitText("#notices", "Actions may be missing")
	p.AwaitText(".call.unknown:last-child", "lost actions here")

	must.Pass(t, os.Truncate(filepath.Join(folder, "record.json"), 0))
	p.awaitLoaded("#back")
	p.click("#back")
	p.awaitLoaded("#search")
	p.AwaitText("#past-"+id, "Its record is damaged")
	p.click("#past-" + id + " button")
	p.click("#confirm-yes")
	p.AwaitText("#toast", "Deleted")
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder is still there: %v", err)
	}
}
