package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

// Proxy is the network's own way out, as the usual variables give it. The zero value is none.
type Proxy struct {
	// Secure is for tunnels, and Plain for unencrypted requests.
	Secure, Plain string
	// Except is a list as in NO_PROXY.
	Except string
}

// For gives the proxy that serves a site, or nothing for a direct connection.
func (p Proxy) For(host string, port uint16, tunnel bool) string {
	chosen := p.Plain
	if tunnel {
		chosen = p.Secure
	}
	if chosen == "" {
		return ""
	}
	// Only the library's reading of the list is wanted. It would pass over a proxy that it cannot read.
	list := httpproxy.Config{HTTPProxy: "proxy.invalid", NoProxy: p.Except}
	if used, _ := list.ProxyFunc()(&url.URL{Scheme: "http", Host: joinAddress(host, port)}); used == nil {
		return ""
	}
	return chosen
}

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// ParseProxy reads a proxy's address. Its error quotes none of it, since it may hold a password.
func ParseProxy(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	if err != nil || proxyPorts[address.Scheme] == "" || !isHost(address.Hostname()) || len(address.RequestURI()) > 1 ||
		address.Fragment != "" {
		return nil, errors.New("expected an http, https or socks5 proxy such as http://user:password@proxy.example:3128, " +
			"with signs in the password escaped as in a URL")
	}
	address.Host = net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), proxyPorts[address.Scheme]))
	return address, nil
}

// isHost refuses what is left of an address with two ports.
func isHost(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil || name != "" && !strings.Contains(name, ":")
}

// proxyError keeps a fault of the proxy from being taken for the site's.
type proxyError struct{ error }

const changeProxy = "the user can set TABWIRE_PROXY to one that works, or to off"

func refusedBy(through *url.URL, status int) error {
	if status == http.StatusProxyAuthRequired {
		return &proxyError{fmt.Errorf("the proxy %s wants a user and password, or did not take those given; "+
			"the user can set TABWIRE_PROXY=%s://USER:PASSWORD@%[1]s", through.Host, through.Scheme)}
	}
	return &proxyError{fmt.Errorf("the proxy %s answered %d %s; check the address, and that the network allows it", through.Host, status, http.StatusText(status))}
}

func proxyField(through *url.URL) string {
	if through.User == nil {
		return ""
	}
	password, _ := through.User.Password()
	return "Proxy-Authorization: " + basicCredentials(through.User.Username(), password) + "\r\n"
}

// dialThrough does not judge the proxy's own address, which the user chose and no page can send to.
func dialThrough(ctx context.Context, address string, r *request) (route, error) {
	through, err := ParseProxy(address)
	if err != nil {
		return route{}, &proxyError{fmt.Errorf("the service's HTTPS_PROXY or HTTP_PROXY cannot be used: %w", err)}
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	way := route{proxy: through}
	switch through.Scheme {
	case "http":
		way.Conn, err = new(net.Dialer).DialContext(ctx, "tcp", through.Host)
	case "https":
		way.Conn, err = new(tls.Dialer).DialContext(ctx, "tcp", through.Host)
	default:
		var socks proxy.Dialer
		if socks, err = proxy.FromURL(through, proxy.Direct); err == nil {
			way.proxy = nil
			way.Conn, err = socks.(proxy.ContextDialer).DialContext(ctx, "tcp", r.address())
		}
	}
	if err != nil {
		return route{}, &proxyError{fmt.Errorf("the proxy %s failed (%w); %s", through.Host, err, changeProxy)}
	}
	if way.proxy == nil || !r.tunnels() {
		return way, nil
	}
	if err := openTunnel(ctx, way, r.address()); err != nil {
		_ = way.Close()
		return route{}, err
	}
	return way, nil
}

func openTunnel(ctx context.Context, way route, address string) error {
	defer context.AfterFunc(ctx, func() { _ = way.Close() })()
	_, _ = fmt.Fprintf(way, "CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n%s\r\n", address, proxyField(way.proxy))
	// Nothing is read past the answer, since the browser speaks first in a tunnel.
	response, err := http.ReadResponse(bufio.NewReader(way), &http.Request{Method: http.MethodConnect}) //nolint:bodyclose // The body is the tunnel.
	if err != nil {
		return &proxyError{fmt.Errorf("the proxy %s gave no answer (%w); %s", way.proxy.Host, err, changeProxy)}
	}
	if response.StatusCode/100 != 2 {
		return refusedBy(way.proxy, response.StatusCode)
	}
	return nil
}
