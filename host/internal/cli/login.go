package cli

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"tabwire/host/internal/config"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/profiles"
	"tabwire/host/internal/sitedata"
)

const (
	// loginInterval is short because nothing can be saved once the window has closed.
	loginInterval = 200 * time.Millisecond
	lastSaveTime  = 20 * time.Second
)

// logIn shows the person a browser with the profile and no extension, so no agent can see it.
func logIn(cmd *cobra.Command, held *profiles.Held, args []string) error {
	address, err := loginAddress(args)
	if err != nil {
		return err
	}
	if !launcher.HasDisplay() {
		return errors.New("there is no display for the window; sign in on a machine that has one, " +
			"and bring the profile here with `tabwire profile export` and `import`")
	}
	saved, err := held.Read()
	if err != nil && !errors.Is(err, profiles.ErrNotFound) {
		return err
	}
	browser, stop, err := startLoginWindow(cmd.Context(), held.WindowDir())
	if err != nil {
		return err
	}
	defer stop()
	var told sync.Map
	notify := func(text string) {
		if _, again := told.LoadOrStore(text, true); !again {
			printNote(cmd, "Note: "+text)
		}
	}
	sites, err := sitedata.Restore(cmd.Context(), browser, saved.State, notify)
	if err == nil && len(args) > 0 {
		err = sites.Show(cmd.Context(), address)
	}
	if err != nil {
		return err
	}
	keeper := profiles.Keep(held, saved.State, sites, loginInterval, notify)
	printNote(cmd, "Sign in, then close the window or press Ctrl-C.")
	select {
	case <-cmd.Context().Done():
	case <-sites.NoTabs():
	case <-browser.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(cmd.Context()), lastSaveTime)
	defer cancel()
	state, err := keeper.Stop(ctx)
	if err != nil {
		return err
	}
	return printProfile(cmd, "Saved", held.Name, state)
}

func startLoginWindow(ctx context.Context, dir string) (browser *launcher.Browser, stop func(), err error) {
	settings, err := config.Load("")
	if err != nil {
		return nil, nil, err
	}
	// A command that was killed has left its folder.
	if err := launcher.RemoveProfile(dir); err != nil {
		return nil, nil, err
	}
	browser, err = launcher.Start(ctx, launcher.Options{Executable: settings.Chrome, ProfileDir: dir, Throwaway: true, URL: "about:blank"})
	if err != nil {
		return nil, nil, exitWith(exitUnreachable, errors.Join(err, launcher.RemoveProfile(dir)))
	}
	return browser, func() {
		browser.Stop()
		_ = launcher.RemoveProfile(dir) // The next login or delete tries again.
	}, nil
}

// loginAddress gives a bare host the scheme that it most likely has.
func loginAddress(args []string) (string, error) {
	if len(args) == 0 {
		return "", nil
	}
	address := strings.TrimSpace(args[0])
	if bare, err := url.Parse("//" + address); err == nil && !strings.Contains(address, "://") {
		address = "https://" + address
		if _, err := netip.ParseAddr(bare.Hostname()); err == nil || strings.HasSuffix("."+bare.Hostname(), ".localhost") {
			address = "http:" + bare.String()
		}
	}
	if _, ok := profiles.OriginOf(address); !ok {
		return "", usageErrorf("%.100q is no http or https address", args[0])
	}
	return address, nil
}
