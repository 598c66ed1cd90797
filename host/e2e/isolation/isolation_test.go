// Package isolation tests that a caller who hangs or floods something costs the other callers nothing.
package isolation

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

var long = flag.Bool("long", false, "send larger floods, and wait for the deadlines that end a hang")

func TestMain(m *testing.M) { harness.Main(m) }

const counterPage = `<button onclick="this.dataset.clicks = ++clicks">Count</button><script>clicks = 0</script>`

// bystander is another agent, with a process and a site of its own.
type bystander struct {
	t      *testing.T
	agent  *harness.Agent
	page   *harness.Target
	clicks int
}

func newBystander(t *testing.T, stack *harness.Stack) *bystander {
	url := harness.Serve(t, harness.Pages{"/": counterPage}).On("bystander.test", "/")
	b := &bystander{t: t, agent: &stack.MCP(t).Agent}
	b.agent.Quiet = true
	b.agent.Call(protocol.MethodNavigate, harness.Args{"url": url, "new_tab": true})
	b.page = stack.Browser.Find(t, url)
	t.Cleanup(b.page.Close)
	return b
}

func (b *bystander) works() {
	b.t.Helper()
	began := time.Now()
	b.agent.Act(harness.Click("text=Count"))
	b.t.Log("the bystander's click took", time.Since(began).Round(time.Millisecond))
	b.clicks++
	b.page.Want("clicks", b.clicks)
}

func dial(t *testing.T, stack *harness.Stack) net.Conn {
	conn, err := net.Dial("unix", stack.Socket)
	must.Pass(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	must.Pass(t, conn.SetDeadline(time.Now().Add(2*harness.Patience)))
	return conn
}

func request(id int, method string, params harness.Args) string {
	return harness.JS(harness.Args{"id": id, "method": method, "params": params}) + "\n"
}

type answer struct {
	ID    int
	Error struct{ Data protocol.ErrorData }
}

// otherCalls counts the calls in flight, leaving out the one that asks.
func otherCalls(observer *harness.Client) int {
	var info protocol.ServiceInfo
	observer.Quiet = true
	observer.Call(protocol.MethodServiceInfo, nil).Decode(&info)
	return info.Load.Calls - 1
}

func TestAPageInAnEndlessLoop(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	other := newBystander(t, stack)
	site := harness.Serve(t, harness.Pages{
		"/": `<button onpointerdown="spin()">Spin</button><script>function spin() {
			const request = new XMLHttpRequest(); request.open("GET", "/spinning", false); request.send(); for (;;);
		}</script>`,
		"/calm": counterPage,
	})
	spinning := make(chan struct{})
	site.HandleFunc("/spinning", func(http.ResponseWriter, *http.Request) { close(spinning) })
	tab := stack.Open(t, site.On("loop.test", "/"))
	stuck := make(chan harness.Reply, 1)
	go func() { stuck <- tab.TryAct(harness.Click("text=Spin")) }()
	select {
	case <-spinning:
	case reply := <-stuck:
		t.Fatalf("the loop never began: %s", reply.Text)
	}

	other.works()
	other.agent.Call(protocol.MethodTabs, nil).Has("loop.test")
	if *long {
		(<-stuck).Refused("page_blocked")
		tab.Navigate(site.On("calm.test", "/calm")).Has("Count")
	} else {
		tab.Target.Close()
		(<-stuck).Refused("tab_closed").Has("not known")
	}
	other.works()
}

func TestAClientThatStopsReading(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	other, observer := newBystander(t, stack), stack.Connect(t)
	url := harness.Serve(t, harness.Pages{"/": strings.Repeat("<p>All work and no play.", 4000)}).URL("/")
	tabID := stack.Browser.UserOpens(t, url)
	held := func() bool {
		return strings.Contains(other.agent.Call(protocol.MethodTabs, nil).Text, `held by "deaf"`)
	}

	// The answers are more than a socket holds, so the service is left with some that it cannot write.
	deaf := dial(t, stack)
	_, err := io.WriteString(deaf, request(0, protocol.MethodHello, harness.Args{"name": "deaf"}))
	must.Pass(t, err)
	const reads = 8
	for id := range reads {
		_, err := io.WriteString(deaf, request(id, protocol.MethodRead, harness.Args{"tabId": tabID, "max_chars": protocol.MaxChars}))
		must.Pass(t, err)
	}
	harness.Eventually(t, "the browser to answer every read", func() bool { return held() && otherCalls(observer) == 0 })
	other.works()

	if !*long {
		must.Pass(t, deaf.Close())
	}
	harness.Eventually(t, "its run to end", func() bool { return !held() })
	other.agent.Call(protocol.MethodRead, harness.Args{"tabId": tabID, "max_chars": 300}).Has("All work")
}

func TestAFloodOfRequests(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	other := newBystander(t, stack)
	tabID := stack.Browser.UserOpens(t, harness.Serve(t, harness.Pages{"/": counterPage}).URL("/"))
	count := 500
	if *long {
		count = 50_000
	}
	// The first keeps the tab's turn until it is cancelled, so the rest pile up behind it or are refused.
	var flood strings.Builder
	flood.WriteString(request(0, protocol.MethodAct, harness.Args{"tabId": tabID, "ops": harness.Op("wait", "", "ms", 60_000)}))
	for id := 1; id < count; id++ {
		flood.WriteString(request(id, protocol.MethodObserve, harness.Args{"tabId": tabID}))
	}
	conn := dial(t, stack)
	var flooding sync.WaitGroup
	flooding.Go(func() { _, _ = io.WriteString(conn, flood.String()) })
	answered, kinds := map[int]bool{}, map[protocol.Kind]int{}
	var reading sync.WaitGroup
	reading.Go(func() {
		var got answer
		for answers := json.NewDecoder(conn); len(answered) < count && answers.Decode(&got) == nil; got = (answer{}) {
			answered[got.ID] = true
			kinds[got.Error.Data.Kind]++
		}
	})
	other.works()
	flooding.Wait()
	other.works()
	_, err := fmt.Fprintln(conn, `{"method":"cancel","params":{"id":0}}`)
	must.Pass(t, err)
	reading.Wait()
	if len(answered) != count || kinds[protocol.KindBusy] == 0 || kinds[protocol.KindInternal] > 0 {
		t.Errorf("%d of %d requests were answered: %v", len(answered), count, kinds)
	}
}

func TestAFloodOfConnections(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	var served []net.Conn
	for range protocol.MaxConnections + 1 {
		conn := dial(t, stack)
		_, _ = io.WriteString(conn, request(1, protocol.MethodHello, nil)) // A refusal may come first.
		line, err := bufio.NewReader(conn).ReadString('\n')
		must.Pass(t, err)
		switch {
		case strings.Contains(line, "run_id"):
			served = append(served, conn)
		case strings.Contains(line, `"kind":"limit"`):
			_ = conn.Close()
		default:
			t.Fatalf("a connection got %s", line)
		}
	}
	if len(served) == 0 || len(served) > protocol.MaxProcessConnections {
		t.Errorf("%d connections were served", len(served))
	}
	newBystander(t, stack).works()

	for _, conn := range served {
		_ = conn.Close()
	}
	harness.Eventually(t, "room for a connection", func() bool {
		return !stack.Connect(t).Try(protocol.MethodServiceInfo, nil).Failed
	})
}
