package ui

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"tabwire/host/internal/records"
)

//go:embed templates/*.html
var templateFiles embed.FS

// templates are parsed on first use, so that the commands which share this binary do not pay for it.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": count, "span": span, "size": size, "sentence": sentence,
		"ms":     func(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond },
		"day":    func(t time.Time) string { return dayName(t, time.Now()) },
		"clock":  func(t time.Time) string { return t.Local().Format(time.TimeOnly) },
		"minute": func(t time.Time) string { return t.Local().Format("15:04") },
	}).ParseFS(templateFiles, "templates/*.html"))
})

// render sends a whole page in one response, so that no file is needed by a page that has no credential.
func render(w http.ResponseWriter, status int, name string, page any) {
	var html bytes.Buffer
	assets, err := loadAssets()
	if err == nil {
		err = templates().ExecuteTemplate(&html, name, map[string]any{"Assets": assets, "Page": page})
	}
	if err != nil {
		slog.Error("rendering a page", "page", name, "error", err)
		http.Error(w, "the page cannot be shown; the service's log says why", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", assets.policy)
	w.WriteHeader(status)
	_, _ = html.WriteTo(w)
}

// message is a page with one thing to say.
type message struct {
	Heading, Text, Command string
	Link, LinkText         string
}

func showMessage(w http.ResponseWriter, status int, m message) { render(w, status, "message", m) }

// showFailure links to the list, if home is given. It is not for the holder of a mere link to a recording.
func showFailure(w http.ResponseWriter, home string, err error) {
	status, m := http.StatusConflict, message{Heading: "That did not work", Text: sentence(err.Error()) + "."}
	if errors.Is(err, records.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		status, m = http.StatusNotFound, message{
			Heading: "This is no longer here", Text: "It was deleted, or it passed the time for which recordings are kept.",
		}
	}
	m.Link, m.LinkText = home, "All sessions"
	showMessage(w, status, m)
}
