package ui

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"sync"
	"time"

	"tabwire/host/internal/records"
	"tabwire/protocol"
)

const (
	// pictureTimeout is for a browser that has hung. The extension itself answers for a page that has.
	pictureTimeout = 5 * time.Second
	sightingLife   = 3 * time.Second
)

// liveFrame is what the page's script gets for one live view.
type liveFrame struct {
	Tab   int    `json:"tab,omitempty"`
	URL   string `json:"url,omitempty"`
	Data  string `json:"data,omitempty"`
	Stale string `json:"stale,omitempty"`
}

// servePicture gives the bare JPEG, or no content.
func (s *Site) servePicture(w http.ResponseWriter, r *http.Request) {
	jpeg, err := base64.StdEncoding.DecodeString(s.pictureOf(r.Context(), r.PathValue("id")).Data)
	if err != nil || len(jpeg) == 0 {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(jpeg)
}

// serveFrame always answers 200, since a browser logs a failure as an error.
func (s *Site) serveFrame(w http.ResponseWriter, r *http.Request) {
	picture := s.pictureOf(r.Context(), r.PathValue("id"))
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(liveFrame{picture.Tab, picture.URL, picture.Data, picture.Stale})
}

func (s *Site) pictureOf(ctx context.Context, id string) protocol.LinkPictureResult {
	record, err := s.Records.Get(id)
	if err != nil || !record.IsOpen() {
		return protocol.LinkPictureResult{Stale: "it has closed"}
	}
	ctx, cancel := context.WithTimeout(ctx, pictureTimeout)
	defer cancel()
	picture, err := s.Picture(ctx, record)
	if err != nil {
		return protocol.LinkPictureResult{Stale: "the browser is not answering"}
	}
	if picture.URL != "" {
		page := s.Records.Masked(id, records.Page{URL: picture.URL, Title: picture.Title})
		s.sightings.note(id, place(page))
		picture.URL = page.URL
	}
	return picture
}

// sightings hold where each live view last found its agent. A record learns that only from the agent's next action,
// and so is behind when a tab has closed or a page has moved on by itself.
type sightings struct {
	mu   sync.Mutex
	byID map[string]sighting
}

type sighting struct {
	place
	at time.Time
}

func (s sighting) lapsed() bool { return time.Since(s.at) > sightingLife }

func (s *sightings) note(id string, where place) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.byID, func(_ string, old sighting) bool { return old.lapsed() })
	s.byID[id] = sighting{where, time.Now()}
}

func (s *sightings) of(id string) (place, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byID[id].place, !s.byID[id].lapsed()
}
