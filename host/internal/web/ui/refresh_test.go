package ui

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
	"tabwire/host/internal/web"
)

// siteWithPast has this many closed sessions, and an open one whose id it gives.
func siteWithPast(tb testing.TB, count int) (*Site, string) {
	dir := tb.TempDir()
	store := records.NewStore(dir)
	for n := range count {
		id := fmt.Sprintf("s-aaaaaaa%c%c%c", 'a'+n/26/26, 'a'+n/26%26, 'a'+n%26)
		opened := time.Now().Add(-time.Duration(n) * time.Millisecond)
		must.Pass(tb, os.Mkdir(store.Dir(id), 0o700))
		must.Pass(tb, os.WriteFile(filepath.Join(store.Dir(id), "record.json"), must.Get(json.Marshal(records.Record{
			Version: records.Version, Kind: records.KindSession, Opened: opened, Closed: opened, Reason: records.ReasonAgent,
			Pages: []records.Page{{URL: "https://shop.test/tea", Title: "Tea"}, {URL: "https://shop.test/cart", Title: "Cart"}},
		})), 0o600))
	}
	server := web.NewServer("", func([]netip.AddrPort) {})
	tb.Cleanup(server.Close)
	site := New(Options{Server: server, Records: store, Agents: running{}, Viewer: func() fs.FS { return nil }})
	return site, must.Get(store.Create(records.Record{Kind: records.KindSession})).ID
}

// refresh gives the number of past sessions shown.
func (s *Site) refresh(query string) int {
	page := httptest.NewRecorder()
	s.serveList(page, httptest.NewRequest(http.MethodGet, "/?"+query, nil))
	return strings.Count(page.Body.String(), `id="past-`)
}

// Reading a record, or only its name, allocates. So allocations count the work, on any machine.
func TestARefreshCostsTheSameHoweverLongThePast(t *testing.T) {
	cost := func(site *Site, open, query string) float64 {
		return testing.AllocsPerRun(5, func() {
			site.Records.Append(open, records.Action{Tool: "browser.read"})
			if shown := site.refresh(query); shown != recordsPerPage {
				t.Errorf("?%s shows %d past sessions", query, shown)
			}
		})
	}
	few, openAmongFew := siteWithPast(t, 50)
	many, openAmongMany := siteWithPast(t, 5000)
	for _, query := range []string{"", "q=tea", "page=70"} {
		if small, large := cost(few, openAmongFew, query), cost(many, openAmongMany, query); large > small*1.05 {
			t.Errorf("?%s allocates %.0f times with 50 past sessions, and %.0f with 5,000", query, small, large)
		}
	}
}

func BenchmarkRefresh(b *testing.B) {
	for _, count := range []int{50, 5000} {
		site, _ := siteWithPast(b, count)
		for name, query := range map[string]string{"list": "", "search": "q=tea"} {
			site.refresh(query)
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					site.refresh(query)
				}
			})
		}
	}
}
