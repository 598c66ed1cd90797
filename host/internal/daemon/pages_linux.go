package daemon

import (
	"os"
	"regexp"
	"strconv"

	"golang.org/x/sys/unix"
)

// cleanMapping matches a read-only part of a file in smaps that holds nothing but the file's own bytes.
// A position-independent build has one that the loader wrote to, which could not be read in again.
var cleanMapping = regexp.MustCompile(`(?m)^([0-9a-f]+)-([0-9a-f]+) r-.p .* /.*\n(?:[A-Z].*\n)*?Anonymous: +(\d+) kB\n(?:[A-Z].*\n)*?Swap: +(\d+) kB`)

// releaseProgramPages lets go of the binary's pages, most of which were mapped for code that ran once: every package's
// set-up, or the bundler. They stay in the system's cache, from where those in use come back.
func releaseProgramPages() {
	mappings, _ := os.ReadFile("/proc/self/smaps") // Without it, the pages stay.
	for _, match := range cleanMapping.FindAllStringSubmatch(string(mappings), -1) {
		if match[3] != "0" || match[4] != "0" {
			continue
		}
		from, _ := strconv.ParseUint(match[1], 16, 64)
		to, _ := strconv.ParseUint(match[2], 16, 64)
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, uintptr(from), uintptr(to-from), unix.MADV_DONTNEED)
	}
}
