package egress

import (
	"bufio"
	"cmp"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// FuzzRequest holds that a further proxy reads what is passed on as the gateway did, and gets no password of the gateway's.
func FuzzRequest(f *testing.F) {
	f.Add("POST http://shop.test:8080/a?b HTTP/1.1\r\nHost: other.test\r\nProxy-Authorization: Basic YQ==\r\nContent-Length: 2\r\n\r\n")
	f.Add("GET http://[::1]/ HTTP/1.1\r\nProxy-Connection: close\r\nA: b\nProxy-Authorization: c\r\n\r\n")
	f.Add("CONNECT shop.test:443 HTTP/1.1\r\n\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := readRequest(bufio.NewReaderSize(strings.NewReader(text), 16))
		if err != nil || r.tunnels() {
			return
		}
		head := r.head(&url.URL{})
		read, err := http.ReadRequest(bufio.NewReader(strings.NewReader(head)))
		if err != nil {
			return
		}
		host, port, err := splitAddress(net.JoinHostPort(read.URL.Hostname(), cmp.Or(read.URL.Port(), "80")))
		if err != nil || host != r.host || port != r.port || read.ContentLength != r.length || read.Header["Proxy-Authorization"] != nil {
			t.Fatalf("%q, for %s with %d bytes, is read as %+v", head, r.address(), r.length, read)
		}
	})
}

// FuzzProxy holds that a proxy's address reads the same once it is written out.
func FuzzProxy(f *testing.F) {
	for _, seed := range []string{"proxy.test", "socks5://a:b%40@[::1]:1080/", "https://proxy.test:/", "proxy.test:1:2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, err := ParseProxy(text)
		if err != nil {
			return
		}
		if again, err := ParseProxy(address.String()); err != nil || again.Host != address.Host || proxyField(again) != proxyField(address) {
			t.Fatalf("%v became %v, %v", address, again, err)
		}
	})
}
