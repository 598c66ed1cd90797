//go:build unix

// Package manual holds the docs to the product.
package manual

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestMain(m *testing.M) { harness.Main(m) }

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must.Pass(t, err)
	return string(data)
}

func serveShop(t *testing.T) (site *harness.Site, orders func() []string) {
	invoices := func(next, rows string) string {
		return `<table><tr><th>Invoice<th>Customer` + rows + `</table>` + next
	}
	site = harness.Serve(t, harness.Pages{
		"/order": `<form method=post action=/ordered><label>Item <input name=item></label><button>Order</button></form>
			<button onclick="fetch('/api/stock')">Check stock</button>`,
		"/invoices": invoices(`<a href=/older>Next</a>`, `<tr><td>1<td>Acme<tr><td>2<td>Initech`),
		"/older":    invoices("", `<tr><td>3<td>Globex<tr><td>4<td>Hooli`),
	})
	site.HandleFunc("/api/stock", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	var mu sync.Mutex
	var taken []string
	site.HandleFunc("POST /ordered", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		taken = append(taken, r.FormValue("item"))
		_, _ = io.WriteString(w, "<!doctype html><h1>"+html.EscapeString(r.FormValue("item"))+" is on its way</h1>")
	})
	return site, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(taken)
	}
}

func TestTheGuidesCommandsDoWhatTheyShow(t *testing.T) {
	site, orders := serveShop(t)
	stack := harness.Start(t, harness.Options{Env: []string{"TABWIRE_SESSION_ALLOW=" + site.Addr()}})
	guides := strings.NewReplacer("shop.example", site.Addr(), "localhost:3000", site.Addr()).Replace(read(t, harness.Root(t), "docs/guides.md"))
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(guides, -1) {
		script := fmt.Sprintf("tabwire() { '%s' \"$@\"; }\n", harness.Binary(t))
		var shown []string
		for line := range strings.SplitSeq(strings.TrimSpace(block[1]), "\n") {
			if command, typed := strings.CutPrefix(line, "$ "); typed {
				script += command + "\n"
			} else {
				shown = append(shown, line)
			}
		}
		shell := exec.Command("sh", "-exc", script)
		shell.Env, shell.Dir = stack.Env, stack.Work
		output, err := shell.CombinedOutput()
		if t.Logf("%s", output); err != nil {
			t.Fatal(err)
		}
		harness.TextReply(t, string(output)).Has(shown...)
	}
	if got := strings.Join(orders(), ","); got != "Teapot,Kettle,Cup,Saucer" {
		t.Errorf("the shop has the orders %s", got)
	}
	if got := read(t, stack.Work, "invoices.csv"); got != "Invoice,Customer\n1,Acme\n2,Initech\n3,Globex\n4,Hooli\n" {
		t.Errorf("invoices.csv holds %q", got)
	}
	if !strings.HasPrefix(read(t, stack.Work, "phone.png"), "\x89PNG") {
		t.Error("phone.png is no PNG")
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages := append(must.Get(filepath.Glob(filepath.Join(harness.Root(t), "docs/*.md"))), filepath.Join(harness.Root(t), "README.md"))
	signs := regexp.MustCompile(`[^\w #\n-]`)
	for _, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			text, err := os.ReadFile(target)
			headings := strings.ReplaceAll(signs.ReplaceAllString(strings.ToLower(string(text)), ""), " ", "-")
			if err != nil || link[2] != "" && !strings.Contains(headings, "#-"+link[2]+"\n") {
				t.Errorf("%s links to %s#%s", filepath.Base(page), link[1], link[2])
			}
		}
	}
}
