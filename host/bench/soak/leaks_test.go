package soak

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"tabwire/host/bench/proc"
	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

const (
	serviceKB = "service KB"
	workerKB  = "worker data KB"
	codeKB    = "worker code KB"
	// idleKB is the most that an idle service may keep in memory: 30 MB.
	idleKB = 30_000_000 >> 10
	// keptKB allows for what the engine makes once, as the worker meets new paths.
	keptKB = 512
	// restLimit leaves time for the spare browser to idle out.
	restLimit = spareIdle + 40*time.Second
	spareIdle = 20 * time.Second
)

// holdings counts what could leak, by name.
type holdings = map[string]int

// A command reaches a tab only if the extension is attached to it.
const countAttachments = `chrome.tabs.query({})
  .then((tabs) => Promise.allSettled(tabs.map(({ id }) => chrome.debugger.sendCommand({ tabId: id }, "Target.getTargetInfo"))))
  .then((answers) => answers.filter(({ status }) => status === "fulfilled").length)`

// awaitRest waits until nothing exceeds what was held before, or, given nil, until the counts stand still.
func (s *soak) awaitRest(before holdings) holdings {
	var last holdings
	for deadline := time.Now().Add(restLimit); ; time.Sleep(time.Second) {
		now := serviceHoldings(s.t, s.Home)
		// Weighing the worker is costly, so it waits for the rest.
		if before != nil && len(excess(now, before)) > 0 && time.Now().Before(deadline) {
			continue
		}
		keys := s.addBrowserHoldings(now)
		reference := before
		if before == nil {
			reference, last = last, now
		}
		over := excess(now, reference)
		if reference != nil && len(over) == 0 && now["debugger attachments"]+now["holds"] == 0 {
			return now
		}
		if time.Now().After(deadline) {
			s.violate("leaked: %s; session storage has %q; the counts are %s", strings.Join(over, "; "), keys, list(now))
			return now
		}
	}
}

func excess(now, before holdings) (over []string) {
	for name, count := range now {
		most := before[name]
		switch name {
		case serviceKB:
			most = idleKB
		case workerKB:
			most += keptKB
		case codeKB:
			continue
		}
		if count > most {
			over = append(over, fmt.Sprintf("%s is %d, above %d", name, count, most))
		}
	}
	return over
}

func serviceHoldings(t *testing.T, home *harness.Home) holdings {
	observer := home.Connect(t)
	defer observer.Close()
	observer.Quiet = true
	var info protocol.ServiceInfo
	observer.Call(protocol.MethodServiceInfo, nil).Decode(&info)
	files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", info.PID))
	must.Pass(t, err)
	counts := holdings{
		"connections": info.Load.Connections, "runs": info.Load.Runs, "calls": info.Load.Calls, "holds": info.Load.Holds,
		"goroutines": info.Load.Goroutines, "file descriptors": len(files), "profiles": countProfiles(home),
		serviceKB: proc.KB(t, info.PID, "VmRSS"),
	}
	for kind, pids := range processesOf(t, home) {
		counts[string(kind)] = len(pids)
	}
	return counts
}

func (s *soak) addBrowserHoldings(counts holdings) (storageKeys []string) {
	worker := s.Browser.Worker(s.t).Attach()
	defer worker.Detach()
	var attachments int
	worker.EvalInto(&attachments, countAttachments)
	worker.EvalInto(&storageKeys, "chrome.storage.session.getKeys()")
	counts["debugger attachments"], counts["session storage keys"] = attachments, len(storageKeys)
	counts[workerKB], counts[codeKB] = workerHeap(s.t, s.Browser)
	return storageKeys
}

type processKind string

const (
	ownProcesses    processKind = "services and relays"
	sessionRelays   processKind = "sessions' relays"
	sessionBrowsers processKind = "sessions' browsers"
	sessionHelpers  processKind = "their other processes"
)

// processesOf lists the processes that this home's service has started, however they were orphaned, and its relays.
func processesOf(t *testing.T, home *harness.Home) map[processKind][]int {
	binary, err := os.Stat(harness.Binary(t))
	must.Pass(t, err)
	found := map[processKind][]int{ownProcesses: nil, sessionRelays: nil, sessionBrowsers: nil, sessionHelpers: nil}
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		has := func(file, part string) bool {
			text, _ := os.ReadFile(filepath.Join(folder, file))
			return strings.Contains(string(text), part)
		}
		var kind processKind
		if running, err := os.Stat(folder + "/exe"); err == nil && os.SameFile(running, binary) {
			if !has("environ", "TABWIRE_SOCKET="+home.Socket+"\x00") {
				continue
			}
			if kind = ownProcesses; has("environ", protocol.SessionKeyVariable+"=") {
				kind = sessionRelays
			}
		} else if !has("cmdline", "--user-data-dir="+filepath.Dir(home.Dir)+"/") {
			continue
		} else if kind = sessionBrowsers; has("cmdline", "--type=") {
			kind = sessionHelpers
		}
		pid, _ := strconv.Atoi(filepath.Base(folder))
		found[kind] = append(found[kind], pid)
	}
	return found
}

// countProfiles counts the profiles that sessions' browsers have left on disk.
func countProfiles(home *harness.Home) (count int) {
	_ = filepath.WalkDir(filepath.Dir(home.Dir), func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Base(filepath.Dir(path)) == "profiles" {
			count++
		}
		return nil
	})
	return count
}

// leaveSetUp has a run emulate and mock in its tab, so that its end has something to undo.
func (a *agent) leaveSetUp() {
	for a.going() {
		failure := a.send(a.thenProbe(0, emulating(), a.mocking()))
		if failure == nil {
			return
		}
		a.mend(failure)
	}
}

// wantUntouched asks each page that is still open whether anything is emulated or mocked in it.
func (s *soak) wantUntouched(agents []*agent) {
	pages := s.pages()
	pages["user"] = s.Browser.Find(s.t, "#user")
	names := []string{"user"}
	for _, a := range agents[sessionRuns:] {
		names = append(names, a.pageName())
	}
	for _, name := range names {
		var found string
		pages[name].EvalInto(&found, "setup()")
		if !untouched.allows(found) {
			s.violate("left behind: %s has %q", name, found)
		}
	}
}
