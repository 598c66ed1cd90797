package sitedata

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"tabwire/extension"
	"tabwire/host/internal/profiles"
)

//go:embed script/*.ts
var scriptFiles embed.FS

var storageScript = sync.OnceValues(func() ([]byte, error) { return extension.Bundle(scriptFiles, "script/main.ts") })

// origin reaches one origin's storage through a hidden, empty page of that origin. The site's own pages
// would not do: they navigate away, hang and open dialogs.
type origin struct {
	sites *Sites
	name  string
	// shown is when a tab last had it, or zero once it has been read for the last time. It needs sites.mu.
	shown      time.Time
	unrestored atomic.Pointer[profiles.Origin]
	// written is set when its databases may have changed.
	written atomic.Bool

	mu              sync.Mutex
	target, session string
}

// answer is what the functions of script/main.ts give.
type answer struct {
	profiles.Origin
	Problems []string
}

func (o *origin) restore() error {
	o.sites.mu.Lock()
	o.sites.noteShown("", o.name) // So that its page is closed in time, even if no document comes.
	o.sites.mu.Unlock()
	return o.withPage(context.Background(), false, func(context.Context) error { return nil })
}

func (o *origin) read(ctx context.Context, last bool) (change profiles.Origin, err error) {
	err = o.withPage(ctx, last, func(ctx context.Context) error {
		change, err = o.call(ctx, "read", o.written.Swap(false))
		return err
	})
	change.Origin = o.name
	return change, err
}

// withPage opens the page and restores the storage, if that is still to do, before the work.
func (o *origin) withPage(ctx context.Context, last bool, work func(context.Context) error) (err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer func() {
		// The page tells only what has changed, so after a lost answer another must start afresh.
		if err != nil || last {
			o.closePage()
		}
	}()
	if o.target == "" {
		if err := o.openPage(ctx); err != nil {
			return err
		}
	}
	if saved := o.unrestored.Load(); saved != nil {
		if _, err := o.call(ctx, "restore", saved); err != nil {
			return err
		}
		o.unrestored.Store(nil)
	}
	return work(ctx)
}

func (o *origin) openPage(ctx context.Context) error {
	s := o.sites
	script, err := storageScript()
	if err != nil {
		return err
	}
	var page struct{ TargetID, SessionID, ErrorText string }
	if err := s.browser.Call(ctx, "", "Target.createTarget", args{"url": "about:blank", "hidden": true, "background": true}, &page); err != nil {
		return err
	}
	o.target = page.TargetID
	if err := s.browser.Call(ctx, "", "Target.attachToTarget", args{"targetId": o.target, "flatten": true}, &page); err != nil {
		return err
	}
	o.session = page.SessionID
	err = s.send(ctx, o.session, command{method: "Network.enable"}, command{"Network.setBypassServiceWorker", args{"bypass": true}})
	if err == nil {
		err = s.browser.Call(ctx, o.session, "Page.navigate", args{"url": o.name + s.blankPath}, &page)
	}
	if err != nil {
		return err
	} else if page.ErrorText != "" {
		return errors.New(page.ErrorText)
	}
	return s.send(ctx, o.session,
		command{"Storage.trackIndexedDBForStorageKey", args{"storageKey": o.name + "/"}},
		command{"Runtime.evaluate", args{"expression": string(script)}},
	)
}

func (o *origin) closePage() {
	target := o.target
	o.target, o.session = "", ""
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		_ = o.sites.send(ctx, "", command{"Target.closeTarget", args{"targetId": target}}) // It may have gone already.
	}()
}

// call passes JSON as text both ways, which keeps every string as it is.
func (o *origin) call(ctx context.Context, function string, argument any) (profiles.Origin, error) {
	text, err := json.Marshal(argument)
	if err == nil {
		text, err = json.Marshal([]string{o.name, string(text)})
	}
	if err != nil {
		return profiles.Origin{}, err
	}
	var evaluated struct {
		Result           struct{ Value, ClassName string }
		ExceptionDetails *struct{}
	}
	expression := fmt.Sprintf("tabwireStorage.%s(...%s)", function, text)
	err = o.sites.browser.Call(ctx, o.session, "Runtime.evaluate", args{"expression": expression, "awaitPromise": true}, &evaluated)
	if err != nil {
		return profiles.Origin{}, err
	} else if evaluated.ExceptionDetails != nil {
		return profiles.Origin{}, fmt.Errorf("the browser denied it (%s)", evaluated.Result.ClassName)
	}
	var got answer
	err = json.Unmarshal([]byte(evaluated.Result.Value), &got)
	for _, problem := range got.Problems {
		o.sites.notify(o.name + ": " + problem)
	}
	return got.Origin, err
}
