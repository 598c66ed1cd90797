// Package launcher starts a browser with the extension loaded.
//
// In Chromium the extension goes in over the DevTools pipe, because branded Chrome ignores --load-extension.
// It exits when that pipe closes, so it cannot outlive the process that started it. Firefox has no such pipe,
// and finds the add-on in its profile.
package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"tabwire/extension"
	"tabwire/installer"
)

// stopGrace is how long a browser may take to save its profile before it is killed.
const stopGrace = 10 * time.Second

// Options describe a browser to start. Only ProfileDir is required.
type Options struct {
	// Executable is the value of TABWIRE_CHROME or TABWIRE_FIREFOX. Empty means one that is installed.
	Executable string
	// ProfileDir is the browser's user data folder. It is created if need be.
	ProfileDir string
	// ExtensionDir is where the extension is unpacked and loaded from. Browsers can share one,
	// which saves bundling it again. Empty loads no extension and registers no host.
	ExtensionDir string
	// HostPath is the binary that the browser starts as its relay. Empty means this one.
	HostPath string
	Headless bool
	// Throwaway turns off the browser's own network traffic, its keyring and its idle processes.
	Throwaway bool
	// URL is the first page. Empty means the browser's start page.
	URL string
	// Flags come after ours and win over them. Feature lists are merged.
	Flags []string
	// Env is added to this process's environment. The relay inherits it.
	Env []string
	// Preferences seed a new profile, by dotted name such as "download.default_directory".
	Preferences map[string]any
}

// Browser is a running browser.
type Browser struct {
	// Unfinished says what the user must do before the extension runs, if anything.
	Unfinished string

	cmd    *exec.Cmd
	pipe   *pipe
	quit   func()
	output tail
	done   chan struct{}
	err    error
}

// Start returns once a Chromium browser has loaded the extension, which then connects by itself.
// The context bounds only the start.
func Start(ctx context.Context, o Options) (*Browser, error) {
	executable, err := find(o.Executable, o.Headless && o.Throwaway)
	if err != nil {
		return nil, err
	}
	if o.ProfileDir == "" {
		return nil, errors.New("a browser needs a profile folder")
	}
	if o.ProfileDir, err = filepath.Abs(o.ProfileDir); err != nil {
		return nil, err
	}
	if err := seedPreferences(o); err != nil {
		return nil, fmt.Errorf("cannot prepare the profile %s: %w", o.ProfileDir, err)
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	b, err := spawn(executable, o, func(output []byte) {
		if trouble := troubleIn(output); trouble != "" {
			fail(fmt.Errorf("%s cannot be used: %s", executable, trouble))
		}
	})
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", executable, err)
	}
	if err := b.equip(ctx, o); err != nil {
		b.Kill()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if errors.Is(err, ErrGone) {
			return nil, b.explainEarlyExit(o)
		}
		return nil, err
	}
	return b, nil
}

func spawn(executable string, o Options, heard func(output []byte)) (*Browser, error) {
	link, browserEnds, err := newPipe()
	if err != nil {
		return nil, err
	}
	defer browserEnds.close()
	b := newBrowser(exec.Command(executable, o.arguments()...), o, heard)
	b.pipe, b.quit = link, link.close
	if err = attach(b.cmd, browserEnds); err == nil {
		err = b.start(link.close)
	}
	if err != nil {
		link.close()
		return nil, err
	}
	return b, nil
}

func newBrowser(cmd *exec.Cmd, o Options, heard func(output []byte)) *Browser {
	b := &Browser{cmd: cmd, done: make(chan struct{})}
	b.output.heard = heard
	cmd.Env = append(os.Environ(), o.Env...)
	cmd.Stdout, cmd.Stderr = &b.output, &b.output
	// The browser's children share its output, and may hold it open after the browser has gone.
	cmd.WaitDelay = 100 * time.Millisecond
	lead(cmd)
	return b
}

func (b *Browser) start(exited func()) error {
	if err := b.cmd.Start(); err != nil {
		return err
	}
	go func() {
		if err := b.cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			b.err = err
		}
		killTree(b.cmd.Process)
		exited()
		close(b.done)
	}()
	return nil
}

// equip writes the extension's files while the browser is still starting, then loads them.
func (b *Browser) equip(ctx context.Context, o Options) error {
	if o.ExtensionDir == "" {
		return b.Call(ctx, "", "Browser.getVersion", nil, nil)
	}
	host := o.HostPath
	if host == "" {
		var err error
		if host, err = os.Executable(); err != nil {
			return err
		}
	}
	if err := installer.RegisterHost(b.cmd.Path, o.ProfileDir, host, extension.ID()); err != nil {
		return err
	}
	if err := extension.Write(o.ExtensionDir); err != nil {
		return err
	}
	return b.LoadExtension(ctx, o.ExtensionDir)
}

// LoadExtension loads an unpacked extension until the browser exits.
func (b *Browser) LoadExtension(ctx context.Context, dir string) error {
	path, err := filepath.Abs(dir)
	if err == nil {
		err = b.Call(ctx, "", "Extensions.loadUnpacked", map[string]string{"path": path}, nil)
	}
	if err != nil {
		return fmt.Errorf("%s did not load the extension in %s: %w", b.cmd.Path, dir, err)
	}
	return nil
}

func (b *Browser) explainEarlyExit(o Options) error {
	advice := "if another browser is using " + o.ProfileDir + ", close it first"
	if !o.Headless && !HasDisplay() {
		advice = "there is no display, so run it headless"
	}
	return fmt.Errorf("%s exited while starting; %s\n%s", b.cmd.Path, advice, b.Output())
}

// PID is the id of the browser's main process.
func (b *Browser) PID() int { return b.cmd.Process.Pid }

// Done is closed when the browser has exited, for whatever reason.
func (b *Browser) Done() <-chan struct{} { return b.done }

// Wait waits for the browser to exit, and fails if it crashed or was killed.
func (b *Browser) Wait() error {
	<-b.done
	return b.err
}

// Output is the end of what the browser has printed.
func (b *Browser) Output() string { return b.output.String() }

// Stop lets the browser save its profile and exit, and kills it if it will not. It is repeatable.
func (b *Browser) Stop() {
	b.quit()
	select {
	case <-b.done:
	case <-time.After(stopGrace):
		b.Kill()
	}
}

// Kill ends the browser and its children at once. It is repeatable.
func (b *Browser) Kill() {
	select {
	case <-b.done:
	default:
		killTree(b.cmd.Process)
		<-b.done
	}
}
