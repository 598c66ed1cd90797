package egress

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// maxHead leaves room for Chromium's URLs, which may be 2 MB long.
const maxHead = 4 << 20

var errMalformed = errors.New("not a request to a proxy")

// request is the head of what a browser asks of a proxy. net/http would turn down or tidy paths that browsers send.
type request struct {
	method, authority, path string
	host                    string
	port                    uint16
	// fields are the header's lines for the site.
	fields      string
	credentials string
	length      int64
}

func (r *request) tunnels() bool { return r.method == http.MethodConnect }

func (r *request) address() string { return joinAddress(r.host, r.port) }

// readRequest gives a request with its error if one came but is malformed.
func readRequest(from *bufio.Reader) (*request, error) {
	var head []byte
	for !strings.HasSuffix(string(head[max(0, len(head)-4):]), "\r\n\r\n") {
		piece, err := from.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if head = append(head, piece...); len(head) > maxHead {
			return &request{}, errMalformed
		}
	}
	r := &request{}
	lines := strings.Split(strings.TrimSuffix(string(head), "\r\n\r\n"), "\r\n")
	// A server may take either character alone for a line's end, and so find a field that was not judged here.
	if slices.ContainsFunc(lines, func(line string) bool { return strings.ContainsAny(line, "\r\n") }) {
		return r, errMalformed
	}
	return r, cmp.Or(r.parseLine(lines[0]), r.parseFields(lines[1:]))
}

func (r *request) parseLine(line string) (err error) {
	words := strings.Split(line, " ")
	if len(words) != 3 {
		return errMalformed
	}
	r.method, r.authority = words[0], words[1]
	if !r.tunnels() {
		rest, plain := strings.CutPrefix(words[1], "http://")
		if !plain {
			return errMalformed
		}
		r.authority, r.path, _ = strings.Cut(rest, "/")
	}
	// Nothing but a host and a port, or a proxy further on might read another host out of it.
	site, err := url.Parse("http://" + r.authority)
	if err != nil || site.Host != r.authority {
		return errMalformed
	}
	r.host, r.port, err = splitAddress(net.JoinHostPort(site.Hostname(), cmp.Or(site.Port(), "80")))
	return err
}

func (r *request) parseFields(lines []string) error {
	var fields strings.Builder
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimSpace(value); strings.ToLower(name) {
		case "host":
			continue
		case "proxy-authorization":
			r.credentials = value
			continue
		case "proxy-connection":
			line = "Connection: " + value
		case "transfer-encoding": // Browsers stream a body only over HTTP/2, which is in a tunnel.
			return errMalformed
		case "content-length":
			length, err := strconv.ParseUint(value, 10, 63)
			if err != nil {
				return errMalformed
			}
			r.length = int64(length)
		}
		fields.WriteString(line + "\r\n")
	}
	r.fields = fields.String()
	return nil
}

// head is the request as the browser would have sent it with no gateway between.
func (r *request) head(proxy *url.URL) string {
	target, fields := "/"+r.path, r.fields
	if proxy != nil {
		target, fields = "http://"+r.authority+target, fields+proxyField(proxy)
	}
	return r.method + " " + target + " HTTP/1.1\r\nHost: " + r.authority + "\r\n" + fields + "\r\n"
}

func basicCredentials(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}
