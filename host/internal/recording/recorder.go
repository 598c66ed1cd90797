package recording

import (
	"context"
	"encoding/json"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// flushTimeout is how long a browser has to hand over what it has recorded.
const flushTimeout = 10 * time.Second

// Recorder records the sessions and runs that ask for it.
type Recorder struct {
	store         *records.Store
	traceMaxBytes int64
	url           func(id, name string) string

	mu   sync.Mutex
	open map[source]*recording
	// browsers are those that each recorded run has driven, by the run's id.
	browsers map[string][]*broker.Browser
	// entries are those of the calls in flight in the user's browsers.
	entries map[*broker.Call]*records.Entry
}

// source is what a recording is of: a session's browser, or a run in any of the user's.
type source struct {
	session *broker.Browser
	run     string
}

func sourceOf(browser *broker.Browser, run string) source {
	if browser.IsSession() {
		return source{session: browser}
	}
	return source{run: run}
}

// New makes a recorder that listens to the broker's browsers and runs.
func New(b *broker.Broker, store *records.Store, traceMaxBytes int64) *Recorder {
	r := &Recorder{
		store: store, traceMaxBytes: traceMaxBytes, url: func(_, _ string) string { return "" },
		open: map[source]*recording{}, browsers: map[string][]*broker.Browser{}, entries: map[*broker.Call]*records.Entry{},
	}
	b.OnNotice(protocol.LinkRecord, r.receive)
	b.OnForward(r.beginCall)
	b.OnCall(r.endCall)
	b.OnRefused(r.noteRefused)
	b.OnRunEnd(func(run *broker.Run) { r.endRun(run.ID, EndOf(run), run.ClosedBy()) })
	return r
}

// EndOf is the reason for closing the records of a run that has ended.
func EndOf(run *broker.Run) records.Reason {
	if run.EndedByUser() {
		return records.ReasonUser
	}
	return records.ReasonRunEnded
}

// SetURL sets what gives a record's file its link. It is for setting up, before the first call.
func (r *Recorder) SetURL(url func(id, name string) string) { r.url = url }

// Link opens one file of a record. It is empty if none can be made.
func (r *Recorder) Link(id, name string) string { return r.url(id, name) }

func (r *Recorder) describe(id string, file *records.File) *protocol.Recording {
	if file == nil {
		return nil
	}
	return &protocol.Recording{Path: filepath.Join(r.store.Dir(id), file.Name), URL: r.url(id, file.Name)}
}

// OfRun lists the finished recordings of a run and of its sessions, oldest first.
func (r *Recorder) OfRun(run string) ([]protocol.RunRecording, error) {
	list, err := r.store.List()
	found := []protocol.RunRecording{}
	for _, record := range slices.Backward(list) {
		if record.RunKey == run {
			found = append(found, r.finished(record)...)
		}
	}
	return found, err
}

// OfRecord lists the finished recordings of one record.
func (r *Recorder) OfRecord(id string) ([]protocol.RunRecording, error) {
	record, err := r.store.Get(id)
	return r.finished(record), err
}

func (r *Recorder) finished(record records.Record) []protocol.RunRecording {
	found := []protocol.RunRecording{}
	add := func(kind string, files []records.File) {
		for _, file := range files {
			found = append(found, protocol.RunRecording{Kind: kind, Record: record.ID, Recording: *r.describe(record.ID, &file)})
		}
	}
	add("video", record.Videos)
	add("trace", record.Traces)
	return found
}

func (r *Recorder) find(of source) *recording {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open[of]
}

func (r *Recorder) receive(from *broker.Browser, params json.RawMessage) {
	var message protocol.LinkRecordParams
	if err := json.Unmarshal(params, &message); err != nil {
		slog.Warn("a browser sent a bad piece of a recording", "error", err)
		return
	}
	if open := r.find(sourceOf(from, message.Run)); open != nil && open.write(message) {
		// The disk has failed, so the browser can save its effort.
		go flush(context.Background(), from, message.Run, true)
	}
}

// flush returns once all that the browser has recorded of a run is written, or the browser is gone.
func flush(ctx context.Context, browser *broker.Browser, run string, stop bool) {
	ctx, cancel := context.WithTimeout(ctx, flushTimeout)
	defer cancel()
	if err := browser.Call(ctx, protocol.LinkRecordFlush, protocol.LinkRecordFlushParams{Run: run, Stop: stop}, nil); err != nil {
		slog.Debug("a browser did not hand over the end of its recording", "error", err)
	}
	_ = browser.Flush(ctx)
}
