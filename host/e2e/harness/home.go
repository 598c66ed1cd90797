package harness

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/must"
	"tabwire/host/internal/pdftext"
	"tabwire/protocol/endpoint"
)

// Home is a throwaway account: a home folder, a socket and an environment that lead nowhere else.
type Home struct {
	// Dir is $HOME.
	Dir string
	// Work is the working directory of commands and clients, and so an upload root.
	Work string
	// Temp is $TMPDIR.
	Temp   string
	Socket string
	// Env is the whole environment of whatever this home starts. Later entries win.
	Env []string

	root string
}

// WithSpare is the setting that gives a home the spare browser that users have.
const WithSpare = "TABWIRE_SESSION_SPARE="

// NewHome makes a home with extra NAME=value settings. A service still running in it is killed at the end.
func NewHome(t testing.TB, env ...string) *Home {
	t.Helper()
	root := shortTempDir(t)
	h := &Home{
		Dir: filepath.Join(root, "home"), Work: filepath.Join(root, "work"), Temp: filepath.Join(root, "tmp"),
		Socket: filepath.Join(root, "run", "host.sock"), root: root,
	}
	for _, dir := range []string{h.Dir, h.Work, h.Temp, filepath.Dir(h.Socket)} {
		must.Pass(t, os.Mkdir(dir, 0o700))
	}
	h.Env = []string{"HOME=" + h.Dir, "USERPROFILE=" + h.Dir, "TMPDIR=" + h.Temp, "TABWIRE_SOCKET=" + h.Socket}
	// Most homes end before their next session, so a spare would only slow the other tests.
	h.Env = append(h.Env, "TABWIRE_SESSION_SPARE=off")
	for _, name := range []string{"PATH", "SystemRoot", "TABWIRE_CHROME", "TABWIRE_FIREFOX"} {
		if value, set := os.LookupEnv(name); set {
			h.Env = append(h.Env, name+"="+value)
		}
	}
	h.Env = append(h.Env, env...)
	t.Cleanup(h.KillService)
	return h
}

// shortTempDir stands in for t.TempDir, whose paths are too long for a socket.
func shortTempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "tw")
	must.Pass(t, err)
	t.Cleanup(func() {
		// A browser whose parent was killed may still be writing its profile.
		for attempt := 0; os.RemoveAll(dir) != nil && attempt < 50; attempt++ {
			time.Sleep(100 * time.Millisecond)
		}
	})
	resolved, err := filepath.EvalSymlinks(dir)
	must.Pass(t, err)
	return resolved
}

// With is the same home with more settings, for a client that has its own.
func (h *Home) With(env ...string) *Home {
	other := *h
	other.Env = slices.Concat(h.Env, env)
	return &other
}

// Command prepares the binary to run in this home.
func (h *Home) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Binary(t), args...)
	cmd.Env, cmd.Dir = h.Env, h.Work
	return cmd
}

// Exit is how a command ended.
type Exit struct {
	Stdout, Stderr string
	Code           int
}

// CLI runs the binary to its end. Any exit status is a result.
func (h *Home) CLI(t testing.TB, args ...string) Exit {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := h.Command(t, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	must.Pass(t, cmd.Start())
	defer time.AfterFunc(2*Patience, func() { _ = cmd.Process.Kill() }).Stop()
	err := cmd.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must.Pass(t, err)
	}
	exit := Exit{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
	t.Logf("$ tabwire %s (exit %d)\n%s%s", strings.Join(args, " "), exit.Code, clip(exit.Stdout), clip(exit.Stderr))
	return exit
}

// Serve runs the service in the foreground, and returns once it listens.
func (h *Home) Serve(t testing.TB) *Process {
	t.Helper()
	service := Spawn(t, h.Command(t, "serve"))
	service.Await(t, "the service to listen", h.Listening)
	return service
}

// AwaitSpare waits until this home's services have had so many spare browsers ready.
func (h *Home) AwaitSpare(t testing.TB, count int) {
	t.Helper()
	Eventually(t, "a spare browser", func() bool { return strings.Count(h.ServiceLog(), `msg="spare ready"`) >= count })
}

// ServiceLog is what the home's services have logged.
func (h *Home) ServiceLog() string { return string(must.Get(os.ReadFile(h.paths().Log()))) }

func (h *Home) paths() endpoint.Paths {
	return must.Get(endpoint.For(runtime.GOOS, h.Dir).WithSocket(h.Socket))
}

// CompilePDFReader does beforehand what a first read waits for only so long, which a busy machine may pass.
func (h *Home) CompilePDFReader(t testing.TB) {
	t.Helper()
	if h.CLI(t, pdftext.ChildArg, filepath.Join(h.paths().State, pdftext.CacheName)).Code != 0 {
		t.Fatal("the PDF reader was not compiled")
	}
}

// Listening tells whether a service answers on the socket.
func (h *Home) Listening() bool {
	_, listening := h.probe()
	return listening
}

// ServicePID is the id of the service on the socket, however it was started, or 0. Windows does not tell.
func (h *Home) ServicePID() int {
	pid, _ := h.probe()
	return pid
}

func (h *Home) probe() (pid int, listening bool) {
	conn, err := net.Dial("unix", h.Socket)
	if err != nil {
		return 0, false
	}
	defer func() { _ = conn.Close() }()
	pid, _ = endpoint.PeerPID(conn)
	return pid, true
}

// KillService is kill -9 for the service on the socket, if there is one. A browser's relay will start another.
func (h *Home) KillService() {
	pid, listening := h.probe()
	if !listening || pid == os.Getpid() {
		return
	}
	if pid == 0 {
		if binary, err := buildBinary(); err == nil {
			stop := exec.Command(binary, "service", "stop")
			stop.Env = h.Env
			_ = stop.Run()
		}
		return
	}
	kill(pid)
	for deadline := time.Now().Add(Patience); h.ServicePID() == pid && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}
