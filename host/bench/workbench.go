package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

const (
	phoneWidth, phoneHeight = 390, 844
	gridRows                = 10_000
	pageCount, pageRows     = 12, 25
)

var workbenchPages = []string{"app", "phone", "grid", "paged"}

// The peers have no command that takes rows, so their agent writes a script that returns them as CSV.
const (
	asCSV      = `return rows.map(row => row.map(cell => /[",\n]/.test(cell) ? '"' + cell.replaceAll('"', '""') + '"' : cell).join()).join("\n") + "\n"`
	gridScript = `async () => { const grid = document.querySelector("[aria-rowcount]"), rows = [];
const box = [grid, ...grid.querySelectorAll("*")].find(e => e.scrollHeight > 9 * e.clientHeight && /auto|scroll/.test(getComputedStyle(e).overflowY));
for (let next = 0; next < grid.ariaRowCount; box.scrollTop = (next + 8) * box.scrollHeight / grid.ariaRowCount) { await new Promise(requestAnimationFrame);
for (const cell of grid.querySelectorAll("[aria-colindex]")) (rows[cell.closest("[aria-rowindex]").ariaRowIndex - 1] ??= [])[cell.ariaColIndex - 1] = cell.innerText.trim();
while (rows[next]?.filter(Boolean).length == grid.ariaColCount) next++ } ` + asCSV + ` }`
	pagesScript = `async () => { const rows = []; for (let page = document; page; ) {
for (const row of page.querySelectorAll(rows.length ? "tbody tr" : "tr")) rows.push([...row.cells].map(cell => cell.textContent.trim()));
const next = page.querySelector("a[rel=next]"); page = next && new DOMParser().parseFromString(await (await fetch(next.href)).text(), "text/html") } ` + asCSV + ` }`
	styleScript = `() => getComputedStyle(document.querySelector(%q)).getPropertyValue(%q)`
)

// unquoted is a command that turns the JSON string in a file into the text itself.
func unquoted(file string) string {
	return fmt.Sprintf(`node -e 'fs.writeFileSync("%[1]s", JSON.parse(fs.readFileSync("%[1]s")))'`, file)
}

// sourceSearch is how an agent with no source maps finds the original line: by the function at the top of the stack.
func (r *rig) sourceSearch(stack, dir string) string {
	match := regexp.MustCompile(`at (\w+) \(\S+/(src/[\w.]+)`).FindStringSubmatch(stack)
	if match == nil {
		r.t.Fatalf("no stack in:\n%.2000s", stack)
	}
	return fmt.Sprintf("grep -Hn %s %s", match[1], filepath.Join(dir, match[2]))
}

func servePagedTable(w http.ResponseWriter, r *http.Request) {
	page, _ := strconv.Atoi(r.FormValue("page"))
	html := "<!doctype html><title>Invoices</title><table><thead><tr><th>Invoice<th>Customer<th>Amount<tbody>"
	for _, one := range items(pageCount * pageRows)[page*pageRows:][:pageRows] {
		html += fmt.Sprintf("<tr><td>INV-%d<td>%s<td>%s", one.Number, one.Customer, one.Amount)
	}
	if html += "</table>"; page+1 < pageCount {
		html += fmt.Sprintf(`<a rel="next" href="?page=%d">Next</a>`, page+1)
	}
	_, _ = w.Write([]byte(html))
}

func pagedCSV() string {
	text := "Invoice,Customer,Amount\n"
	for _, one := range items(pageCount * pageRows) {
		text += fmt.Sprintf("INV-%d,%s,%s\n", one.Number, one.Customer, one.Amount)
	}
	return text
}

// measureWorkbench has jobs that are judged by all that the agent read, or by the file that it saved.
func (b *bench) measureWorkbench(t *scope) {
	app := harness.StartVite(t)
	line, _ := app.Place(t, "src/api.ts", "receipt.order.id")
	for _, j := range []struct {
		page, name, file string
		do               func(d driver, file string)
		reads            []string
		check            func(t *scope, saved []byte)
	}{
		{
			page: "app", name: "Find a failed request and its error's source line",
			do:    func(d driver, _ string) { d.bugJob(app.URL, "Place order", app.Dir) },
			reads: []string{"must not be blank", fmt.Sprint("api.ts:", line, ":")},
		},
		{
			page: "phone", name: "Picture a dark phone's whole page, with one style", file: "phone.png",
			do:    func(d driver, file string) { d.phoneJob(app.URL, file, "#order", "background-color") },
			reads: []string{"rgb(255, 180, 0)"}, check: wantDarkPhone,
		},
		{
			page: "grid", name: "Save a 10,000-row AG Grid as CSV", file: "grid.csv",
			do:    func(d driver, file string) { d.gridJob(b.site.URL(b.gridPath(gridRows)), file) },
			check: func(t *scope, saved []byte) { wantRows(t, saved, harness.GridCSV(gridRows)) },
		},
		{
			page: "paged", name: "Save a 12-page table as CSV", file: "pages.csv",
			do:    func(d driver, file string) { d.pagesJob(b.site.URL("/paged"), file) },
			check: func(t *scope, saved []byte) { wantRows(t, saved, pagedCSV()) },
		},
	} {
		if !slices.Contains(b.pages, j.page) {
			continue
		}
		b.putJob(j.name, b.inTurns(t, true, jobAllowance, func(p *player) map[string]sample {
			p.meter = sample{}
			j.do(p.driver, j.file)
			harness.TextReply(p.t, strings.Join(p.meter.replies, "\n")).Has(j.reads...)
			if j.check != nil {
				path := filepath.Join(p.work, j.file)
				saved, err := os.ReadFile(path)
				must.Pass(p.t, err)
				must.Pass(p.t, os.Remove(path))
				j.check(p.t, saved)
			}
			return map[string]sample{j.name: p.meter}
		}))
	}
}

// wantRows compares cells, and does not hold it against a peer's script that it leaves formulas unguarded.
func wantRows(t *scope, saved []byte, want string) {
	cells := func(text string) string {
		rows, err := csv.NewReader(strings.NewReader(strings.ReplaceAll(text, ",'=", ",="))).ReadAll()
		must.Pass(t, err)
		return strings.ReplaceAll(fmt.Sprintf("%q", rows), "] [", "\n")
	}
	harness.WantLines(t, cells(string(saved)), cells(want))
}

// wantDarkPhone looks for the dark background at the top, and for the green footer that only the whole page shows.
func wantDarkPhone(t *scope, saved []byte) {
	picture, err := png.Decode(bytes.NewReader(saved))
	must.Pass(t, err)
	size := picture.Bounds().Size()
	colour := func(at image.Point) [3]uint32 {
		red, green, blue, _ := picture.At(at.X, at.Y).RGBA()
		return [3]uint32{red >> 8, green >> 8, blue >> 8}
	}
	footer := false
	for y := size.Y * 9 / 10; y < size.Y; y++ {
		footer = footer || colour(image.Pt(size.X*3/4, y)) == [3]uint32{0, 128, 0}
	}
	if top := colour(image.Pt(1, 1)); size.X > phoneWidth || top != [3]uint32{18, 18, 18} || !footer {
		t.Fatalf("the picture is %v, begins with %v, and has its footer: %t", size, top, footer)
	}
}
