package daemon

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/headless"
	"tabwire/host/internal/recording"
	"tabwire/host/internal/records"
	"tabwire/host/internal/web"
	"tabwire/host/internal/web/ui"
	"tabwire/host/internal/web/viewer"
	"tabwire/protocol"
)

func (s *service) serveUI(server *web.Server, store *records.Store, manager *headless.Manager, recordings *recording.Recorder) {
	site := ui.New(ui.Options{
		Server: server, Records: store, Retention: s.config.Retention,
		KeyFile: filepath.Join(s.config.Paths.State, "links.json"),
		Viewer:  viewer.Files, Agents: s.broker, SessionsOf: manager.CountOf,
		Picture: func(ctx context.Context, record records.Record) (protocol.LinkPictureResult, error) {
			if record.Kind == records.KindSession {
				return manager.Picture(ctx, record.ID)
			}
			return s.broker.Picture(ctx, record.RunKey)
		},
		Close: func(record records.Record) error {
			by := records.AccountOwner() + ", on the sessions page"
			if record.Kind == records.KindSession {
				return manager.Close(record.ID, by)
			}
			run := s.broker.RunByID(record.RunKey)
			if run == nil {
				return errors.New("the run has just ended, or belongs to a service on another socket")
			}
			s.broker.CloseRun(run, by)
			return nil
		},
	})
	recordings.SetURL(func(id, name string) string {
		link, err := site.RecordingLink(id, name)
		if err != nil {
			s.log.Warn("cannot make a link to a recording", "error", err)
		}
		return link
	})
	s.broker.Handle(protocol.MethodUILink, func(_ context.Context, call *broker.Call) (any, error) {
		params := call.Params.(*protocol.UILinkParams)
		link, err := site.SignInLink(params.Once, time.Duration(params.LifeMS)*time.Millisecond)
		return protocol.UILinkResult{Text: link, URL: link}, err
	})
	if err := site.Resume(); err != nil {
		s.log.Warn("earlier links to recordings will not work", "error", err)
	}
}
