// Package ui serves the page of browser sessions, the links to recordings, and the trace viewer.
//
//	/ui/HALF/…                  the pages; the other half of their credential is a cookie
//	/recordings/ID/KEY/NAME     one video, trace or saved file
//	/traces/ID/KEY/NAME         the way from a trace's link into the viewer
//	/viewer/KEY/…               Playwright's files, on an origin of their own
package ui

import (
	"cmp"
	"context"
	"io/fs"
	"net/http"
	"time"

	"tabwire/host/internal/records"
	"tabwire/host/internal/web"
	"tabwire/protocol"
)

// Options are what the site needs of the service.
type Options struct {
	Server    *web.Server
	Records   *records.Store
	Retention time.Duration
	// KeyFile keeps what links to recordings need to outlive the service.
	KeyFile string
	// Viewer gives the trace viewer's files, or nil in a build without them.
	Viewer func() fs.FS
	// Picture shows the tab that the agent of an open record is in.
	Picture func(context.Context, records.Record) (protocol.LinkPictureResult, error)
	// Close ends an open session or run, and returns when its record has closed.
	Close func(records.Record) error
	// SessionsOf counts the open sessions of a run, by its record's RunKey.
	SessionsOf func(run string) int
	Agents     Pauser
}

// Site is everything that the service serves to people.
type Site struct {
	Options
	keys      *keyring
	door      *door
	sightings sightings
}

// New mounts the site on the server, which need not be listening yet.
func New(options Options) *Site {
	s := &Site{Options: options, keys: &keyring{path: options.KeyFile}, door: newDoor()}
	s.sightings.byID = map[string]sighting{}
	mount := func(pattern string, handler http.HandlerFunc) { s.Server.Handle(pattern, private(handler)) }
	home := s.door.home
	mount("GET /{$}", askToSignIn)
	mount("/ui/", askToSignIn)
	mount("GET "+home+"{$}", s.door.guard(s.serveList))
	mount("GET "+home+"notices", s.door.guard(s.serveNotices))
	mount("GET "+home+"sessions/{id}", s.door.guard(s.withRecord(s.serveRecord)))
	mount("GET "+home+"sessions/{id}/picture", s.door.guard(s.servePicture))
	mount("GET "+home+"sessions/{id}/frame", s.door.guard(s.serveFrame))
	mount("POST "+home+"sessions/{id}/close", s.door.guard(s.withRecord(s.closeRecord)))
	mount("POST "+home+"sessions/{id}/delete", s.door.guard(s.withRecord(s.deleteRecord)))
	mount("POST "+home+"pause", s.door.guard(s.servePause(Pauser.Pause)))
	mount("POST "+home+"resume", s.door.guard(s.servePause(Pauser.Resume)))
	mount("GET "+filePrefix+"{id}/{key}/{name...}", s.withRecording(serveRecording))
	mount("GET "+tracePrefix+"{id}/{key}/{name...}", s.withRecording(s.enterViewer))
	mount("GET /viewer/{key}/{name...}", s.serveViewer)
	return s
}

// SignInLink gives a link that lets a browser in to the pages. A life of zero is the longest.
func (s *Site) SignInLink(once bool, life time.Duration) (string, error) {
	origin, err := s.origin()
	if err != nil {
		return "", err
	}
	return origin + s.door.invite(once, cmp.Or(life, protocol.UILinkLife)), nil
}

// RecordingLink gives a link that plays one video or shows one trace, for as long as that is kept.
func (s *Site) RecordingLink(id, name string) (string, error) {
	origin, err := s.origin()
	if err != nil {
		return "", err
	}
	if isTrace(name) {
		return origin + s.recordingPath(tracePrefix, id, name), nil
	}
	return origin + s.recordingPath(filePrefix, id, name), nil
}

// Resume listens where earlier services did, if any gave out a link.
func (s *Site) Resume() error {
	ports, err := s.keys.load()
	if err != nil || ports == nil {
		return err
	}
	s.Server.ReturnTo(ports)
	_, err = s.origin()
	return err
}

func (s *Site) origin() (string, error) {
	addr, err := s.Server.Listen()
	if err != nil {
		return "", err
	}
	if err := s.keys.prepare(addr.Port()); err != nil {
		return "", err
	}
	return s.Server.Origin()
}

// private sets the strictest headers. A handler loosens those that it must.
func private(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		// Paths hold credentials. With no-referrer, forms would be posted with the Origin "null".
		header.Set("Referrer-Policy", "strict-origin")
		next.ServeHTTP(w, r)
	})
}
