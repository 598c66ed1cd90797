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

// recordingOf gives a run's recording, and opens it if the caller asks for one. It needs r.mu.
func (r *Recorder) recordingOf(caller *broker.Caller) *recording {
	run := caller.Run
	if open := r.open[source{run: run.ID}]; open != nil || !caller.Trace && !caller.Video {
		return open
	}
	select {
	case <-run.Done():
		return nil
	default:
	}
	record, err := r.store.Create(records.Record{
		Kind: records.KindRun, Owner: records.AccountOwner(), Run: run.Name, RunKey: run.ID, Trace: caller.Trace, Video: caller.Video,
	})
	if err != nil {
		slog.Warn("cannot record a run", "run", run.Name, "error", err)
		return nil
	}
	r.open[source{run: run.ID}], r.browsers[run.ID] = start(r.store, record, r.traceMaxBytes), []*broker.Browser{}
	return r.open[source{run: run.ID}]
}

// beginCall writes the start of a recorded run's call in the user's browser.
func (r *Recorder) beginCall(call *broker.Call, browser *broker.Browser) {
	r.mu.Lock()
	defer r.mu.Unlock()
	open := r.recordingOf(call.Caller)
	if open == nil {
		return
	}
	if browsers := r.browsers[call.Run.ID]; browsers != nil && !slices.Contains(browsers, browser) {
		r.browsers[call.Run.ID] = append(browsers, browser)
	}
	action := records.Action{Tool: call.Method, Started: call.Started, Args: call.Params}
	if batch, ok := call.Params.(*protocol.ActParams); ok {
		action.Ops = batch.Ops
	}
	r.entries[call] = r.store.Begin(open.record.ID, action)
	call.Progress = r.entries[call].Progress
}

func (r *Recorder) endCall(call *broker.Finished) {
	r.mu.Lock()
	entry := r.entries[call.Call]
	delete(r.entries, call.Call)
	r.mu.Unlock()
	result := records.Action{Ended: call.Ended, Steps: call.Steps, TabID: call.TabID, URL: call.URL, Title: call.Title}
	if call.Err != nil {
		result.Error, result.ErrorKind = call.Err.Message, call.Err.Data.Kind
	}
	if call.Cancelled {
		result.ErrorKind = protocol.KindCancelled
	}
	entry.End(result)
}

func (r *Recorder) noteRefused(call broker.Refused) {
	if call.Method.Family != protocol.FamilyTabs {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if open := r.recordingOf(call.Caller); open != nil {
		r.store.Append(open.record.ID, records.RefusedCall(call.Method.Name, call.Params, call.Err))
	}
}

func (r *Recorder) endRun(run string, reason records.Reason, by string) {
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
	if _, err := r.store.Close(open.record.ID, reason, by); err != nil {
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
		ending.Go(func() { r.endRun(run, records.ReasonServiceStopped, "") })
	}
	ending.Wait()
}
