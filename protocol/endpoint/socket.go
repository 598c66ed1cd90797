package endpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const pollInterval = 10 * time.Millisecond

// Why the socket cannot be dialled, or listened on.
var (
	ErrNotRunning = errors.New("the service is not running")
	ErrBlocked    = errors.New("access to the service's socket is blocked")
	ErrRunning    = errors.New("the service is already running")
)

// Dial connects to a running service. It starts nothing.
func (p Paths) Dial(ctx context.Context) (net.Conn, error) {
	if err := p.checkLength(); err != nil {
		return nil, err
	}
	if info, err := os.Stat(p.Socket); err == nil && !trusted(info) {
		return nil, fmt.Errorf("%w: %s belongs to another user; set %s to a path of your own",
			ErrBlocked, p.Socket, SocketVariable)
	}
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "unix", p.Socket)
	switch {
	case err == nil:
		return conn, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EAFNOSUPPORT):
		return nil, fmt.Errorf("%w (%w); allow %s in this program's sandbox, or run it outside", ErrBlocked, err, p.Socket)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED):
		return nil, fmt.Errorf("%w on %s; start it with `tabwire service start`", ErrNotRunning, p.Socket)
	default:
		return nil, fmt.Errorf("%w (%w); start it with `tabwire service start`", ErrNotRunning, err)
	}
}

func (p Paths) checkLength() error {
	if limit := len(syscall.RawSockaddrUnix{}.Path) - 1; len(p.Socket) > limit {
		return fmt.Errorf("the socket's path %s is %d bytes long and this system allows %d; set %s to a shorter one in %s",
			p.Socket, len(p.Socket), limit, SocketVariable, p.EnvFile)
	}
	return nil
}

func (p Paths) serviceLock() *flock.Flock { return flock.New(p.Socket + ".lock") }

// Listener is the service's socket, and the lock that makes it the only one.
type Listener struct {
	net.Listener
	lock *flock.Flock
	path string
	file fs.FileInfo
}

// Listen takes the service's lock, replaces a stale socket and listens. It fails with ErrRunning if a service answers.
func (p Paths) Listen(ctx context.Context) (*Listener, error) {
	if err := p.checkLength(); err != nil {
		return nil, err
	}
	if err := p.prepare(); err != nil {
		return nil, err
	}
	lock, err := p.takeLock(ctx)
	if err != nil {
		return nil, err
	}
	listener := &Listener{lock: lock, path: p.Socket}
	if err := listener.open(ctx); err != nil {
		listener.Unlock()
		return nil, err
	}
	_ = os.Remove(p.stoppedMarker()) // Relays may start the service again.
	return listener, nil
}

// takeLock waits out a service that is on its way down.
func (p Paths) takeLock(ctx context.Context) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock := p.serviceLock()
	for {
		if locked, err := lock.TryLock(); locked || err != nil {
			return lock, err
		}
		if p.answers(ctx) {
			return nil, fmt.Errorf("%w on %s; stop it with `tabwire service stop`", ErrRunning, p.Socket)
		}
		if !pause(ctx) {
			return nil, fmt.Errorf("another process holds %s and does not answer; end that `tabwire serve`", lock.Path())
		}
	}
}

func (l *Listener) open(ctx context.Context) error {
	if info, err := os.Lstat(l.path); err == nil {
		if info.IsDir() || info.Mode().IsRegular() && info.Size() > 0 {
			return fmt.Errorf("%s is not a socket; move it, or set %s to another path", l.path, SocketVariable)
		}
		if err := os.Remove(l.path); err != nil {
			return err
		}
	}
	listener, err := listenPrivately(ctx, l.path)
	if err != nil {
		return err
	}
	listener.(*net.UnixListener).SetUnlinkOnClose(false)
	l.Listener = listener
	l.file, err = os.Lstat(l.path)
	return err
}

// Reachable reports whether the socket's file is still ours. Once it is deleted, no client can find us.
func (l *Listener) Reachable() bool {
	info, err := os.Lstat(l.path)
	return err == nil && os.SameFile(info, l.file)
}

// Close stops listening. The lock is kept until Unlock, so that no successor starts on half-written state.
func (l *Listener) Close() error {
	if l.Reachable() {
		_ = os.Remove(l.path)
	}
	return l.Listener.Close()
}

// Unlock lets another service start.
func (l *Listener) Unlock() { _ = l.lock.Unlock() }

// WaitStopped returns once no service holds the lock.
func (p Paths) WaitStopped(ctx context.Context) error {
	lock := p.serviceLock()
	if !exists(lock.Path()) {
		return nil
	}
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return fmt.Errorf("waiting for the service to stop: %w", err)
	}
	return lock.Unlock()
}

func (p Paths) answers(ctx context.Context) bool {
	conn, err := p.Dial(ctx)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pollInterval):
		return true
	}
}
