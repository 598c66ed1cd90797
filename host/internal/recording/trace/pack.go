package trace

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"tabwire/host/internal/disk"
)

// ErrEmpty means that a segment lacks even its first line.
var ErrEmpty = errors.New("the trace is empty")

// Pack writes the segment in dir as a zip at path, and gives the time that it covers.
// It accepts whatever a crash left.
func Pack(dir, path string) (time.Duration, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, err
	}
	archive := zip.NewWriter(file)
	var events eventFilter
	err = errors.Join(
		packLines(archive, dir, eventsFile, events.keep),
		packLines(archive, dir, networkFile, json.Valid),
		packBlobs(archive, dir),
		archive.Close(),
		file.Close(),
	)
	if err == nil && events.first == 0 {
		err = ErrEmpty
	}
	if err != nil {
		_ = os.Remove(path)
	}
	return time.Duration(max(0, events.last-events.first)) * time.Millisecond, err
}

// eventFilter drops what would make the viewer refuse the whole trace: a damaged
// line, and the later events of an action whose first one is missing.
type eventFilter struct {
	action      string
	first, last float64
	damaged     bool
}

func (f *eventFilter) keep(line []byte) bool {
	var event struct {
		Type, CallID                      string
		MonotonicTime, EndTime, Timestamp float64
	}
	if json.Unmarshal(line, &event) != nil {
		f.damaged = true
		return false
	}
	f.last = max(f.last, event.EndTime, event.Timestamp)
	switch event.Type {
	case "context-options":
		f.first = event.MonotonicTime
	case "before":
		f.action = event.CallID
	case "input", "log", "after":
		return event.CallID == f.action
	case "frame-snapshot":
		// References count snapshots backwards, so past a lost line they could show the wrong content.
		return !f.damaged
	}
	return true
}

func packLines(archive *zip.Writer, dir, name string, keep func(line []byte) bool) error {
	entry, err := archive.Create(name)
	if err != nil {
		return err
	}
	return disk.EachLine(filepath.Join(dir, name), func(line []byte) (err error) {
		if keep(line) {
			_, err = entry.Write(line)
		}
		return err
	})
}

func packBlobs(archive *zip.Writer, dir string) error {
	blobs, err := os.ReadDir(filepath.Join(dir, blobsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, blob := range blobs {
		header := &zip.FileHeader{Name: blobsDir + "/" + blob.Name(), Method: zip.Deflate}
		if filepath.Ext(blob.Name()) == ".jpeg" {
			header.Method = zip.Store
		}
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		file, err := os.Open(filepath.Join(dir, header.Name))
		if err != nil {
			return err
		}
		_, err = io.Copy(entry, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}
