package config

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"tabwire/host/internal/egress"
)

func parseExceptions(text string) ([]egress.Rule, error) {
	rules, err := parseList(strings.Split(text, ","), parseException)
	return slices.Concat(rules...), err
}

func parseException(entry string) ([]egress.Rule, error) {
	if _, err := netip.ParsePrefix(entry); err == nil {
		return []egress.Rule{egress.NewRule(entry, 80), egress.NewRule(entry, 443)}, nil
	}
	name, port, err := net.SplitHostPort(entry)
	host, ok := parseHosts(name)
	number, portErr := strconv.ParseUint(port, 10, 16)
	if err != nil || !ok || port != "*" && (portErr != nil || number == 0) {
		return nil, fmt.Errorf("%q is not an address such as localhost:3000, localhost:*, *.example.com:8443 or 198.18.0.0/15", entry)
	}
	return []egress.Rule{egress.NewRule(host, uint16(number))}, nil
}

// parseHosts reads a host, *.name or a range of addresses.
func parseHosts(text string) (string, bool) {
	if _, err := netip.ParsePrefix(text); err == nil {
		return text, true
	}
	name, wildcard := strings.CutPrefix(text, "*.")
	host, ok := parseHost(name)
	if host = strings.Trim(host, "[]"); !wildcard {
		return host, ok
	}
	_, err := netip.ParseAddr(host)
	return "*." + host, ok && err != nil
}

// proxyVariables are shared with other programs, so a near miss of one is no mistake of ours.
var proxyVariables = []string{"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"}

func (s *source) proxy() egress.Proxy {
	shared := func(name string) string {
		return strings.TrimSpace(cmp.Or(s.real(name), s.real(strings.ToLower(name)), s.assigned(name).Value))
	}
	secure, plain := shared("HTTPS_PROXY"), shared("HTTP_PROXY")
	proxy := setting(s, egress.Proxy{Secure: cmp.Or(secure, plain), Plain: cmp.Or(plain, secure)}, parseProxy, "TABWIRE_PROXY")
	proxy.Except = setting(s, shared("NO_PROXY"), parseText, "TABWIRE_NO_PROXY")
	return proxy
}

func parseProxy(text string) (egress.Proxy, error) {
	if on, _ := parseSwitch(text); on != nil && !*on {
		return egress.Proxy{}, nil
	} else if on != nil {
		return egress.Proxy{}, fmt.Errorf("%q names no proxy; give its address, or unset this to use HTTPS_PROXY", text)
	}
	_, err := egress.ParseProxy(text)
	return egress.Proxy{Secure: text, Plain: text}, err
}
