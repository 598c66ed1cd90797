package headless

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"tabwire/extension"
	"tabwire/host/internal/egress"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/records"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

const (
	startTimeout = time.Minute
	// orphanGrace is how long a killed service's browser may go on writing to its profile as it exits.
	orphanGrace = 5 * time.Second
)

func (m *Manager) profilesDir() string { return filepath.Join(m.Config.Paths.State, "profiles") }

func (m *Manager) extensionDir() string {
	return filepath.Join(m.Config.Paths.Data, "session-extension")
}

func (s *Session) profileDir() string { return filepath.Join(s.manager.profilesDir(), s.ID) }

// startBrowser returns once the browser takes calls. Whatever it started, stopBrowser ends.
func (s *Session) startBrowser(ctx context.Context, exceptions []egress.Rule) error {
	m := s.manager
	err := extension.WriteForSessions(m.extensionDir())
	if err != nil {
		return err
	}
	s.gateway, err = egress.Start(egress.Options{
		Allow: exceptions, OwnHost: protocol.OwnTrafficHost, ServicePorts: m.ServicePorts, OnRefusal: s.noteRefusal,
		Proxy: m.Config.Proxy,
	})
	if err != nil {
		return fmt.Errorf("cannot start the session's gateway: %w", err)
	}
	s.Browser = m.Broker.ExpectSession(s.ID, protocol.LinkSession{
		ProxyUser: egress.User, ProxyPassword: s.gateway.Password(), Width: s.Viewport.Width, Height: s.Viewport.Height,
	})
	s.started.Store(true)
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if s.process, err = launcher.Start(ctx, s.launchOptions()); err == nil {
		go func(process *launcher.Browser) {
			<-process.Done()
			s.close(records.ReasonBrowserExited)
		}(s.process)
		go s.watchDownloads()
		err = s.Browser.Await(ctx)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return protocol.Errorf(protocol.KindNoBrowser, "the browser's extension did not connect within %v; a Snap or Flatpak "+
			"browser, or a policy against native messaging, prevents it: set TABWIRE_CHROME to another browser", startTimeout)
	case err != nil && ctx.Err() == nil:
		return protocol.Errorf(protocol.KindNoBrowser, "%v", err)
	}
	return err
}

func (s *Session) launchOptions() launcher.Options {
	config := s.manager.Config
	return launcher.Options{
		Executable:   config.Chrome,
		ProfileDir:   s.profileDir(),
		ExtensionDir: s.manager.extensionDir(),
		Headless:     true,
		Throwaway:    true,
		URL:          "about:blank",
		Flags:        append(egress.BrowserFlags(s.gateway.Addr()), "--enable-features=WebMCP"),
		Env: []string{
			protocol.SessionKeyVariable + "=" + s.Browser.Key(),
			endpoint.SocketVariable + "=" + config.Paths.Socket,
			// A crash dump holds the page's memory, and would otherwise stay in the user's own browser folder.
			"BREAKPAD_DUMP_LOCATION=" + filepath.Join(s.profileDir(), "Crash Reports"),
		},
		Preferences: map[string]any{
			"download.default_directory":                                 s.downloadsDir(),
			"download.prompt_for_download":                               false,
			"profile.default_content_setting_values.automatic_downloads": 1,
		},
	}
}

// stopBrowser kills rather than asks: nothing in its folder is worth saving, and no page may hold it up.
func (s *Session) stopBrowser() {
	if s.process != nil {
		s.process.Kill()
	}
	if s.gateway != nil {
		s.Browser.Release()
		s.gateway.Close()
	}
	err := launcher.RemoveProfile(s.profileDir())
	// A killed child can still finish a write, or on Windows hold a file for a moment.
	for tries := 0; err != nil && tries < 20; tries++ {
		time.Sleep(100 * time.Millisecond)
		err = launcher.RemoveProfile(s.profileDir())
	}
	s.warn("remove its profile", err)
}

// ClearProfiles removes the profiles that a killed service left. Call it before any session opens.
func (m *Manager) ClearProfiles(ctx context.Context) {
	left, _ := os.ReadDir(m.profilesDir()) // There is no folder before the first session.
	if len(left) == 0 {
		return
	}
	remove := func() (err error) {
		for _, profile := range left {
			err = errors.Join(err, launcher.RemoveProfile(filepath.Join(m.profilesDir(), profile.Name())))
		}
		return err
	}
	_ = remove() // The second try reports.
	go func() {
		select {
		case <-ctx.Done():
		case <-time.After(orphanGrace):
		}
		if err := remove(); err != nil {
			m.Log.Warn("cannot remove a killed session's profile", "error", err)
		}
	}()
}

// Picture shows the tab that a session's agent is in. It does not count against idleness.
func (m *Manager) Picture(ctx context.Context, id string) (protocol.LinkPictureResult, error) {
	s := m.latest(func(s *Session) bool { return s.ID == id && !s.ending() && s.started.Load() })
	if s == nil {
		return protocol.LinkPictureResult{}, nil
	}
	return s.Browser.Picture(ctx, s.Run)
}
