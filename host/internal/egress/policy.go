package egress

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"code.dny.dev/ssrf"
)

// Policy decides which addresses a session may reach. It dials nothing.
type Policy struct {
	Allow []Rule
	// MachineAddrs are the addresses of this machine's interfaces.
	MachineAddrs []netip.Addr
	// ServicePorts are the ports on which the service itself listens.
	ServicePorts []uint16
}

// Refusal is why an address may not be reached.
type Refusal struct {
	Reason string
	// Final marks a refusal that no setting lifts.
	Final bool
	// Range is the exception to offer in place of the one address, if all names may be leading there.
	Range string
}

func (r *Refusal) Error() string { return r.Reason }

var (
	publicAddrs = ssrf.New()
	// A NAT64 network reaches the IPv4 address in the last four bytes.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// Some VPNs answer every name with an address of their own from these.
	vpnRanges = []netip.Prefix{netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("100.64.0.0/10")}
)

// destination is where a connection to addr ends up.
func destination(addr netip.Addr) netip.Addr {
	if nat64.Contains(addr) {
		return netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return addr
}

// Judge returns nil if the address that host led to may be dialled.
func (p Policy) Judge(host string, to netip.AddrPort) *Refusal {
	host, to = canonicalHost(host), netip.AddrPortFrom(canonicalAddr(to.Addr()), to.Port())
	addr := destination(to.Addr())
	machine := !addr.IsLoopback() && (addr.IsUnspecified() || slices.Contains(p.MachineAddrs, addr))
	if (machine || addr.IsLoopback()) && slices.Contains(p.ServicePorts, to.Port()) {
		return &Refusal{Reason: "it is Tabwire's own address", Final: true}
	}
	if slices.ContainsFunc(p.Allow, func(r Rule) bool { return r.covers(host, to) && (!machine || r.opensMachine()) }) {
		return nil
	}
	if kind := specialKind(addr, machine); kind != "" {
		refusal := &Refusal{Reason: fmt.Sprintf("%s is %s", addr, kind)}
		if i := slices.IndexFunc(vpnRanges, func(r netip.Prefix) bool { return r.Contains(addr) }); i >= 0 &&
			!machine && fixedAddrs(host) == nil {
			refusal.Reason += " of the kind that a VPN gives to names"
			refusal.Range = vpnRanges[i].String()
		}
		return refusal
	}
	return judgePort(to.Port())
}

// JudgeName refuses what is sure to be refused, without asking DNS.
func (p Policy) JudgeName(host string, port uint16) *Refusal {
	addrs := fixedAddrs(canonicalHost(host))
	if len(addrs) == 0 {
		if slices.ContainsFunc(p.Allow, func(r Rule) bool { return r.coversPort(port) }) {
			return nil
		}
		return judgePort(port)
	}
	for _, addr := range addrs[1:] {
		if p.Judge(host, netip.AddrPortFrom(addr, port)) == nil {
			return nil
		}
	}
	return p.Judge(host, netip.AddrPortFrom(addrs[0], port))
}

// privateEndings are those of RFC 6762's appendix G, and others that no public name has.
var privateEndings = []string{"arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain", "private"}

// JudgeProxied decides whether a proxy may be asked for a host that has these addresses here. The proxy picks
// among them itself, so a host with any that is not public is left to a direct connection, which judges each.
func (p Policy) JudgeProxied(host string, port uint16, addrs []netip.Addr) (proxied bool, refusal *Refusal) {
	if len(addrs) == 0 {
		return true, p.judgeSpelling(host, port)
	}
	for _, addr := range addrs {
		end := destination(canonicalAddr(addr))
		if specialKind(end, slices.Contains(p.MachineAddrs, end)) != "" {
			return false, nil
		}
		refusal = cmp.Or(refusal, p.Judge(host, netip.AddrPortFrom(addr, port)))
	}
	return true, refusal
}

func (p Policy) judgeSpelling(host string, port uint16) *Refusal {
	if slices.ContainsFunc(p.Allow, func(r Rule) bool { return r.coversPort(port) && r.names(host) }) {
		return nil
	}
	dot := strings.LastIndexByte(host, '.')
	ending := host[dot+1:]
	// A proxy may read 127.1 or 0x7f.1 as an address. No real ending starts with a digit.
	if dot < 0 || ending == "" || ending[0] <= '9' || slices.Contains(privateEndings, ending) {
		return &Refusal{Reason: host + " is a private network's name"}
	}
	return judgePort(port)
}

func judgePort(port uint16) *Refusal {
	if port == 80 || port == 443 {
		return nil
	}
	return &Refusal{Reason: fmt.Sprintf("port %d is not 80 or 443", port)}
}

func specialKind(addr netip.Addr, machine bool) string {
	switch {
	case addr.IsLoopback():
		return "a loopback address"
	case machine:
		return "this machine's own address"
	case addr.IsPrivate():
		return "a private address"
	case addr.IsLinkLocalUnicast():
		return "a link-local address"
	case !addr.IsValid() || publicAddrs.SafeAddr(addr) != nil:
		return "a special-purpose address"
	}
	return ""
}

// machineAddrs are read for each connection, since a laptop changes networks.
func machineAddrs() ([]netip.Addr, error) {
	nets, err := net.InterfaceAddrs()
	if err != nil {
		return nil, fmt.Errorf("listing this machine's addresses: %w", err)
	}
	addrs := make([]netip.Addr, 0, len(nets))
	for _, n := range nets {
		if prefix, err := netip.ParsePrefix(n.String()); err == nil {
			addrs = append(addrs, canonicalAddr(prefix.Addr()))
		}
	}
	return addrs, nil
}
