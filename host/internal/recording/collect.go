package recording

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/host/internal/recording/trace"
	"tabwire/host/internal/recording/video"
	"tabwire/host/internal/records"
)

const partSuffix = ".part"

// collect finishes every file in a record's folder that the record does not list yet.
// Each step can be repeated, so it may be cut short anywhere.
func collect(store *records.Store, id string) error {
	record, err := store.Get(id)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(store.Dir(id))
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == scratchDir:
			err = errors.Join(err, os.RemoveAll(filepath.Join(store.Dir(id), name)))
		case filepath.Ext(name) == partSuffix:
			_, packErr := collectTrace(store, id, name)
			err = errors.Join(err, packErr)
		case filepath.Ext(name) == ".webm" && !lists(record.Videos, name):
			err = errors.Join(err, collectVideo(store, id, name))
		}
	}
	return err
}

func collectVideo(store *records.Store, id, name string) error {
	path := filepath.Join(store.Dir(id), name)
	length, err := video.Finish(path)
	if errors.Is(err, video.ErrEmpty) {
		return errors.Join(os.Remove(path), os.RemoveAll(titleFile(path)))
	} else if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	title, _ := os.ReadFile(titleFile(path)) // A tab that never had one has no file.
	file := records.File{Name: name, Size: info.Size(), DurationMS: length.Milliseconds(), Title: string(title)}
	if _, err = store.Update(id, func(r *records.Record) { r.Videos = with(r.Videos, file) }); err != nil {
		return err
	}
	return os.RemoveAll(titleFile(path))
}

func titleFile(video string) string { return strings.TrimSuffix(video, filepath.Ext(video)) + ".title" }

// collectTrace packs a segment. It gives nil for one that was dropped, or packed before.
func collectTrace(store *records.Store, id, segment string) (*records.File, error) {
	dir := filepath.Join(store.Dir(id), segment)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	record, err := store.Get(id)
	if err != nil {
		return nil, err
	}
	file := records.File{Name: strings.TrimSuffix(segment, partSuffix) + ".zip"}
	if lists(record.Traces, file.Name) {
		return nil, os.RemoveAll(dir)
	}
	path := filepath.Join(store.Dir(id), file.Name)
	length, err := trace.Pack(dir, path)
	if errors.Is(err, trace.ErrEmpty) {
		return nil, os.RemoveAll(dir)
	} else if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	file.Size, file.DurationMS = info.Size(), length.Milliseconds()
	if _, err := store.Update(id, func(r *records.Record) { r.Traces = with(r.Traces, file) }); err != nil {
		return nil, err
	}
	return &file, os.RemoveAll(dir)
}

func lists(files []records.File, name string) bool {
	return slices.ContainsFunc(files, func(f records.File) bool { return f.Name == name })
}

// with adds a file in the order of the numbers in their names.
func with(files []records.File, file records.File) []records.File {
	return slices.SortedFunc(slices.Values(append(files, file)), func(a, b records.File) int {
		return cmp.Or(len(a.Name)-len(b.Name), strings.Compare(a.Name, b.Name))
	})
}
