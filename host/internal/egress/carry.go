package egress

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"
	"sync/atomic"
)

var errChallenged = errors.New("the site answered as a proxy")

// statusLine is as lenient as Chromium, which looks for it a few bytes into an answer.
var statusLine = regexp.MustCompile(`(?i)^.{0,4}http\S*\s+0*(\d+)`)

// carry ties a browser's connection to the site of its first request, until either ends.
// Answers pass as bytes, so that the browser alone decides what is HTTP, as it would with no gateway.
func (g *Gateway) carry(ctx context.Context, end func(), browser net.Conn, requests *bufio.Reader, first *request) {
	site, err := g.dial(ctx, first)
	if err != nil {
		// Any answer to a plain request, even an error's, would pass for the site's own and count as a loaded page.
		if first.tunnels() {
			answer(browser, http.StatusBadGateway)
		}
		return
	}
	context.AfterFunc(ctx, func() { _ = site.Close() })
	if first.tunnels() {
		_, _ = io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			// Browsers never half-close, so the end of their side is the end of the tunnel.
			defer end()
			_, _ = requests.WriteTo(site.Conn)
		}()
		_, _ = io.Copy(browser, site.Conn)
		return
	}
	var awaited atomic.Bool
	go func() {
		defer end()
		passRequests(site, requests, first, &awaited)
	}()
	if err := passAnswers(browser, site, &awaited); errors.Is(err, errChallenged) {
		if site.proxy != nil {
			err = refusedBy(site.proxy, http.StatusProxyAuthRequired)
		}
		g.log.add(first.address(), err)
	}
}

// passRequests stops at a request for another site, which the browser then sends on a new connection.
func passRequests(site route, requests *bufio.Reader, first *request, awaited *atomic.Bool) {
	for r, err := first, error(nil); err == nil && !r.tunnels() && r.address() == first.address(); r, err = readRequest(requests) {
		awaited.Store(true)
		body := &io.LimitedReader{R: requests, N: r.length}
		if _, err = io.WriteString(site, r.head(site.proxy)); err == nil {
			_, err = io.Copy(site.Conn, body)
		}
		if err != nil {
			// A site may answer and hang up before it has the whole body, and its answer is still to be passed on.
			_, _ = io.Copy(io.Discard, body)
		}
	}
}

// passAnswers stops at a proxy's challenge, which would make the browser forget the gateway's password.
func passAnswers(browser io.Writer, site io.Reader, awaited *atomic.Bool) error {
	answers := bufio.NewReaderSize(site, 32<<10)
	for {
		if _, err := answers.Peek(1); err != nil {
			return err
		}
		var piece []byte
		if awaited.Load() {
			piece, _ = answers.ReadSlice('\n') // The next look meets any error again.
			if status := statusLine.FindSubmatch(piece); status != nil {
				if string(status[1]) == "407" {
					return errChallenged
				}
				awaited.Store(status[1][0] == '1')
			}
		} else {
			piece, _ = answers.Peek(answers.Buffered())
			_, _ = answers.Discard(len(piece))
		}
		if _, err := browser.Write(piece); err != nil {
			return err
		}
	}
}
