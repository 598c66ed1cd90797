package sessions

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

func eval(script string) args { return args{"ops": []args{{"op": "eval", "script": script}}} }

func TestTwoSessionsShareNothingAndAThirdIsRefused(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button>Hello</button>`})
	home := serve(t, allowing(site))
	agents := []*harness.Client{home.Dial(t), home.Dial(t), home.Dial(t)}

	// All three ask at once, so a place must be taken before a browser starts.
	replies := make([]harness.Reply, len(agents))
	var group sync.WaitGroup
	for i, agent := range agents {
		group.Go(func() { replies[i] = agent.Try("browser.open", args{"url": site.URL("/"), "view": "table"}) })
	}
	group.Wait()
	var ids []string
	var winners []*harness.Client
	var late *harness.Client
	for i, reply := range replies {
		if reply.Failed {
			late = agents[i]
			reply.Refused("session_limit")
		} else {
			ids, winners = append(ids, idOf(t, reply.Has(`click "Hello"`))), append(winners, agents[i])
		}
	}
	if len(ids) != 2 {
		t.Fatalf("opened %v", ids)
	}
	late.Try("browser.open", nil).Refused("session_limit").Has(ids[0], ids[1], "TABWIRE_MAX_SESSIONS")
	late.Try("browser.close", args{"session": ids[0]}).Refused("forbidden")

	const read = `(async () => "kept:" + [document.cookie, localStorage.who, await caches.keys()].join("|"))()`
	winners[0].Call("browser.act", eval(`document.cookie = "who=one"; localStorage.who = "one"; caches.open("one")`))
	winners[0].Call("browser.act", eval(read)).Has("kept:who=one|one|one")
	winners[1].Call("browser.navigate", args{"url": site.URL("/")})
	winners[1].Call("browser.act", eval(read)).Has("kept:||")

	winners[0].Close()
	awaitClosed(t, home, ids[0], records.ReasonRunEnded)
	if exit := home.CLI(t, "sessions", "close", ids[1]); exit.Code != 0 {
		t.Errorf("sessions close: %+v", exit)
	}
	winners[1].Try("browser.snapshot", nil).Refused("session_closed").Has("the user closed it")
	wantNothingLeft(t, home)
}

func TestIdlenessClosesASessionButALongCallIsNotIdleness(t *testing.T) {
	site := harness.Serve(t, harness.Pages{})
	home := serve(t, allowing(site), "TABWIRE_SESSION_IDLE=500ms")
	site.Add("/", `<script src="/slow.js"></script><h1>Arrived</h1>`)
	site.HandleFunc("/slow.js", func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) })
	agent := home.Dial(t)
	id := idOf(t, agent.Call("browser.open", args{"url": site.URL("/")}).Has("Arrived"))
	awaitClosed(t, home, id, records.ReasonIdle)
	agent.Try("browser.snapshot", args{"session": id}).Refused("session_closed").Has("idle", "TABWIRE_SESSION_IDLE").
		Matches(`\d\d:\d\d:\d\d`)
	wantNothingLeft(t, home)
}

func TestAgeClosesASessionInTheMiddleOfACall(t *testing.T) {
	home := serve(t, "TABWIRE_SESSION_MAX=3s")
	agent := home.Dial(t)
	// On a slow machine the age is reached while it opens, which ends the same way.
	reply := agent.Try("browser.open", nil)
	if !reply.Failed {
		reply = agent.Try("browser.wait", args{"text": "never", "timeout_ms": 55_000})
	}
	reply.Refused("session_closed").Has("age limit", "TABWIRE_SESSION_MAX")
	awaitClosed(t, home, regexp.MustCompile(`s-\w{10}`).FindString(reply.Text), records.ReasonAge)
	wantNothingLeft(t, home)
}

func TestTooManyDownloadedBytesCloseASession(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<a href="data:text/plain,kept" download="small.txt">Small</a> <a href="/endless" download>Endless</a>`,
	})
	site.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(make([]byte, 64<<10))
		<-r.Context().Done()
	})
	home := serve(t, allowing(site))
	agent := home.Dial(t)
	id := idOf(t, agent.Call("browser.open", args{"url": site.URL("/")}))
	var clicked protocol.ActResult
	agent.Call("browser.click", args{"selector": "text=Small"}).Decode(&clicked)
	if len(clicked.Downloads) != 1 {
		t.Fatalf("downloads = %v", clicked.Downloads)
	}
	dir := filepath.Dir(clicked.Downloads[0])
	// The click waits for its download, so the closing cuts it short.
	cut := make(chan harness.Reply, 1)
	go func() { cut <- agent.Try("browser.click", args{"selector": "text=Endless"}) }()
	harness.Eventually(t, "a partial file", func() bool {
		return len(must.Get(filepath.Glob(filepath.Join(dir, "*.crdownload")))) == 1
	})
	// A hole takes no room, and passes the limit only with the other files. The browser would cut its own file back.
	hole := filepath.Join(dir, "hole.crdownload")
	must.Do(os.WriteFile(hole, nil, 0o600))
	must.Do(os.Truncate(hole, protocol.MaxSessionDownloadBytes))

	(<-cut).Refused("session_closed").Has("downloads", "1 GB")
	awaitClosed(t, home, id, records.ReasonDownloads)
	if left := must.Get(os.ReadDir(dir)); len(left) != 1 || left[0].Name() != "small.txt" {
		t.Errorf("the downloads left are %v", left)
	}
	if notices := recordOf(t, home, id).Notices; len(notices) != 1 {
		t.Errorf("the notices are %v", notices)
	}
	wantNothingLeft(t, home)
}

func TestNothingOutlivesAKilledBrowserOrService(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("processes are found through /proc")
	}
	site := harness.Serve(t, harness.Pages{
		"/": `<button onclick="onbeforeunload = e => e.preventDefault()">Edit</button>`,
	})
	home := serve(t, allowing(site))
	agent := home.Dial(t)

	crashed := idOf(t, agent.Call("browser.open", nil))
	for id, line := range processes(home.Dir) {
		if pid, _ := strconv.Atoi(id); !strings.Contains(line, "--type=") {
			process, _ := os.FindProcess(pid)
			_ = process.Kill()
		}
	}
	awaitClosed(t, home, crashed, records.ReasonBrowserExited)
	wantNothingLeft(t, home)

	orphaned := idOf(t, agent.Call("browser.open", args{"url": site.URL("/")}))
	agent.Call("browser.click", args{"selector": "text=Edit"})
	if len(processes(home.Dir)) == 0 || len(profiles(home)) != 1 {
		t.Fatalf("the test cannot see the open session: profiles %v", profiles(home))
	}
	home.KillService()
	harness.Eventually(t, "the browser to exit", func() bool { return len(processes(home.Dir)) == 0 })
	if home.Listening() {
		t.Error("the dying browser's relay started a service")
	}

	service := home.Serve(t)
	if record := recordOf(t, home, orphaned); record.Reason != records.ReasonServiceKilled || record.Actions != 2 {
		t.Errorf("the record is %+v", record)
	}
	wantNothingLeft(t, home)
	agent = home.Dial(t)
	agent.Try("browser.snapshot", args{"session": orphaned}).Refused("session_closed").Has("the service was killed")

	stopped := idOf(t, agent.Call("browser.open", nil))
	service.Stop()
	awaitClosed(t, home, stopped, records.ReasonServiceStopped)
	wantNothingLeft(t, home)
}
