package daemon

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"tabwire/installer"
	"tabwire/protocol/endpoint"
)

const (
	binaryCheck  = 2 * time.Second
	trialTimeout = 30 * time.Second
)

// followUpgrades concerns only the binary that `tabwire install` registered.
func (s *service) followUpgrades() error {
	machine, err := installer.ThisMachine()
	if err != nil {
		return err
	}
	running, err := os.Executable()
	if err != nil {
		return err
	}
	installed := machine.InstalledAs(running)
	original, err := os.Stat(installed)
	if err != nil {
		return nil // Another binary is installed, or none.
	}
	// Now, so that a browser which starts later finds the new CRX.
	if err := machine.Refresh(running); err != nil {
		s.log.Warn("cannot refresh the extension's files", "error", err)
	}
	go s.awaitUpgrade(installed, original)
	return nil
}

// awaitUpgrade hands the service over to the binary at path, once that has been replaced and the service is idle.
func (s *service) awaitUpgrade(path string, known fs.FileInfo) {
	for ready := false; !ready || !s.broker.StopIfIdle(); {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(binaryCheck):
		}
		current, err := os.Stat(path)
		if err != nil {
			ready = false
		} else if !os.SameFile(current, known) || !current.ModTime().Equal(known.ModTime()) || current.Mode() != known.Mode() {
			// A file that is half copied must not take the place of a working service.
			known, ready = current, s.runs(path)
			s.log.Info("the binary was replaced; if it works, it takes over at the next idle moment", "works", ready)
		}
	}
	s.stop(&replacedError{binary: path})
}

func (s *service) runs(binary string) bool {
	ctx, cancel := context.WithTimeout(s.ctx, trialTimeout)
	defer cancel()
	return exec.CommandContext(ctx, binary, "version").Run() == nil
}

// replacedError is why a service stops when a new binary is to carry on.
type replacedError struct{ binary string }

func (e *replacedError) Error() string { return "replaced by " + e.binary }

// handOver starts the new binary, if the service ended for that. It keeps the process where
// the system can, so that a service manager goes on watching it.
func handOver(ctx context.Context, paths endpoint.Paths, ended error) error {
	replaced, ok := errors.AsType[*replacedError](ended)
	if !ok {
		return ended
	}
	if runtime.GOOS == "windows" {
		paths.Executable = replaced.binary
		return paths.Start(ctx)
	}
	return syscall.Exec(replaced.binary, os.Args, os.Environ())
}
