package ui

import (
	"slices"

	"tabwire/host/internal/records"
)

// entry is a record as the pages word it.
type entry struct {
	records.Record
	// At is where the agent is, or was last.
	At place
	// Visited is the earlier page for which a search found it, if any.
	Visited *place
	// Path is that of its page.
	Path string
	// Sessions counts those that closing an open run would close too.
	Sessions int
}

func (s *Site) entryOf(record records.Record) entry {
	e := entry{Record: record, At: place(record.Latest()), Path: s.door.home + "sessions/" + record.ID}
	if e.IsOpen() && !e.IsSession() {
		e.Sessions = s.SessionsOf(record.RunKey)
	}
	if seen, ok := s.sightings.of(record.ID); ok && record.IsOpen() {
		e.At = seen
	}
	return e
}

func (e entry) IsSession() bool { return e.Kind == records.KindSession }

func (e entry) Noun() string { return string(e.Kind) }

func (e entry) Name() string {
	if e.Damaged && e.At.URL == "" {
		return "Damaged record"
	}
	return e.At.Name()
}

// Ending says why it closed.
func (e entry) Ending() string {
	if e.IsOpen() {
		return "Open"
	}
	return sentence(e.Record.Ending())
}

// Mood is the class that colours the ending.
func (e entry) Mood() string {
	switch e.Reason {
	case "":
		return "open"
	case records.ReasonOpenFailed, records.ReasonBrowserExited, records.ReasonServiceKilled, records.ReasonDamaged:
		return "bad"
	case records.ReasonIdle, records.ReasonAge, records.ReasonDownloads, records.ReasonServiceStopped:
		return "warn"
	default:
		return "calm"
	}
}

// earlierMatch is the latest of the pages that hold the most words of a search, unless the present one holds as many.
func (e entry) earlierMatch(search string) *place {
	var best *place
	most := e.At.countWords(search)
	for _, page := range slices.Backward(e.Pages) {
		if count := place(page).countWords(search); count > most {
			best, most = new(place(page)), count
		}
	}
	return best
}
