// Package disk reads and writes the service's private files.
package disk

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Append adds data to a private file. A write that fails, as on a full disk, leaves none of it.
func Append(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	written, err := file.Write(data)
	if err != nil {
		if info, statErr := file.Stat(); statErr == nil {
			_ = os.Truncate(path, info.Size()-int64(written))
		}
	}
	return errors.Join(err, file.Close())
}

// Replace writes a private file in one step. Windows refuses to rename over a file
// that is being read, which robustio waits out.
func Replace(path string, data []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = robustio.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

// EachLine visits a file's lines, but not a last one that a crash tore. A missing file has none.
func EachLine(path string, visit func(line []byte) error) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for reader := bufio.NewReader(file); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(line); err != nil {
			return err
		}
	}
}
