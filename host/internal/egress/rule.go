package egress

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

// Rule is one exception of TABWIRE_SESSION_ALLOW.
type Rule struct {
	// host is a lower-case name or a canonical address.
	host string
	// port is 0 for any port.
	port uint16
}

// localhostAddrs are what localhost and its subdomains mean, whatever DNS says.
var localhostAddrs = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// NewRule allows a name or an address without brackets, at one port or, for 0, at any.
func NewRule(host string, port uint16) Rule { return Rule{host: canonicalHost(host), port: port} }

// Includes reports whether other is the same rule, or the same host at fewer ports.
func (r Rule) Includes(other Rule) bool { return r.host == other.host && r.coversPort(other.port) }

func (r Rule) String() string {
	if r.port == 0 {
		return net.JoinHostPort(r.host, "*")
	}
	return joinAddress(r.host, r.port)
}

func (r Rule) coversPort(port uint16) bool { return r.port == 0 || r.port == port }

// covers reports whether the rule names the host that was asked for, or the address that it led to.
func (r Rule) covers(host string, to netip.AddrPort) bool {
	return r.coversPort(to.Port()) && (r.host == host || r.host == to.Addr().String() ||
		r.host == "localhost" && slices.Contains(localhostAddrs, to.Addr()))
}

func canonicalHost(host string) string {
	if addr, err := netip.ParseAddr(host); err == nil {
		return canonicalAddr(addr).String()
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

func canonicalAddr(addr netip.Addr) netip.Addr { return addr.Unmap().WithZone("") }

// fixedAddrs are the addresses of a host that needs no DNS.
func fixedAddrs(host string) []netip.Addr {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return localhostAddrs
	}
	return nil
}
