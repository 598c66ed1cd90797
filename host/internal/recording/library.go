package recording

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"tabwire/host/internal/records"
)

const tidyEvery = time.Hour

// Open opens one of the videos, traces and saved files that a record lists. Any text is safe as id and name.
func Open(store *records.Store, id, name string) (*os.File, error) {
	record, err := store.Get(id)
	if err != nil {
		return nil, err
	}
	if !lists(record.Videos, name) && !lists(record.Traces, name) && !lists(record.Files, name) {
		return nil, records.ErrNotFound
	}
	return os.OpenInRoot(store.Dir(id), filepath.FromSlash(name))
}

// KeepTidy deletes the records past the retention time, and collects what a crash or a
// full disk left unfinished in the others: now, and every hour until the context ends.
func KeepTidy(ctx context.Context, store *records.Store, retention time.Duration) {
	for {
		if err := tidy(ctx, store, time.Now().Add(-retention)); err != nil {
			slog.Warn("tidying recordings", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(tidyEvery):
		}
	}
}

func tidy(ctx context.Context, store *records.Store, expiry time.Time) error {
	expireErr := store.Expire(expiry)
	list, err := store.List()
	for _, record := range list {
		// A record closes only after its own recording has let go of the files.
		if ctx.Err() == nil && !record.IsOpen() && !record.Damaged && (record.Trace || record.Video) {
			err = errors.Join(err, collect(store, record.ID))
		}
	}
	return errors.Join(expireErr, err)
}
