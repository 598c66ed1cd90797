package sessions

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
)

// pidsOf gives the processes of a home's browsers whose command line is accepted.
func pidsOf(home *harness.Home, accept func(line string) bool) (pids []int) {
	for id, line := range processes(home.Dir) {
		if accept(line) {
			pids = append(pids, must.Get(strconv.Atoi(id)))
		}
	}
	slices.Sort(pids)
	return pids
}

// browsers are the main processes.
func browsers(home *harness.Home) []int {
	return pidsOf(home, func(line string) bool { return !strings.Contains(line, "--type=") })
}

// spareRig is a service with room for one session, so that there is a spare only while none is open.
type spareRig struct {
	*harness.Home
	service *harness.Process
	agent   *harness.Client
	spares  int
}

func startSpareRig(t *testing.T, env ...string) *spareRig {
	r := &spareRig{Home: harness.NewHome(t, harness.WithSpare, "TABWIRE_MAX_SESSIONS=1").With(env...)}
	r.service = r.Serve(t)
	r.agent = r.Dial(t)
	if running := browsers(r.Home); len(running) > 0 {
		t.Errorf("%v run before any session", running)
	}
	r.agent.Call("browser.open", nil)
	return r
}

// closeForSpare closes the agent's session, and returns the process of the spare that follows.
func (r *spareRig) closeForSpare(t *testing.T, agent *harness.Agent) int {
	t.Helper()
	used := r.only(t)
	agent.Call("browser.close", nil)
	r.spares++
	r.AwaitSpare(t, r.spares)
	spare := r.only(t)
	if spare == used {
		t.Fatal("a session's browser outlived it")
	}
	return spare
}

func (r *spareRig) only(t *testing.T) (pid int) {
	t.Helper()
	// A process that the browser has just forked still has its command line.
	harness.Eventually(t, "one browser with one profile", func() bool {
		running := browsers(r.Home)
		if len(running) > 0 {
			pid = running[0]
		}
		return len(running) == 1 && len(profiles(r.Home)) == 1
	})
	return pid
}

func TestASpareTakesOnItsSessionAndNoOther(t *testing.T) {
	t.Parallel()
	site, proxy, barred := harness.ServeVault(t), listen(t), listen(t)
	site.Add("/signs", `<input autofocus><script>seen = [navigator.userActivation.hasBeenActive, history.length, document.referrer,
		name, document.visibilityState, innerWidth, innerHeight, document.cookie, localStorage.length]</script>`)
	site.Add("/file", `<a href="data:text/plain,kept" download="a.txt">Save</a><img src="http://`+barred.at("localhost")+`/">`)
	r := startSpareRig(t, allowing(site)+","+barred.at("localhost"), "TABWIRE_PROXY=http://"+proxy.at("127.0.0.1"))
	fresh := firstSigns(r.agent, site)
	spare := r.closeForSpare(t, &r.agent.Agent)

	var listed struct{ Sessions []records.Record }
	must.Pass(t, json.Unmarshal([]byte(r.CLI(t, "sessions", "--json").Stdout), &listed))
	folders := must.Get(filepath.Glob(filepath.Join(filepath.Dir(signInsDir(r.Home)), "records", "s-*")))
	if len(listed.Sessions) != 1 || len(folders) != 1 {
		t.Errorf("the spare shows in %+v or %v", listed, folders)
	}
	r.agent.Call("browser_status", nil).Has("No extension connected").Lacks("s-")
	proxy.wantNothing(t)

	// This client has a run, gateway rules, a size and a profile of its own.
	narrow := r.With(allowing(site)).MCP(t)
	id := idOf(t, narrow.Call("browser.open", args{
		"url": site.URL("/"), "profile": "work", "viewport": args{"width": 500, "height": 400},
	}))
	if r.only(t) != spare {
		t.Fatal("the spare was not taken")
	}
	r.agent.Try("browser.snapshot", args{"session": id}).Refused("forbidden")
	narrow.Call("browser.act", batch(script(`[innerWidth, innerHeight].join("x")`), script(`signIn("ada")`), goTo(site.URL("/file")))).
		Has("500x400", barred.at("localhost"))
	barred.wantNothing(t)
	narrow.Call("browser.click", args{"selector": "text=Save"})
	if saved := must.Get(os.ReadFile(filepath.Join(filepath.Dir(folders[0]), id, "downloads", "a.txt"))); string(saved) != "kept" {
		t.Errorf("the download is %q", saved)
	}

	spare = r.closeForSpare(t, &narrow.Agent)
	r.agent.Call("browser.open", nil)
	if signs := firstSigns(r.agent, site); signs != fresh {
		t.Errorf("a fresh browser gave\n%s\nand a spare\n%s", fresh, signs)
	}
	if r.only(t) != spare {
		t.Fatal("the second spare was not taken")
	}

	r.closeForSpare(t, &r.agent.Agent)
	r.service.Kill()
	harness.Eventually(t, "the spare to exit", func() bool { return len(processes(r.Dir)) == 0 })
	r.Serve(t)
	wantNothingLeft(t, r.Home)
}

// firstSigns is what an agent and a page can tell of a new session, where a spare's rehearsal must have left nothing.
func firstSigns(agent *harness.Client, site *harness.Site) string {
	return regexp.MustCompile(`\d{5,}|\be\d+|\d+ ?ms`).ReplaceAllString(strings.Join([]string{
		agent.Call("browser.tabs", nil).Text,
		agent.Call("browser.logs", nil).Text,
		agent.Call("browser.act", batch(script(`[document.body.innerHTML, Object.getOwnPropertyNames(Object.prototype)]`))).Text,
		agent.Call("browser.act", batch(goTo(site.URL("/signs")), script(`[seen, document.hasFocus()]`), args{"op": "back"})).Text,
		agent.Try("browser.act", batch(args{"op": "back"})).Text,
	}, "\n"), "#")
}

func TestASpareThatWillNotDoGivesWay(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "browser")
	must.Pass(t, os.WriteFile(program, fmt.Appendf(nil, "#!/bin/sh\nexec %q \"$@\"\n", must.Get(launcher.Find(os.Getenv("TABWIRE_CHROME")))), 0o700))
	site := harness.Serve(t, harness.Pages{"/": "<h1>Arrived</h1>"})
	r := startSpareRig(t, allowing(site), "TABWIRE_CHROME="+program)
	for name, spoil := range map[string]func(spare int){
		"killed":  func(spare int) { _ = syscall.Kill(spare, syscall.SIGKILL) },
		"updated": func(int) { must.Pass(t, os.Chtimes(program, time.Time{}, time.Now().Add(time.Hour))) },
		"with its tab crashed": func(int) {
			for _, pid := range pidsOf(r.Home, func(line string) bool {
				return strings.Contains(line, "--type=renderer") && !strings.Contains(line, "--extension-process")
			}) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		},
	} {
		spare := r.closeForSpare(t, &r.agent.Agent)
		spoil(spare)
		r.agent.Call("browser.open", args{"url": site.URL("/")}).Has("Arrived")
		if r.only(t) == spare {
			t.Errorf("a spare was used though %s", name)
		}
	}
	r.closeForSpare(t, &r.agent.Agent)
	r.service.Stop()
	wantNothingLeft(t, r.Home)
}

func TestASpareThatHangsAsItStartsGivesWay(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "browser")
	hangOnce := "#!/bin/sh\nif rm \"$0.hang\"; then kill -STOP $$; fi\nexec %q \"$@\"\n"
	must.Pass(t, os.WriteFile(program, fmt.Appendf(nil, hangOnce, must.Get(launcher.Find(os.Getenv("TABWIRE_CHROME")))), 0o700))
	r := &spareRig{Home: harness.NewHome(t, harness.WithSpare, "TABWIRE_MAX_SESSIONS=1", "TABWIRE_CHROME="+program)}
	r.service = r.Serve(t)
	agent := r.Dial(t)
	agent.Call("browser.open", nil)
	hang := harness.WriteFile(t, program+".hang", "")
	agent.Call("browser.close", nil)
	harness.Eventually(t, "the spare to start", func() bool {
		_, err := os.Stat(hang)
		return os.IsNotExist(err)
	})
	agent.Call("browser.open", nil)
	if log := r.ServiceLog(); strings.Contains(log, "the spare browser failed") {
		t.Errorf("the session waited until the spare's own start had timed out:\n%s", log)
	}
	r.service.Stop()
	wantNothingLeft(t, r.Home)
}

func TestASpareWaitsForCallsAndEndsWhenIdle(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t, harness.Pages{"/": `<script src="/slow.js"></script>`})
	home := harness.NewHome(t, allowing(site), "TABWIRE_SESSION_SPARE=500ms")
	site.HandleFunc("/slow.js", func(http.ResponseWriter, *http.Request) {
		time.Sleep(500 * time.Millisecond)
		if found := profiles(home); len(found) != 1 {
			t.Errorf("while the first page loads there are %v", found)
		}
	})
	home.Serve(t)
	agent := home.Dial(t)
	agent.Call("browser.open", args{"url": site.URL("/")})
	harness.Eventually(t, "a spare beside the session", func() bool { return len(profiles(home)) == 2 })
	agent.Call("browser.close", nil)
	wantNothingLeft(t, home)
}
