package broker

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"net"
	"sync"
	"time"

	"tabwire/host/internal/rows"
	"tabwire/protocol"
	"tabwire/protocol/wire"
)

// takeoverWait is how long a profile's earlier link has to close, before the two count as copies of one profile.
const takeoverWait = time.Second

// link is one connection to an extension.
type link struct {
	broker     *Broker
	conn       *wire.Conn
	sessionKey string
	notices    *noticeQueue
	syncing    sync.Mutex

	browser *Browser
	hello   protocol.LinkHelloParams
	// greeted is set once the hello is answered, and ready once the link takes calls.
	greeted, ready bool
	closed         bool
	told           protocol.LinkSyncParams
	// flights are the calls in flight, by their ids.
	flights map[string]flight
}

func (b *Broker) serveLink(ctx context.Context, socket net.Conn, reader *bufio.Reader, sessionKey string) {
	l := &link{broker: b, sessionKey: sessionKey, notices: newNoticeQueue(), flights: map[string]flight{}}
	b.mu.Lock() // Handlers take the lock before they use l.conn.
	l.conn = wire.New(socket, wire.Options{
		Framing: wire.Chrome{}, Reader: reader, Handle: l.handle, Notice: l.notice, Log: b.log,
	})
	b.mu.Unlock()
	defer context.AfterFunc(ctx, l.conn.Close)()
	go func() {
		<-l.conn.Done()
		l.detach()
		l.notices.close()
	}()
	l.notices.run()
	if browser := l.owner(); browser != nil {
		b.log.Info("browser disconnected", "browser", browser.Name())
		if !browser.IsSession() {
			b.save()
		}
	}
}

func (l *link) owner() *Browser {
	l.broker.mu.Lock()
	defer l.broker.mu.Unlock()
	return l.browser
}

func (l *link) detach() {
	b := l.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	l.closed = true
	if br := l.browser; br != nil && br.link == l {
		br.link, br.seen = nil, time.Now()
		br.expected = br.seen.Add(b.timing.Reconnect)
		b.announce()
	}
}

func (l *link) handle(ctx context.Context, request wire.Request) (any, error) {
	browser := l.owner()
	if (browser == nil) != (request.Method == protocol.LinkHello) {
		return nil, protocol.Errorf(protocol.KindInvalidRequest, "a link begins with one hello")
	}
	switch request.Method {
	case protocol.LinkHello:
		return withParams(request, func(hello protocol.LinkHelloParams) (protocol.LinkHelloResult, error) {
			return l.greet(ctx, hello)
		})
	case protocol.LinkHold:
		return withParams(request, func(p protocol.LinkTabParams) (struct{}, error) { return struct{}{}, browser.hold(p) })
	case protocol.LinkForget:
		return withParams(request, func(p protocol.LinkTabParams) (struct{}, error) { return struct{}{}, browser.forget(p) })
	case protocol.LinkReserve:
		return withParams(request, l.broker.reserveRefs)
	case protocol.LinkProgress:
		return withParams(request, l.noteProgress)
	case protocol.LinkReadFile:
		wire.Release(ctx)
		return withParams(request, l.readFile)
	case protocol.LinkWriteFile:
		wire.Release(ctx)
		return withParams(request, l.writeFile)
	case protocol.LinkCSV:
		return withParams(request, rows.ForReply)
	case protocol.LinkPDFText:
		wire.Release(ctx)
		return withParams(request, func(p protocol.LinkPDFParams) (protocol.LinkPDFResult, error) { return l.broker.readPDF(ctx, p) })
	}
	return nil, protocol.Errorf(protocol.KindUnknownMethod, "the service has no %.60q for extensions", request.Method)
}

func withParams[P, R any](request wire.Request, serve func(P) (R, error)) (any, error) {
	var params P
	if err := json.Unmarshal(request.Params, &params); err != nil {
		return nil, protocol.Errorf(protocol.KindInvalidParams, "%s: %v", request.Method, err)
	}
	return serve(params)
}

func (l *link) notice(request wire.Request) {
	b, browser := l.broker, l.owner()
	if browser == nil {
		return
	}
	switch handle := b.onNotice[request.Method]; {
	case request.Method == protocol.LinkState:
		var state protocol.LinkStateParams
		if json.Unmarshal(request.Params, &state) == nil {
			b.mu.Lock()
			browser.setState(state)
			b.mu.Unlock()
			go browser.sync()
		}
	case request.Method == protocol.LinkSwap:
		var swap protocol.LinkSwapParams
		if json.Unmarshal(request.Params, &swap) == nil {
			browser.swapTab(swap)
			go browser.sync()
		}
	case handle != nil:
		l.notices.push(len(request.Params), func() {
			b.safely(request.Method, func() { handle(browser, request.Params) })
		})
	}
}

// setState needs b.mu.
func (br *Browser) setState(state protocol.LinkStateParams) {
	state.Name = plainName(state.Name)
	br.state = state
	br.broker.store.useChanged = true
}

func (l *link) greet(ctx context.Context, hello protocol.LinkHelloParams) (protocol.LinkHelloResult, error) {
	b := l.broker
	var result protocol.LinkHelloResult
	var replaced *link
	patience := time.Now().Add(takeoverWait)
	err := b.await(ctx, func() (time.Time, error) {
		browser := b.sessions[l.sessionKey]
		switch {
		case l.closed:
			return time.Time{}, context.Canceled
		case l.sessionKey != "" && browser == nil:
			return time.Time{}, protocol.Errorf(protocol.KindSessionClosed, "this browser's session has closed")
		case l.sessionKey == "":
			browser = b.profile(hello.Profile, hello.Brand)
			if browser.link != nil && browser.epoch != hello.Epoch {
				if time.Now().Before(patience) {
					return patience, nil
				}
				browser = b.profile(hello.Profile+"/"+hello.Epoch, hello.Brand)
			}
		}
		replaced = browser.link
		l.attach(browser, hello)
		result = protocol.LinkHelloResult{LinkSyncParams: l.told}
		if browser.IsSession() {
			result.Session = new(*browser.session)
		}
		return time.Time{}, nil
	})
	if err != nil {
		return result, err
	}
	if replaced != nil {
		replaced.conn.Close()
	}
	// The request's context ends once the answer is out, and nothing may reach the extension before that.
	context.AfterFunc(ctx, l.open)
	return result, nil
}

// profile finds or makes one of the user's browsers. It needs b.mu.
func (b *Broker) profile(id, brand string) *Browser {
	if b.profiles[id] == nil {
		browser := b.newBrowser(id)
		browser.name = b.freeName(brand)
		b.profiles[id] = browser
	}
	return b.profiles[id]
}

// attach needs b.mu.
func (l *link) attach(browser *Browser, hello protocol.LinkHelloParams) {
	if browser.epoch != hello.Epoch {
		browser.voidTabs()
	}
	if earlier := browser.notices; earlier != nil {
		l.notices.push(0, func() { <-earlier.drained }) // Order holds across a reconnection.
	}
	browser.notices = l.notices
	browser.link, browser.epoch, browser.seen = l, hello.Epoch, time.Now()
	browser.expected = browser.seen.Add(l.broker.timing.Reconnect)
	browser.setState(hello.LinkStateParams)
	l.browser, l.hello, l.told = browser, hello, browser.view()
}

func (l *link) otherBuild() bool { return l.hello.Build != l.broker.extensionBuild }

func (l *link) outdated() bool { return l.otherBuild() && l.hello.Protocol != l.broker.linkProtocol }

// gainsByReload is false for Chromium's copy from a store, and for one that it was launched with and would not load again.
func (l *link) gainsByReload() bool {
	return l.otherBuild() && (l.hello.Protocol == "" || l.hello.RereadsPackage || l.hello.Stored == l.broker.extensionBuild)
}

// open lets a greeted link take calls. An extension of another build first gets one chance to reload.
func (l *link) open() {
	b, browser := l.broker, l.browser
	b.mu.Lock()
	l.greeted = true
	reload := l.gainsByReload() && !browser.IsSession() && browser.reloaded != l.hello.Build
	if reload {
		browser.reloaded = l.hello.Build
	}
	b.mu.Unlock()
	b.log.Info("browser connected", "browser", browser.Name(), "build", l.hello.Build, "outdated", l.outdated())
	browser.sync()
	if !browser.IsSession() {
		b.save()
	}
	if reload && l.askToReload() {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	l.ready = true
	b.announce()
}

// askToReload reports whether the extension went away to do so.
func (l *link) askToReload() bool {
	b := l.broker
	_ = l.conn.Notify(protocol.LinkReload, struct{}{})
	select {
	case <-l.conn.Done():
		return true
	case <-time.After(b.timing.Reconnect / 2):
		return false
	}
}

// linkFailure explains a dropped link. Other errors pass through.
func linkFailure(err error) error {
	switch {
	case errors.Is(err, wire.ErrLost):
		return protocol.Errorf(protocol.KindOutcomeUnknown,
			"the link to the browser dropped during the call, so its outcome is unknown; look at the page before you repeat it")
	case errors.Is(err, wire.ErrNotSent):
		return protocol.Errorf(protocol.KindNoExtension, "the link to the browser dropped, and nothing was done; call again")
	}
	return err
}
