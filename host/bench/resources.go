package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tabwire/host/bench/proc"
	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

const (
	megabyte          = 1e6
	memoryCheckpoints = 5
	cpuWindow         = 5 * time.Second
	idleRounds        = 3
)

func residentMB(t *scope, pid int) float64 { return float64(proc.KB(t, pid, "VmRSS")<<10) / megabyte }

func heapMB(target *harness.Target) float64 {
	session := target.Attach()
	defer session.Detach()
	session.Send("HeapProfiler.collectGarbage", nil, nil)
	var usage struct{ UsedSize, EmbedderHeapUsedSize float64 }
	session.Send("Runtime.getHeapUsage", nil, &usage)
	return (usage.UsedSize + usage.EmbedderHeapUsedSize) / megabyte
}

// measureMemory stays on one document, since a navigation would hide a leak in the page script.
func (b *bench) measureMemory(t *scope) {
	stack := harness.Start(t, harness.Options{})
	client := stack.MCP(t, "--tools", "tabs")
	client.Quiet = true
	page := client.Navigate(b.site.URL("/inbox"))
	refresh, note := page.Ref("Refresh"), page.Ref("Note")
	tab := stack.Browser.Find(t, b.site.URL("/inbox"))
	memory := &Memory{}
	memory.IdleMB = residentMB(t, stack.Service.PID())
	clicks := 0
	for call := 1; call <= b.calls; call++ {
		switch call % 20 {
		case 0:
			client.Act(harness.Click(refresh)).Has("Archive")
			clicks++
		case 10:
			client.Act(harness.Type(note, strconv.Itoa(call)))
		case 1, 6, 11, 16:
			client.Call("browser_read", nil).Has("Message")
		case 2, 7, 12, 17:
			client.Call("browser_assert", args{"contains": "Message"}).Has("PASS")
		case 3, 8, 13, 18:
			client.Call("browser_observe", args{"find": "Archive"}).Has("Message")
		default:
			client.Observe().Has("Refresh")
		}
		if call%(b.calls/memoryCheckpoints) == 0 {
			point := MemoryPoint{Calls: call, WorkerMB: heapMB(stack.Browser.Worker(t)), PageMB: heapMB(tab)}
			point.ServiceMB = residentMB(t, stack.Service.PID())
			memory.Points = append(memory.Points, point)
		}
	}
	tab.Want("state.refreshed", clicks)
	b.results.Memory = memory
}

// measureIdleCPU gives the front tab to a run and takes it back, in turns. The least of each is freest of other work.
func (b *bench) measureIdleCPU(t *scope) {
	stack := harness.Start(t, harness.Options{})
	var driven, undriven []float64
	for range idleRounds {
		tabID := stack.Browser.UserOpens(t, b.site.URL("/inbox"))
		undriven = append(undriven, cpuPercent(t, stack))
		client := stack.MCP(t, "--tools", "tabs")
		client.Act(harness.Click(client.Call("browser_observe", args{"tabId": tabID}).Ref("Refresh")))
		driven = append(driven, cpuPercent(t, stack))
		tab := stack.Browser.TabTarget(t, tabID)
		tab.Want("state.refreshed", 1)
		client.Close()
		tab.Close()
	}
	b.results.IdleCPU = &IdleCPU{DrivenPercent: slices.Min(driven), UndrivenPercent: slices.Min(undriven)}
}

// cpuPercent is the share of one core that the stack uses.
func cpuPercent(t *scope, stack *harness.Stack) float64 {
	time.Sleep(3 * time.Second)
	return 100 * processorTime(t, stack, func() { time.Sleep(cpuWindow) }).Seconds() / cpuWindow.Seconds()
}

// processorTime is what the browser's processes, the relay and the service use between them during the work.
func processorTime(t *scope, stack *harness.Stack, work func()) (total time.Duration) {
	before := threadTimes(processesOf(t, stack))
	work()
	for thread, cpu := range threadTimes(processesOf(t, stack)) {
		total += cpu - before[thread]
	}
	return total
}

func processesOf(t *scope, stack *harness.Stack) []string {
	relay, err := exec.Command("pgrep", "-P", strconv.Itoa(stack.Browser.PID()), "-f", "chrome-extension://").Output()
	must.Pass(t, err)
	pids := []string{strings.TrimSpace(string(relay)), strconv.Itoa(stack.Service.PID())}
	var browser struct{ ProcessInfo []struct{ ID int } }
	stack.Browser.Send(t, "SystemInfo.getProcessInfo", nil, &browser)
	for _, process := range browser.ProcessInfo {
		pids = append(pids, strconv.Itoa(process.ID))
	}
	return pids
}

// threadTimes reads the scheduler's own count, since a clock tick for each process would drown what is measured.
func threadTimes(pids []string) map[string]time.Duration {
	times := map[string]time.Duration{}
	for _, pid := range pids {
		threads, _ := filepath.Glob("/proc/" + pid + "/task/*/schedstat") // The pattern is well formed.
		for _, thread := range threads {
			var cpu time.Duration
			data, _ := os.ReadFile(thread) // A thread may end at any moment.
			if _, err := fmt.Sscan(string(data), &cpu); err == nil {
				times[thread] = cpu
			}
		}
	}
	return times
}
