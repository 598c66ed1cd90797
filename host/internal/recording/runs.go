package recording

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// beginRun opens a record when a recorded run first turns to the user's browser.
func (r *Recorder) beginRun(call *broker.Call, browser *broker.Browser) {
	if !call.Trace && !call.Video {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	select {
	case <-call.Run.Done():
		return
	default:
	}
	run := call.Run.ID
	if r.browsers[run] == nil {
		record, err := r.store.Create(records.Record{
			Kind: records.KindRun, Owner: records.AccountOwner(), Run: call.Run.Name, RunKey: run,
			Trace: call.Trace, Video: call.Video,
		})
		if err != nil {
			slog.Warn("cannot record a run", "run", call.Run.Name, "error", err)
			return
		}
		r.open[source{run: run}] = start(r.store, record, r.traceMaxBytes)
	}
	if !slices.Contains(r.browsers[run], browser) {
		r.browsers[run] = append(r.browsers[run], browser)
	}
}

// noteCall adds a call in the user's browser to its run's record.
func (r *Recorder) noteCall(call *broker.Finished) {
	if call.Browser == nil || call.Browser.IsSession() || call.Method == protocol.MethodStatus {
		return
	}
	open := r.find(source{run: call.Run.ID})
	if open == nil {
		return
	}
	action := records.Action{
		Tool: call.Method, Started: call.Started, Ended: call.Ended, Args: call.Params,
		Steps: call.Steps, TabID: call.TabID, URL: call.URL, Title: call.Title,
	}
	if batch, ok := call.Params.(*protocol.ActParams); ok {
		action.Ops = batch.Ops
	}
	if call.Err != nil {
		action.Error, action.ErrorKind = call.Err.Message, call.Err.Data.Kind
	}
	if err := r.store.Append(open.record.ID, action); err != nil {
		slog.Warn("cannot record an action", "record", open.record.ID, "error", err)
	}
}

func (r *Recorder) endRun(run string, reason records.Reason) {
	r.mu.Lock()
	browsers, open := r.browsers[run], r.open[source{run: run}]
	delete(r.browsers, run)
	r.mu.Unlock()
	if browsers == nil {
		return
	}
	for _, browser := range browsers {
		flush(context.Background(), browser, run, true)
	}
	open.finish()
	r.mu.Lock()
	delete(r.open, source{run: run})
	r.mu.Unlock()
	if _, err := r.store.Close(open.record.ID, reason); err != nil {
		slog.Warn("cannot close a record", "record", open.record.ID, "error", err)
	}
}

// Stop finishes the recordings of runs in the user's browser. Sessions finish theirs as they close.
func (r *Recorder) Stop() {
	r.mu.Lock()
	runs := slices.Collect(maps.Keys(r.browsers))
	r.mu.Unlock()
	var ending sync.WaitGroup
	for _, run := range runs {
		ending.Go(func() { r.endRun(run, records.ReasonServiceStopped) })
	}
	ending.Wait()
}
