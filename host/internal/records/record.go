// Package records keeps what each headless session, and each recorded run in the
// user's browser, did. A record is one private folder:
//
//	record.json    who, when, why it closed, refusals, notices and recordings
//	actions.jsonl  one line for each call, appended as it ends
//
// Recordings and downloads live beside them, and go when the record goes.
package records

import (
	"cmp"
	"os/user"
	"time"

	"tabwire/protocol"
)

// Version is the format of a record's folder. A newer one is neither read nor changed.
const Version = 1

// Bounds that keep a hostile page from growing a record without end.
const (
	MaxRefusals = 200
	MaxNotices  = 100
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
	// Actions counts the lines of actions.jsonl.
	Actions int       `json:"actions"`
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

// Action is one call of a tool.
type Action struct {
	Tool    string    `json:"tool"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	// Args are the call's arguments, less those that became Ops. They are read back as a map.
	Args any `json:"args,omitempty"`
	// Steps[i] is what Ops[i] did. Ops that never ran have no step.
	Ops   []protocol.Op   `json:"ops,omitempty"`
	Steps []protocol.Step `json:"steps,omitempty"`
	// TabID, URL and Title are the page after the call.
	TabID int    `json:"tabId,omitempty"`
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	// Error is empty when the call succeeded.
	Error     string        `json:"error,omitempty"`
	ErrorKind protocol.Kind `json:"error_kind,omitempty"`
}

// AccountOwner is the Owner of what local clients do: the user whose service this is.
func AccountOwner() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return "local user"
}
