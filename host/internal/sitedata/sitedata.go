// Package sitedata gives a running Chromium what sites had stored, and reads back what they change.
//
// It works over the browser's DevTools pipe, apart from the extension and its tabs. Cookies go in at once. An origin's
// storage goes in while its first document is held back, so a profile costs only for the sites that are visited.
package sitedata

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"tabwire/host/internal/launcher"
	"tabwire/host/internal/profiles"
)

const (
	// patience bounds the work on one origin.
	patience = 30 * time.Second
	// linger is how long an origin is still read after its last page has gone, which may write as it goes.
	linger = 2 * time.Second
	// atOnce bounds the renderers that one reading starts.
	atOnce = 4
)

type args = map[string]any

// Sites is the data of every site in one browser.
type Sites struct {
	browser *launcher.Browser
	notify  func(string)
	// blankPath is answered, on any origin, with an empty page.
	blankPath string
	noTabs    chan struct{}

	mu      sync.Mutex
	origins map[string]*origin
	// tabs holds the origins of each tab's page and of its frames of the same site, by DevTools session.
	tabs map[string]map[string]bool
}

// Restore gives the state to a browser that has shown no site yet. Notify hears of what cannot be restored or read.
func Restore(ctx context.Context, browser *launcher.Browser, state profiles.State, notify func(string)) (*Sites, error) {
	s := &Sites{
		browser: browser, notify: notify, blankPath: "/" + rand.Text(), noTabs: make(chan struct{}, 1),
		origins: map[string]*origin{}, tabs: map[string]map[string]bool{},
	}
	for _, saved := range state.Origins {
		s.originOf(saved.Origin).unrestored.Store(&saved)
	}
	browser.Listen(s.hear)
	tabs := []args{{"type": "page"}}
	err := s.send(ctx, "",
		command{"Fetch.enable", args{"patterns": []args{{"resourceType": "Document"}}}},
		command{"Target.setDiscoverTargets", args{"discover": true, "filter": tabs}},
		command{"Target.setAutoAttach", args{"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true, "filter": tabs}},
	)
	if err == nil {
		err = s.setCookies(ctx, state.Cookies)
	}
	return s, err
}

type command struct {
	method string
	params args
}

func (s *Sites) send(ctx context.Context, session string, commands ...command) error {
	for _, c := range commands {
		if err := s.browser.Call(ctx, session, c.method, c.params, nil); err != nil {
			return err
		}
	}
	return nil
}

// originOf needs s.mu.
func (s *Sites) originOf(name string) *origin {
	if s.origins[name] == nil {
		s.origins[name] = &origin{sites: s, name: name}
	}
	return s.origins[name]
}

type frame struct{ ParentID, SecurityOrigin string }

func (s *Sites) hear(event launcher.Event) {
	var params struct {
		SessionID, RequestID, Origin string
		Request                      struct{ URL string }
		TargetInfo                   struct{ Type, URL string }
		Frame                        frame
	}
	if json.Unmarshal(event.Params, &params) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, isTab := s.tabs[params.SessionID]
	switch event.Method {
	case "Fetch.requestPaused":
		name, _ := profiles.OriginOf(params.Request.URL)
		go s.admit(params.RequestID, params.Request.URL == name+s.blankPath, s.origins[name])
	case "Target.attachedToTarget":
		if params.TargetInfo.Type == "page" {
			s.tabs[params.SessionID] = map[string]bool{}
			go s.followTab(params.SessionID)
		}
	case "Target.detachedFromTarget":
		if delete(s.tabs, params.SessionID); isTab && len(s.tabs) == 0 && len(s.noTabs) == 0 {
			s.noTabs <- struct{}{}
		}
	case "Target.targetInfoChanged":
		// A new tab's first page may have come and gone before the tab is followed.
		s.noteShown("", params.TargetInfo.URL)
	case "Page.frameNavigated":
		if params.Frame.ParentID == "" {
			clear(s.tabs[event.SessionID])
		}
		s.noteShown(event.SessionID, params.Frame.SecurityOrigin)
	case "Storage.indexedDBContentUpdated", "Storage.indexedDBListUpdated":
		if name, ok := profiles.OriginOf(params.Origin); ok {
			s.originOf(name).written.Store(true)
		}
	}
}

// noteShown needs s.mu.
func (s *Sites) noteShown(tab, address string) {
	name, ok := profiles.OriginOf(address)
	if !ok {
		return
	}
	s.originOf(name).shown = time.Now()
	if shown := s.tabs[tab]; shown != nil {
		shown[name] = true
	}
}

type frameTree struct {
	Frame       frame
	ChildFrames []frameTree
}

func (s *Sites) followTab(session string) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var page struct{ FrameTree frameTree }
	if s.send(ctx, session, command{method: "Page.enable"}) != nil || s.browser.Call(ctx, session, "Page.getFrameTree", nil, &page) != nil {
		return // The tab has closed.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for trees := []frameTree{page.FrameTree}; len(trees) > 0; trees = append(trees[1:], trees[0].ChildFrames...) {
		s.noteShown(session, trees[0].Frame.SecurityOrigin)
	}
}

// admit lets a document's request go on once its origin has its storage. One that went on without would be signed out.
func (s *Sites) admit(request string, blank bool, o *origin) {
	answer := command{"Fetch.continueRequest", args{"requestId": request}}
	if blank {
		answer = command{"Fetch.fulfillRequest", args{
			"requestId": request, "responseCode": 200, "body": "",
			"responseHeaders": []args{{"name": "Content-Type", "value": "text/html"}},
		}}
	} else if o != nil && o.unrestored.Load() != nil {
		if err := o.restore(); err != nil {
			s.notify("the storage of " + o.name + " could not be restored, so its page was not loaded: " + err.Error())
			answer = command{"Fetch.failRequest", args{"requestId": request, "errorReason": "Failed"}}
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = s.send(ctx, "", answer) // The tab may have moved on.
}

// Changes reads the origins that a tab shows, or has shown since they were last read.
func (s *Sites) Changes(ctx context.Context) (changes []profiles.Origin) {
	s.mu.Lock()
	for tab, shown := range s.tabs {
		for name := range shown {
			s.noteShown(tab, name)
		}
	}
	lastTime := map[*origin]bool{}
	for _, o := range s.origins {
		if o.shown.IsZero() {
			continue
		}
		if lastTime[o] = time.Since(o.shown) > linger; lastTime[o] {
			o.shown = time.Time{}
		}
	}
	s.mu.Unlock()

	var reading sync.WaitGroup
	slots := make(chan struct{}, atOnce)
	for o, last := range lastTime {
		reading.Go(func() {
			slots <- struct{}{}
			defer func() { <-slots }()
			change, err := o.read(ctx, last)
			s.mu.Lock()
			defer s.mu.Unlock()
			if err == nil {
				changes = append(changes, change)
			} else if len(s.tabs) > 0 && !errors.Is(err, launcher.ErrGone) {
				s.notify("the storage of " + o.name + " could not be read, so its latest changes may not be kept: " + err.Error())
			}
		})
	}
	reading.Wait()
	return changes
}

// Show opens an address in a tab of its own, in place of the browser's first.
func (s *Sites) Show(ctx context.Context, address string) error {
	var open struct{ TargetInfos []struct{ TargetID string } }
	if err := s.browser.Call(ctx, "", "Target.getTargets", args{"filter": []args{{"type": "page"}}}, &open); err != nil {
		return err
	}
	commands := []command{{"Target.createTarget", args{"url": address}}}
	for _, tab := range open.TargetInfos {
		commands = append(commands, command{"Target.closeTarget", args{"targetId": tab.TargetID}})
	}
	return s.send(ctx, "", commands...)
}

// NoTabs tells when the last tab has closed.
func (s *Sites) NoTabs() <-chan struct{} { return s.noTabs }
