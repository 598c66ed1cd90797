package headless

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"tabwire/extension"
	"tabwire/host/internal/broker"
	"tabwire/host/internal/egress"
	"tabwire/host/internal/launcher"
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

// browser is a session's browser with its gateway, which is shut until the session opens it.
type browser struct {
	// session is the id of the one session that it may serve, in whose record its downloads go.
	session string
	// program is the executable as it was at the start.
	program fs.FileInfo
	profile string
	gateway *egress.Gateway
	link    *broker.Browser
	process *launcher.Browser
}

// startBrowser returns once the browser takes calls. If it fails, nothing of it is left.
func (m *Manager) startBrowser(ctx context.Context, session string, viewport protocol.Viewport) (*browser, error) {
	program, err := m.program()
	if err != nil {
		return nil, err
	}
	if err := extension.WriteForSessions(m.extensionDir()); err != nil {
		return nil, err
	}
	gateway, err := egress.Start(egress.Options{OwnHost: protocol.OwnTrafficHost, ServicePorts: m.ServicePorts, Proxy: m.Config.Proxy})
	if err != nil {
		return nil, fmt.Errorf("cannot start the session's gateway: %w", err)
	}
	b := &browser{session: session, program: program, gateway: gateway}
	// A spare that failed may have had the same session, and its children may still be writing.
	b.profile = filepath.Join(m.profilesDir(), session+"-"+rand.Text()[:4])
	b.link = m.Broker.ExpectSession(session, protocol.LinkSession{
		ProxyUser: egress.User, ProxyPassword: gateway.Password(), Width: viewport.Width, Height: viewport.Height,
	})
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if b.process, err = launcher.Start(ctx, m.launchOptions(b)); err == nil {
		err = b.whileAlive(ctx, b.link.Await)
	}
	switch {
	case err == nil:
		return b, nil
	case errors.Is(err, context.DeadlineExceeded):
		err = protocol.Errorf(protocol.KindNoBrowser, "the browser's extension did not connect within %v; a Snap or Flatpak "+
			"browser, or a policy against native messaging, prevents it: set TABWIRE_CHROME to another browser", startTimeout)
	case ctx.Err() == nil:
		err = protocol.Errorf(protocol.KindNoBrowser, "%v", err)
	}
	m.stopBrowser(b)
	return nil, err
}

// program is the file that a browser would be started from now.
func (m *Manager) program() (fs.FileInfo, error) {
	path, err := launcher.FindHeadless(m.Config.Chrome)
	if err != nil {
		return nil, protocol.Errorf(protocol.KindNoBrowser, "%v", err)
	}
	return os.Stat(path)
}

var errExited = errors.New("the browser exited before it could be used; `tabwire doctor` may say why")

// whileAlive cuts work short if the browser exits, since the broker would wait for its link to come back.
func (b *browser) whileAlive(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-b.process.Done():
			cancel(errExited)
		case <-ctx.Done():
		}
	}()
	if err := work(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func (m *Manager) launchOptions(b *browser) launcher.Options {
	return launcher.Options{
		Executable:   m.Config.Chrome,
		ProfileDir:   b.profile,
		ExtensionDir: m.extensionDir(),
		Headless:     true,
		Throwaway:    true,
		URL:          "about:blank",
		Flags:        append(egress.BrowserFlags(b.gateway.Addr()), "--enable-features=WebMCP"),
		Env: []string{
			protocol.SessionKeyVariable + "=" + b.link.Key(),
			endpoint.SocketVariable + "=" + m.Config.Paths.Socket,
			// A crash dump holds the page's memory, and would otherwise stay in the user's own browser folder.
			"BREAKPAD_DUMP_LOCATION=" + filepath.Join(b.profile, "Crash Reports"),
		},
		Preferences: map[string]any{
			"download.default_directory":                                 m.downloadsDir(b.session),
			"download.prompt_for_download":                               false,
			"profile.default_content_setting_values.automatic_downloads": 1,
		},
	}
}

// stopBrowser kills rather than asks: nothing in its folder is worth saving, and no page may hold it up.
func (m *Manager) stopBrowser(b *browser) {
	if b == nil {
		return
	}
	if b.process != nil {
		b.process.Kill()
	}
	b.link.Release()
	b.gateway.Close()
	err := launcher.RemoveProfile(b.profile)
	// A killed child can still finish a write, or on Windows hold a file for a moment.
	for tries := 0; err != nil && tries < 20; tries++ {
		time.Sleep(100 * time.Millisecond)
		err = launcher.RemoveProfile(b.profile)
	}
	if err != nil {
		m.Log.Warn("cannot remove a browser's profile", "error", err)
	}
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
	return s.browser.link.Picture(ctx, s.Run)
}
