package endpoint

import (
	"context"
	"io/fs"
	"net"
	"syscall"

	"golang.org/x/sys/windows"
)

const homeVariable = "USERPROFILE"

// detachments are tried in order. A child must leave its parent's job to outlive it, which some jobs forbid.
func detachments() []*syscall.SysProcAttr {
	const detached = windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	return []*syscall.SysProcAttr{{CreationFlags: detached | windows.CREATE_BREAKAWAY_FROM_JOB}, {CreationFlags: detached}}
}

// accountEnviron has what MCP clients leave out and browsers need, such as ComSpec and ProgramFiles(x86).
// Where a name comes twice, os/exec keeps the later.
func accountEnviron() []string {
	var token windows.Token
	if windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_QUERY|windows.TOKEN_DUPLICATE, &token) != nil {
		return nil
	}
	defer func() { _ = token.Close() }()
	environ, _ := token.Environ(false)
	return environ
}

// The access list that the user's profile passes down keeps others from the folder and the socket.

func trusted(fs.FileInfo) bool { return true }

func makePrivate(string) error { return nil }

func listenPrivately(ctx context.Context, path string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "unix", path)
}

// ProcessAlive reports whether a process with this id exists.
func ProcessAlive(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	state, _ := windows.WaitForSingleObject(process, 0)
	return state == uint32(windows.WAIT_TIMEOUT)
}
