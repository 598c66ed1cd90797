package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"syscall"
	"time"
)

const (
	dialTimeout   = 20 * time.Second
	lookUpTimeout = 5 * time.Second
)

func (g *Gateway) policy() (Policy, error) {
	machine, err := machineAddrs()
	ports := append(g.options.ServicePorts(), g.Port())
	return Policy{Allow: g.allow, MachineAddrs: machine, ServicePorts: ports}, err
}

// route is a connection that leads to one site.
type route struct {
	net.Conn
	// proxy is set if the far end is a proxy, which is to be sent whole URLs.
	proxy *url.URL
}

// dial is the only way out of a session. It logs what it could not reach.
func (g *Gateway) dial(ctx context.Context, r *request) (route, error) {
	way, err := g.dialJudged(ctx, r)
	if err != nil && ctx.Err() == nil {
		g.log.add(r.address(), err)
	}
	return way, err
}

func (g *Gateway) dialJudged(ctx context.Context, r *request) (route, error) {
	policy, err := g.policy()
	if err != nil {
		return route{}, err
	}
	if refusal := policy.JudgeName(r.host, r.port); refusal != nil {
		return route{}, refusal
	}
	if proxy := g.options.Proxy.For(r.host, r.port, r.tunnels()); proxy != "" {
		switch proxied, refusal := policy.JudgeProxied(r.host, r.port, g.lookUp(ctx, r.host)); {
		case refusal != nil:
			return route{}, refusal
		case proxied:
			return dialThrough(ctx, proxy, r)
		}
	}
	conn, err := g.dialDirectly(ctx, policy, r.host, r.port)
	return route{Conn: conn}, err
}

// lookUp gives nothing for a name that only the proxy knows, as is usual where there is no other way out.
func (g *Gateway) lookUp(ctx context.Context, host string) []netip.Addr {
	if addrs := fixedAddrs(host); addrs != nil {
		return addrs
	}
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	addrs, _ := g.options.Resolver.LookupNetIP(ctx, "ip", host)
	return addrs
}

func (g *Gateway) dialDirectly(ctx context.Context, policy Policy, host string, port uint16) (net.Conn, error) {
	dialer := net.Dialer{
		Timeout:  dialTimeout,
		Resolver: g.options.Resolver,
		// Control sees the very address that is about to be connected, after DNS has had its say.
		Control: func(_, address string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(address)
			if err != nil {
				return err
			}
			if refusal := policy.Judge(host, to); refusal != nil {
				return refusal
			}
			return nil
		},
	}
	addrs := fixedAddrs(host)
	if len(addrs) == 0 {
		return dialer.DialContext(ctx, "tcp", joinAddress(host, port))
	}
	var first error
	for _, addr := range addrs {
		conn, err := dialer.DialContext(ctx, "tcp", netip.AddrPortFrom(addr, port).String())
		if err == nil {
			return conn, nil
		}
		// That an allowed address is down says more than that its twin is not allowed.
		if _, refused := errors.AsType[*Refusal](first); first == nil || refused {
			first = err
		}
	}
	return nil, first
}

func splitAddress(address string) (string, uint16, error) {
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if host = canonicalHost(host); err != nil || portErr != nil || host == "" {
		return "", 0, fmt.Errorf("%q is not host:port", address)
	}
	return host, uint16(port), nil
}

func joinAddress(host string, port uint16) string {
	return net.JoinHostPort(host, strconv.Itoa(int(port)))
}
