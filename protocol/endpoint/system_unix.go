//go:build unix

package endpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"syscall"
)

const homeVariable = "HOME"

func detachments() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }

func accountEnviron() []string { return nil }

// trusted reports whether a file is this user's. Root may use anyone's.
func trusted(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || os.Geteuid() == 0 || int(stat.Uid) == os.Geteuid()
}

func makePrivate(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case err != nil:
		return err
	case !trusted(info):
		return fmt.Errorf("%s belongs to another user; remove it or make it yours", dir)
	case info.Mode().Perm() != 0o700:
		return os.Chmod(dir, 0o700)
	}
	return nil
}

func listenPrivately(ctx context.Context, path string) (net.Listener, error) {
	// A chmod after binding would leave a moment in which others can connect.
	defer syscall.Umask(syscall.Umask(0o077))
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// ProcessAlive reports whether a process with this id exists.
func ProcessAlive(pid int) bool {
	return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
