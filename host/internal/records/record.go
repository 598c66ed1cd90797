// Package records keeps what each headless session, and each recorded run in the
// user's browser, did. A record is one private folder:
//
//	record.json    who, when, why it closed, pages, refusals, notices and recordings
//	actions.jsonl  a line as each call starts, as each op gives way to the next, and as the call ends
//	incomplete     an empty file, if the disk refused one of those lines
//
// Recordings and downloads live beside them, and go when the record goes.
package records

import (
	"cmp"
	"fmt"
	"os/user"
	"slices"
	"time"
)

// Version is the format of a record's folder. A newer one is neither read nor changed.
// Version 1 has only the line that ends each call, and no list of pages.
const Version = 2

// Bounds that keep a hostile page from growing a record without end.
const (
	MaxRefusals = 200
	MaxNotices  = 100
	MaxPages    = 1000
)

// Kind says which browser a record is about.
type Kind string

// The kinds of record.
const (
	KindSession Kind = "session"
	KindRun     Kind = "run"
)

// Reason is why a record closed.
type Reason string

// The reasons for closing.
const (
	ReasonAgent          Reason = "closed"
	ReasonUser           Reason = "closed_by_user"
	ReasonIdle           Reason = "idle"
	ReasonAge            Reason = "age"
	ReasonDownloads      Reason = "downloads"
	ReasonRunEnded       Reason = "run_ended"
	ReasonOpenFailed     Reason = "open_failed"
	ReasonBrowserExited  Reason = "browser_exited"
	ReasonServiceStopped Reason = "service_stopped"
	ReasonServiceKilled  Reason = "service_killed"
	ReasonDamaged        Reason = "damaged"
)

var reasonTexts = map[Reason]string{
	ReasonAgent:          "the agent closed it",
	ReasonUser:           "the user closed it",
	ReasonIdle:           "it was idle too long",
	ReasonAge:            "it reached the age limit",
	ReasonDownloads:      "its downloads passed the size limit",
	ReasonRunEnded:       "its run ended",
	ReasonOpenFailed:     "it failed to open",
	ReasonBrowserExited:  "its browser exited",
	ReasonServiceStopped: "the service stopped",
	ReasonServiceKilled:  "the service was killed",
	ReasonDamaged:        "its record is damaged",
}

// Text is the reason as a clause that can follow "because".
func (r Reason) Text() string { return cmp.Or(reasonTexts[r], string(r)) }

// Record describes one session or recorded run.
type Record struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	// Service is the socket of the service that wrote it.
	Service string `json:"service,omitempty"`
	// Owner is the person: a token's name, or the account's user.
	Owner string `json:"owner"`
	// Run is the run's name as people see it. RunKey tells it from every other run.
	Run    string `json:"run"`
	RunKey string `json:"run_key,omitempty"`
	// URL and Title are those of the first page shown.
	URL    string    `json:"url,omitempty"`
	Title  string    `json:"title,omitempty"`
	Trace  bool      `json:"trace,omitempty"`
	Video  bool      `json:"video,omitempty"`
	Opened time.Time `json:"opened"`
	Closed time.Time `json:"closed,omitzero"`
	Reason Reason    `json:"reason,omitempty"`
	// ClosedBy says who closed it and where, such as "ada, on the sessions page".
	ClosedBy string `json:"closed_by,omitempty"`
	// Damaged marks a record that was pieced together from its folder, since record.json is unreadable.
	Damaged bool `json:"damaged,omitempty"`
	// Actions counts the calls, and LogBytes is how much of actions.jsonl had been written of them.
	Actions  int   `json:"actions"`
	LogBytes int64 `json:"log_bytes,omitempty"`
	// Incomplete says that actions.jsonl has lost lines. A notice says why.
	Incomplete bool `json:"incomplete,omitempty"`
	// Pages holds each page that was shown once, the latest last.
	Pages   []Page    `json:"pages,omitempty"`
	Refused []Refusal `json:"refused,omitempty"`
	Notices []Notice  `json:"notices,omitempty"`
	Videos  []File    `json:"videos,omitempty"`
	Traces  []File    `json:"traces,omitempty"`
	// Files are those that a token's ops saved.
	Files []File `json:"files,omitempty"`
}

// IsOpen reports whether the record has yet to be closed.
func (r Record) IsOpen() bool { return r.Closed.IsZero() }

// Lasted is how long the record was open, or has been so far.
func (r Record) Lasted() time.Duration { return cmp.Or(r.Closed, time.Now()).Sub(r.Opened) }

// Ending says why the record closed and who closed it, as a clause that can follow "because".
func (r Record) Ending() string {
	if r.ClosedBy == "" {
		return r.Reason.Text()
	}
	return r.Reason.Text() + " (" + r.ClosedBy + ")"
}

// Latest is the page that the agent is on, or ended on.
func (r Record) Latest() Page {
	if len(r.Pages) == 0 {
		return Page{URL: r.URL, Title: r.Title}
	}
	return r.Pages[len(r.Pages)-1]
}

func (r *Record) visit(url, title string) {
	if url == "" || url == "about:blank" {
		return
	}
	if r.Title == "" && title != "" {
		r.URL, r.Title = url, title
	}
	page := Page{URL: fmt.Sprintf("%.500s", url), Title: fmt.Sprintf("%.300s", title)}
	if last := len(r.Pages) - 1; last >= 0 && r.Pages[last].URL == page.URL && (title == "" || r.Pages[last] == page) {
		return
	}
	// Copies of the record share the list.
	others := slices.DeleteFunc(slices.Clone(r.Pages), func(p Page) bool { return p == page || p == Page{URL: page.URL} })
	r.Pages = slices.Concat(others[max(0, len(others)-MaxPages+1):], []Page{page})
}

// markIncomplete gives the notice for lost lines, once.
func (r *Record) markIncomplete(cause string, when time.Time) {
	if !r.Incomplete {
		notice := Notice{Time: when, Text: "Actions may be missing from this record, because " + cause + "."}
		r.Incomplete, r.Notices = true, append(slices.Clip(r.Notices), notice)
	}
}

// Page is one that a tab showed.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

// Refusal is an address that the gateway would not dial.
type Refusal struct {
	Time time.Time `json:"time"`
	// Address is host:port. Paths are left out, since they can hold secrets.
	Address string `json:"address"`
	Reason  string `json:"reason"`
}

// Notice is something that a person should know, such as a dropped trace.
type Notice struct {
	Time time.Time `json:"time"`
	Text string    `json:"text"`
}

// File is a finished recording, or a saved file.
type File struct {
	// Name is relative to the record's folder, with forward slashes.
	Name       string `json:"name"`
	Size       int64  `json:"size"`
	DurationMS int64  `json:"duration_ms,omitempty"`
	// Title is what people know it by, such as the tab's title.
	Title string `json:"title,omitempty"`
}

// AccountOwner is the Owner of what local clients do: the user whose service this is.
func AccountOwner() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return "local user"
}
