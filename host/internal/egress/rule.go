package egress

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

// Rule is one exception of TABWIRE_SESSION_ALLOW.
type Rule struct {
	// host is a lower-case name, *.name, a canonical address or a range of addresses.
	host string
	// port is 0 for any port.
	port uint16
	// broad is set if the user named many hosts at once, and so did not mean this machine.
	broad bool
}

// localhostAddrs are what localhost and its subdomains mean, whatever DNS says.
var localhostAddrs = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// NewRule allows a name, *.name, an address without brackets or a range, at one port or, for 0, at any.
func NewRule(host string, port uint16) Rule {
	if block, err := netip.ParsePrefix(host); err == nil {
		return Rule{host: block.Masked().String(), port: port, broad: true}
	}
	return Rule{host: canonicalHost(host), port: port, broad: strings.HasPrefix(host, "*.")}
}

// Common is what both rules allow, or the zero Rule if that is nothing.
func Common(a, b Rule) Rule {
	if !a.names(b.host) {
		a, b = b, a
	}
	if !a.names(b.host) || !a.coversPort(b.port) && !b.coversPort(a.port) {
		return Rule{}
	}
	return Rule{host: b.host, port: max(a.port, b.port), broad: a.broad || b.broad}
}

func (r Rule) String() string {
	if r.port == 0 {
		return net.JoinHostPort(r.host, "*")
	}
	return joinAddress(r.host, r.port)
}

func (r Rule) coversPort(port uint16) bool { return r.port == 0 || r.port == port }

// names reports whether the rule takes in all of host, which is written as a rule's is.
func (r Rule) names(host string) bool {
	if ending, wildcard := strings.CutPrefix(r.host, "*"); wildcard {
		_, err := netip.ParseAddr(host)
		return err != nil && strings.HasSuffix(host, ending)
	}
	block, err := netip.ParsePrefix(r.host)
	if err != nil {
		return r.host == host
	}
	if inner, err := netip.ParsePrefix(host); err == nil {
		return inner.Bits() >= block.Bits() && block.Contains(inner.Addr())
	}
	addr, err := netip.ParseAddr(host)
	return err == nil && block.Contains(addr)
}

// covers reports whether the rule names the host that was asked for, or the address that it led to.
func (r Rule) covers(host string, to netip.AddrPort) bool {
	return r.coversPort(to.Port()) && (r.names(host) || r.names(to.Addr().String()) ||
		r.host == "localhost" && slices.Contains(localhostAddrs, to.Addr()))
}

// opensMachine is false where the rule would open what this machine serves to the network, unasked.
func (r Rule) opensMachine() bool { return r.port != 0 && !r.broad }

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
