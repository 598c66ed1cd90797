package entrances

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

// rawClient writes whatever it is given, as nc does.
type rawClient struct {
	t       *testing.T
	conn    *net.UnixConn
	answers *bufio.Reader
}

type answer struct {
	ID     any
	Result *struct{ Text string }
	Error  *struct {
		Code    int64
		Message string
	}
}

func dialRaw(t *testing.T, home *harness.Home) *rawClient {
	t.Helper()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: home.Socket})
	must.Pass(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	must.Pass(t, conn.SetDeadline(time.Now().Add(harness.Patience)))
	return &rawClient{t: t, conn: conn, answers: bufio.NewReader(conn)}
}

func (c *rawClient) write(text string) {
	c.t.Helper()
	_, err := io.WriteString(c.conn, text)
	must.Pass(c.t, err)
}

func (c *rawClient) read() answer {
	c.t.Helper()
	line, err := c.answers.ReadBytes('\n')
	must.Pass(c.t, err)
	var got answer
	must.Pass(c.t, json.Unmarshal(line, &got))
	return got
}

func request(id any, method string, params any) string {
	return harness.JS(args{"jsonrpc": "2.0", "id": id, "method": method, "params": params}) + "\n"
}

func TestWithNoBrowser(t *testing.T) {
	home := harness.NewHome(t)
	// Nothing has started the service, so this is also its start on demand.
	if exit := home.CLI(t, "status"); exit.Code != 0 || !strings.Contains(exit.Stdout, "tabwire install") {
		t.Errorf("status exited %d, or gave no remedy", exit.Code)
	}
	if exit := home.CLI(t, "click", "e1"); exit.Code != 3 {
		t.Errorf("click exited %d", exit.Code)
	}

	socket, agent := home.Dial(t), home.MCP(t)
	var status protocol.StatusResult
	socket.Call(protocol.MethodStatus, nil).Matches("(?i)no extension connected").Decode(&status)
	if status.ExtensionConnected || status.TabAttached || len(status.Browsers) != 0 {
		t.Errorf("status is %+v", status)
	}
	required := map[string]args{
		protocol.MethodNavigate: {"url": "about:blank"},
		protocol.MethodAct:      {"ops": []args{harness.Click("e1")}},
		protocol.MethodAssert:   {"contains": "x"},
	}
	for _, method := range protocol.Methods() {
		if method.Family == protocol.FamilyTabs && method.Name != protocol.MethodStatus {
			refusal := socket.Try(method.Name, required[method.Name]).Refused("no_extension").Has("tabwire install")
			agent.Try(method.Name, required[method.Name]).FailedWith(refusal.Message)
		}
	}
	agent.Try(protocol.MethodObserve, args{"tab_id": 1}).FailedWith(`did you mean "tabId"`)
}

func TestBadInputLeavesTheConnectionUsable(t *testing.T) {
	home := harness.NewHome(t)
	service := home.Serve(t)
	client := dialRaw(t, home)
	tooMany := make([]args, protocol.MaxOps+1)
	for i := range tooMany {
		tooMany[i] = harness.Click("e1")
	}
	for _, c := range []struct {
		line string
		code int64
		says string
	}{
		{"{\"jsonrpc\":\n", -32700, ""},
		{"\x00\xff\n", -32700, ""},
		{"null\n", -32600, ""},
		{"{}\n", -32600, ""},
		{"[" + strings.TrimSpace(request(1, "browser_status", nil)) + "]\n", -32600, ""},
		{request(1, "browser_observ", nil), -32601, "browser_observe"},
		{request(1, "browser_navigate", args{"uri": "x"}), -32602, `"url"`},
		{request(1, "browser_observe", args{"tabId": "first"}), -32602, "tabId"},
		{request(1, "browser_act", args{"ops": tooMany}), -32602, "100"},
		{request(1, "browser_read", args{"find": strings.Repeat("x", protocol.MaxRequestBytes)}), 1005, "16 MiB"},
	} {
		client.write(c.line)
		if got := client.read(); got.Error == nil || got.Error.Code != c.code || !strings.Contains(got.Error.Message, c.says) {
			t.Errorf("%.60q: got %+v, want code %d and %q", c.line, got.Error, c.code, c.says)
		}
		client.write(request("next", "browser_status", nil))
		if got := client.read(); got.ID != "next" || got.Result == nil {
			t.Fatalf("after %.60q: got %+v", c.line, got)
		}
	}
	select {
	case <-service.Done():
		t.Error("the service has exited")
	default:
	}
}

func TestHalfClosedClientGetsItsAnswers(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	url := harness.Serve(t, harness.Pages{"/": counterPage}).URL("/")
	tabID := stack.Browser.UserOpens(t, url)
	tab := stack.Browser.TabTarget(t, tabID)

	client := dialRaw(t, stack.Home)
	ops := []args{harness.Op("wait", "", "ms", 300), harness.Click("text=Count")}
	client.write(request(1, "browser_act", args{"tabId": tabID, "ops": ops}))
	// As from printf, the last line has no newline.
	client.write(strings.TrimSpace(request(2, "browser_read", args{"tabId": tabID})))
	must.Pass(t, client.conn.CloseWrite())

	for range 2 {
		if got := client.read(); got.Result == nil || !strings.Contains(got.Result.Text, "clicked 1") {
			t.Errorf("answer %v is %+v, %+v", got.ID, got.Result, got.Error)
		}
	}
	if rest, err := io.ReadAll(client.answers); err != nil || len(rest) != 0 {
		t.Errorf("the connection did not end cleanly: %q, %v", rest, err)
	}
	tab.Want("clicks", 1)
}
