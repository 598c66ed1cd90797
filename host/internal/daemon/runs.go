package daemon

import (
	"context"
	"fmt"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/recording"
	"tabwire/protocol"
)

func (s *service) serveRuns(recordings *recording.Recorder) {
	s.broker.Handle(protocol.MethodRunLimit, func(_ context.Context, call *broker.Call) (any, error) {
		call.LimitOthers(call.Params.(*protocol.RunLimitParams).Tools)
		return protocol.TextResult{Text: fmt.Sprintf("others in the run %q are held to those tools", call.Run.Name)}, nil
	})
	s.broker.Handle(protocol.MethodSessionsLinks, func(_ context.Context, call *broker.Call) (any, error) {
		id := call.Params.(*protocol.SessionsCloseParams).Session
		kept, err := recordings.OfRecord(id)
		if err != nil {
			return nil, protocol.Errorf(protocol.KindNoSession, "%.40q: %v; `tabwire sessions` lists the sessions", id, err)
		}
		return protocol.RunEndResult{Text: fmt.Sprintf("%s has %d recordings", id, len(kept)), Recordings: kept}, nil
	})
	s.broker.Handle(protocol.MethodRunEnd, func(_ context.Context, call *broker.Call) (any, error) {
		s.broker.EndRun(call.Run)
		kept, err := recordings.OfRun(call.Run.ID)
		return protocol.RunEndResult{Text: fmt.Sprintf("the run %q has ended", call.Run.Name), Recordings: kept}, err
	})
}
