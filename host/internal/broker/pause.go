package broker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tabwire/protocol"
)

// pause is the state of Pause all. It is guarded by the broker's lock.
//
// No method resumes, so that no caller of the socket can. The person removes the pause's marker from the disk.
type pause struct {
	on bool
	// marked is unset if the marker could not be written. Only Resume or a restart then ends the pause.
	marked bool
	ended  time.Time
	// calls are the tool calls in flight.
	calls []*stoppable
}

type stoppable struct {
	cancel context.CancelCauseFunc
	done   chan struct{}
}

func pausedError() error {
	return protocol.Errorf(protocol.KindPaused, "%s", protocol.PausedAllMessage)
}

// Pause stops every run and session, and returns when none has a call in flight.
// An error means that the pause holds, but will not outlast the service.
func (b *Broker) Pause() error {
	b.pausing.Lock()
	defer b.pausing.Unlock()
	err := b.config.Paths.MarkPaused()
	// An extension that stops a batch itself says which ops ran, so cancelling is the last resort.
	patience, cancel := context.WithTimeout(context.Background(), b.timing.Reconnect)
	defer cancel()
	for _, call := range b.setPause(true, err == nil) {
		select {
		case <-call.done:
		case <-patience.Done():
			call.cancel(protocol.Errorf(protocol.KindPaused,
				"%s. This call was cut off, so look at the page before you repeat it", protocol.PausedAllMessage))
		}
	}
	if err != nil {
		return fmt.Errorf("every agent is paused, but only until the service restarts: %w", err)
	}
	return nil
}

// Resume is for the person alone.
func (b *Broker) Resume() error {
	b.pausing.Lock()
	defer b.pausing.Unlock()
	err := b.config.Paths.UnmarkPaused()
	if err == nil {
		b.setPause(false, false)
	}
	return err
}

// Paused first ends a pause whose marker has gone.
func (b *Broker) Paused() bool {
	if now := b.currentPause(); !now.on || !now.marked || b.config.Paths.Paused() {
		return now.on
	}
	b.pausing.Lock()
	defer b.pausing.Unlock()
	if b.currentPause().marked && !b.config.Paths.Paused() {
		b.setPause(false, false)
	}
	return b.currentPause().on
}

// Unpaused is how long agents have been free to work.
func (b *Broker) Unpaused() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pause.over(time.Now())
}

func (p pause) over(now time.Time) time.Duration {
	if p.on {
		return 0
	}
	return now.Sub(p.ended)
}

func (b *Broker) currentPause() pause {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pause
}

// setPause tells every browser, and returns the calls in flight. It needs b.pausing.
func (b *Broker) setPause(on, marked bool) []*stoppable {
	b.mu.Lock()
	if b.pause.on && !on {
		b.pause.ended = time.Now()
	}
	b.pause.on, b.pause.marked = on, marked
	calls, browsers := slices.Clone(b.pause.calls), b.allBrowsers()
	b.mu.Unlock()
	b.log.Info("pause", "on", on)
	for _, browser := range browsers {
		browser.sync()
	}
	return calls
}

// unlessPaused runs a tool call, which a pause refuses or waits for.
func (b *Broker) unlessPaused(cancel context.CancelCauseFunc, work func()) error {
	b.Paused()
	call := &stoppable{cancel, make(chan struct{})}
	b.mu.Lock()
	if b.pause.on {
		b.mu.Unlock()
		return pausedError()
	}
	b.pause.calls = append(b.pause.calls, call)
	b.mu.Unlock()
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.pause.calls = slices.DeleteFunc(b.pause.calls, func(other *stoppable) bool { return other == call })
		close(call.done)
	}()
	work()
	return nil
}
