package recording_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
)

// killChildren is kill -9 for what a service started, which is its session's browser.
func killChildren(t *testing.T, service int) {
	children, err := exec.CommandContext(t.Context(), "pgrep", "-P", strconv.Itoa(service)).Output()
	must.Pass(t, err)
	for child := range strings.FieldsSeq(string(children)) {
		pid, err := strconv.Atoi(child)
		must.Pass(t, err)
		must.Pass(t, unix.Kill(pid, unix.SIGKILL))
	}
}

func TestRecordingsSurviveEveryEnd(t *testing.T) {
	for reason, end := range map[records.Reason]func(*session){
		records.ReasonRunEnded:      func(s *session) { s.Close() },
		records.ReasonIdle:          func(*session) {},
		records.ReasonBrowserExited: func(s *session) { killChildren(s.t, s.home.ServicePID()) },
		records.ReasonServiceKilled: func(s *session) { s.home.KillService(); s.home.Serve(s.t) },
	} {
		t.Run(string(reason), func(t *testing.T) {
			site := harness.Serve(t, harness.Pages{"/": grey(90, `<button onclick="this.after('Sa' + 'ved')">Keep me</button>`)})
			var env []string
			if reason == records.ReasonIdle {
				env = append(env, "TABWIRE_SESSION_IDLE=2s")
			}
			s := open(t, site.URL("/"), env...)
			s.act(harness.Click("text=Keep me"))
			dir := folder(t, s.home)
			if reason == records.ReasonBrowserExited || reason == records.ReasonServiceKilled {
				// A kill spares only what has been written.
				awaitFilmed(t, s.home, "video-1.webm", 90)
				harness.Eventually(t, "the click to be written", func() bool {
					events, _ := os.ReadFile(filepath.Join(dir, "trace-1.part", "trace.trace"))
					return strings.Contains(string(events), `"method":"click"`)
				})
			}
			end(s)

			record := awaitRecord(t, dir, "the recordings to be collected", isCollected)
			if record.Reason != reason {
				t.Errorf("it closed as %s", record.Reason)
			}
			probe(t, filepath.Join(dir, record.Videos[0].Name))
			expect(t, "the trace", unzip(t, filepath.Join(dir, record.Traces[0].Name)), []string{`"method":"click"`, `"Saved"`}, nil)
		})
	}
}

// heavySite has a page whose button fetches three bodies of 600 KB.
func heavySite(t *testing.T) *harness.Site {
	site := harness.Serve(t, harness.Pages{"/": grey(90, `
		<button onclick="Promise.all([1, 2, 3].map((n) => fetch('/heavy?' + n).then((r) => r.text())))
			.then(() => this.after('Loa' + 'ded'))">Load</button>
		<button onclick="this.after('Still ' + 'here')">Check</button>`)})
	site.HandleFunc("/heavy", func(w http.ResponseWriter, _ *http.Request) {
		for range 600_000 / len(rand.Text()) {
			_, _ = fmt.Fprint(w, rand.Text())
		}
	})
	return site
}

func TestATracePastTheCapIsDroppedAndTheVideoKept(t *testing.T) {
	s := open(t, heavySite(t).URL("/"), "TABWIRE_TRACE_MAX_MB=1")
	s.act(harness.Click("text=Load"), harness.Op("wait", "", "text", "Loaded"))
	closed := s.close()

	if closed.Trace != nil || len(closed.Videos) != 1 {
		t.Fatalf("got %+v", closed)
	}
	probe(t, closed.Videos[0].Path)
	expect(t, "the reply", closed.Text, []string{"dropped", "TABWIRE_TRACE_MAX_MB"}, nil)
	dir := folder(t, s.home)
	awaitRecord(t, dir, "the notice", func(r records.Record) bool { return len(r.Notices) == 1 })
	if left, _ := filepath.Glob(filepath.Join(dir, "trace*")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

// A limit on file size fails the service's writes halfway, as a full disk does, and needs no privilege.
func TestAFullDiskEndsTheRecordingButNotTheSession(t *testing.T) {
	s := open(t, heavySite(t).URL("/"))
	awaitFilmed(t, s.home, "video-1.webm", 90)
	must.Pass(t, unix.Prlimit(s.home.ServicePID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 500_000, Max: 500_000}, nil))
	s.act(harness.Click("text=Load"))
	awaitRecord(t, folder(t, s.home), "the notice", func(r records.Record) bool { return len(r.Notices) == 1 })
	s.act(harness.Click("text=Check")).Has("Still here")
	closed := s.close()

	expect(t, "the reply", closed.Text, []string{"Recording stopped"}, nil)
	if closed.Trace == nil || len(closed.Videos) != 1 {
		t.Fatalf("got %+v", closed)
	}
	probe(t, closed.Videos[0].Path)
	expect(t, "the trace", unzip(t, closed.Trace.Path), []string{`"method":"navigate"`}, []string{`"Still here"`})
}
