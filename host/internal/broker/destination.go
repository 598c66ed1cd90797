package broker

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// destination is where a file may be saved. Nothing is opened but through the root, so no link put on the way leads out.
type destination struct {
	root string
	// name is relative to the root, and has no link in it.
	name string
}

func (d destination) path() string { return filepath.Join(d.root, d.name) }

// destinationOf holds a path to the rules of uploads. Its file, and the folders nearest that, need not exist.
func (r *fileRules) destinationOf(given string) (destination, error) {
	if err := checkName(given); err != nil {
		return destination{}, err
	}
	known, err := r.absolute(given)
	if err != nil {
		return destination{}, err
	}
	var missing []string
	for {
		// With a separator at its end, a link would be followed.
		bare := cmp.Or(strings.TrimRightFunc(known, func(r rune) bool { return r == '/' || r == filepath.Separator }), known)
		if _, err := os.Lstat(bare); err == nil {
			break
		} else if !errors.Is(err, fs.ErrNotExist) {
			return destination{}, unwritable(err)
		}
		folder, name := filepath.Split(bare)
		if name == ".." || folder == "" {
			return destination{}, errors.New("it leads through a folder that does not exist")
		}
		known, missing = folder, slices.Insert(missing, 0, name)
	}
	known, err = filepath.EvalSymlinks(known)
	if err != nil {
		return destination{}, errors.New("it leads through a broken link")
	}
	whole := filepath.Join(known, filepath.Join(missing...))
	root, err := r.rootOf(whole)
	if err != nil {
		return destination{}, err
	}
	// Only folders that exist can be asked what they are.
	if r.isProtected(filepath.Join(known, filepath.Join(missing[:min(1, len(missing))]...))) {
		return destination{}, errProtected
	}
	name, err := filepath.Rel(root, whole)
	return destination{root, name}, err
}

// destinationIn takes any path for a name within one folder.
func destinationIn(folder, given string) (destination, error) {
	if err := checkName(given); err != nil {
		return destination{}, err
	}
	given = strings.ReplaceAll(given, `\`, "/")
	name := filepath.FromSlash(path.Clean("/" + given)[1:])
	if isHidden(given) || slices.Contains(strings.Split(given, "/"), "..") || !filepath.IsLocal(name) {
		return destination{}, errors.New("a token's files go into its session's record; give a plain name, with no part that starts with a dot")
	}
	return destination{folder, name}, nil
}

func checkName(given string) error {
	if strings.ContainsFunc(given, unicode.IsControl) {
		return errors.New("it holds a control character, such as a line break")
	}
	return nil
}

func unwritable(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err) // The path is in the refusal already.
	}
	return fmt.Errorf("it cannot be written: %w", err)
}

// writtenFiles are those that one run has saved, as it left them. Only they may be replaced.
type writtenFiles struct {
	mu     sync.Mutex
	byPath map[string]upload
}

var errTaken = errors.New("a file is there that this run did not write, or that has changed since; choose another name")

// admits says whether something is at the destination, or else why that must stay. It needs w.mu.
func (w *writtenFiles) admits(root *os.Root, to destination) (replaces bool, err error) {
	info, err := root.Lstat(to.name)
	own, written := w.byPath[to.path()]
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, unwritable(err)
	case info.IsDir():
		return false, errors.New("it is a folder; name a file in it")
	case !written || !own.matches(info, nil):
		return false, errTaken
	}
	return true, nil
}

// check tries what it can of a save, and leaves nothing behind.
func (w *writtenFiles) check(to destination) error {
	root, err := os.OpenRoot(to.root)
	if err != nil {
		return unwritable(err)
	}
	defer func() { _ = root.Close() }()
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, err := w.admits(root, to); err != nil {
		return err
	}
	for folder := filepath.Dir(to.name); ; folder = filepath.Dir(folder) {
		file, name, err := createHidden(root, folder)
		if err == nil {
			return errors.Join(file.Close(), root.Remove(name))
		} else if !errors.Is(err, fs.ErrNotExist) || folder == "." {
			return unwritable(err)
		}
	}
}

// createHidden makes a private file, since a saved page may show a signed-in account.
func createHidden(root *os.Root, folder string) (*os.File, string, error) {
	name := filepath.Join(folder, ".tabwire-"+rand.Text())
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return file, name, err
}

// put saves what write gives, whole or not at all, and returns its size.
func (w *writtenFiles) put(to destination, write func(io.Writer) error) (int64, error) {
	root, err := os.OpenRoot(to.root)
	if err != nil {
		return 0, unwritable(err)
	}
	defer func() { _ = root.Close() }()
	if err := root.MkdirAll(filepath.Dir(to.name), 0o700); err != nil {
		return 0, unwritable(err)
	}
	file, hidden, err := createHidden(root, filepath.Dir(to.name))
	if err != nil {
		return 0, unwritable(err)
	}
	defer func() { _ = root.Remove(hidden) }()
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return 0, unwritable(err)
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	replaces, err := w.admits(root, to)
	if err != nil {
		return 0, err
	}
	// Unlike a rename, a link fails on a name that was taken this instant. Some file systems have no links.
	if !replaces {
		if err = root.Link(hidden, to.name); errors.Is(err, fs.ErrExist) {
			return 0, errTaken
		}
	}
	if replaces || err != nil {
		if err := root.Rename(hidden, to.name); err != nil {
			return 0, unwritable(err)
		}
	}
	info, err := root.Lstat(to.name)
	if err != nil {
		return 0, unwritable(err)
	}
	if w.byPath == nil {
		w.byPath = map[string]upload{}
	}
	w.byPath[to.path()] = upload{info}
	return info.Size(), nil
}
