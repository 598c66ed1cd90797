package flow

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// Source is the record of one session, or of a run in the user's browser, with its actions.
type Source struct {
	records.Record
	Calls []records.Action
}

// FindSources reads what export needs. The name is a record's id, or else a run's id or name,
// which takes in all that the latest such run did.
func FindSources(store *records.Store, name string) ([]Source, error) {
	found, err := findRecords(store, name)
	if err != nil {
		return nil, err
	}
	var sources []Source
	for _, record := range found {
		if record.Reason == records.ReasonOpenFailed {
			continue
		}
		if record.Damaged {
			return nil, fmt.Errorf("the record of %s is damaged, so nothing says that it holds every step; "+
				"`tabwire sessions show %[1]s` gives what is left", record.ID)
		}
		if !record.Trace {
			return nil, fmt.Errorf("%s %s was not traced, so its elements have no lasting selectors; do the job again in "+
				"a session opened with trace: true, or under `tabwire mcp --trace`, and export that by its id", record.Kind, record.ID)
		}
		record, actions, err := store.Read(record.ID)
		if err != nil {
			return nil, err
		}
		sources = append(sources, Source{record, actions})
	}
	return sources, nil
}

func findRecords(store *records.Store, name string) ([]records.Record, error) {
	if record, err := store.Get(name); !errors.Is(err, records.ErrNotFound) {
		return []records.Record{record}, err
	}
	list, err := store.List()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, latest := range list {
		if latest.RunKey == name || latest.Run == name {
			return recordsOfRun(list, latest.RunKey)
		}
		names = append(names, latest.ID, latest.Run)
	}
	hint := "`tabwire sessions` lists those that have one"
	if nearest := protocol.Nearest(name, names); nearest != "" {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	return nil, fmt.Errorf("there is no record of %.60q, and a run in your browser has one only if it was traced, "+
		"as by `tabwire mcp --trace`; %s", name, hint)
}

// sameSpell is how long before a run's first known record another may still be taken for the run's.
const sameSpell = time.Hour

// recordsOfRun refuses a run that may lack a record, since a damaged one no longer says whose it is. The list is newest first.
func recordsOfRun(list []records.Record, key string) ([]records.Record, error) {
	own := slices.DeleteFunc(slices.Clone(list), func(r records.Record) bool { return r.RunKey != key })
	since := own[len(own)-1].Opened.Add(-sameSpell)
	for _, record := range list {
		if record.Damaged && record.Closed.After(since) {
			return nil, fmt.Errorf("the record of %s is damaged and may be part of that run; "+
				"export the run's other records by their ids, or delete it on the page that `tabwire ui` opens", record.ID)
		}
	}
	return own, nil
}
