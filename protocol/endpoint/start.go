package endpoint

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tabwire/protocol"
)

const (
	startTimeout = 20 * time.Second
	unitTimeout  = 5 * time.Second
)

// Connect dials the service, and starts it first if it is not running. A blocked socket starts nothing.
func (p Paths) Connect(ctx context.Context) (net.Conn, error) {
	conn, err := p.Dial(ctx)
	if !errors.Is(err, ErrNotRunning) {
		return conn, err
	}
	if err := p.Start(ctx); err != nil {
		return nil, err
	}
	return p.Dial(ctx)
}

// Start makes sure that the service answers: through its unit where one is installed and works, otherwise directly.
func (p Paths) Start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := p.prepare(); err != nil {
		return fmt.Errorf("cannot start the service: %w; run `tabwire service start` outside any sandbox", err)
	}
	// Several clients and relays may find the service missing at the same moment.
	starting := flock.New(p.Socket + ".start")
	if _, err := starting.TryLockContext(ctx, pollInterval); err != nil {
		return fmt.Errorf("cannot start the service: %w; run `tabwire serve` to see why", err)
	}
	defer func() { _ = starting.Unlock() }()
	if p.answers(ctx) || p.startUnit(ctx) {
		return nil
	}
	return p.startDirectly(ctx)
}

func (p Paths) startUnit(ctx context.Context) bool {
	if p.unit == "" || !exists(p.unit) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, unitTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "systemctl", "--user", "start", UnitName+".service")
	if runtime.GOOS == "darwin" {
		// Loading fails harmlessly for an agent that is loaded already.
		_ = exec.CommandContext(ctx, "launchctl", "load", p.unit).Run()
		cmd = exec.CommandContext(ctx, "launchctl", "start", LaunchdLabel)
	} else if os.Getenv("XDG_RUNTIME_DIR") == "" {
		// systemctl finds the user's manager by this variable, which MCP clients scrub.
		cmd.Env = append(os.Environ(), fmt.Sprintf("XDG_RUNTIME_DIR=/run/user/%d", os.Getuid()))
	}
	if cmd.Run() != nil {
		return false
	}
	for !p.answers(ctx) {
		if !pause(ctx) {
			return false
		}
	}
	return true
}

func (p Paths) startDirectly(ctx context.Context) error {
	outputPath := filepath.Join(p.State, "start.log")
	cmd, err := p.spawn(outputPath)
	if err != nil {
		return fmt.Errorf("cannot start the service: %w; run `tabwire doctor`", err)
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for !p.answers(ctx) {
		select {
		case <-exited:
			if p.answers(ctx) {
				return nil // It made way for one that was started by other means.
			}
			output, _ := os.ReadFile(outputPath)
			if reason := strings.TrimSpace(string(output)); reason != "" {
				return fmt.Errorf("the service did not start: %s", strings.TrimPrefix(reason, appName+": "))
			}
			return fmt.Errorf("the service ended as it started (%s); run `tabwire serve` to see why", cmd.ProcessState)
		case <-ctx.Done():
			conn, err := net.DialTimeout("unix", p.Socket, time.Second)
			if err != nil {
				return fmt.Errorf("the service started but does not answer (%w); see %s", err, p.Log())
			}
			return conn.Close()
		case <-time.After(pollInterval):
		}
	}
	return nil
}

func (p Paths) spawn(outputPath string) (*exec.Cmd, error) {
	executable := p.Executable
	if executable == "" {
		var err error
		if executable, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	output, err := os.OpenFile(outputPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Close() }()
	for _, attributes := range detachments() {
		cmd := exec.Command(executable, "serve") // The service outlives whoever starts it.
		cmd.Env, cmd.Stderr, cmd.SysProcAttr = p.serviceEnv(append(accountEnviron(), os.Environ()...)), output, attributes
		cmd.Dir = p.Home
		if err = cmd.Start(); err == nil {
			return cmd, nil
		}
	}
	return nil, err
}

// serviceEnv drops what belongs to the one client that happens to start everybody's service.
func (p Paths) serviceEnv(environ []string) []string {
	env := slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return slices.Contains(RunVariables, name) || name == "TABWIRE_RUN" || name == protocol.SessionKeyVariable
	})
	return append(env, homeVariable+"="+p.Home, SocketVariable+"="+p.Socket)
}
