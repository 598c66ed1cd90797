package egress

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/net/dns/dnsmessage"
)

const ownHost = "own.invalid"

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// site is a loopback server that counts connections and echoes what it was asked.
type site struct {
	port        uint16
	connections atomic.Int32
}

func startSite(t *testing.T) *site {
	s := &site{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/challenge" {
			w.WriteHeader(http.StatusProxyAuthRequired)
		}
		w.Header()["Content-Type"] = nil
		_, _ = fmt.Fprintf(w, "%s %s %v", r.Host, r.RequestURI, r.Header)
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	s.port = netip.MustParseAddrPort(server.Listener.Addr().String()).Port()
	return s
}

func (s *site) at(host string) string { return joinAddress(host, s.port) }

// loopbackResolver says that every name is 127.0.0.1, without touching the network.
var loopbackResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	go func() {
		defer func() { _ = server.Close() }()
		packet := make([]byte, 1500)
		n, _ := server.Read(packet)
		var message dnsmessage.Message
		if n < 2 || message.Unpack(packet[2:n]) != nil {
			return
		}
		message.Response, message.Authoritative, message.Additionals = true, true, nil
		if q := message.Questions[0]; q.Type == dnsmessage.TypeA {
			message.Answers = []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class},
				Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
			}}
		}
		answer, _ := message.Pack()
		_, _ = server.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...))
	}()
	return client, nil
}}

func startGateway(t *testing.T, rules string, servicePorts ...uint16) *Gateway {
	t.Helper()
	g := startShutGateway(t, servicePorts...)
	g.Open(allow(t, rules), func(Failure) {})
	return g
}

func startShutGateway(t *testing.T, servicePorts ...uint16) *Gateway {
	t.Helper()
	g, err := Start(Options{
		ServicePorts: func() []uint16 { return append([]uint16{}, servicePorts...) },
		OwnHost:      ownHost,
		Resolver:     loopbackResolver,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

type proxyClient struct {
	net.Conn
	reader *bufio.Reader
}

// ask sends one request line to the gateway. The response is nil if the connection was dropped.
func ask(t *testing.T, g *Gateway, password, line string) (*http.Response, proxyClient) {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", g.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	credentials := base64.StdEncoding.EncodeToString([]byte(User + ":" + password))
	_, _ = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: x\r\nProxy-Authorization: Basic %s\r\n\r\n", line, credentials)
	client := proxyClient{conn, bufio.NewReader(conn)}
	response, _ := http.ReadResponse(client.reader, &http.Request{Method: strings.Fields(line)[0]})
	return response, client
}

// status is 0 for a dropped connection.
func status(t *testing.T, g *Gateway, password, line string) int {
	t.Helper()
	if response, _ := ask(t, g, password, line); response != nil {
		return response.StatusCode
	}
	return 0
}

func TestNothingGoesOutBeforeTheGatewayOpens(t *testing.T) {
	s, g := startSite(t), startShutGateway(t)
	lines := []string{"GET http://" + s.at("app.example") + "/", "CONNECT " + s.at("app.example")}
	for _, line := range lines {
		if got := status(t, g, g.Password(), line); got != http.StatusForbidden {
			t.Errorf("%s got %d", line, got)
		}
	}
	// A request that had been judged would be in the log, and would count against the session.
	if failures := g.Failures(time.Time{}); s.connections.Load() > 0 || len(failures) > 0 {
		t.Errorf("the site had %d connections, and the log has %v", s.connections.Load(), failures)
	}
	g.Open(allow(t, s.at("app.example")), func(Failure) {})
	for _, line := range lines {
		if got := status(t, g, g.Password(), line); got != http.StatusOK {
			t.Errorf("once open, %s got %d", line, got)
		}
	}
}

func TestASiteGetsWhatTheBrowserSentAndNoPassword(t *testing.T) {
	s := startSite(t)
	g := startGateway(t, s.at("app.example"))
	response, _ := ask(t, g, g.Password(), "GET http://"+s.at("app.example")+"/a|b%2Fc?x=1;y=%zz")
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	if want := s.at("app.example") + " /a|b%2Fc?x=1;y=%zz map[]"; string(body) != want {
		t.Errorf("the site saw %q, want %q", body, want)
	}
	if got := response.Header.Get("Content-Type"); got != "" {
		t.Errorf("a content type was made up: %s", got)
	}
	if got := status(t, g, g.Password(), "GET http://"+s.at("app.example")+"/challenge"); got != 0 {
		t.Errorf("the site's proxy challenge came through as %d", got)
	}
}

func TestATunnelCarriesBytesUntilTheGatewayCloses(t *testing.T) {
	s := startSite(t)
	g := startGateway(t, s.at("localhost"))
	_, tunnel := ask(t, g, g.Password(), "CONNECT "+s.at("localhost"))
	_, _ = io.WriteString(tunnel, "GET /inside HTTP/1.1\r\nHost: h\r\n\r\n")
	inner, err := http.ReadResponse(tunnel.reader, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = inner.Body.Close() }()
	if body, _ := io.ReadAll(inner.Body); string(body) != "h /inside map[]" {
		t.Errorf("through the tunnel: %q", body)
	}
	g.Close()
	if _, err := io.ReadAll(tunnel.reader); err != nil {
		t.Errorf("the tunnel outlived its gateway: %v", err)
	}
}

func TestNoSpellingOrNameReachesAnAddressThatIsNotAllowed(t *testing.T) {
	s := startSite(t)
	// The rule shares the port, so that each name is really resolved and judged as it is dialled.
	g := startGateway(t, s.at("allowed.example"))
	for _, host := range []string{"127.0.0.1", "localhost", "LOCALHOST.", "a.localhost", "::ffff:7f00:1", "0.0.0.0", "rebound.example"} {
		start := time.Now()
		plain, tunnel := status(t, g, g.Password(), "GET http://"+s.at(host)+"/"), status(t, g, g.Password(), "CONNECT "+s.at(host))
		if failures := g.Failures(start); plain != 0 || tunnel != http.StatusBadGateway || len(failures) == 0 || !failures[0].Refused {
			t.Errorf("%s: GET %d, CONNECT %d, logged %+v", host, plain, tunnel, failures)
		}
	}
	if n := s.connections.Load(); n != 0 {
		t.Errorf("the site got %d connections", n)
	}
}

func TestAWildcardOpensNeitherTheServiceNorTheGateway(t *testing.T) {
	service := startSite(t)
	g := startGateway(t, "localhost:*", service.port)
	for _, address := range []string{service.at("localhost"), g.Addr()} {
		status(t, g, g.Password(), "CONNECT "+address)
		if failure, _ := g.Explain("https://"+address+"/x", time.Time{}); !failure.Final {
			t.Errorf("%s: %+v", address, failure)
		}
	}
	if n := service.connections.Load(); n != 0 {
		t.Errorf("the service got %d connections", n)
	}
}

func TestStrangersAndTheBrowsersOwnRequestsGoNowhereAndAreNotListed(t *testing.T) {
	s := startSite(t)
	g := startGateway(t, s.at("localhost"))
	for _, c := range []struct {
		password, line string
		want           int
	}{
		{"guess", "GET http://" + s.at("localhost") + "/", http.StatusProxyAuthRequired},
		{"", "CONNECT " + s.at("localhost"), http.StatusProxyAuthRequired},
		{"", "GET http://" + ownHost + "/page", http.StatusProxyAuthRequired},
		{g.Password(), "GET http://" + ownHost + "/page", http.StatusOK},
		{g.Password(), "CONNECT " + ownHost + ":443", http.StatusForbidden},
		{g.Password(), "GET http://" + ownHost + "/", http.StatusNoContent},
		{g.Password(), "GET /", http.StatusBadRequest},
	} {
		if got := status(t, g, c.password, c.line); got != c.want {
			t.Errorf("%s: %d, want %d", c.line, got, c.want)
		}
	}
	if failures := g.Failures(time.Time{}); len(failures) != 0 || s.connections.Load() != 0 {
		t.Errorf("listed %+v; the site got %d connections", failures, s.connections.Load())
	}
}

func TestAnAllowedAddressThatIsDownIsAFailureAndNoRefusal(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	address := closed.Listener.Addr().String()
	g := startGateway(t, address)
	status(t, g, g.Password(), "GET "+closed.URL)
	if failure, found := g.Explain(closed.URL, time.Time{}); !found || failure.Refused || !strings.Contains(failure.Reason, "refused") {
		t.Errorf("Explain = %+v, %v", failure, found)
	}
}

func TestTheLogIsBoundedAndKeepsTheLatest(t *testing.T) {
	log := failureLog{onRefusal: func(Failure) {}}
	for i := range 3 * maxFailures {
		log.add(fmt.Sprint("host:", i/2), &Refusal{})
	}
	if n := len(log.failures); n != maxFailures || log.failures[n-1].Address != fmt.Sprint("host:", 3*maxFailures/2-1) {
		t.Errorf("%d failures, the last %+v", n, log.failures[n-1])
	}
}
