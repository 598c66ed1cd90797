package headless

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"tabwire/host/internal/records"
	"tabwire/protocol"
)

const (
	// spareDelay is how long the sessions must have been still before a spare starts. A script's calls come
	// sooner, so it never shares the processor with a start. A model's come later, when that is over.
	spareDelay = 300 * time.Millisecond
	// sparePatience is how long a session waits for a spare to be ready, and then to show that it still works.
	sparePatience = 5 * time.Second
)

// spares keeps one browser started in advance while sessions are in use.
type spares struct {
	manager *Manager
	// kept counts the spares that are neither claimed nor gone.
	kept sync.WaitGroup

	mu sync.Mutex
	// wanted is set as an agent opens or closes a session, so a spare that fails is not started again and again.
	wanted bool
	next   *spare
	// working counts the calls and closings under way. endStill ends the spell without any.
	working  int
	endStill context.CancelFunc
}

// spare is a browser for a session that has not been asked for yet.
type spare struct {
	manager *Manager
	session string
	dismiss context.CancelFunc
	// offer hands the browser over, once. It is closed when there is nothing to hand over.
	offer chan *browser
}

func (p *spares) want() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wanted = p.manager.Config.SessionSpare > 0
}

// yield keeps a spare from starting or lapsing until the function that it returns is called.
func (p *spares) yield() (resume func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.working++
	if p.endStill != nil {
		p.endStill()
	}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.working--; p.working == 0 && (p.wanted || p.next != nil) {
			var still context.Context
			still, p.endStill = context.WithCancel(context.Background())
			go p.whileStill(still)
		}
	}
}

func (p *spares) whileStill(still context.Context) {
	if !lasts(still, spareDelay) {
		return
	}
	// With no room, a spare would be one browser more than the user has allowed for.
	if p.manager.hasRoom() {
		p.start(still)
	}
	if lasts(still, p.manager.Config.SessionSpare) {
		p.drop()
	}
}

func lasts(ctx context.Context, span time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(span):
		return true
	}
}

func (p *spares) start(still context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.wanted || p.next != nil || still.Err() != nil {
		return
	}
	life, dismiss := context.WithCancel(context.Background())
	next := &spare{manager: p.manager, session: records.NewID(records.KindSession), dismiss: dismiss, offer: make(chan *browser)}
	p.wanted, p.next = false, next
	p.kept.Go(func() {
		next.keep(life)
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.next == next {
			p.next = nil
		}
	})
}

// take gives the spare, or nil, and the id that the session must have.
func (p *spares) take() (*spare, string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken := p.next
	if p.next = nil; taken == nil {
		return nil, records.NewID(records.KindSession)
	}
	return taken, taken.session
}

func (p *spares) drop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.next.end()
	p.wanted, p.next = false, nil
}

// stop follows the closing of the last session, and returns when no spare is left.
func (p *spares) stop() {
	p.yield()
	p.drop()
	p.kept.Wait()
}

// keep starts the browser, and ends it unless it is claimed.
func (s *spare) keep(life context.Context) {
	m := s.manager
	defer close(s.offer)
	b, err := m.startBrowser(life, s.session, defaultViewport)
	if err == nil {
		err = b.whileAlive(life, func(alive context.Context) error { return s.warmAndOffer(alive, b) })
	}
	if err == nil {
		return
	}
	m.stopBrowser(b)
	if life.Err() == nil {
		m.Log.Warn("the spare browser failed", "error", err)
	}
}

func (s *spare) warmAndOffer(ctx context.Context, b *browser) error {
	if err := b.link.Prepare(ctx, defaultViewport); err != nil {
		return err
	}
	select {
	case s.offer <- b:
		return nil // A session is waiting, and a rehearsal takes longer than it saves.
	default:
	}
	if err := b.link.Call(ctx, protocol.LinkRehearse, struct{}{}, nil); err != nil {
		return err
	}
	s.manager.Log.Info("spare ready")
	select {
	case s.offer <- b:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *spare) end() {
	if s != nil {
		s.dismiss()
	}
}

// claim waits for a spare that is still starting. It gives nil if there is none that will do.
func (s *spare) claim(ctx context.Context, viewport protocol.Viewport) *browser {
	if s == nil {
		return nil
	}
	defer s.end()
	defer time.AfterFunc(sparePatience, s.end).Stop()
	var b *browser
	select {
	case b = <-s.offer:
	case <-ctx.Done():
	}
	if b == nil {
		return nil
	}
	m := s.manager
	if err := m.fit(ctx, b, viewport); err != nil {
		m.Log.Warn("the spare browser cannot be used", "error", err)
		m.stopBrowser(b)
		return nil
	}
	return b
}

func (m *Manager) fit(ctx context.Context, b *browser, viewport protocol.Viewport) error {
	// A browser that is updated while it runs may fail to start its next renderer.
	if now, err := m.program(); err != nil || !os.SameFile(now, b.program) || !now.ModTime().Equal(b.program.ModTime()) {
		return errors.New("the browser has been replaced since")
	}
	ctx, cancel := context.WithTimeout(ctx, sparePatience)
	defer cancel()
	return b.whileAlive(ctx, func(ctx context.Context) error { return b.link.Prepare(ctx, viewport) })
}
