// Package endpoint finds the service, and starts it when nobody answers.
//
// MCP clients scrub the environment and a service has no shell, so everything
// that two processes must agree on derives from the home folder alone.
package endpoint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/adrg/xdg"
	"github.com/natefinch/atomic"
)

const (
	appName = "tabwire"
	// UnitName names the systemd user unit.
	UnitName = appName
	// LaunchdLabel names the launchd agent.
	LaunchdLabel = "dev.tabwire.service"
	// SocketVariable overrides the socket's path.
	SocketVariable = "TABWIRE_SOCKET"
)

// Paths are where one service keeps its things.
type Paths struct {
	Home   string
	Socket string
	// State holds what belongs to the service on this socket, such as its runs and its log.
	State string
	// Data holds what lasts, such as the extension's files, tokens and recordings.
	Data    string
	EnvFile string
	// Executable is the binary that Start runs. Empty means this one.
	Executable string

	// unit is the file of the unit that would serve Socket.
	unit string
	// envFileMoved is set when only XDG_CONFIG_HOME led to EnvFile.
	envFileMoved bool
}

// For gives the paths under a home folder on the given system, whatever the environment says.
func For(goos, home string) Paths {
	p := Paths{Home: home}
	switch goos {
	case "darwin":
		p.State = filepath.Join(home, "Library", "Application Support", appName)
		p.Data, p.EnvFile = p.State, filepath.Join(p.State, "env")
		p.unit = filepath.Join(home, "Library", "LaunchAgents", LaunchdLabel+".plist")
	case "windows":
		// A packaged app and its children see an AppData of their own. What an earlier release put there stays.
		if p.State = p.SharedDir(); !exists(p.State) && exists(filepath.Join(home, "AppData", "Local", appName)) {
			p.State = filepath.Join(home, "AppData", "Local", appName)
		}
		p.Data, p.EnvFile = p.State, filepath.Join(p.State, "env")
	default:
		p.State = filepath.Join(home, ".local", "state", appName)
		p.Data = filepath.Join(home, ".local", "share", appName)
		p.EnvFile = filepath.Join(home, ".config", appName, "env")
		p.unit = filepath.Join(home, ".config", "systemd", "user", UnitName+".service")
	}
	p.Socket = filepath.Join(p.State, "host.sock")
	return p
}

// Default gives this user's paths.
func Default() (Paths, error) { return WithEnvFile("") }

// WithEnvFile is Default for a process that was told where the env file is.
func WithEnvFile(envFile string) (Paths, error) {
	home, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(home) || filepath.Dir(filepath.Clean(home)) == filepath.Clean(home) {
		return Paths{}, errors.New("there is no home folder to keep the socket in; set HOME to yours")
	}
	p := For(runtime.GOOS, filepath.Clean(home))
	moved := filepath.Join(xdg.ConfigHome, appName, "env")
	switch {
	case envFile != "" && envFile != p.EnvFile:
		p.EnvFile = envFile
	case moved != p.EnvFile && exists(moved):
		p.EnvFile, p.envFileMoved = moved, true
	case !exists(p.EnvFile):
		if noted, _ := os.ReadFile(p.envFileNote()); exists(string(noted)) {
			p.EnvFile = string(noted)
		}
	}
	if socket := os.Getenv(SocketVariable); socket != "" {
		return p.WithSocket(socket)
	}
	// A broken file is for the service to report. It must not keep a client from a running one.
	if values, _ := ReadEnvFile(p.EnvFile, p.Home); values[SocketVariable] != "" {
		moved, err := p.WithSocket(values[SocketVariable])
		moved.unit = p.unit // The unit reads the same file.
		return moved, err
	}
	return p, nil
}

// WithSocket gives the paths of a service on another socket. It shares Data and has a State of its own.
func (p Paths) WithSocket(socket string) (Paths, error) {
	socket, err := filepath.Abs(ExpandHome(socket, p.Home))
	if err != nil {
		return Paths{}, fmt.Errorf("%s: %w", SocketVariable, err)
	}
	if socket != p.Socket {
		sum := sha256.Sum256([]byte(socket))
		p.Socket, p.State, p.unit = socket, filepath.Join(p.State, fmt.Sprintf("socket-%x", sum[:4])), ""
	}
	return p, nil
}

// SharedDir is the folder on Windows that packaged apps see as other programs do.
func (p Paths) SharedDir() string { return filepath.Join(p.Home, "."+appName) }

// Log is the service's log file.
func (p Paths) Log() string { return filepath.Join(p.State, "service.log") }

// Unit is the file of the unit that would serve this socket, or empty where there can be none.
func (p Paths) Unit() string { return p.unit }

// envFileNote leads to a moved env file. Without it, a service that an MCP client starts would have none of its rules.
func (p Paths) envFileNote() string {
	return filepath.Join(For(runtime.GOOS, p.Home).State, "env-path")
}

func (p Paths) stoppedMarker() string { return filepath.Join(p.State, "stopped") }

// MarkStopped keeps relays from starting the service, until something else has started it.
func (p Paths) MarkStopped() error {
	if err := p.prepare(); err != nil {
		return err
	}
	return os.WriteFile(p.stoppedMarker(), nil, 0o600)
}

// Stopped reports whether the user stopped the service.
func (p Paths) Stopped() bool { return exists(p.stoppedMarker()) }

func (p Paths) pausedMarker() string { return filepath.Join(p.State, "paused") }

// MarkPaused notes that the user has paused every agent.
func (p Paths) MarkPaused() error { return os.WriteFile(p.pausedMarker(), nil, 0o600) }

// UnmarkPaused ends that pause, once the service looks.
func (p Paths) UnmarkPaused() error { return os.RemoveAll(p.pausedMarker()) }

// Paused reports whether the user has paused every agent.
func (p Paths) Paused() bool { return exists(p.pausedMarker()) }

// prepare makes the folders that the service needs.
func (p Paths) prepare() error {
	for _, dir := range []string{p.State, filepath.Dir(p.Socket)} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	if p.envFileMoved {
		if err := atomic.WriteFile(p.envFileNote(), strings.NewReader(p.EnvFile)); err != nil {
			return err
		}
	}
	return makePrivate(p.State)
}

// ExpandHome replaces a leading ~ with the home folder.
func ExpandHome(path, home string) string {
	if path == "~" || len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		return home + path[1:]
	}
	return path
}

// BuildOf identifies a binary by its content, as protocol.ServiceInfo.Build does.
func BuildOf(executable string) (string, error) {
	file, err := os.Open(executable)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, file)
	return fmt.Sprintf("%08x%x", sum.Sum32(), size), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
