package soak

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
	keptKB    = 512
	restLimit = 30 * time.Second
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
			s.t.Errorf("leaked: %s; session storage has %q; the counts are %s", strings.Join(over, "; "), keys, list(now))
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
	return holdings{
		"connections": info.Load.Connections, "runs": info.Load.Runs, "calls": info.Load.Calls, "holds": info.Load.Holds,
		"goroutines": info.Load.Goroutines, "file descriptors": len(files), "processes": countProcesses(t, home),
		serviceKB: proc.KB(t, info.PID, "VmRSS"),
	}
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

// countProcesses counts the services and relays of this home.
func countProcesses(t *testing.T, home *harness.Home) int {
	binary, err := os.Stat(harness.Binary(t))
	must.Pass(t, err)
	folders, _ := filepath.Glob("/proc/[0-9]*")
	return len(slices.DeleteFunc(folders, func(folder string) bool {
		if running, err := os.Stat(folder + "/exe"); err != nil || !os.SameFile(running, binary) {
			return true
		}
		environment, _ := os.ReadFile(folder + "/environ")
		return !strings.Contains(string(environment), "TABWIRE_SOCKET="+home.Socket+"\x00")
	}))
}
