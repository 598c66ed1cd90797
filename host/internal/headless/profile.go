package headless

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/profiles"
	"tabwire/host/internal/sitedata"
	"tabwire/protocol"
)

const (
	saveInterval = time.Second
	// savePatience is how long a reply waits for its call's changes to be on the disk.
	savePatience      = 5 * time.Second
	maxProfileNotices = 20
)

// profile is the saved sign-in that a session uses.
type profile struct {
	*profiles.Held
	store  profiles.Store
	state  profiles.State
	keeper *profiles.Keeper

	mu      sync.Mutex
	notices []string
	// untold are the lines for the next reply.
	untold []string
}

// holdProfile gives nil for a session that names none.
func (m *Manager) holdProfile(ctx context.Context, run *broker.Run, text string) (*profile, error) {
	if text == "" {
		return nil, nil
	}
	name, err := profiles.ParseName(text)
	if err != nil {
		return nil, err
	}
	p := &profile{store: profiles.For(m.Config.Paths, tokenIDOf(run))}
	user := func() *Session {
		return m.latest(func(s *Session) bool { return s.profile != nil && s.profile.store == p.store && s.profile.Name == name })
	}
	p.Held, err = p.store.Hold(ctx, name)
	if s := user(); errors.Is(err, profiles.ErrInUse) && s != nil && !s.ending() {
		return nil, protocol.Errorf(protocol.KindProfileInUse, "the profile %q is in use by session %s of the run %q, "+
			"and one session at a time may have it; close that one, or use another profile", name, s.ID, s.Run.Name)
	} else if errors.Is(err, profiles.ErrInUse) {
		if s != nil {
			<-s.closed
		}
		p.Held, err = p.store.Hold(ctx, name)
	}
	if errors.Is(err, profiles.ErrInUse) {
		return nil, protocol.Errorf(protocol.KindProfileInUse, "the profile %q cannot be had: %v", name, err)
	} else if err != nil {
		return nil, err
	}
	saved, err := p.Read()
	if errors.Is(err, profiles.ErrNotFound) {
		p.untold = []string{fmt.Sprintf("profile %q is new, so nothing is signed in yet", name)}
	} else if err != nil {
		p.Release()
		return nil, protocol.Errorf(protocol.KindProfileUnusable, "the profile %q cannot be used: %v", name, err)
	}
	p.state = saved.State
	return p, nil
}

// bindProfile needs only a browser that has shown no site yet.
func (s *Session) bindProfile(ctx context.Context) error {
	p := s.profile
	if p == nil {
		return nil
	}
	sites, err := sitedata.Restore(ctx, s.browser.process, p.state, s.noteOfProfile)
	if err != nil {
		return fmt.Errorf("cannot give the browser the profile %q: %w", p.Name, err)
	}
	p.keeper = profiles.Keep(p.Held, p.state, sites, saveInterval, s.noteOfProfile)
	p.state = profiles.State{}
	return nil
}

func (s *Session) noteOfProfile(text string) {
	p := s.profile
	text = fmt.Sprintf("profile %q: %s", p.Name, text)
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.notices) < maxProfileNotices && !slices.Contains(p.notices, text) {
		p.notices, p.untold = append(p.notices, text), append(p.untold, "notice: "+text)
		s.warn("record a notice", s.manager.Records.Notice(s.ID, text))
	}
}

// saveProfile comes between a call and its reply, so that what the agent hears of outlasts a kill.
func (s *Session) saveProfile(ctx context.Context, result any, err error) {
	p := s.profile
	if p == nil || p.keeper == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, savePatience)
	defer cancel()
	p.keeper.Save(ctx)
	var text *string
	if shown, ok := result.(reply); ok {
		text = &shown.Page().Text
	} else if failure, ok := errors.AsType[*protocol.Error](err); ok {
		text = &failure.Data.Text
	} else {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	*text = strings.TrimPrefix(strings.Join(slices.Insert(p.untold, 0, *text), "\n"), "\n")
	p.untold = nil
}

func (p *profile) allNotices() string {
	if p == nil {
		return ""
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.Join(p.notices, "\n")
}

func (p *profile) release() {
	if p != nil {
		p.Release()
	}
}

// releaseProfile must come before the browser's end.
func (s *Session) releaseProfile() {
	p := s.profile
	if p == nil {
		return
	}
	defer p.Release()
	if p.keeper != nil {
		ctx, cancel := context.WithTimeout(context.Background(), lastWordsTimeout)
		defer cancel()
		_, err := p.keeper.Stop(ctx)
		s.warn("save its profile", err)
	}
}
