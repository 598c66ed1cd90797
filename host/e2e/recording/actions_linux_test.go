package recording_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
)

const signIn = `<title>Sign in</title><form action="/home" method="post"><label>User <input name="user"></label>
	<label>Password <input name="pw" type="password"></label><button>Enter</button></form>
	<label>Size <select><option>Small</select></label><label>Age <input type="number"></label>`

var signInAndWait = []args{
	harness.Type("label=User", "ada"), harness.Type("label=Password", "open-sesame"), harness.Click("text=Enter"),
	harness.Op("wait", "", "text", "Never shown", "timeout_ms", 60_000), harness.Click("text=Leave"),
}

const waitingOutcomes = "[done done done running not_run]"

func signInSite(t *testing.T) *harness.Site {
	return harness.Serve(t, harness.Pages{"/": signIn, "/home": `<title>Welcome</title><button>Leave</button>`})
}

func lastOutcomes(dir string) string {
	_, actions, _ := records.NewStore(filepath.Dir(dir)).Read(filepath.Base(dir))
	if len(actions) == 0 {
		return ""
	}
	return fmt.Sprint(actions[len(actions)-1].OpOutcomes)
}

// startWaiting returns once the batch is in its wait, with a channel that closes when the call is over.
func startWaiting(t *testing.T, home *harness.Home, agent *harness.Client, tool string) (dir string, over <-chan struct{}) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		agent.Try(tool, args{"ops": signInAndWait})
	}()
	dir = folder(t, home)
	harness.Eventually(t, "the batch to reach its wait", func() bool { return lastOutcomes(dir) == waitingOutcomes })
	return dir, done
}

// shown is what `tabwire sessions show` prints, with its columns closed up.
func shown(t *testing.T, home *harness.Home, dir string) string {
	return strings.Join(strings.Fields(home.CLI(t, "sessions", "show", filepath.Base(dir)).Stdout), " ")
}

var cutOffInItsWait = []string{
	`done typed "ada" into`, `done typed (hidden) into`, `done clicked`, `cut off wait text: "Never shown"`, `never ran click text=Leave`,
}

func TestAKillInMidBatchKeepsTheStepsTheLengthAndTheCaption(t *testing.T) {
	s := open(t, signInSite(t).URL("/"))
	dir, over := startWaiting(t, s.home, s.Client, "browser.act")
	waitingSince := time.Now()
	harness.Eventually(t, "a sign of life during the wait", func() bool {
		title, _ := os.ReadFile(filepath.Join(dir, "video-1.title"))
		return string(title) == "Welcome" && must.Get(os.Stat(filepath.Join(dir, "record.json"))).ModTime().After(waitingSince.Add(time.Second))
	})
	s.home.KillService()
	killed := time.Now()
	<-over
	s.home.Serve(t)

	record := awaitRecord(t, dir, "the recordings to be collected", isCollected)
	video := record.Videos[0]
	if record.Closed.Before(waitingSince.Add(time.Second)) || record.Closed.After(killed) || record.Lasted().Milliseconds() < video.DurationMS {
		t.Errorf("killed at %v, it closed at %v after %v, with a video of %d ms", killed, record.Closed, record.Lasted(), video.DurationMS)
	}
	if video.Title != "Welcome" || record.Latest().Title != "Welcome" || len(record.Notices) > 0 {
		t.Errorf("got %+v", record)
	}
	expect(t, "the record", shown(t, s.home, dir), cutOffInItsWait, nil)
	expectNowhere(t, dir, "open-sesame")
	exported := s.home.CLI(t, "flow", "export", s.id)
	expect(t, "the export", exported.Stdout+exported.Stderr, []string{"text: ada", "got no further than its wait"}, []string{"Leave"})
}

func TestARunThatIsPausedInMidBatchSaysHowFarItGot(t *testing.T) {
	stack := harness.Start(t, harness.Options{})
	agent := stack.Connect(t)
	agent.Call("hello", args{"trace": true})
	agent.Try("browser_navigate", args{"link": "a.test"}).Refused("invalid_params")
	site := signInSite(t)
	site.Add("/door", `<a target="_blank" href="/?from=door">In</a>`)
	agent.Navigate(site.URL("/door"))
	agent.Act(harness.Click("text=In"))
	dir, over := startWaiting(t, stack.Home, agent, "browser_act")
	stack.CLI(t, "pause")
	<-over
	agent.Close()
	awaitRecord(t, dir, "the record to close", func(r records.Record) bool { return !r.IsOpen() })
	expect(t, "the record", shown(t, stack.Home, dir), append(cutOffInItsWait, `browser_navigate refused link: (hidden)`), nil)
	firstRequest := `"method":"GET","queryString":[{"name":"from","value":"door"}]`
	expect(t, "the trace", unzip(t, filepath.Join(dir, "trace-1.zip")), []string{firstRequest}, nil)
}

func TestRowsSayWhatWasAskedAndWhatCameOfIt(t *testing.T) {
	s := open(t, signInSite(t).URL("/"))
	s.Try("browser.select", args{"selector": "select", "value": "Huge", "timeout_ms": 100}).Refused("not_found")
	s.Try("browser.fill", args{"selector": "[type=number]", "value": "old"}).Refused("value_refused")
	s.act(harness.Op("eval", "", "script", "document.title.length * 6"))
	s.Try("browser.act", args{"ops": []args{{"op": "type", "ref": "e1", "txt": "open-sesame"}}}).Refused("invalid_params")
	s.Try("browser.snapshot", args{"tabId": 1690561394}).Refused("no_tab")
	dir, over := startWaiting(t, s.home, s.Client, "browser.act")
	s.home.CLI(t, "sessions", "close", s.id)
	<-over

	harness.TextReply(t, shown(t, s.home, dir)).Has(cutOffInItsWait...).
		Matches(`failed select e\d+ "Size"`).Matches(`failed type e\d+ "Age"`).
		Has("42; script: document.title.length * 6", `refused ops: [{op: "type", ref: "e1", txt: (hidden)}]`, `unknown argument "txt"`).
		Has("tabId: 1690561394", "the session closed meanwhile")
	expectNowhere(t, dir, "open-sesame")
}

func TestLostActionsAreOwnedUpTo(t *testing.T) {
	s := open(t, harness.Serve(t, harness.Pages{"/": `<button>One</button><button>Two</button><button>Three</button>`}).URL("/"))
	limitFiles := func(bytes uint64) {
		must.Pass(t, unix.Prlimit(s.home.ServicePID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	expectGap := func(kept ...string) {
		t.Helper()
		exported := s.home.CLI(t, "flow", "export", s.id)
		if exported.Code == 0 {
			t.Errorf("the export passed: %s", exported.Stdout)
		}
		expect(t, "the export", exported.Stdout, append(kept, "has lost actions here", "todo"), nil)
		replayed := s.home.CLI(t, "run", harness.WriteFile(t, filepath.Join(t.TempDir(), "job.yaml"), exported.Stdout))
		if replayed.Code == 0 || !strings.Contains(replayed.Stderr, "no step ran") {
			t.Errorf("the flow with a hole gave %+v", replayed)
		}
	}
	s.act(harness.Click("text=One"))
	limitFiles(0)
	s.act(harness.Click("text=Two"))
	expectGap("One")
	limitFiles(unix.RLIM_INFINITY)
	s.act(harness.Click("text=Three"))

	const notice = "Actions may be missing from this record, because the disk refused a write (file too large)"
	expect(t, "the reply", s.close().Text, []string{notice}, nil)
	expectGap("One", "Three")
	harness.TextReply(t, shown(t, s.home, folder(t, s.home))).Has(notice).Matches(`"One".* missing .*"Three"`)
}

func TestASlowOpIsNamedBeforeItEnds(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button id="pay" onclick="location = '/never'">Pay now</button>`})
	site.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s := open(t, site.URL("/"))
	over := make(chan struct{})
	go func() {
		defer close(over)
		s.Try("browser.click", args{"selector": "#pay", "timeout_ms": 60_000})
	}()
	dir := folder(t, s.home)
	harness.Eventually(t, "the click's element", func() bool { return strings.Contains(shown(t, s.home, dir), `running click e1 "Pay now"`) })
	s.home.CLI(t, "sessions", "close", s.id)
	<-over
	harness.TextReply(t, shown(t, s.home, dir)).Has(`cut off click e1 "Pay now"`)
}

func TestTheStartOfAPasswordThatWasCutOffStaysHidden(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/home": `<button>Leave</button>`, "/": `<form action="/home"><button>Enter</button>
		<input name="k" type="password" oninput="if (value.length == 9) with (new XMLHttpRequest) open('GET', '/stall', false), send()">`})
	stalled, stall := make(chan struct{}), make(chan struct{})
	site.HandleFunc("/stall", func(_ http.ResponseWriter, r *http.Request) {
		close(stalled)
		select {
		case <-stall:
		case <-r.Context().Done():
		}
	})
	s := open(t, site.URL("/"))
	over := make(chan struct{})
	go func() {
		defer close(over)
		s.Try("browser.fill", args{"selector": "input", "value": "open-sesame" + strings.Repeat("-said-ali", 10)})
	}()
	<-stalled
	s.home.CLI(t, "pause")
	<-over
	close(stall)
	s.home.CLI(t, "resume")

	s.Call("browser.act", args{"ops": []args{harness.Click("text=Enter"), harness.Click("text=Leave")}}).Has("/home?k=(hidden)\n")
	s.close()
	expectNowhere(t, folder(t, s.home), "open-ses")
}
