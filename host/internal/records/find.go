package records

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxRememberedSearches = 16
	// folderClockTick is the most by which a folder's time of change lags the clock.
	folderClockTick = 20 * time.Millisecond
)

// Query asks for records, newest first.
type Query struct {
	// Words must all be in a record's id, owner, run, ending or pages, in any letter case.
	Words string
	// Offset and Limit choose among the closed records.
	Offset, Limit int
}

// Listing answers a Query.
type Listing struct {
	// Open holds every open record that matches, and Past the closed ones that were asked for.
	Open, Past []Record
	// Found counts the closed records that match, and Total every record.
	Found, Total int
}

// index holds what finds and orders the closed records. The first Find builds it.
type index struct {
	mu sync.Mutex
	// scanned is when the folder had last changed as it was read. Other services add and remove records too.
	scanned time.Time
	// known has every name in the folder: nil unless it is a closed record.
	known map[string]*indexed
	open  map[string]bool
	// found holds the answers to searches, until a closed record changes.
	found map[string][]*indexed
}

type indexed struct {
	id, text string
	opened   time.Time
}

// Find lists and searches. Asked again, it reads only the records that it returns, however many there are.
func (s *Store) Find(query Query) (Listing, error) {
	x := &s.index
	x.mu.Lock()
	defer x.mu.Unlock()
	open, err := s.refreshIndex()
	if err != nil {
		return Listing{}, err
	}
	words := strings.Fields(strings.ToLower(query.Words))
	found := x.search(words)
	listing := Listing{Found: len(found), Total: len(open) + len(x.search(nil))}
	listing.Open = slices.DeleteFunc(open, func(r Record) bool { return len(words) > 0 && !hasAll(r.searchText(), words) })
	slices.SortFunc(listing.Open, newestFirst)
	found = found[min(max(query.Offset, 0), len(found)):]
	for _, entry := range found[:min(max(query.Limit, 0), len(found))] {
		if r, err := s.Get(entry.id); err == nil {
			listing.Past = append(listing.Past, r)
		}
	}
	return listing, nil
}

// refreshIndex reads the records that are new, changed or open, and returns the open ones.
func (s *Store) refreshIndex() (open []Record, err error) {
	x := &s.index
	s.mu.Lock()
	stale := s.changed
	s.changed = map[string]bool{}
	s.mu.Unlock()
	if x.known == nil {
		stale, x.known, x.open, x.found = map[string]bool{}, map[string]*indexed{}, map[string]bool{}, map[string][]*indexed{}
	}
	err = x.scan(s.dir, stale)
	maps.Copy(stale, x.open)
	for id := range stale {
		r, err := s.Get(id)
		if x.known[id] != nil || err == nil && !r.IsOpen() {
			clear(x.found)
		}
		x.known[id] = nil
		delete(x.open, id)
		switch {
		case errors.Is(err, ErrNotFound):
			delete(x.known, id)
			// Another service may be about to write its record.
			if _, err := os.Stat(s.Dir(id)); err == nil && idPattern.MatchString(id) {
				x.open[id] = true
			}
		case err != nil:
			slog.Warn("skipping a record", "id", id, "error", err)
		case r.IsOpen():
			x.open[id], open = true, append(open, r)
		default:
			x.known[id] = &indexed{id: id, text: r.searchText(), opened: r.Opened}
		}
	}
	return open, err
}

// scan adds to stale the names that have come to the folder or left it.
func (x *index) scan(dir string, stale map[string]bool) error {
	var changed time.Time
	if info, err := os.Stat(dir); err == nil {
		changed = info.ModTime()
	}
	if changed.Equal(x.scanned) {
		return nil
	}
	// A change within the same tick would leave the folder's time as it is.
	time.Sleep(min(time.Until(changed.Add(folderClockTick)), folderClockTick))
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	x.scanned = changed
	gone := maps.Clone(x.known)
	for _, entry := range entries {
		if _, known := gone[entry.Name()]; !known {
			stale[entry.Name()] = true
		}
		delete(gone, entry.Name())
	}
	for id := range gone {
		stale[id] = true
	}
	return nil
}

func (x *index) search(words []string) []*indexed {
	key := strings.Join(words, " ")
	found, remembered := x.found[key]
	if remembered {
		return found
	}
	for _, entry := range x.known {
		if entry != nil && hasAll(entry.text, words) {
			found = append(found, entry)
		}
	}
	slices.SortFunc(found, func(a, b *indexed) int {
		if order := b.opened.Compare(a.opened); order != 0 {
			return order
		}
		return strings.Compare(a.id, b.id)
	})
	if len(x.found) >= maxRememberedSearches {
		clear(x.found)
	}
	x.found[key] = found
	return found
}

func (r Record) searchText() string {
	parts := []string{r.ID, r.Owner, r.Run, r.URL, r.Title, r.Ending()}
	if r.IsOpen() {
		parts = append(parts, "open")
	}
	for _, page := range r.Pages {
		parts = append(parts, page.URL, page.Title)
	}
	return strings.ToLower(strings.Join(parts, "\n"))
}

func hasAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
