package broker

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adrg/xdg"

	"tabwire/host/internal/config"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

// pieceBytes keeps a piece of a file, in base64, within one of Chrome's frames.
const pieceBytes = 512 << 10

var (
	errHidden    = errors.New("a hidden file, or one in a hidden folder, is never uploaded or saved")
	errProtected = errors.New("browser profiles and Tabwire's own data are never uploaded or written to")
)

// upload is a file as it was when a call named it.
type upload struct{ info fs.FileInfo }

// fileRules decide which files a caller may hand to a page, and where it may save one.
type fileRules struct {
	home, cwd string
	// roots have their links followed.
	roots     []string
	protected []string
}

// resolveUploads fills in the call's files and roots, and returns the files that the extension may then read.
func (b *Broker) resolveUploads(caller *Caller, sent *protocol.LinkCall) (map[string]upload, error) {
	ops, count := opsOf(sent.Args), 0
	for _, op := range ops {
		count += len(op.Paths)
		if caller.Run.Token != "" && len(op.Paths) > 0 {
			return nil, protocol.Errorf(protocol.KindUploadRefused,
				"a token reaches no local files, so nothing was done; leave out the upload, or use `tabwire mcp` on this machine")
		}
	}
	if count == 0 {
		return nil, nil
	}
	if count > protocol.MaxUploadFiles {
		return nil, protocol.Errorf(protocol.KindLimit, "a call uploads at most %d files; split it", protocol.MaxUploadFiles)
	}
	rules := b.rulesFor(caller)
	sent.UploadRoots, sent.Files = rules.roots, map[string]protocol.LinkFile{}
	uploads := map[string]upload{}
	for _, op := range ops {
		var total int64
		for _, given := range op.Paths {
			file, info, err := rules.resolve(given)
			if total += file.Size; err == nil && total > protocol.MaxUploadBytes {
				err = fmt.Errorf("an upload is at most %d MB", protocol.MaxUploadBytes>>20)
			}
			if err != nil {
				sent.Files[given] = protocol.LinkFile{Refusal: fmt.Sprintf("cannot upload %.300q: %v", given, err)}
			} else if _, listed := sent.Files[given]; !listed {
				sent.Files[given], uploads[file.Path] = file, upload{info}
			}
		}
	}
	return uploads, nil
}

func (b *Broker) rulesFor(caller *Caller) *fileRules {
	paths := b.config.Paths
	rules := &fileRules{home: paths.Home, cwd: caller.Cwd, protected: []string{paths.State, paths.Data}}
	rules.setRoots(caller.Settings.UploadRoots)
	return rules
}

func (r *fileRules) setRoots(configured []string) {
	candidates := configured
	if configured == nil {
		candidates = []string{r.cwd, os.TempDir(), xdg.UserDirs.Download, xdg.UserDirs.Desktop}
	}
	home, _ := filepath.EvalSymlinks(r.home)
	for _, candidate := range candidates {
		root, err := filepath.EvalSymlinks(candidate)
		if err != nil || !filepath.IsAbs(root) || slices.Contains(r.roots, root) {
			continue
		}
		// A client that happens to start in / or at home must not lay all of it open.
		if configured != nil || root != home && root != filepath.Dir(root) {
			r.roots = append(r.roots, root)
		}
	}
}

func (r *fileRules) resolve(given string) (protocol.LinkFile, fs.FileInfo, error) {
	path, err := r.follow(given)
	if err != nil {
		return protocol.LinkFile{}, nil, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return protocol.LinkFile{}, nil, unreadable(err)
	case !info.Mode().IsRegular():
		return protocol.LinkFile{}, nil, errors.New("it is not a regular file")
	case r.isProtected(path):
		return protocol.LinkFile{}, nil, errProtected
	}
	file, err := os.Open(path)
	if err != nil {
		return protocol.LinkFile{}, nil, unreadable(err)
	}
	_ = file.Close()
	name := filepath.Base(given)
	mimeType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(name)), ";")
	return protocol.LinkFile{Path: path, Name: name, Size: info.Size(), MimeType: mimeType}, info, nil
}

// follow makes a path absolute, follows its links and holds it to the roots.
func (r *fileRules) follow(given string) (string, error) {
	path, err := r.absolute(given)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", unreadable(err)
	}
	_, err = r.rootOf(resolved)
	return resolved, err
}

func (r *fileRules) absolute(given string) (string, error) {
	path := endpoint.ExpandHome(given, r.home)
	if !filepath.IsAbs(path) {
		if r.cwd == "" {
			return "", errors.New("this client gave no working directory; give an absolute path")
		}
		// Not filepath.Join, which would drop "link/.." where the system follows the link first.
		path = r.cwd + string(filepath.Separator) + path
	}
	if isHidden(given) {
		return "", errHidden
	}
	return path, nil
}

// rootOf finds the root that holds a path with no links in it.
func (r *fileRules) rootOf(resolved string) (string, error) {
	if isHidden(resolved) {
		return "", errHidden
	}
	i := slices.IndexFunc(r.roots, func(root string) bool { return config.Within(root, resolved) })
	if i < 0 {
		return "", fmt.Errorf("it is outside the upload roots %q; the user can add its folder to TABWIRE_UPLOAD_ROOTS", r.roots)
	}
	return r.roots[i], nil
}

func unreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such file")
	}
	if inner := errors.Unwrap(err); inner != nil {
		err = inner // The path is in the refusal already.
	}
	return fmt.Errorf("it cannot be read: %w", err)
}

func isHidden(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(segment string) bool {
		return strings.HasPrefix(segment, ".") && segment != "." && segment != ".."
	})
}

// isProtected compares folders by identity, since names may differ in letter case alone.
func (r *fileRules) isProtected(path string) bool {
	var protected []fs.FileInfo
	for _, folder := range r.protected {
		if info, err := os.Stat(folder); err == nil {
			protected = append(protected, info)
		}
	}
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		info, err := os.Stat(folder)
		if err != nil || slices.ContainsFunc(protected, func(ours fs.FileInfo) bool { return os.SameFile(ours, info) }) {
			return true
		}
		if holdsProfiles(folder) {
			return true
		}
	}
	return false
}

// holdsProfiles knows a browser's user-data folder by what is in it, since it may be anywhere. A new one has only
// our manifest, and on Windows it never has that.
func holdsProfiles(folder string) bool {
	marks := []string{"Local State", "profiles.ini", "cookies.sqlite", filepath.Join("NativeMessagingHosts", protocol.HostName+".json")}
	return slices.ContainsFunc(marks, func(mark string) bool {
		info, err := os.Stat(filepath.Join(folder, mark))
		return err == nil && !info.IsDir()
	})
}

// readFile serves only what a call in flight on this link listed, and only while it is the file that was checked.
func (l *link) readFile(params protocol.LinkReadParams) (protocol.LinkReadResult, error) {
	var listed upload
	if files := l.flightOf(params.Call).files; files != nil {
		files.mu.Lock()
		listed = files.uploads[params.Path]
		files.mu.Unlock()
	}
	if listed.info == nil {
		return protocol.LinkReadResult{}, protocol.Errorf(protocol.KindUploadRefused, "no call in flight lists %.300q", params.Path)
	}
	piece, err := listed.read(params.Path, params.Offset)
	if err != nil {
		return protocol.LinkReadResult{}, protocol.Errorf(protocol.KindUploadRefused, "cannot upload %q: %v", params.Path, err)
	}
	return protocol.LinkReadResult{Data: base64.StdEncoding.EncodeToString(piece)}, nil
}

func (u upload) read(path string, offset int64) ([]byte, error) {
	changed := errors.New("it changed during the call; try again once it is written")
	// Looking first avoids opening a pipe that was put in its place, which would never return.
	if !u.matches(os.Stat(path)) {
		return nil, changed
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer func() { _ = file.Close() }()
	if !u.matches(file.Stat()) {
		return nil, changed
	}
	if offset < 0 || offset > u.info.Size() {
		return nil, fmt.Errorf("it has no byte %d", offset)
	}
	piece := make([]byte, min(pieceBytes, u.info.Size()-offset))
	if _, err := io.ReadFull(io.NewSectionReader(file, offset, int64(len(piece))), piece); err != nil {
		return nil, changed
	}
	return piece, nil
}

func (u upload) matches(info fs.FileInfo, err error) bool {
	return err == nil && os.SameFile(u.info, info) && info.Size() == u.info.Size() && info.ModTime().Equal(u.info.ModTime())
}
