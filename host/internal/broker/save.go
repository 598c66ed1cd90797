package broker

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tabwire/host/internal/rows"
	"tabwire/protocol"
)

// converters make a file, by its ending, of what an op streamed. Any other file is saved as it came.
var converters = map[string]func(dst io.Writer, spool io.ReadSeeker) error{
	".csv":  rows.WriteCSV,
	".json": rows.WriteJSON,
}

// Keeper holds the files of a caller that reaches no local ones.
type Keeper interface {
	// Folder is where they go. It fails if there is no room for another of this size.
	Folder(size int64) (string, error)
	// Keep lists a file that is now in the folder, and returns its link.
	Keep(name string, size int64) (string, error)
}

// callFiles are the files that one call in flight may read and write.
type callFiles struct {
	broker *Broker
	call   *Call
	ops    []protocol.Op

	mu sync.Mutex
	// uploads are keyed by their resolved paths.
	uploads map[string]upload
	draft   *draft
	ended   bool
}

// draft is a file on its way from the extension. It waits in the state folder, where no one sees it half written.
type draft struct {
	given string
	spool *os.File
	size  int64
}

// filesOf checks the paths that a call names, before any op runs. It returns nil if there are none.
func (b *Broker) filesOf(call *Call, sent *protocol.LinkCall) (*callFiles, error) {
	files := &callFiles{broker: b, call: call, ops: opsOf(sent.Args)}
	if !slices.ContainsFunc(files.ops, func(op protocol.Op) bool { return len(op.Paths) > 0 || op.Path.File != "" }) {
		return nil, nil
	}
	var err error
	if files.uploads, err = b.resolveUploads(call.Caller, sent); err != nil {
		return nil, err
	}
	for _, op := range files.ops {
		given := op.Path.File
		if given == "" {
			continue
		}
		if rule, _ := protocol.LookupOp(op.Op); !slices.Contains(rule.Saves, endingOf(given)) {
			return nil, protocol.Errorf(protocol.KindInvalidParams,
				"the path of %s must end in %s, and %.300q does not; no op ran", op.Op, strings.Join(rule.Saves, " or "), given)
		}
		to, err := files.destinationOf(given, 0)
		if err == nil {
			err = call.Run.written.check(to)
		}
		if err != nil {
			return nil, saveRefused(given, fmt.Errorf("%w. No op ran", err))
		}
	}
	return files, nil
}

func endingOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func saveRefused(given string, why error) error {
	return protocol.Errorf(protocol.KindSaveRefused, "cannot save %.300q: %v", given, why)
}

func (f *callFiles) destinationOf(given string, size int64) (destination, error) {
	if f.call.Run.Token == "" {
		return f.broker.rulesFor(f.call.Caller).destinationOf(given)
	}
	if f.call.Keeper == nil {
		return destination{}, errors.New("a token reaches no local files")
	}
	folder, err := f.call.Keeper.Folder(size)
	if err != nil {
		return destination{}, err
	}
	return destinationIn(folder, given)
}

// writeFile takes only what a call in flight on this link named.
func (l *link) writeFile(piece protocol.LinkWriteParams) (protocol.LinkWriteResult, error) {
	result, err := protocol.LinkWriteResult{}, errUnlisted
	if files := l.flightOf(piece.Call).files; files != nil {
		result, err = files.write(piece)
	}
	if err != nil {
		return result, saveRefused(piece.Path, err)
	}
	return result, nil
}

var errUnlisted = errors.New("no call in flight names it")

func (f *callFiles) write(piece protocol.LinkWriteParams) (result protocol.LinkWriteResult, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ended || piece.Path == "" || !slices.ContainsFunc(f.ops, func(op protocol.Op) bool { return op.Path.File == piece.Path }) {
		return result, errUnlisted
	}
	if err = f.add(piece); err == nil && piece.Last {
		result, err = f.commit()
	}
	if err != nil || piece.Last {
		f.dropDraft()
	}
	return result, err
}

func (f *callFiles) add(piece protocol.LinkWriteParams) error {
	if piece.Offset == 0 {
		f.dropDraft()
		spool, err := os.CreateTemp(f.broker.config.Paths.State, "draft-")
		if err != nil {
			return unwritable(err)
		}
		// With no name it cannot outlast a killed service. Windows refuses, and there dropDraft removes it.
		_ = os.Remove(spool.Name())
		f.draft = &draft{given: piece.Path, spool: spool}
	}
	d := f.draft
	if d == nil || d.given != piece.Path || d.size != piece.Offset {
		return errors.New("a piece of it was lost; try again")
	}
	if d.size += int64(len(piece.Data)); d.size > protocol.MaxSavedBytes {
		return fmt.Errorf("a saved file is at most %d MB; save a part at a time", protocol.MaxSavedBytes>>20)
	}
	if _, err := d.spool.Write(piece.Data); err != nil {
		return unwritable(err)
	}
	return nil
}

// commit applies the rules again, since the disk may have changed while the batch ran.
func (f *callFiles) commit() (protocol.LinkWriteResult, error) {
	var result protocol.LinkWriteResult
	to, err := f.destinationOf(f.draft.given, f.draft.size)
	if err != nil {
		return result, err
	}
	size, err := f.call.Run.written.put(to, f.draft.writeTo)
	if err != nil {
		return result, err
	}
	if result.File = (&protocol.SavedFile{Size: size}); f.call.Run.Token != "" {
		result.File.URL, err = f.call.Keeper.Keep(filepath.ToSlash(to.name), size)
		return result, err
	}
	again := protocol.LinkCall{Args: &protocol.ActParams{Ops: f.ops}}
	f.uploads, err = f.broker.resolveUploads(f.call.Caller, &again)
	result.File.Path, result.Uploads = to.path(), again.Files
	return result, err
}

func (d *draft) writeTo(file io.Writer) error {
	if _, err := d.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	convert := converters[endingOf(d.given)]
	if convert == nil {
		_, err := io.Copy(file, d.spool)
		return err
	}
	buffered := bufio.NewWriter(file)
	if err := convert(buffered, d.spool); err != nil {
		return err
	}
	return buffered.Flush()
}

func (f *callFiles) dropDraft() {
	if f.draft != nil {
		_ = f.draft.spool.Close()
		_ = os.Remove(f.draft.spool.Name())
		f.draft = nil
	}
}

// end waits for a file that is being put in place, so that none appears after its call was answered.
func (f *callFiles) end() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ended = true
	f.dropDraft()
}
