package profiles

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"
)

const (
	// restFactor keeps saving to a tenth of the time, however much a site stores.
	restFactor  = 10
	longestRest = 15 * time.Second
)

// Browser is where a profile is in use.
type Browser interface {
	// Cookies gives them all, in a steady order.
	Cookies(ctx context.Context) ([]Cookie, error)
	// Changes gives the lists that may differ from when they were last given.
	Changes(ctx context.Context) []Origin
}

// Keeper saves what changes in a browser to its profile.
type Keeper struct {
	held    *Held
	browser Browser
	notify  func(string)
	state   State
	unsaved bool
	// asked takes a channel to close once a save that began later has ended.
	asked chan chan struct{}
	stop  context.CancelFunc
	done  chan struct{}
	err   error
}

// Keep saves at every interval, and when asked. The browser has been given the state. Notify hears of failures.
func Keep(held *Held, state State, browser Browser, interval time.Duration, notify func(string)) *Keeper {
	ctx, stop := context.WithCancel(context.Background())
	_, err := held.Read()
	k := &Keeper{
		held: held, browser: browser, notify: notify, state: state, unsaved: errors.Is(err, ErrNotFound),
		asked: make(chan chan struct{}), stop: stop, done: make(chan struct{}),
	}
	go k.run(ctx, interval)
	return k
}

func (k *Keeper) run(ctx context.Context, interval time.Duration) {
	defer close(k.done)
	for rest := interval; ; {
		saved := make(chan struct{})
		select {
		case <-ctx.Done():
			return
		case saved = <-k.asked:
		case <-time.After(rest):
		}
		began := time.Now()
		k.save(ctx)
		close(saved)
		rest = min(max(interval, restFactor*time.Since(began)), longestRest)
	}
}

func (k *Keeper) save(ctx context.Context) {
	// A browser that gives no cookies has gone, and what was last saved stands.
	if cookies, err := k.browser.Cookies(ctx); err == nil && !reflect.DeepEqual(cookies, k.state.Cookies) {
		k.state.Cookies, k.unsaved = cookies, true
		k.write() // Most sign-ins are cookies, which need not wait for a large database.
	}
	for _, change := range k.browser.Changes(ctx) {
		k.unsaved = k.state.update(change) || k.unsaved
	}
	k.write()
}

func (k *Keeper) write() {
	if !k.unsaved {
		return
	}
	k.err = k.held.Write(k.state)
	if k.unsaved = k.err != nil; k.unsaved {
		// The error itself names a new temporary file each time.
		k.notify(fmt.Sprintf("its changes cannot be saved; free some disk space, or see that %s can be written", k.held.store.dir))
	}
}

// Save returns when all that has changed is on the disk. If the context ends first, the saving goes on.
func (k *Keeper) Save(ctx context.Context) {
	saved := make(chan struct{})
	select {
	case k.asked <- saved:
	case <-k.done:
		return
	case <-ctx.Done():
		return
	}
	select {
	case <-saved:
	case <-ctx.Done():
	}
}

// Stop saves once more, and returns the state. An error means that the file does not have all of it.
func (k *Keeper) Stop(ctx context.Context) (State, error) {
	k.Save(ctx)
	k.stop()
	<-k.done
	return k.state, k.err
}
