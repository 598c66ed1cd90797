package relay

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tabwire/host/internal/must"
	"tabwire/protocol/endpoint"
	"tabwire/protocol/wire"
)

func newPaths(t *testing.T) endpoint.Paths {
	home := must.Get(os.MkdirTemp("", "r"))
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	paths := must.Get(endpoint.For(runtime.GOOS, home).WithSocket(filepath.Join(home, "s")))
	paths.Executable = filepath.Join(home, "missing")
	return paths
}

// browser is Chrome's end of a relay's pipes.
type browser struct {
	in    *io.PipeWriter
	out   *bufio.Reader
	ended chan error
}

func start(t *testing.T, paths endpoint.Paths, sessionKey string) browser {
	fromBrowser, in := io.Pipe()
	out, toBrowser := io.Pipe()
	t.Cleanup(func() { _, _ = in.Close(), out.Close() })
	b := browser{in, bufio.NewReader(out), make(chan error, 1)}
	go func() { b.ended <- run(t.Context(), paths, sessionKey, fromBrowser, toBrowser) }()
	return b
}

func listen(t *testing.T, paths endpoint.Paths) net.Listener {
	listener := must.Get(paths.Listen(t.Context()))
	t.Cleanup(func() {
		_ = listener.Close()
		listener.Unlock()
	})
	return listener
}

func TestBytesPassBothWaysUntilTheServiceGoes(t *testing.T) {
	paths := newPaths(t)
	listener := listen(t, paths)
	b := start(t, paths, "KEY")
	conn := must.Get(listener.Accept())
	r := bufio.NewReader(conn)
	if key, isRelay, err := wire.ReadRelayGreeting(r); key != "KEY" || !isRelay || err != nil {
		t.Fatalf("greeted with %q, %v, %v", key, isRelay, err)
	}
	sent := bytes.Repeat([]byte("\x00\n\r\xff not JSON"), 300_000)
	go func() { _, _ = b.in.Write(sent) }()
	go func() {
		_, _ = io.CopyN(conn, r, int64(len(sent)))
		_ = conn.Close()
	}()
	if got := must.Get(io.ReadAll(io.LimitReader(b.out, int64(len(sent))))); !bytes.Equal(got, sent) {
		t.Error("the bytes changed on their way")
	}
	if err := <-b.ended; err != nil {
		t.Error(err)
	}
}

func TestAfterAStopTheRelayOnlyWaits(t *testing.T) {
	paths := newPaths(t)
	must.Do(paths.MarkStopped())
	b := start(t, paths, "")
	must.Get(io.WriteString(b.in, "hello"))
	if notice := string(must.Get(wire.Chrome{}.Read(b.out))); !strings.Contains(notice, "tabwire service start") {
		t.Errorf("the extension was told %s", notice)
	}
	conn := must.Get(listen(t, paths).Accept())
	want := string(wire.RelayGreeting("")) + "hello"
	if got := string(must.Get(io.ReadAll(io.LimitReader(conn, int64(len(want)))))); got != want {
		t.Errorf("the service got %q", got)
	}
	_ = b.in.Close()
	if rest := must.Get(io.ReadAll(conn)); len(rest) > 0 {
		t.Errorf("the service also got %q", rest)
	}
}

func TestAWaitingRelayEndsWithItsBrowser(t *testing.T) {
	b := start(t, newPaths(t), "")
	if notice := string(must.Get(wire.Chrome{}.Read(b.out))); !strings.Contains(notice, "cannot start the service") {
		t.Errorf("the extension was told %s", notice)
	}
	_ = b.in.Close()
	if err := <-b.ended; err != nil {
		t.Error(err)
	}
}

func TestASessionsRelayStartsNoService(t *testing.T) {
	if err := <-start(t, newPaths(t), "KEY").ended; err == nil || !strings.Contains(err.Error(), "not running") {
		t.Errorf("got %v", err)
	}
}
