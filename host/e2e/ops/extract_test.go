package ops

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func extract(element string, pairs ...any) harness.Args {
	return harness.Op("extract", element, pairs...)
}

var fencedCSV = regexp.MustCompile("(?s)```csv\n(.*?)```")

func wantCSV(t *testing.T, reply harness.Reply, want string) harness.Reply {
	t.Helper()
	match := fencedCSV.FindStringSubmatch(reply.Text)
	if match == nil {
		t.Fatal("the reply has no CSV")
	}
	harness.WantLines(t, match[1], want)
	return reply
}

func savedAs(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(stack(t).Work, name))
	must.Pass(t, err)
	return string(data)
}

func lines(count int, line func(n int) string) string {
	var text strings.Builder
	for n := range count {
		text.WriteString(line(n) + "\n")
	}
	return text.String()
}

func TestExtractTakesTablesCardsAndLinks(t *testing.T) {
	tab := open(t, `<nav><a href="http://shop.test/">Home</a> <a href="http://shop.test/help"><img alt="Help" width="9" height="9"></a>
<a hidden href="http://shop.test/old">Old</a></nav>
<table id="sales">
<tfoot><tr><th colspan="2">Total<td>7<td>
<thead><tr><th rowspan="2">Region<th rowspan="2">Shop<th colspan="2">Sales<tr><th>Q1<th>Note
<tbody><tr><td rowspan="2">North<td><h3>Oak, "old"</h3><td>-5<td>=1+1
<tr><td>Elm<br>Street<td>-1,200.50<td><input type="password" value="hunter22">
<tr hidden><td>Gone<td>x<td>x<td>x
<tr><td>South<td>Ash<td>6<td><input type="checkbox" checked>
<tr><td>South<td>Ash<td>6<td><input type="checkbox" checked>
<tr><th>Region<th>Shop<th>Sales / Q1<th>Sales / Note
</table>
<main id="shop">
<div class="line"><div class="item"><h2><a href="http://shop.test/1">Lamp</a></h2><p class="price">$5</p></div>
<div class="item sale"><h2><a href="http://shop.test/2">Vase</a></h2><p class="was">$9</p><p class="price">$7</p></div></div>
<div class="line"><div class="new item"><h2><a href="http://shop.test/3">Tray</a></h2><p class="price">from <b>$2</b></p></div>
<div class="item"><h2><a href="http://shop.test/4">Mug</a></h2><p class="price">$1</p></div></div>
</main><iframe srcdoc="<table><tr><td>a<td>1<tr><td>b<td>2</table>"></iframe><p id="none">Nothing here</p>`)
	const sales = `Region,Shop,Sales / Q1,Sales / Note
North,"Oak, ""old""",-5,'=1+1
North,"Elm
Street","-1,200.50",(hidden)
South,Ash,6,✓
South,Ash,6,✓
Total,,7,
`
	wantCSV(t, tab.Act(extract("")), sales).Has("extracted 5 rows of 4 columns from the table; stopped at its end").Lacks("NOT known")
	wantCSV(t, tab.Act(extract("text=Elm")), sales)
	const cards = `title,was,price,link
Lamp,,$5,http://shop.test/1
Vase,$9,$7,http://shop.test/2
Tray,,from $2,http://shop.test/3
Mug,,$1,http://shop.test/4
`
	wantCSV(t, tab.Act(extract("#shop")), cards)
	wantCSV(t, tab.Act(extract(".item")), cards)
	wantCSV(t, tab.Act(extract("iframe")), "a,1\nb,2\n")
	wantCSV(t, tab.Act(extract("", "as", "links")), "text,url\nHome,http://shop.test/\nHelp,http://shop.test/help\n"+
		"Lamp,http://shop.test/1\nVase,http://shop.test/2\nTray,http://shop.test/3\nMug,http://shop.test/4\n")

	tab.Act(extract("#sales", "max_rows", 1, "path", "sales.json")).Has("extracted 1 row of", "stopped at max_rows, and there are more")
	harness.WantLines(t, savedAs(t, "sales.json"), `[
{"Region":"North","Shop":"Oak, \"old\"","Sales / Q1":"-5","Sales / Note":"=1+1"}
]
`)
	tab.Act(extract("#sales", "max_rows", 5)).Has("stopped at its end")
	tab.TryAct(briefly(extract("#none"))).Refused("not_found").Has("no table, grid or list")
	tab.TryAct(extract("", "path", "sales.xlsx")).Refused("invalid_params").Has(".csv or .json")
	tab.TryAct(extract("", "next", "nav a")).Refused("ambiguous").Has("nth=0")
}

// virtualList recycles its rows, and numbers none. The page defines count and textOf, and may define draws.
const virtualList = `<div id="box" style="height: 300px; overflow: auto"><div id="inner" style="position: relative"></div></div>
<script>
inner.style.height = count * 20 + "px";
function draw() {
  const first = Math.max(0, Math.floor(box.scrollTop / 20) - 3), end = Math.min(window.draws ?? count, first + 22);
  for (let n = first; n < end; n++) {
    const row = inner.children[n % 22] ?? inner.appendChild(document.createElement("div"));
    row.style.cssText = "position: absolute; height: 20px; top: " + n * 20 + "px";
    row.textContent = textOf(n);
  }
}
(box.onscroll = draw)();
box.scrollTop = 700;
</script>`

func TestExtractScrollsAVirtualListToItsEnd(t *testing.T) {
	t.Run("equal rows stay, and the list is left where it was", func(t *testing.T) {
		tab := open(t, `<script>count = 150; textOf = (n) => n > 30 && n < 120 ? "same" : "row " + n</script>`+virtualList)
		wantCSV(t, tab.Act(extract("")), "text\n"+lines(150, func(n int) string {
			return map[bool]string{true: "same", false: fmt.Sprint("row ", n)}[n > 30 && n < 120]
		})).Lacks("NOT known")
		tab.Want("box.scrollTop", 700)
	})
	t.Run("rows that come late are waited for", func(t *testing.T) {
		tab := open(t, `<script>count = 130; loaded = 100;
textOf = (n) => n < loaded ? "row " + n : (window.asked ??= setTimeout(() => draw(loaded = count), 700), "Loading…")</script>`+virtualList)
		wantCSV(t, tab.Act(extract("")), "text\n"+lines(130, func(n int) string { return fmt.Sprint("row ", n) })).Lacks("NOT known")
	})
	t.Run("a list that stops drawing is not called whole", func(t *testing.T) {
		tab := open(t, `<script>count = 500; draws = 66; textOf = (n) => "row " + n</script>`+virtualList)
		tab.Act(extract("")).Has("extracted 66 rows", "NOT known to be all: it keeps room for more")
	})
	t.Run("a list that is replaced meanwhile fails, and keeps what it gave", func(t *testing.T) {
		tab := open(t, `<script>count = 500; textOf = (n) => ((window.sorted ||= box.scrollTop > 1500) ? "other " : "row ") + n</script>`+virtualList)
		tab.TryAct(extract("", "path", "part.csv")).Refused("not_applied").Has("stopped after only", "saved to", "were replaced")
		harness.TextReply(t, savedAs(t, "part.csv")).Has("text\nrow 0\nrow 1\n").Lacks("other")
	})
	t.Run("a list that only hears the wheel is turned", func(t *testing.T) {
		tab := open(t, `<ul id="box" style="height: 200px; overflow: hidden; line-height: 20px"></ul><script>
let at = 30, label = (n) => n;
const draw = () => box.innerHTML = Array.from({length: 10}, (_, n) => "<li>row " + label(at + n)).join("");
draw();
box.onwheel = ({deltaY}) => draw(at = Math.max(0, Math.min(50, at + Math.ceil(deltaY / 25))))</script>`)
		wantCSV(t, tab.Act(extract("")), "text\n"+lines(60, func(n int) string { return fmt.Sprint("row ", n) })).Lacks("NOT known")
		tab.Eval(`label = (n) => Math.min(n, 45), draw()`)
		tab.Act(extract("", "max_rows", 100)).Has("stopped at its end; NOT known to be all: equal rows")
	})
	t.Run("a feed that grows is followed", func(t *testing.T) {
		tab := open(t, `<ul id="feed"></ul><div id="end" style="height: 9px"></div><script>
const more = () => { for (let n = 0; n < 60 && feed.children.length < 200; n++) feed.innerHTML += "<li>post " + feed.children.length };
more();
new IntersectionObserver(([end]) => end.isIntersecting && setTimeout(more, 50)).observe(end)</script>`)
		wantCSV(t, tab.Act(extract("")), "text\n"+lines(200, func(n int) string { return fmt.Sprint("post ", n) }))
		tab.Call("browser_act", harness.Args{"ops": []harness.Args{extract("")}, "max_chars": 1000}).Has("the reply is full", "give a path")
	})
}

func TestExtractJoinsColumnsThatAreDrawnOnlyInView(t *testing.T) {
	tab := open(t, `<div id="box" role="grid" style="height: 200px; width: 500px; overflow: auto">
<div id="inner" style="position: relative; height: 620px; width: 1200px"></div></div><script>
(box.onscroll = () => {
  const [top, left] = [Math.floor(box.scrollTop / 20), Math.floor(box.scrollLeft / 100)];
  const cell = (r, c) => "<div role=" + (r ? "gridcell" : "columnheader") + " style='width: 100px; position: " +
    (c ? "absolute; top: 0; left: " + c * 100 + "px" : "sticky; left: 0") + "'>" + (r ? (c % 5 ? "x" : r) : "c" + c) + "</div>";
  const span = (from, count, end) => Array.from({length: count}, (_, n) => from + n).filter((n) => n < end);
  inner.innerHTML = span(top, 12, 31).map((r) => "<div role=row style='position: absolute; width: 100%; height: 20px; top: " + r * 20 + "px'>" +
    [0, ...span(left + 1, 5, 12)].map((c) => cell(r, c)).join("") + "</div>").join("");
})()</script>`)
	wantCSV(t, tab.Act(extract("")), "c0,c1,c2,c3,c4,c5,c6,c7,c8,c9,c10,c11\n"+
		lines(30, func(n int) string { return fmt.Sprintf("%[1]d,x,x,x,x,%[1]d,x,x,x,x,%[1]d,x", n+1) }))
}

func TestExtractKeepsTheHeaderOfAnEmptyTable(t *testing.T) {
	tab := open(t, `<table><tr><th>Name<th>Age</table><p style="height: 300vh">`)
	wantCSV(t, tab.Act(briefly(extract(""))), "Name,Age\n").Has("extracted 0 rows of 2 columns", "page did NOT change")
}

func TestExtractNamesAColumnByTheHeaderAboveIt(t *testing.T) {
	tab := open(t, `<table role="grid"><tr><th aria-colindex="1">Name<th aria-colindex="2">Age
<tr><td aria-colindex="4">Oak<td aria-colindex="5">90</table>`)
	wantCSV(t, tab.Act(extract("")), "Name,Age\nOak,90\n")
}

func TestAllOfA12PageTableIsSavedInTwoCalls(t *testing.T) {
	// The last row of each page equals the first of the next.
	row := func(n int) string { return fmt.Sprintf("INV-%d,-%d.50", n-n/25, n-n/25) }
	site := harness.Serve(t, nil)
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		if page == 2 && r.FormValue("broken") != "" {
			http.Error(w, "try later", http.StatusServiceUnavailable)
			return
		}
		html, next := "<!doctype html><table><tr><th>Invoice<th>Due", "<span>Next</span>"
		for n := page * 25; n < min(page*25+25, 290); n++ {
			html += "<tr><td>" + strings.ReplaceAll(row(n), ",", "<td>")
		}
		if page < 11 {
			next = fmt.Sprintf(`<a href="?page=%d&broken=%s">Next</a>`, page+1, r.FormValue("broken"))
		}
		_, _ = fmt.Fprint(w, html, "<tfoot><tr><td>All<td>9</table>", next)
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(extract("", "next", "text=Next", "path", "invoices.csv")).
		Has("extracted 291 rows of 2 columns from 12 pages of the table; stopped as next is disabled; saved to")
	harness.WantLines(t, savedAs(t, "invoices.csv"), "Invoice,Due\n"+lines(290, row)+"All,9\n")
	if tab.Calls() != 2 {
		t.Errorf("it took %d calls", tab.Calls())
	}

	tab.Navigate(site.URL("/?broken=yes"))
	tab.Act(extract("")).Has("NOT known to be all: it seems to have more pages", "next: ")
	tab.Act(extract("", "next", "text=Onward")).Has("next matches nothing", "NOT known")
	tab.TryAct(extract("", "next", "text=Next", "timeout_ms", 500)).Has("stopped after only 51 rows", "page 3 shows no such rows")
}

func TestExtractTellsWhatNextDid(t *testing.T) {
	const page = `<table><thead><tr><th>Name<tbody id="rows"></table><button id="next">Next</button><script>
page = 0;
const of = (page) => [0, 1, 2].map((n) => "<tr><td>row " + (3 * page + n)).join("");
rows.innerHTML = of(0);
next.onclick = () => { %s }</script>`
	for name, c := range map[string]struct{ click, says string }{
		"late rows":  {`next.disabled = true; setTimeout(() => (rows.innerHTML = of(++page), next.disabled = page == 2), 200)`, "next is disabled\n"},
		"more rows":  {`rows.innerHTML += of(++page); next.hidden = page == 2`, "next is gone\n"},
		"a ring":     {`rows.innerHTML = of(++page % 3)`, "led back to the rows of page 1; NOT known"},
		"a dead end": {`rows.innerHTML = of(Math.min(++page, 2))`, "brought no other rows; NOT known"},
	} {
		t.Run(name, func(t *testing.T) {
			reply := open(t, fmt.Sprintf(page, c.click)).Act(extract("", "next", "#next", "timeout_ms", 700)).Has(c.says)
			wantCSV(t, reply, "Name\n"+lines(9, func(n int) string { return fmt.Sprint("row ", n) }))
		})
	}
}

func TestExtractKeepsToTheTableThatARefNamed(t *testing.T) {
	page := func(open, paid string) string {
		return "<table><tr><th>Name<tr><td>" + open + `</table><div role="button" aria-label="Paid"><table><tr><th>Name<tr><td>` + paid + "</table></div>"
	}
	site := harness.Serve(t, harness.Pages{"/": page("a", "b") + `<a href="/two">Next</a>`, "/two": page("c", "d")})
	tab := stack(t).Open(t, site.URL("/"))
	wantCSV(t, tab.Act(extract(tab.Page.Ref("Paid"), "next", "text=Next")), "Name\nb\nd\n")
}
