package harness

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"tabwire/host/internal/must"
)

// Process is a program that runs beside a test.
type Process struct {
	cmd  *exec.Cmd
	log  string
	done chan struct{}
}

// Spawn starts a program and kills it when the test ends. A failed test shows the end of its output.
func Spawn(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	log, err := os.CreateTemp("", "tabwire-test-*.log")
	must.Pass(t, err)
	defer func() { _ = log.Close() }()
	t.Cleanup(func() { _ = os.Remove(log.Name()) })
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	if cmd.Stderr == nil {
		cmd.Stderr = log
	}
	dieWithParent(cmd)
	must.Pass(t, cmd.Start())
	p := &Process{cmd: cmd, log: log.Name(), done: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.done)
	}()
	t.Cleanup(func() {
		p.Kill()
		if text := p.Output(); t.Failed() && text != "" {
			t.Logf("%s printed:\n%s", cmd, text[max(0, len(text)-4000):])
		}
	})
	return p
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed when the process has exited.
func (p *Process) Done() <-chan struct{} { return p.done }

// Output is all that the process has printed.
func (p *Process) Output() string {
	data, _ := os.ReadFile(p.log)
	return string(data)
}

// Kill is kill -9, and waits for the exit.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.done
}

// Stop asks the process to exit, and kills it if it will not.
func (p *Process) Stop() {
	if p.cmd.Process.Signal(syscall.SIGTERM) == nil {
		select {
		case <-p.done:
		case <-time.After(Patience):
		}
	}
	p.Kill()
}

// Await waits for a condition that the process brings about, and fails at once if it exits first.
func (p *Process) Await(t testing.TB, what string, condition func() bool) {
	t.Helper()
	Eventually(t, what, func() bool {
		select {
		case <-p.done:
			t.Fatalf("%s exited while waiting for %s:\n%s", p.cmd, what, p.Output())
		default:
		}
		return condition()
	})
}

func kill(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		_ = process.Kill()
	}
}
