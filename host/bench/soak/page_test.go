package soak

import (
	_ "embed"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"tabwire/host/e2e/harness"
)

const (
	runCount = 8
	// sessionRuns of them drive headless sessions, and the others tabs.
	sessionRuns  = 2
	plainButtons = 16
	// variants is how many controls or values a run has for each other kind of action.
	variants = 3
	// unmocked is the server's own answer to a probe.
	unmocked = "real"
)

//go:embed page.html
var pageHTML string

func label(kind string, run, n int) string { return fmt.Sprintf("%s %d-%d", kind, run, n) }
func hostOf(run int) string                { return fmt.Sprintf("run%d.test", run) }
func word(run, n int) string               { return fmt.Sprintf("word%d%d", run, n) }

func controlsOf(run int) string {
	each := func(count int, kind, format string) (html string) {
		for n := range count {
			html += fmt.Sprintf(format, label(kind, run, n))
		}
		return html
	}
	const button = "<button>%s</button>"
	return fmt.Sprintf(`<section id="run%d">`, run) +
		each(plainButtons, "Press", button) + each(variants, "Ask", button) + each(variants, "Probe", button) +
		each(1, "Twice", `<button class="twice">%s</button>`) + each(variants, "Hover", `<button class="hover">%s</button>`) +
		each(1, "Tick", `<input type="checkbox" aria-label="%[1]s" value="%[1]s">`) +
		`<select aria-label="Choice"><option value="">None` + each(variants, "Option", "<option>%s") + "</select>" +
		fmt.Sprintf(`<p class="words">first %s %s %s last</p>`, word(run, 0), word(run, 1), word(run, 2)) +
		"<table><thead><tr><th>Page<th>Row<tbody></table>" + each(1, "Next", `<button class="next">%s</button>`) + "</section>"
}

// servePage serves the one page of every tab. It has every run's controls, so an op that strays finds its element.
func servePage(t *testing.T, l *ledger) *harness.Site {
	var runs strings.Builder
	for run := range runCount {
		runs.WriteString(controlsOf(run))
	}
	site := harness.Serve(t, harness.Pages{"/": strings.Replace(pageHTML, "{{runs}}", runs.String(), 1), "/probe.txt": unmocked})
	report := func(query string) {
		words, _ := url.ParseQuery(query)
		l.report(words.Get("mark"), words.Get("page"), words.Get("setup"))
	}
	site.HandleFunc("POST /report", func(_ http.ResponseWriter, r *http.Request) { report(r.URL.RawQuery) })
	site.HandleFunc("/reports", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		for {
			_, message, err := conn.Read(t.Context())
			if err != nil {
				return
			}
			report(string(message))
		}
	})
	return site
}
