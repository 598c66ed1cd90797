//go:build unix

package launcher

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// HasDisplay tells whether a browser can open a window.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// attach gives the browser its pipe as descriptors 3 and 4.
func attach(cmd *exec.Cmd, pipe ends) error {
	cmd.ExtraFiles = []*os.File{pipe.in, pipe.out}
	return nil
}

func killTree(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL)
}

// lead gives the browser a process group for killTree.
func lead(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func askToQuit(process *os.Process) { _ = process.Signal(syscall.SIGTERM) }
