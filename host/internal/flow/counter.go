package flow

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"tabwire/host/internal/disk"
)

const counterVersion = 1

type counter struct {
	Version int    `json:"version"`
	Flow    string `json:"flow"`
	Runs    int    `json:"runs"`
}

// countsDir holds the count of each flow, and the lock of each file of results.
func countsDir(dataDir string) string { return filepath.Join(dataDir, "flows") }

// realPath is one name for a file, whatever links lead to it or to its folder.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	// A file that is yet to be written leads nowhere, as does a pipe such as /dev/stdin.
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !isLink(path) {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// nextNumber counts one more run of the flow at path. No two runs get the same number.
func nextNumber(ctx context.Context, dir, path string) (int, error) {
	path = realPath(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return 0, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return 0, err
	}
	defer func() { _ = lock.Unlock() }()

	file := filepath.Join(dir, fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(path))))
	count := counter{Version: counterVersion, Flow: path}
	switch err := disk.ReadJSON(file, counterVersion, &count); {
	case errors.Is(err, disk.ErrDamaged):
		return 0, fmt.Errorf("%w; delete it to count from 1 again", err)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return 0, err
	}
	count.Runs++
	return count.Runs, disk.WriteJSON(file, count)
}
