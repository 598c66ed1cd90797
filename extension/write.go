package extension

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

const stampName = ".build.json"

// stamp records what Write put in a folder. It is only a cache: an unreadable one means writing again.
type stamp struct {
	Build string           `json:"build"`
	Sizes map[string]int64 `json:"sizes"`
}

// Write makes dir hold the unpacked extension. It bundles nothing when dir is current,
// and several processes may call it at once.
func Write(dir string) error { return write(dir, Files) }

func write(dir string, bundled func() (map[string][]byte, error)) error {
	old := readStamp(dir)
	if old.describes(dir) {
		return nil
	}
	files, err := bundled()
	if err != nil {
		return err
	}
	if err := replace(dir, old, files); err != nil {
		return fmt.Errorf("cannot write the extension to %s: %w", dir, err)
	}
	return nil
}

// Current tells whether dir holds this build of the extension, whole.
func Current(dir string) bool { return readStamp(dir).describes(dir) }

func readStamp(dir string) stamp {
	var found stamp
	data, err := os.ReadFile(filepath.Join(dir, stampName))
	if err != nil || json.Unmarshal(data, &found) != nil {
		return stamp{}
	}
	return found
}

func (s stamp) describes(dir string) bool {
	for name, size := range s.Sizes {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Size() != size {
			return false
		}
	}
	return s.Build == Build()
}

func replace(dir string, old stamp, files map[string][]byte) error {
	next := stamp{Build: Build(), Sizes: map[string]int64{}}
	for name, data := range files {
		if err := writeFile(filepath.Join(dir, name), data); err != nil {
			return err
		}
		next.Sizes[name] = int64(len(data))
	}
	for name := range old.Sizes {
		if _, kept := files[name]; kept || !filepath.IsLocal(name) {
			continue
		}
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	// The stamp goes last, so that an interrupted write is done again.
	data, err := json.Marshal(next)
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(dir, stampName), data)
}

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(name, bytes.NewReader(data))
}
