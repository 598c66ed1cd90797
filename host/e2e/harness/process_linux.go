package harness

import (
	"os"
	"os/exec"
	"syscall"
)

func attributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}

// dieWithParent covers a test binary that panics or times out, and so runs no cleanups.
func dieWithParent(cmd *exec.Cmd) { attributes(cmd).Pdeathsig = syscall.SIGKILL }

// AsOrdinaryUser makes root run the command as "nobody", and hands it the given folders.
func AsOrdinaryUser(cmd *exec.Cmd, folders ...string) error {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return nil
	}
	attributes(cmd).Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	for _, folder := range folders {
		if err := os.Chown(folder, nobody, nobody); err != nil {
			return err
		}
	}
	return nil
}
