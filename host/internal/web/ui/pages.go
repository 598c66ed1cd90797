package ui

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"tabwire/host/internal/records"
)

const (
	recordsPerPage = 50
	// latestActions is how many a page shows until asked for all.
	latestActions = 300
)

type listPage struct {
	Home, Query string
	Open        []entry
	Days        []day
	// Total counts every record, found or not.
	Total int
	// Newer and Older are page numbers, or 0.
	Newer, Older int
	Retention    time.Duration
	HasViewer    bool
	Paused       bool
}

type day struct {
	Name    string
	Entries []entry
}

func (s *Site) serveList(w http.ResponseWriter, r *http.Request) {
	words := strings.TrimSpace(r.URL.Query().Get("q"))
	asked, _ := strconv.ParseInt(r.URL.Query().Get("page"), 10, 24) // What is no number, or too large, is clamped.
	listing, number, err := s.findPage(words, max(int(asked), 1))
	if err != nil {
		showFailure(w, "", err)
		return
	}
	page := listPage{
		Home: s.door.home, Query: words, Total: listing.Total, Newer: number - 1,
		Open: s.entriesOf(listing.Open, words), Days: byDay(s.entriesOf(listing.Past, words), time.Now()),
		Retention: s.Retention, HasViewer: s.Viewer() != nil, Paused: s.Agents.Paused(),
	}
	if number*recordsPerPage < listing.Found {
		page.Older = number + 1
	}
	render(w, http.StatusOK, "list", page)
}

// findPage gives the page with this number, or else the last, and the number of the one that it gave.
func (s *Site) findPage(words string, number int) (records.Listing, int, error) {
	listing, err := s.Records.Find(records.Query{Words: words, Offset: (number - 1) * recordsPerPage, Limit: recordsPerPage})
	if last := max(1, (listing.Found+recordsPerPage-1)/recordsPerPage); err == nil && number > last {
		return s.findPage(words, last)
	}
	return listing, number, err
}

func (s *Site) entriesOf(found []records.Record, words string) []entry {
	entries := make([]entry, len(found))
	for i, record := range found {
		entries[i] = s.entryOf(record)
		entries[i].Visited = entries[i].earlierMatch(words)
	}
	return entries
}

func byDay(entries []entry, now time.Time) []day {
	var days []day
	for _, e := range entries {
		if name := dayName(e.Opened, now); len(days) == 0 || days[len(days)-1].Name != name {
			days = append(days, day{Name: name})
		}
		last := &days[len(days)-1]
		last.Entries = append(last.Entries, e)
	}
	return days
}

type recordPage struct {
	entry
	Home, Folder         string
	Log                  []logRow
	Earlier              int
	VideoLinks, ZipLinks []link
	// NoViewer says why traces can only be downloaded.
	NoViewer string
	Paused   bool
}

type link struct {
	records.File
	Number     int
	Path, View string
}

// Caption is the title of a video's tab, or else the file's name.
func (l link) Caption() string {
	if strings.ContainsFunc(l.Title, leavesInk) {
		return l.Title
	}
	return l.Name
}

func (s *Site) withRecord(next func(http.ResponseWriter, *http.Request, records.Record) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		record, err := s.Records.Get(r.PathValue("id"))
		if err == nil {
			err = next(w, r, record)
		}
		if err != nil {
			showFailure(w, s.door.home, err)
		}
	}
}

func (s *Site) serveRecord(w http.ResponseWriter, r *http.Request, record records.Record) error {
	record, actions, err := s.Records.Read(record.ID)
	if err != nil {
		return err
	}
	page := recordPage{
		entry: s.entryOf(record), Home: s.door.home, Folder: s.Records.Dir(record.ID), NoViewer: s.whyNoViewer(r),
		VideoLinks: s.linksTo(record.ID, record.Videos), ZipLinks: s.linksTo(record.ID, record.Traces), Paused: s.Agents.Paused(),
	}
	rows := logOf(actions)
	if !r.URL.Query().Has("all") {
		page.Earlier = max(0, len(rows)-latestActions)
	}
	page.Log = rows[page.Earlier:]
	render(w, http.StatusOK, "record", page)
	return nil
}

func (s *Site) linksTo(id string, files []records.File) []link {
	links := make([]link, len(files))
	for i, file := range files {
		links[i] = link{file, i + 1, s.recordingPath(filePrefix, id, file.Name), s.recordingPath(tracePrefix, id, file.Name)}
	}
	return links
}

func (s *Site) closeRecord(w http.ResponseWriter, r *http.Request, record records.Record) error {
	if record.IsOpen() {
		if err := s.Close(record); err != nil {
			return err
		}
	}
	http.Redirect(w, r, s.entryOf(record).Path, http.StatusSeeOther)
	return nil
}

func (s *Site) deleteRecord(w http.ResponseWriter, r *http.Request, record records.Record) error {
	if err := s.Records.Delete(record.ID); err != nil && !errors.Is(err, records.ErrNotFound) {
		return err
	}
	http.Redirect(w, r, s.door.home, http.StatusSeeOther)
	return nil
}
