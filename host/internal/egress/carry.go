package egress

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
)

var (
	errChallenged = errors.New("the site answered as a proxy")
	errTorn       = errors.New("the site broke off its answer")
)

// statedLength finds in the lines of a head how long the body is, or that it comes in chunks.
var statedLength = regexp.MustCompile(`(?i)^(?:[^\r\n]+\r?\n)*?(?:content-length: *(\d+)|transfer-encoding: *chunked)(?s:.*?)\n\r?\n`)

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
	var state exchange
	go func() {
		defer end()
		passRequests(site, requests, first, &state)
	}()
	err = passAnswers(browser, site, &state.awaited)
	if errors.Is(err, errChallenged) {
		if site.proxy != nil {
			err = refusedBy(site.proxy, http.StatusProxyAuthRequired)
		}
		g.log.add(first.address(), err)
	}
	// A site may answer and hang up before it has the whole body. The browser reads only once it has sent
	// that, and closing on what it sends would reset the connection, answer and all.
	_ = site.Close()
	state.sending.Lock()
	defer state.sending.Unlock()
	if errors.Is(err, errTorn) && !state.cutShort {
		// A clean end would make the answer, such as a download, pass for whole.
		_ = browser.(*net.TCPConn).SetLinger(0)
	}
}

// exchange is what the two directions of a plain connection know of each other.
type exchange struct {
	// awaited is set from a request until its answer's status line.
	awaited atomic.Bool
	// sending is held while a request is passed on, and guards cutShort.
	sending  sync.Mutex
	cutShort bool
}

// passRequests stops at a request for another site, which the browser then sends on a new connection.
func passRequests(site route, requests *bufio.Reader, first *request, state *exchange) {
	for r, err := first, error(nil); err == nil && !r.tunnels() && r.address() == first.address(); r, err = readRequest(requests) {
		state.sending.Lock()
		state.awaited.Store(true)
		body := &io.LimitedReader{R: requests, N: r.length}
		if _, err = io.WriteString(site, r.head(site.proxy)); err == nil {
			_, err = io.Copy(site.Conn, body)
		}
		if state.cutShort = err != nil; state.cutShort {
			_, _ = io.Copy(io.Discard, body)
		}
		state.sending.Unlock()
	}
}

// passAnswers stops at a proxy's challenge, which would make the browser forget the gateway's password.
func passAnswers(browser io.Writer, site io.Reader, awaited *atomic.Bool) error {
	answers := bufio.NewReaderSize(site, 32<<10)
	// due is how much is still to come before the site's reset is harmless.
	var due int64
	for {
		var piece []byte
		_, ended := answers.Peek(1)
		if ended == nil && awaited.Load() {
			piece, ended = answers.ReadSlice('\n')
			if status := statusLine.FindSubmatch(piece); status != nil {
				if string(status[1]) == "407" {
					return errChallenged
				}
				awaited.Store(status[1][0] == '1')
				head, _ := answers.Peek(answers.Buffered())
				due = lengthOf(head)
			}
		} else {
			piece, _ = answers.Peek(answers.Buffered())
			_, _ = answers.Discard(len(piece))
			due -= int64(len(piece))
		}
		switch _, err := browser.Write(piece); {
		case err != nil:
			return err
		case ended == nil, errors.Is(ended, bufio.ErrBufferFull):
		case due <= 0, errors.Is(ended, io.EOF):
			return nil
		default:
			return errTorn
		}
	}
}

// lengthOf measures an answer from after its status line. Chunks count as nothing, since the browser misses their end itself.
func lengthOf(answer []byte) int64 {
	stated := statedLength.FindSubmatch(answer)
	if stated == nil {
		return math.MaxInt64
	}
	body, _ := strconv.ParseInt(string(stated[1]), 10, 62)
	return int64(len(stated[0])) + body
}
