package daemon

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	memoryCheck = 2 * time.Second
	// quietBytes is the most that a service at rest allocates between two checks.
	quietBytes = 256 << 10
	// burstBytes is how much work makes it worth giving memory back.
	burstBytes = 2 << 20
	// longRest is when less work is worth it too: opening a session allocates little, and maps much of the binary.
	longRest = 10 * time.Second
)

// returnMemory gives the heap back to the system when work has ended. Left alone, an idle Go program keeps the
// garbage of its last large request for minutes.
func returnMemory(stop <-chan struct{}) {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var atLastCheck, atLastReturn uint64
	lastWork := time.Now()
	for {
		select {
		case <-stop:
			return
		case <-time.After(memoryCheck):
		}
		metrics.Read(allocated)
		now := allocated[0].Value.Uint64()
		if now-atLastCheck > quietBytes {
			lastWork = time.Now()
		} else if now-atLastReturn >= burstBytes || now-atLastReturn > quietBytes && time.Since(lastWork) >= longRest {
			runtime.GC() // Pooled buffers last through one collection.
			debug.FreeOSMemory()
			releaseProgramPages()
			metrics.Read(allocated) // That was no work of anyone's.
			now = allocated[0].Value.Uint64()
			atLastReturn, lastWork = now, time.Now()
		}
		atLastCheck = now
	}
}
