package daemon

import (
	"cmp"
	"encoding/json"
	"sync"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/history"
	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

func (s *service) keepHistory() {
	log, err := history.Open(s.config.Paths.State)
	if err != nil {
		s.log.Warn("keeping no history", "error", err)
		return
	}
	s.onStop(func() { _ = log.Close() })
	var warn sync.Once
	s.broker.OnCall(func(done *broker.Finished) {
		if done.Method == protocol.MethodStatus {
			return // It does nothing, and clients poll it.
		}
		if err := log.Append(historyEntry(done)); err != nil {
			warn.Do(func() { s.log.Warn("cannot write the history", "error", err) })
		}
	})
}

func historyEntry(done *broker.Finished) (entry history.Entry, typed []string) {
	entry = history.Entry{
		Time: done.Started, MS: done.Ended.Sub(done.Started).Milliseconds(), Run: done.Run.Name, RunID: done.Run.ID,
		Method: done.Method, Tab: done.TabID, URL: done.URL,
	}
	if done.Browser != nil {
		entry.Browser = done.Browser.Name()
	}
	var ops []protocol.Op
	_, args := protocol.AsTabCall(done.Method, done.Params)
	switch params := args.(type) {
	case *protocol.ActParams:
		ops = params.Ops
	case *protocol.NavigateParams:
		entry.URL = cmp.Or(entry.URL, params.URL)
		typed = mask.Typed(protocol.Op{DialogText: params.DialogText})
	case *protocol.TabsParams:
		entry.Action, entry.Tab = params.Action, cmp.Or(entry.Tab, params.TabID)
	case *protocol.AssertParams:
		var result protocol.AssertResult
		if json.Unmarshal(done.Result, &result) == nil && !result.Pass {
			entry.Failure = protocol.KindAssertFailed
		}
	}
	if done.Err != nil {
		entry.Failure = done.Err.Data.Kind
	}
	if len(ops) == 0 {
		return entry, typed // A navigation's one step would only repeat the call.
	}
	for _, step := range done.Steps {
		entry.Steps = append(entry.Steps, history.Step{Op: step.Op, Target: step.Target, OK: step.OK})
	}
	for _, op := range ops {
		typed = append(typed, mask.Typed(op)...)
	}
	return entry, typed
}
