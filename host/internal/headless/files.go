package headless

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tabwire/host/internal/records"
	"tabwire/protocol"
)

const filesFolder = "files"

// keeper puts the files that a token saves into its session's record.
type keeper struct{ *Session }

func (k keeper) Folder(size int64) (string, error) {
	store := k.manager.Records
	record, err := store.Get(k.ID)
	if err != nil {
		return "", err
	}
	for _, file := range record.Files {
		size += file.Size
	}
	if size > protocol.MaxKeptBytes || len(record.Files) >= protocol.MaxKeptFiles {
		return "", fmt.Errorf("a session keeps at most %d files and %d GB; open another", protocol.MaxKeptFiles, protocol.MaxKeptBytes>>30)
	}
	folder := filepath.Join(store.Dir(k.ID), filesFolder)
	if err := os.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return folder, nil
}

func (k keeper) Keep(name string, size int64) (string, error) {
	file := records.File{Name: filesFolder + "/" + name, Size: size, Title: name}
	_, err := k.manager.Records.Update(k.ID, func(r *records.Record) {
		r.Files = append(slices.DeleteFunc(r.Files, func(earlier records.File) bool { return earlier.Name == file.Name }), file)
	})
	if err != nil {
		return "", err
	}
	link := k.manager.Recorder.Link(k.ID, file.Name)
	if link == "" {
		return "", errors.New("it is in the session's record, but the service cannot make a link to it; ask its user to see the log")
	}
	return link, nil
}
