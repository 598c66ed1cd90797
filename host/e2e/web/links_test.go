package web_test

import (
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

func TestAnExpiredLinkAndAnOldBookmarkAskForAFreshLink(t *testing.T) {
	home := harness.NewHome(t)
	service := home.Serve(t)
	var bookmark string
	p := visit(t, shared(t), signInLink(t, home))
	p.AwaitText("#empty", "No sessions yet")
	p.EvalInto(&bookmark, "location.href")

	brief := strings.TrimSpace(home.CLI(t, "ui", "--no-open", "--expires", "1ms").Stdout)
	harness.Eventually(t, "the link to expire", func() bool {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, brief, nil)
		must.Pass(t, err)
		response, err := http.DefaultTransport.RoundTrip(request)
		must.Pass(t, err)
		must.Pass(t, response.Body.Close())
		return response.StatusCode == http.StatusUnauthorized && len(response.Cookies()) == 0
	})

	service.Stop()
	home.Serve(t)
	home.Dial(t)
	visit(t, shared(t), bookmark).AwaitText("main", "tabwire ui")
}

func TestEveryLinkWorksAgainAfterThePortWasTakenOnce(t *testing.T) {
	home := harness.NewHome(t, allowLoopback)
	service := home.Serve(t)
	agent := home.Dial(t)
	id := startSession(&agent.Agent, args{"url": serveSlowSite(t).URL("/"), "record_video": true})
	var closed protocol.SessionCloseResult
	agent.Call("browser.close", nil).Decode(&closed)
	first, err := url.Parse(closed.Videos[0].URL)
	must.Pass(t, err)
	shownLink := func() string {
		return regexp.MustCompile(`http\S+\.webm`).FindString(home.CLI(t, "sessions", "show", id).Stdout)
	}
	wantStatus := func(want int, links ...string) {
		t.Helper()
		for _, link := range links {
			if status, _ := fetch(t, link); status != want {
				t.Errorf("%s answers %d, want %d", link, status, want)
			}
		}
	}

	service.Stop()
	squatter, err := net.Listen("tcp", first.Host)
	must.Pass(t, err)
	service = home.Serve(t)
	second := shownLink()
	wantStatus(http.StatusOK, second)

	service.Stop()
	must.Pass(t, squatter.Close())
	service = home.Serve(t)
	if now := shownLink(); now != first.String() {
		t.Errorf("the link is now %s, want %s", now, first)
	}
	wantStatus(http.StatusOK, first.String(), second)
	agent = home.Dial(t)
	agent.Try("browser.open", args{"url": second}).Refused("site_denied")

	// A recording's link expires with the recording.
	service.Stop()
	home.With("TABWIRE_RETENTION=1ms").Serve(t)
	harness.Eventually(t, "the record to expire", func() bool { return home.CLI(t, "sessions", "show", id).Code != 0 })
	wantStatus(http.StatusNotFound, first.String(), second)
}
