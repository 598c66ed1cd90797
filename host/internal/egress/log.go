package egress

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"
)

// maxFailures bounds the log: a page can ask for any number of addresses.
const maxFailures = 200

// Failure is a connection that the gateway did not make.
type Failure struct {
	Time time.Time
	// Address is host:port as the page asked for it.
	Address string
	Reason  string
	// Refused tells the policy's doing from the network's. Final is as in Refusal.
	Refused, Final bool
	// Exception is what TABWIRE_SESSION_ALLOW would need, for a refusal that is not final.
	Exception string
	// Proxied marks a fault of the network's proxy, whose Reason ends with the next step.
	Proxied bool
}

// failureLog holds the latest failure of each address, oldest first.
type failureLog struct {
	onRefusal func(Failure)

	mu       sync.Mutex
	failures []Failure
}

func (l *failureLog) add(address string, err error) {
	failure := describe(address, err)
	l.mu.Lock()
	l.failures = slices.DeleteFunc(l.failures, func(f Failure) bool { return f.Address == address })
	l.failures = append(l.failures[max(0, len(l.failures)+1-maxFailures):], failure)
	l.mu.Unlock()
	if failure.Refused {
		l.onRefusal(failure)
	}
}

func describe(address string, err error) Failure {
	failure := Failure{Time: time.Now(), Address: address, Reason: err.Error()}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		failure.Reason, failure.Refused, failure.Final = refusal.Reason, true, refusal.Final
		failure.Exception = cmp.Or(refusal.Range, address)
	} else if _, ok := errors.AsType[*proxyError](err); ok {
		failure.Proxied = true
	} else if dns, ok := errors.AsType[*net.DNSError](err); ok {
		failure.Reason = "its name could not be resolved (" + dns.Err + ")"
	} else if op, ok := errors.AsType[*net.OpError](err); ok {
		failure.Reason = op.Err.Error()
	}
	return failure
}

// Explain finds why a page did not load. The browser reports every failure at the
// gateway alike, so this log is the only place that knows.
func (g *Gateway) Explain(pageURL string, since time.Time) (Failure, bool) {
	page, err := url.Parse(pageURL)
	if err != nil {
		return Failure{}, false
	}
	portText := cmp.Or(page.Port(), map[string]string{"http": "80", "https": "443"}[page.Scheme])
	host, port, err := splitAddress(net.JoinHostPort(page.Hostname(), portText))
	if err != nil {
		return Failure{}, false
	}
	address := joinAddress(host, port)
	for _, failure := range g.Failures(since) {
		if failure.Address == address {
			return failure, true
		}
	}
	// The browser itself turns down ports such as 25, so those never reach the log.
	if policy, err := g.policy(); err == nil {
		if refusal := policy.JudgeName(host, port); refusal != nil {
			g.log.add(address, refusal)
			return describe(address, refusal), true
		}
	}
	return Failure{}, false
}

// Failures lists the latest failure of each address since a time, oldest first.
func (g *Gateway) Failures(since time.Time) []Failure {
	g.log.mu.Lock()
	defer g.log.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(g.log.failures), func(f Failure) bool { return f.Time.Before(since) })
}
