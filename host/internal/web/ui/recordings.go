package ui

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"tabwire/host/internal/recording"
)

const (
	filePrefix  = "/recordings/"
	tracePrefix = "/traces/"
)

var contentTypes = map[string]string{
	".webm": "video/webm", ".zip": "application/zip", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg",
	".pdf": "application/pdf", ".csv": "text/csv; charset=utf-8", ".json": "application/json",
}

func isTrace(name string) bool { return path.Ext(name) == ".zip" }

// recordingPath holds the key to this one file.
func (s *Site) recordingPath(prefix, id, name string) string {
	return (&url.URL{Path: prefix + id + "/" + s.keys.keyFor("recording", id, name) + "/" + name}).EscapedPath()
}

func (s *Site) withRecording(next func(http.ResponseWriter, *http.Request, *os.File)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, name := r.PathValue("id"), r.PathValue("name")
		if !s.keys.opens(r.PathValue("key"), "recording", id, name) {
			refuseLink(w)
			return
		}
		file, err := recording.Open(s.Records, id, name)
		if err != nil {
			showFailure(w, "", err)
			return
		}
		defer func() { _ = file.Close() }()
		next(w, r, file)
	}
}

func refuseLink(w http.ResponseWriter) {
	showMessage(w, http.StatusForbidden, message{
		Heading: "This link opens nothing",
		Text:    "Check that you copied all of it. To see every recording, run:",
		Command: "tabwire ui",
	})
}

func serveRecording(w http.ResponseWriter, r *http.Request, file *os.File) {
	kind, disposition := cmp.Or(contentTypes[strings.ToLower(path.Ext(r.PathValue("name")))], "application/octet-stream"), "attachment"
	if strings.HasPrefix(kind, "video/") {
		disposition = "inline"
	}
	name := r.PathValue("id") + "-" + path.Base(r.PathValue("name"))
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": name}))
	// A browser plays a bare video in a page that it makes up, under the video's own policy.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; media-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	http.ServeContent(w, r, "", time.Time{}, file)
}
