package launcher

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// HasDisplay tells whether a browser can open a window.
func HasDisplay() bool { return true }

// attach gives the browser its pipe as inherited handles, since Windows has no descriptors 3 and 4.
func attach(cmd *exec.Cmd, pipe ends) error {
	handles := []syscall.Handle{syscall.Handle(pipe.in.Fd()), syscall.Handle(pipe.out.Fd())}
	for _, handle := range handles {
		err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
		if err != nil {
			return err
		}
	}
	cmd.Args = slices.Insert(cmd.Args, 1, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return nil
}

// killTree needs to end only the main process, whose job object takes the others with it.
func killTree(process *os.Process) {
	_ = process.Kill()
}

func lead(*exec.Cmd) {}

func askToQuit(process *os.Process) {
	_ = exec.Command("taskkill", "/PID", fmt.Sprint(process.Pid)).Run()
}
