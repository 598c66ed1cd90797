package broker

import (
	"context"

	"tabwire/protocol"
)

// Picture shows a run's target in the user's browser. It is empty for a run that has ended or has yet to take a tab.
func (b *Broker) Picture(ctx context.Context, runID string) (protocol.LinkPictureResult, error) {
	var browser *Browser
	b.mu.Lock()
	run := b.runs[runID]
	if run != nil {
		browser = run.browser
	}
	b.mu.Unlock()
	if browser == nil {
		return protocol.LinkPictureResult{}, nil
	}
	return browser.Picture(ctx, run)
}

// Picture shows a run's target here, which a call in flight may have moved. It waits behind no call and renews no hold.
func (br *Browser) Picture(ctx context.Context, run *Run) (picture protocol.LinkPictureResult, err error) {
	br.broker.mu.Lock()
	target, ready := br.targets[run], br.ready()
	br.broker.mu.Unlock()
	switch {
	case target == noTarget:
	case target < noTarget:
		picture.Stale = lostWithBrowser
	case !ready:
		picture.Tab, picture.Stale = target, "the browser is not connected"
	default:
		err = br.Call(ctx, protocol.LinkPicture, protocol.LinkTabParams{Run: run.ID, Tab: target}, &picture)
	}
	return picture, err
}
