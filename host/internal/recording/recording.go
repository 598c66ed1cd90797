// Package recording turns what a browser reports of a run into videos and traces
// in the run's record:
//
//	video-1.webm   one for each tab; finished once the record lists it
//	video-1.title  its caption, until then
//	trace-1.zip    one for each segment
//	trace-2.part/  a segment that is not packed yet
//	scratch/       what only the open recording needs
//
// Everything is appended as it arrives, so the same code collects a recording
// after a clean end and after a crash.
package recording

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"tabwire/host/internal/disk"
	"tabwire/host/internal/mask"
	"tabwire/host/internal/recording/trace"
	"tabwire/host/internal/recording/video"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

const (
	scratchDir = "scratch"
	// reserveBytes are given back when the disk fills, so that the record can still say so and close.
	reserveBytes = 256 << 10
)

// recording is one open record's videos and trace.
type recording struct {
	store  *records.Store
	record records.Record
	// traceMaxBytes caps a segment.
	traceMaxBytes int64

	// packing is held while segments are packed, which goes on beside writing.
	packing sync.Mutex

	mu       sync.Mutex
	stopped  bool
	masker   mask.Masker
	trace    *trace.Writer
	segments int
	videos   map[int]*tabVideo
}

type tabVideo struct {
	name, title string
	started     float64
	last        time.Duration
}

func start(store *records.Store, record records.Record, traceMaxBytes int64) *recording {
	r := &recording{store: store, record: record, traceMaxBytes: traceMaxBytes, videos: map[int]*tabVideo{}}
	err := os.MkdirAll(r.path(scratchDir), 0o700)
	if err == nil {
		err = disk.Append(r.path(scratchDir, "reserve"), make([]byte, reserveBytes))
	}
	if err == nil && record.Trace {
		r.trace = trace.NewWriter(r.path(scratchDir, "assets"), traceMaxBytes, &r.masker)
		err = r.nextSegment()
	}
	r.report(err)
	return r
}

func (r *recording) path(names ...string) string {
	return filepath.Join(r.store.Dir(r.record.ID), filepath.Join(names...))
}

func (r *recording) nextSegment() error {
	r.segments++
	title := fmt.Sprintf("%s, trace %d", r.record.ID, r.segments)
	return r.trace.Start(r.path(segmentName(r.segments)), title)
}

func segmentName(number int) string { return fmt.Sprintf("trace-%d%s", number, partSuffix) }

// write records a message, and reports whether that stopped the recording.
func (r *recording) write(m protocol.LinkRecordParams) (justStopped bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return false
	}
	if a := m.Action; a != nil && a.Step != nil {
		r.masker.Follow(a.Op, a.Secret || a.Step.Secret)
	}
	if m.Video != nil && r.record.Video {
		r.report(r.writeFrame(m.Tab, m.Time, *m.Video))
	} else if r.trace != nil {
		r.report(r.trace.Write(m))
	}
	return r.stopped
}

func (r *recording) writeFrame(tab int, at float64, frame protocol.RecordedFrame) error {
	picture, err := base64.StdEncoding.DecodeString(frame.Data)
	if err != nil {
		return err
	}
	var header []byte
	v := r.videos[tab]
	if v == nil {
		if !frame.Key {
			return nil
		}
		if header, err = video.Header(frame.Width, frame.Height); err != nil {
			return err
		}
		v = &tabVideo{name: fmt.Sprintf("video-%d.webm", len(r.videos)+1), started: at, last: -time.Millisecond}
		r.videos[tab] = v
	}
	if frame.Title != "" {
		// A page with no title goes by its address.
		if title := r.masker.URL(frame.Title); title != v.title {
			if err := os.WriteFile(r.path(titleFile(v.name)), []byte(title), 0o600); err != nil {
				return err
			}
			v.title = title
		}
	}
	// Times must rise even when the clock is set back.
	v.last = max(time.Duration(at-v.started)*time.Millisecond, v.last+time.Millisecond)
	cluster, err := video.Encode(video.Frame{Data: picture, Key: frame.Key, At: v.last})
	if err != nil {
		return err
	}
	return disk.Append(r.path(v.name), append(header, cluster...))
}

// report deals with the outcome of a write. Only the disk's errors stop the recording.
func (r *recording) report(err error) {
	if errors.Is(err, trace.ErrTooLarge) {
		notice(r.store, r.record.ID, fmt.Sprintf("Trace %d was dropped because it passed %d MB. "+
			"Export the trace more often, or raise TABWIRE_TRACE_MAX_MB.", r.segments, r.traceMaxBytes>>20))
	} else if diskErr, ok := errors.AsType[*fs.PathError](err); ok {
		r.stopped = true
		_ = os.RemoveAll(r.path(scratchDir))
		notice(r.store, r.record.ID, fmt.Sprintf("Recording stopped because the disk refused it (%v). "+
			"What was recorded until then is kept.", diskErr.Err))
	} else if err != nil {
		slog.Warn("leaving a bad message out of a recording", "record", r.record.ID, "error", err)
	}
}

// exportTrace packs the current segment and starts another. It gives nil when there is nothing to keep.
func (r *recording) exportTrace() (*records.File, error) {
	r.packing.Lock()
	defer r.packing.Unlock()
	r.mu.Lock()
	ended := segmentName(r.segments)
	if !r.stopped {
		r.report(r.nextSegment())
	}
	r.mu.Unlock()
	return collectTrace(r.store, r.record.ID, ended)
}

// finish ends the recording, lists its files in the record, and gives the last segment, if that was kept.
func (r *recording) finish() *records.File {
	r.packing.Lock()
	defer r.packing.Unlock()
	r.mu.Lock()
	if r.trace != nil && !r.stopped {
		r.report(r.trace.Abandon())
	}
	r.stopped = true
	r.mu.Unlock()

	err := os.RemoveAll(r.path(scratchDir))
	last, lastErr := collectTrace(r.store, r.record.ID, segmentName(r.segments))
	if err = errors.Join(err, lastErr, collect(r.store, r.record.ID)); err != nil {
		slog.Warn("collecting a recording", "record", r.record.ID, "error", err)
		notice(r.store, r.record.ID, "Part of the recording could not be saved yet; is the disk full? "+
			"The service tries again every hour, and when it starts.")
	}
	return last
}

func notice(store *records.Store, id, text string) {
	if err := store.Notice(id, text); err != nil {
		slog.Warn("saving a notice", "record", id, "notice", text, "error", err)
	}
}
