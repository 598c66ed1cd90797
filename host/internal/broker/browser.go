package broker

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"tabwire/protocol"
	"tabwire/protocol/wire"
)

// Browser is one of the user's profiles, or a session's browser. It outlasts its link, which comes and goes.
type Browser struct {
	broker *Broker
	// key is the profile's id, or the key that a session's relay presents.
	key     string
	session *protocol.LinkSession

	// name is the one that we gave it. The user may have typed another, in state.
	name  string
	state protocol.LinkStateParams
	epoch string
	link  *link
	// notices is the queue of its latest link, which may still be draining after that has dropped.
	notices *noticeQueue
	// seen is when it was last connected. Calls wait for it until expected.
	seen     time.Time
	expected time.Time
	// reloaded is the outdated build that it was last told to replace.
	reloaded string

	// targets has an entry for every run that has called it, with a tab or one of the constants in target.go.
	targets map[*Run]int
	holds   map[int]*hold
}

func (b *Broker) newBrowser(key string) *Browser {
	return &Browser{broker: b, key: key, targets: map[*Run]int{}, holds: map[int]*hold{}}
}

// ExpectSession makes the browser of a headless session, to be launched with its Key in protocol.SessionKeyVariable.
// It never counts as the user's, and its holds do not lapse. End it with Release.
func (b *Broker) ExpectSession(name string, setup protocol.LinkSession) *Browser {
	browser := b.newBrowser(rand.Text())
	browser.name, browser.session = name, &setup
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sessions[browser.key] = browser
	return browser
}

// Key is a session's key, or the id of the user's profile.
func (br *Browser) Key() string { return br.key }

// IsSession tells a session's browser from the user's.
func (br *Browser) IsSession() bool { return br.session != nil }

// Name is what people call the browser.
func (br *Browser) Name() string {
	br.broker.mu.Lock()
	defer br.broker.mu.Unlock()
	return br.shownName()
}

func (br *Browser) shownName() string { return cmp.Or(br.state.Name, br.name) }

func (br *Browser) isCalled(name string) bool {
	return strings.EqualFold(name, br.shownName()) || strings.EqualFold(name, br.name)
}

func (br *Browser) ready() bool { return br.link != nil && br.link.ready }

func (br *Browser) released() bool { return br.IsSession() && br.broker.sessions[br.key] != br }

// Await returns once a session's browser is connected.
func (br *Browser) Await(ctx context.Context) error {
	return br.broker.await(ctx, func() (until time.Time, err error) {
		if br.released() {
			err = br.absent()
		} else if !br.ready() {
			until = time.Now().Add(time.Hour)
		}
		return until, err
	})
}

// Prepare gets a session's browser ready for its first call, with tabs of this size.
func (br *Browser) Prepare(ctx context.Context, viewport protocol.Viewport) error {
	br.broker.mu.Lock()
	br.session.Width, br.session.Height = viewport.Width, viewport.Height
	setup := *br.session
	br.broker.mu.Unlock()
	return br.Call(ctx, protocol.LinkPrepare, setup, nil)
}

// Release forgets a session's browser and drops its link.
func (br *Browser) Release() {
	b := br.broker
	b.mu.Lock()
	delete(b.sessions, br.key)
	l := br.link
	b.announce()
	b.mu.Unlock()
	if l != nil {
		l.conn.Close()
	}
}

// reach returns the browser's link, and waits for one that was there a moment ago.
func (br *Browser) reach(ctx context.Context) (found *link, err error) {
	err = br.broker.await(ctx, func() (time.Time, error) {
		found = br.link
		return br.awaited()
	})
	return found, err
}

// awaited says until when a call waits for the browser, or why it cannot. Both are zero once it is ready. It needs b.mu.
func (br *Browser) awaited() (time.Time, error) {
	switch {
	case br.ready():
		return time.Time{}, nil
	case !br.released() && time.Now().Before(br.expected):
		return br.expected, nil
	}
	return time.Time{}, br.absent()
}

// absent needs b.mu.
func (br *Browser) absent() error {
	if br.IsSession() {
		return protocol.Errorf(protocol.KindSessionClosed, "the session's browser has gone; open another session")
	}
	others := br.broker.connected()
	if len(others) == 0 {
		return protocol.Errorf(protocol.KindNoExtension,
			"no extension connected: this run's browser, %q, has gone; start it again, or run `tabwire doctor`", br.shownName())
	}
	return protocol.Errorf(protocol.KindNoExtension,
		`this run's browser, %q, is not connected, and a run never moves by itself; start it again, `+
			`or move to %s with browser_tabs {action: "new" or "select", browser: NAME}`, br.shownName(), names(others))
}

// Call sends the extension a request of a feature's own, and decodes the answer into result unless that is nil.
func (br *Browser) Call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, br.broker.timing.Answer)
	defer cancel()
	l, err := br.reach(ctx)
	if err != nil {
		return err
	}
	raw, err := l.conn.Call(ctx, method, params)
	if err != nil || result == nil {
		return linkFailure(err)
	}
	return json.Unmarshal(raw, result)
}

// Notify sends the extension a notification, if it is connected.
func (br *Browser) Notify(method string, params any) error {
	l := br.currentLink()
	if l == nil {
		return linkFailure(wire.ErrNotSent)
	}
	return linkFailure(l.conn.Notify(method, params))
}

// Flush returns once the notices that have arrived are handled, which includes all that were sent before an answer.
func (br *Browser) Flush(ctx context.Context) error {
	br.broker.mu.Lock()
	notices := br.notices
	br.broker.mu.Unlock()
	if notices == nil {
		return nil
	}
	return notices.flush(ctx)
}

func (br *Browser) currentLink() *link {
	br.broker.mu.Lock()
	defer br.broker.mu.Unlock()
	return br.link
}

// allBrowsers needs b.mu.
func (b *Broker) allBrowsers() []*Browser {
	return slices.AppendSeq(slices.Collect(maps.Values(b.profiles)), maps.Values(b.sessions))
}
