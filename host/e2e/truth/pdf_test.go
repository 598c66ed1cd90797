package truth

import (
	"bytes"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
)

const statementHTML = `<meta charset="utf-8"><h1>Statement</h1><p>Opening balance: 120 €, for Zoë.
<p style="break-before: page">The refund of 35 € was paid in März.<p>[9 more characters; continue with offset 3]
<p style="break-before: page">Closing balance: 155 €.`

// printedPDF is what the browser makes of a page.
func printedPDF(t *testing.T, html string) []byte {
	return open(t, html).Printed()
}

// bank serves files only to those who have been to its first page, and counts how often.
type bank struct {
	*harness.Site
	gets, posts atomic.Int32
}

func serveBank(t *testing.T, files map[string][]byte) *bank {
	harness.Shared(t, harness.Options{}).CompilePDFReader(t)
	b := &bank{Site: harness.Serve(t, harness.Pages{
		"/":       `<form method="post" action="/files/statement"><button>Make a statement</button></form>`,
		"/framed": `<h1>Preview</h1><iframe src="/files/statement" width="600" height="400"></iframe>`,
	})}
	b.HandleFunc("/sign-in", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "user", Value: "zoe", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(w, r, "/", http.StatusFound)
	})
	var spent atomic.Bool
	b.HandleFunc("/files/{name}", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("user"); err != nil || r.URL.Query().Has("once") && spent.Swap(true) {
			http.Error(w, "no", http.StatusForbidden)
			return
		}
		if r.Method == http.MethodPost {
			b.posts.Add(1)
		} else {
			b.gets.Add(1)
		}
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(files[r.PathValue("name")])
	})
	return b
}

const statementByPage = `(?s)\[PDF of 3 pages\]\n## Page 1\s+Statement\s+Opening balance: 120 €, for Zoë\.\s+## Page 2\s+The refund.*## Page 3\s+Closing`

func TestAPDFReadsByPageWithTheTabsSignIn(t *testing.T) {
	bank := serveBank(t, map[string][]byte{"statement": printedPDF(t, statementHTML)})
	tab := visit(t, bank.URL("/sign-in"))
	tab.Navigate(bank.URL("/files/statement")).Has("PDF", "browser_read")
	tab.Call("browser_read", nil).Matches(statementByPage).Lacks("\n[9 more")
	tab.Call("browser_read", harness.Args{"find": "refund"}).Has("Page 2", "35 €").Lacks("Opening")
	tab.TryAct(harness.Op("wait", "", "text_gone", "Opening", "timeout_ms", 50)).Refused("timeout").Has("PDF", "browser_read")
	tab.TryAct(harness.Op("assert", "", "contains", "Opening", "timeout_ms", 50)).Refused("assert_failed").Has("PDF").Lacks("does not show")
	if got := bank.gets.Load(); got != harness.ByBrowser[int32](2, 1) {
		t.Errorf("the file was fetched %d times, want once to show it, and in Chromium once to read it", got)
	}
	tab.Navigate(bank.URL("/framed"))
	tab.Call("browser_read", nil).Has("Preview", "Page 2", "35 €")
	tab.Call("browser_navigate", harness.Args{"url": bank.URL("/files/statement#page=3"), "read": true}).Has("Closing").Lacks("Opening")

	home := loopbackSessions(t)
	home.CompilePDFReader(t)
	agent := home.Dial(t)
	agent.Call("browser.open", harness.Args{"url": bank.URL("/sign-in")})
	agent.Call("browser.navigate", harness.Args{"url": bank.URL("/files/statement")}).Has("browser.read")
	agent.Call("browser.read", nil).Matches(statementByPage)
}

func TestAPDFThatCannotBeHadTwiceIsStillRead(t *testing.T) {
	bank := serveBank(t, map[string][]byte{"statement": printedPDF(t, statementHTML)})
	tab := visit(t, bank.URL("/sign-in"))
	tab.Act(harness.Click("button"))
	tab.Call("browser_read", nil).Has(harness.ByBrowser("came of a form", "PDF of 3 pages"), "Opening balance", "Closing balance")
	if posts, gets := bank.posts.Load(), bank.gets.Load(); posts != 1 || gets != 0 {
		t.Errorf("the server saw %d POSTs and %d GETs, want the one POST", posts, gets)
	}
	tab.Navigate(bank.URL("/files/statement?once"))
	tab.Call("browser_read", nil).Has(harness.ByBrowser("HTTP 403", "PDF of 3 pages"), "Opening balance", "Closing balance")
}

func TestAPDFWithNoTextToGiveSaysWhy(t *testing.T) {
	scan := printedPDF(t, `<canvas id="c"></canvas><img id="scan">
<script>c.getContext("2d").fillText("Paid", 20, 20); scan.src = c.toDataURL(); c.remove()</script>`)
	key := "<" + strings.Repeat("5a", 32) + ">"
	lock := "/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O " + key + " /U " + key + ">>\n/Root"
	bank := serveBank(t, map[string][]byte{
		"scan": scan, "locked": bytes.Replace(scan, []byte("/Root"), []byte(lock), 1), "torn": scan[:200],
	})
	tab := visit(t, bank.URL("/sign-in"))
	read := func(name string) harness.Reply {
		return tab.Try("browser_navigate", harness.Args{"url": bank.URL("/files/" + name), "read": true})
	}
	read("scan").Has("PDF of 1 page", "scan", "screenshot")
	read("locked").Refused("restricted_page").Has("encrypted")
	read("torn").Refused("load_failed").Has("damaged")
}
