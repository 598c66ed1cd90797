package recording

import (
	"context"
	"fmt"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// Session is the recording of a headless session, which uses it one call at a time.
type Session struct {
	recorder *Recorder
	browser  *broker.Browser
	run      string
	open     *recording
}

// OpenSession starts to record a session's browser, before its first call.
func (r *Recorder) OpenSession(record records.Record, browser *broker.Browser, run string) *Session {
	open := start(r.store, record, r.traceMaxBytes)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open[source{session: browser}] = open
	return &Session{r, browser, run, open}
}

// ExportTrace ends a segment and starts another. It returns nil for one that was dropped.
func (s *Session) ExportTrace(ctx context.Context) (*protocol.Recording, error) {
	flush(ctx, s.browser, s.run, false)
	file, err := s.open.exportTrace()
	if err != nil {
		return nil, fmt.Errorf("cannot pack the trace (%w); free some disk space, and it is packed when the session closes", err)
	}
	return s.recorder.describe(s.open.record.ID, file), nil
}

// Stop takes the last of what the browser has recorded, before that is killed. It may have died already.
func (s *Session) Stop(ctx context.Context) { flush(ctx, s.browser, s.run, true) }

// Finish completes the files once the browser is gone, and before the record closes.
func (s *Session) Finish() (videos []protocol.Recording, trace *protocol.Recording) {
	r, id := s.recorder, s.open.record.ID
	trace = r.describe(id, s.open.finish())
	r.mu.Lock()
	delete(r.open, source{session: s.browser})
	r.mu.Unlock()
	record, _ := r.store.Get(id)
	for _, video := range record.Videos {
		videos = append(videos, *r.describe(id, &video))
	}
	return videos, trace
}
