package egress

import (
	"net"
	"net/netip"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Nothing in this file dials: Policy is a pure function of an address.

func allow(t testing.TB, list string) []Rule {
	t.Helper()
	var rules []Rule
	for text := range strings.SplitSeq(list, ",") {
		host, port, err := net.SplitHostPort(strings.TrimSpace(text))
		if err != nil {
			t.Fatal(err)
		}
		number, _ := strconv.ParseUint(port, 10, 16) // * becomes 0.
		rules = append(rules, NewRule(host, uint16(number)))
	}
	return rules
}

func verdict(refusal *Refusal) string {
	if refusal == nil {
		return "allowed"
	}
	return refusal.Reason
}

func TestOnlyPublicAddressesOnWebPortsPassByDefault(t *testing.T) {
	policy := Policy{MachineAddrs: []netip.Addr{netip.MustParseAddr("93.184.1.1")}}
	for want, addresses := range map[string]string{
		"allowed":    "93.184.215.14:80 93.184.215.14:443 172.32.0.1:80 [2606:2800::1]:443 [::ffff:93.184.215.14]:80 [64:ff9b::5db8:d70e]:443",
		"loopback":   "127.0.0.1:80 127.9.9.9:443 [::1]:80 [::ffff:127.0.0.1]:80 [64:ff9b::7f00:1]:80",
		"private":    "10.0.0.1:80 172.16.0.1:80 172.31.255.255:80 192.168.1.1:443 [fd00::1]:80 [::ffff:10.0.0.1]:80 [64:ff9b::a00:1]:80",
		"link-local": "169.254.169.254:80 [fe80::1]:80 [fe80::1%eth0]:80",
		"special-purpose": "0.1.2.3:80 100.64.0.1:80 192.0.0.8:80 198.18.0.1:80 224.0.0.1:80 255.255.255.255:80 " +
			"[ff02::1]:80 [64:ff9b:1::1]:80 [2002:7f00:1::]:80 [2001::1]:80 [::127.0.0.1]:80",
		"machine's own":    "93.184.1.1:80 [::ffff:93.184.1.1]:443 0.0.0.0:80 [::]:80",
		"is not 80 or 443": "93.184.215.14:22 93.184.215.14:8080 [2606:2800::1]:0",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := verdict(policy.Judge("site.example", netip.MustParseAddrPort(address))); !strings.Contains(got, want) {
				t.Errorf("%s: %s, want %s", address, got, want)
			}
		}
	}
}

func TestExceptions(t *testing.T) {
	for _, c := range []struct{ rules, host, to, want string }{
		{"localhost:3000", "localhost", "127.0.0.1:3000", "allowed"},
		{" LocalHost.:3000 ", "::1", "[::1]:3000", "allowed"},
		{"localhost:3000", "app.localhost", "127.0.0.1:3000", "allowed"},
		{"localhost:3000", "localhost", "127.0.0.1:3001", "loopback"},
		{"localhost:3000", "127.0.0.2", "127.0.0.2:3000", "loopback"},
		{"localhost:*", "localhost", "127.0.0.1:9", "allowed"},
		{"localhost:*", "other.example", "10.0.0.1:80", "private"},
		{"nas.lan:80", "NAS.lan.", "10.0.0.1:80", "allowed"},
		{"nas.lan:80", "nas.lan.example", "10.0.0.1:80", "private"},
		{"10.0.0.1:80", "nas.lan", "[::ffff:10.0.0.1]:80", "allowed"},
		{"shop.example:8443", "shop.example", "93.184.215.14:8443", "allowed"},
		{"192.168.0.5:3000", "me.lan", "192.168.0.5:3000", "allowed"},
		{"192.168.0.5:*,me.lan:*", "me.lan", "192.168.0.5:3000", "machine's own"},
		{"localhost:*,localhost:7000", "localhost", "127.0.0.1:7000", "Tabwire's own"},
		{"me.lan:7000", "me.lan", "192.168.0.5:7000", "Tabwire's own"},
		{"0.0.0.0:7000", "0.0.0.0", "0.0.0.0:7000", "Tabwire's own"},
		{"nas.lan:7000", "nas.lan", "10.0.0.1:7000", "allowed"},
		{"localhost:*", "other.example", "[64:ff9b::7f00:1]:80", "loopback"},
		{"localhost:*", "shop.example", "198.18.0.7:443", "that a VPN gives"},
		{"198.18.0.0/15:443", "shop.example", "198.19.255.1:443", "allowed"},
		{"198.18.0.0/15:443", "shop.example", "198.18.0.7:22", "special-purpose"},
		{"198.18.0.0/15:443", "shop.example", "100.64.0.7:443", "special-purpose"},
		{"[fd00::/8]:*", "nas.lan", "[fd12::1]:81", "allowed"},
		{"192.168.0.0/16:80,*.lan:80", "me.lan", "192.168.0.5:80", "machine's own"},
		{"127.0.0.0/8:*", "localhost", "127.0.0.1:7000", "Tabwire's own"},
		{"*.corp.example:443", "A.b.corp.example", "10.0.0.1:443", "allowed"},
		{"*.corp.example:443", "corp.example", "10.0.0.1:443", "private"},
		{"*.corp.example:443", "notcorp.example", "10.0.0.1:443", "private"},
		{"*.0.1:443", "10.0.0.1", "10.0.0.1:443", "private"},
	} {
		policy := Policy{
			Allow:        allow(t, c.rules),
			MachineAddrs: []netip.Addr{netip.MustParseAddr("192.168.0.5"), netip.MustParseAddr("127.0.0.1")},
			ServicePorts: []uint16{7000},
		}
		if got := verdict(policy.Judge(c.host, netip.MustParseAddrPort(c.to))); !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestNarrowingARangeToThisMachineDoesNotOpenIt(t *testing.T) {
	me := netip.MustParseAddrPort("192.168.0.5:80")
	policy := Policy{Allow: []Rule{Common(NewRule("192.168.0.0/16", 80), NewRule("192.168.0.5", 80))}}
	if refusal := policy.Judge("nas.lan", me); refusal != nil {
		t.Errorf("another machine: %v", refusal)
	}
	if policy.MachineAddrs = []netip.Addr{me.Addr()}; policy.Judge("me.lan", me) == nil {
		t.Error("this machine was opened")
	}
}

func TestAProxyIsAskedOnlyForWhatIsPublicOrAllowed(t *testing.T) {
	policy := Policy{Allow: allow(t, "wiki.corp:443"), MachineAddrs: []netip.Addr{netip.MustParseAddr("93.184.1.1")}}
	for _, c := range []struct{ address, addrs, want string }{
		{"shop.example:443", "93.184.215.14 2606:2800::1", "allowed"},
		{"shop.example:443", "", "allowed"},
		{"wiki.corp:443", "", "allowed"},
		{"shop.example:22", "93.184.215.14", "not 80 or 443"},
		{"shop.example:22", "", "not 80 or 443"},
		{"shop.example:443", "93.184.215.14 10.0.0.1", "direct"},
		{"shop.example:443", "::ffff:93.184.1.1", "direct"},
		{"shop.example:443", "64:ff9b::a00:1", "direct"},
		{"wiki:80", "", "private network"},
		{"mail.corp:443", "", "private network"},
		{"db.cloud.internal:80", "", "private network"},
		{"127.1:80", "", "private network"},
		{"1.0x7f:80", "", "private network"},
	} {
		host, port, _ := splitAddress(c.address)
		var addrs []netip.Addr
		for text := range strings.FieldsSeq(c.addrs) {
			addrs = append(addrs, netip.MustParseAddr(text))
		}
		got := "direct"
		if proxied, refusal := policy.JudgeProxied(host, port, addrs); proxied {
			got = verdict(refusal)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestPolicyProperties(t *testing.T) {
	hosts := []string{"localhost", "a.localhost", "site.example", "127.0.0.1", "::1", "10.0.0.1"}
	ports := rapid.SampledFrom([]uint16{80, 443, 3000, 7000})
	rules := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Rule {
		return Rule{host: rapid.SampledFrom(hosts).Draw(t, "host"), port: rapid.OneOf(ports, rapid.Just[uint16](0)).Draw(t, "port")}
	}), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		host, port := rapid.SampledFrom(hosts).Draw(t, "asked"), ports.Draw(t, "at")
		first := rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte{10, 127})).Draw(t, "first")
		addr := netip.AddrFrom4([4]byte{first, 0, 0, rapid.ByteMax(2).Draw(t, "last")})
		if fixed := fixedAddrs(host); fixed != nil {
			addr = fixed[0]
		}
		to := netip.AddrPortFrom(addr, port)
		policy := Policy{Allow: rules.Draw(t, "rules"), ServicePorts: []uint16{7000}}
		allowed := policy.Judge(host, to) == nil

		if mapped := netip.AddrPortFrom(netip.AddrFrom16(addr.As16()), port); (policy.Judge(host, mapped) == nil) != allowed {
			t.Fatal("the address's IPv6 spelling is judged otherwise")
		}
		if allowed && addr.IsLoopback() && port == 7000 {
			t.Fatal("the service's own address is allowed")
		}
		if allowed && policy.JudgeName(host, port) != nil {
			t.Fatal("the name is refused though its address is allowed")
		}
		policy.Allow = policy.Allow[:len(policy.Allow)/2]
		if !allowed && policy.Judge(host, to) == nil {
			t.Fatal("fewer rules allow more")
		}
	})
}
