package truth

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
)

func serveFailingLoads(t *testing.T) *harness.Site {
	site := harness.Serve(t, harness.Pages{"/": `<a href="/moved">Report</a>`})
	site.HandleFunc("/status/{code}", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.PathValue("code"))
		w.WriteHeader(code)
	})
	site.Handle("/moved", http.RedirectHandler("/status/410", http.StatusFound))
	site.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	site.HandleFunc("/silent", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	return site
}

// serveSelfSigned counts the requests that got past its certificate.
func serveSelfSigned(t *testing.T) (*httptest.Server, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, &requests
}

func TestAFailedLoadGivesItsStatusOrItsCause(t *testing.T) {
	site := serveFailingLoads(t)
	tab := visit(t, site.URL("/"))
	tab.TryAct(harness.Click("text=Report")).Refused("load_failed").Has("HTTP 410")
	for address, cause := range map[string]string{
		site.URL("/status/404#top"):     "HTTP 404 (Not Found)",
		site.URL("/status/503"):         "HTTP 503 (Service Unavailable)",
		site.URL("/status/418"):         "HTTP 418",
		site.URL("/loop"):               "redirects in a loop",
		site.URL("/silent"):             "without an answer",
		"http://nowhere.invalid/":       "host name was not found",
		"http://" + harness.FreeAddr(t): "connection was refused",
		"https://" + site.Addr():        "use http://",
	} {
		tab.Try("browser_navigate", harness.Args{"url": address}).Refused("load_failed").Has(cause)
	}
	tab.Navigate(site.URL("/")).Has("Report")
}

func TestACertificateWarningIsNamedNeverPassedAndCanBeLeft(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	server, requests := serveSelfSigned(t)
	site := harness.Serve(t, harness.Pages{"/": `<a href="` + server.URL + `">Router</a>`})
	tab := stack.Open(t, site.URL("/"))
	warned := func(reply harness.Reply) { reply.Refused("load_failed").Has("certificate", "handoff") }

	warned(tab.Try("browser_navigate", harness.Args{"url": server.URL, "dialog": "accept"}).Has("self-signed"))
	warned(tab.Try("browser_observe", nil))
	warned(tab.TryAct(harness.Key("t")))
	warned(tab.TryAct(harness.Op("click_text", "", "text", "Advanced")))
	warned(tab.TryAct(acceptingOp("reload")))
	tab.Navigate(site.URL("/")).Has("Router")
	warned(tab.TryAct(harness.Click("text=Router")))
	tab.Act(harness.Op("back", "")).Has("Router")

	// Another run meets the warning with no debugger attached.
	warned(tab.TryAct(harness.Click("text=Router")))
	tab.Client.Close()
	next := stack.Dial(t)
	harness.Eventually(t, "the tab to be free", func() bool {
		return next.Try("browser_observe", harness.Args{"tabId": tab.TabID}).Kind != "tab_held"
	})
	warned(next.Try("browser_observe", nil))
	next.TryAct(harness.Op("handoff", "", "text", "Pass the warning if you trust it", "timeout_ms", 1)).Refused("timeout").Has("Done")
	next.Navigate(site.URL("/")).Has("Router")
	if got := requests.Load(); got != 0 {
		t.Errorf("%d requests got past the warning", got)
	}
}
