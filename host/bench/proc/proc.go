// Package proc reads Linux's /proc for the benchmark and the soak.
package proc

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/must"
)

// Tick is the unit in which the kernel reports processor time.
const Tick = 10 * time.Millisecond

func read(t testing.TB, name string) string {
	data, err := os.ReadFile("/proc/" + name)
	must.Pass(t, err)
	return string(data)
}

func sum(t testing.TB, numbers ...string) (total int) {
	for _, number := range numbers {
		n, err := strconv.Atoi(number)
		must.Pass(t, err)
		total += n
	}
	return total
}

// KB is one of a process's memory figures, such as VmRSS.
func KB(t testing.TB, pid int, figure string) int {
	return sum(t, regexp.MustCompile(figure + `:\s*(\d+) kB`).FindStringSubmatch(read(t, fmt.Sprint(pid, "/status")))[1])
}

// Used is a process's user and system time.
func Used(t testing.TB, pid int) time.Duration {
	stat := read(t, fmt.Sprint(pid, "/stat"))
	return Tick * time.Duration(sum(t, strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])[11:13]...))
}

// Busy is the user, nice and system time of all cores.
func Busy(t testing.TB) time.Duration {
	return Tick * time.Duration(sum(t, strings.Fields(read(t, "stat"))[1:4]...))
}

// Waited is how long a process's main thread has been ready to run and had no core. It is 0 once the process is gone.
func Waited(pid int) time.Duration {
	var ran, waited time.Duration
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
	_, _ = fmt.Sscan(string(data), &ran, &waited)
	return waited
}
