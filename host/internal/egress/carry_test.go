package egress

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func TestAConnectionServesItsOwnSiteAgainAndNoOther(t *testing.T) {
	s, other := startSite(t), startSite(t)
	g := startGateway(t, "localhost:*")
	_, client := ask(t, g, g.Password(), "HEAD http://"+s.at("localhost")+"/")
	send := func(to *site) (*http.Response, error) {
		_, _ = fmt.Fprintf(client, "POST http://%s/again HTTP/1.1\r\nProxy-Authorization: secret\r\nContent-Length: 4\r\n\r\nbody", to.at("localhost"))
		return http.ReadResponse(client.reader, nil)
	}
	for range 2 {
		response, err := send(s)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if _ = response.Body.Close(); string(body) != s.at("localhost")+" /again map[Content-Length:[4]]" {
			t.Errorf("the site saw %q", body)
		}
	}
	if _, err := send(other); err == nil || s.connections.Load() != 1 || other.connections.Load() != 0 {
		t.Errorf("%v after %d and %d connections", err, s.connections.Load(), other.connections.Load())
	}
}

func TestAChallengeIsHeldBackHoweverItIsSpelt(t *testing.T) {
	for answer, held := range map[string]bool{
		"HTTP/1.1 407 x\r\n\r\n": true, "\r\n http/1.0  0407\n\n": true, "HTTP/1.1 100 Go\r\nA: b\r\n\r\nHTTP/1.1 407\r\n\r\n": true,
		"HTTP/1.1 200 OK\r\nno colon\r\n\r\nHTTP/1.1 407 in the body\n": false,
	} {
		var got strings.Builder
		err := passAnswers(&got, strings.NewReader(answer), awaitedNow())
		if held == strings.Contains(got.String(), "407") || !held && got.String() != answer {
			t.Errorf("%q became %q, %v", answer, got.String(), err)
		}
	}
}

func TestAnyPathReachesTheSiteUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		path := "/" + rapid.StringMatching(`[!-~]{0,30}`).Draw(t, "path")
		r, err := parse("GET http://Site.example" + path + " HTTP/1.1\r\nHost: x\r\nProxy-Connection: keep-alive\r\n\r\n")
		want := "GET " + path + " HTTP/1.1\r\nHost: Site.example\r\nConnection: keep-alive\r\n\r\n"
		if err != nil || r.head(nil) != want || r.address() != "site.example:80" {
			t.Fatalf("%+v, %v", r, err)
		}
	})
}

func TestARequestThatCouldNameTwoHostsIsRefused(t *testing.T) {
	for _, target := range []string{"http://a@b/", "http://a?b/", "http://a#b/", `http://a\b/`, "http://a:b/", "http:///", "https://a/"} {
		if r, err := parse("GET " + target + " HTTP/1.1\r\n\r\n"); err == nil {
			t.Errorf("%s was read as %s", target, r.address())
		}
	}
}

func awaitedNow() *atomic.Bool {
	var awaited atomic.Bool
	awaited.Store(true)
	return &awaited
}

func parse(head string) (*request, error) {
	return readRequest(bufio.NewReader(strings.NewReader(head)))
}

func TestAResetTearsOnlyAnAnswerThatMayBeIncomplete(t *testing.T) {
	for rest, want := range map[string]error{
		"": errTorn, "\r\nContent-Length: 2\r\n\r\nx": errTorn, "\r\nA: b\r\n\r\nContent-Length: 1": errTorn,
		"\r\nA: b\r\nContent-Length: 1\r\n\r\nx": nil, "\ntransfer-encoding: chunked\n\n0\n\n": nil,
	} {
		site := io.MultiReader(strings.NewReader("HTTP/1.1 200 OK"+rest), iotest.ErrReader(syscall.ECONNRESET))
		if err := passAnswers(io.Discard, site, awaitedNow()); !errors.Is(err, want) {
			t.Errorf("%q ended with %v", rest, err)
		}
	}
}
