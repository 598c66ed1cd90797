package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"tabwire/extension"
	"tabwire/host/internal/broker"
	"tabwire/host/internal/config"
	"tabwire/host/internal/headless"
	"tabwire/host/internal/pdftext"
	"tabwire/host/internal/recording"
	"tabwire/host/internal/records"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

type service struct {
	// ctx ends when the service begins to stop.
	ctx    context.Context
	config config.Config
	broker *broker.Broker
	log    *slog.Logger
	// ready is closed once every part has started, and calls may be made.
	ready chan struct{}
	// stop ends ctx.
	stop  context.CancelCauseFunc
	stops []func()
}

// start builds the service, before the first connection is served.
func (s *service) start() error {
	var err error
	s.broker, err = broker.New(broker.Options{
		Config: s.config, Log: s.log, ExtensionBuild: extension.Build(), LinkProtocol: extension.Protocol(),
		ReadPDF: pdftext.NewReader(s.config.Paths.State).Read,
	})
	if err != nil {
		return err
	}
	if err := s.serveControl(); err != nil {
		return err
	}
	server, err := s.serveHTTP()
	if err != nil {
		return err
	}
	store := records.For(s.config.Paths)
	recovered, err := store.Recover()
	if err != nil {
		s.log.Warn("cannot close the records of a killed service", "error", err)
	}
	sessions := headless.New(headless.Options{
		Config: s.config, Broker: s.broker, Records: store, Log: s.log, ServicePorts: server.Ports,
	})
	sessions.NoteKilled(recovered)
	sessions.ClearProfiles(s.ctx)
	s.onStop(sessions.Stop)

	recorder := recording.New(s.broker, store, s.config.TraceMaxBytes)
	sessions.Recorder = recorder
	var tidying sync.WaitGroup
	tidying.Go(func() { recording.KeepTidy(s.ctx, store, s.config.Retention) })
	s.onStop(tidying.Wait)
	s.onStop(recorder.Stop)

	s.keepHistory()
	s.serveRuns(recorder)
	s.serveUI(server, store, sessions, recorder)
	go returnMemory(s.ctx.Done())
	return s.followUpgrades()
}

// onStop runs when the service stops, latest first. New calls are refused by then, but browsers are still connected.
func (s *service) onStop(stop func()) { s.stops = append(s.stops, stop) }

func (s *service) stopParts() {
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
}

func (s *service) serveControl() error {
	info, err := s.describe()
	s.broker.Handle(protocol.MethodServiceInfo, func(context.Context, *broker.Call) (any, error) {
		now := info
		now.Load, now.Paused = s.broker.Load(), s.broker.Paused()
		return now, nil
	})
	s.broker.Handle(protocol.MethodPause, func(context.Context, *broker.Call) (any, error) {
		return protocol.TextResult{Text: "Every run and session is paused. `tabwire resume` lets them go on."}, s.broker.Pause()
	})
	s.broker.Handle(protocol.MethodShutdown, func(context.Context, *broker.Call) (any, error) {
		s.stop(nil)
		return protocol.TextResult{Text: "the service is stopping"}, nil
	})
	return err
}

// describe reads the executable now, since an upgrade may replace it under the running service.
func (s *service) describe() (protocol.ServiceInfo, error) {
	info := protocol.ServiceInfo{
		PID: os.Getpid(), Version: protocol.Version, ExtensionBuild: extension.Build(),
		Socket: s.config.Paths.Socket, StartedAt: time.Now().Format(time.RFC3339),
	}
	var err error
	if info.Executable, err = os.Executable(); err == nil {
		info.Build, err = endpoint.BuildOf(info.Executable)
	}
	info.Text = fmt.Sprintf("Tabwire %s (build %s) runs as process %d from %s, on %s",
		info.Version, info.Build, info.PID, info.Executable, info.Socket)
	return info, err
}
