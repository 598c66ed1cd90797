package ui

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"tabwire/host/internal/records"
)

// place is a page that an agent was on.
type place struct{ Title, URL string }

// Name is the title, or a stand-in for one that would show as nothing.
func (p place) Name() string {
	if title := strings.TrimSpace(p.Title); title != p.URL && strings.ContainsFunc(title, leavesInk) {
		return title
	}
	if parsed, err := url.Parse(p.URL); err == nil && parsed.Host != "" {
		return parsed.Host + strings.TrimSuffix(parsed.Path, "/")
	}
	if p.URL == "" || p.URL == "about:blank" {
		return "Blank page"
	}
	return "Untitled page"
}

func leavesInk(r rune) bool {
	const brailleBlank = '\u2800'
	return unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) &&
		!unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) && r != brailleBlank
}

// Site is the host, unless the name says it already.
func (p place) Site() string {
	if parsed, err := url.Parse(p.URL); err == nil && !strings.HasPrefix(p.Name(), parsed.Host) {
		return parsed.Host
	}
	return ""
}

// entry is a record as the pages word it.
type entry struct {
	records.Record
	// At is where the agent is, or was last.
	At place
	// Path is that of its page.
	Path string
}

func (s *Site) entryOf(record records.Record) entry {
	e := entry{Record: record, At: place{record.Title, record.URL}, Path: s.door.home + "sessions/" + record.ID}
	if seen, ok := s.sightings.of(record.ID); ok && record.IsOpen() {
		e.At = seen
	}
	return e
}

func (e entry) IsSession() bool { return e.Kind == records.KindSession }

func (e entry) Noun() string { return string(e.Kind) }

func (e entry) Name() string { return e.At.Name() }

// Ending says why it closed.
func (e entry) Ending() string {
	if e.IsOpen() {
		return "Open"
	}
	return sentence(e.Reason.Text())
}

// Mood is the class that colours the ending.
func (e entry) Mood() string {
	switch e.Reason {
	case "":
		return "open"
	case records.ReasonOpenFailed, records.ReasonBrowserExited, records.ReasonServiceKilled:
		return "bad"
	case records.ReasonIdle, records.ReasonAge, records.ReasonDownloads, records.ReasonServiceStopped:
		return "warn"
	default:
		return "calm"
	}
}

func (e entry) matches(query string) bool {
	text := strings.ToLower(strings.Join([]string{e.ID, e.Title, e.URL, e.Owner, e.Run, e.Ending()}, "\n"))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool {
		return !strings.Contains(text, word)
	})
}
