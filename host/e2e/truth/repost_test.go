package truth

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
)

// On a reload Firefox restores a frame of the markup, and may ask the user to resend its form before the script posts anew.
var postedFrame = harness.ByBrowser(`<iframe name="f"></iframe>`,
	`<script>document.body.append(Object.assign(document.createElement("iframe"), {name: "f"}))</script>`)

// till is a shop that counts its orders, and answers each with a page.
type till struct {
	*harness.Site
	t      *testing.T
	orders atomic.Int32
}

func serveTill(t *testing.T, caching string) *till {
	s := &till{t: t, Site: harness.Serve(t, harness.Pages{
		"/": `<form method="post" action="/order"><button id="order">Order</button>
<button id="redirected" formaction="/redirecting">Order, then look</button>
<button id="framed" formtarget="receipt">Order in the frame</button></form><iframe name="receipt" src="/other"></iframe>`,
		"/other":     `<p>Other`,
		"/posting":   `<form method="post" action="/order" target="f"></form>` + postedFrame + `<script>document.forms[0].submit()</script>`,
		"/worker.js": `onfetch = (event) => event.respondWith(fetch(event.request))`,
	})}
	s.HandleFunc("/order", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", caching)
		if r.Method != http.MethodPost {
			_, _ = fmt.Fprint(w, "<!doctype html><h1>Your orders</h1>")
			return
		}
		_, _ = fmt.Fprintf(w, "<!doctype html><title>Receipt %d</title><h1>Thanks</h1>", s.orders.Add(1))
	})
	s.HandleFunc("POST /redirecting", func(w http.ResponseWriter, r *http.Request) {
		s.orders.Add(1)
		http.Redirect(w, r, "/other", http.StatusSeeOther)
	})
	return s
}

func (s *till) wantOrders(want int32) {
	s.t.Helper()
	if got := s.orders.Load(); got != want {
		s.t.Fatalf("the server took %d orders, want %d", got, want)
	}
}

var howToResend = harness.ByBrowser(`dialog:"accept"`, "go to the form and submit it")

func (s *till) wantQuestion(agent *harness.Agent, op string, orders int32) {
	s.t.Helper()
	reply := agent.TryAct(harness.Op(op, ""))
	s.wantOrders(orders)
	reply.Refused("not_applied").Has(howToResend)
}

func acceptingOp(op string) harness.Args { return harness.Op(op, "", "dialog", "accept") }

func TestLoadingTheResultOfAPostAgainIsAQuestion(t *testing.T) {
	shop := serveTill(t, "no-store")
	tab := visit(t, shop.URL("/"))
	tab.Act(harness.Click("#order"))
	tab.Eval("kept = true")
	shop.wantQuestion(&tab.Agent, "reload", 1)
	shop.wantQuestion(&tab.Agent, "reload", 1)
	tab.Want("kept", true)
	if tab.Refuses(t, "resend", acceptingOp("reload")) {
		tab.Want("kept", true)
		tab.Act(harness.Op("back", ""))
		shop.wantQuestion(&tab.Agent, "forward", 1)
		tab.Act(harness.Op("back", "")).Has("Order in the frame")
		tab.Refuses(t, "resend", acceptingOp("forward"))
		shop.wantOrders(1)
		return
	}
	tab.Act(acceptingOp("reload")).Has("sent again", "Receipt 2")

	tab.Act(harness.Op("back", ""))
	shop.wantQuestion(&tab.Agent, "forward", 2)
	tab.Want("location.pathname", "/")
	tab.Act(acceptingOp("forward")).Has("sent again", "Receipt 3")

	tab.Navigate(shop.URL("/other"))
	shop.wantQuestion(&tab.Agent, "back", 3)
	tab.Act(acceptingOp("back")).Has("Receipt 4")
	tab.Try("browser_navigate", harness.Args{"url": shop.URL("/order")})
	shop.wantOrders(4)
}

func TestWhatPostsNothingAgainIsNoQuestion(t *testing.T) {
	shop := serveTill(t, "private")
	tab := visit(t, shop.URL("/"))
	tab.Act(harness.Click("#redirected"), harness.Op("reload", ""), harness.Op("back", ""), harness.Op("forward", ""))
	shop.wantOrders(1)

	// A page that posts as it loads does so by its own will.
	tab.Navigate(shop.URL("/posting"))
	harness.Eventually(t, "the page's own post", func() bool { return shop.orders.Load() == 2 })
	tab.Act(harness.Op("reload", ""))
	harness.Eventually(t, "the page's own post", func() bool { return shop.orders.Load() == 3 })
}

func TestReturningToAPostInAFrameIsAQuestion(t *testing.T) {
	shop := serveTill(t, "no-store")
	tab := visit(t, shop.URL("/"))
	tab.Act(harness.Click("#framed"), harness.Op("back", ""))
	shop.wantQuestion(&tab.Agent, "forward", 1)
}

func TestAPostFromBeforeWeCameIsNotRepeated(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	for _, state := range []string{"shown", "service worker", "discarded", "crashed"} {
		t.Run(state, func(t *testing.T) {
			shop := serveTill(t, "no-store")
			address := shop.On("till.test", "/")
			if state == "service worker" {
				address = shop.URL("/")
			}
			id := stack.Browser.UserOpens(t, address)
			page := stack.Browser.TabTarget(t, id)
			if state == "service worker" {
				page.Eval(`navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready).then(() => 1)`)
			}
			page.Eval("order.click()")
			page.Await(`document.title === "Receipt 1" && document.readyState === "complete"`)
			agent := stack.Dial(t)
			switch state {
			case "discarded":
				t.Cleanup(stack.Browser.TabTarget(t, stack.Browser.UserOpens(t, shop.URL("/other"))).Close)
				id = stack.Browser.Discard(t, id)
				agent.Try("browser_read", harness.Args{"tabId": id}).Refused("not_applied").Has("discarded", howToResend)
			case "crashed":
				stack.Browser.CrashTab(t, id)
			}
			agent.Try("browser_observe", harness.Args{"tabId": id})
			shop.wantQuestion(&agent.Agent, "reload", 1)
			defer agent.Call("browser_tabs", harness.Args{"action": "close"})
			if agent.Refuses(t, "resend", acceptingOp("reload")) {
				shop.wantOrders(1)
				return
			}
			agent.Act(acceptingOp("reload")).Has("Receipt 2")
			shop.wantOrders(2)
			if state == "discarded" {
				id = stack.Browser.Discard(t, id)
				agent.Act(acceptingOp("reload")).Has("Receipt 3")
				stack.Browser.Discard(t, id)
				agent.Act(harness.Op("back", "")).Has("Order in the frame")
				shop.wantOrders(3)
			}
		})
	}
}
