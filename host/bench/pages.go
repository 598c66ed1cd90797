package main

import (
	"embed"
	"fmt"
	"html/template"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

//go:embed pages
var pageFiles embed.FS

const (
	firstNumber = 10001
	manualPath  = "/manual/library/stdtypes.html"
)

// item is one card or row.
type item struct {
	Number                    int
	Product, Customer, Amount string
}

func items(count int) []item {
	materials := []string{"Oak", "Copper", "Linen", "Granite", "Bamboo", "Wool", "Glass"}
	things := []string{"lamp", "kettle", "shelf", "stool", "planter", "tray", "clock", "basket", "mirror", "bench", "vase"}
	trades := []string{"Supplies", "Works", "Trading", "Studio", "Partners"}
	list := make([]item, count)
	for i := range list {
		list[i] = item{
			Number:   firstNumber + i,
			Product:  fmt.Sprintf("%s %s %d", materials[i%len(materials)], things[i%len(things)], i+1),
			Customer: materials[i*3%len(materials)] + " " + trades[i%len(trades)],
			Amount:   fmt.Sprintf("%d.%02d", 10+i*37%890, i*13%100),
		}
	}
	return list
}

func servePages(t testing.TB) *harness.Site {
	templates := template.Must(template.ParseFS(pageFiles, "pages/*.html"))
	render := func(name string, count int) string {
		var page strings.Builder
		must.Pass(t, templates.ExecuteTemplate(&page, name, items(count)))
		return page.String()
	}
	site := harness.Serve(t, harness.Pages{
		"/blank":       "<title>Blank</title><h1>Blank</h1>",
		"/form":        render("form.html", 0),
		"/inbox":       render("inbox.html", 0),
		"/cards":       render("cards.html", 300),
		"/table/1000":  render("table.html", 1000),
		"/table/10000": render("table.html", 10000),
		"/table/3000":  render("table.html", 3000),
		"/table/30000": render("table.html", 30000),
		// A missing icon would add a console error to the replies of the tools that report those.
		"/favicon.ico": "",
	})
	site.HandleFunc("/paged", servePagedTable)
	serveCrowds(site, templates)
	site.Mount("/manual/", harness.PythonManual(t))
	return site
}

// field is one entry in the form. Its role is the accessibility tree's.
type field struct{ label, role, value string }

var formFields = []field{
	{"Full name", "textbox", "Test Customer"},
	{"Email", "textbox", "customer@example.com"},
	{"Company", "textbox", "Example Works"},
	{"Plan", "combobox", "Team"},
	{"Accept the terms", "checkbox", "true"},
}

const (
	submitLabel      = "Send request"
	formConfirmation = "Request received"
	formAsSent       = "Test Customer|customer@example.com|Example Works|Team|on"
)
