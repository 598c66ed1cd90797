//go:build unix

package stdio

import (
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

// ForMessages gives standard input and output to a process that does nothing but pass messages on.
// A thread that blocks on a pipe has Go's monitor wake every 20 µs, and a second thread must be woken for each message.
func ForMessages() (in, out *os.File) {
	// A terminal's mode would outlast this process.
	info, err := os.Stdin.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin, os.Stdout
	}
	runtime.GOMAXPROCS(1)
	// NewFile notices the mode, which the two share if they are one socket.
	return os.NewFile(uintptr(syscall.Stdin), "stdin"), os.NewFile(uintptr(syscall.Stdout), "stdout")
}
