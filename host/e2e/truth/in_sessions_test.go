package truth

import (
	"regexp"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func loopbackSessions(t *testing.T) *harness.Home {
	home := harness.NewHome(t, "TABWIRE_SESSION_ALLOW=localhost:*")
	home.Serve(t)
	return home
}

func openedSession(reply harness.Reply) string {
	return regexp.MustCompile(`s-[a-z2-7]{10}`).FindString(reply.Text)
}

func TestALostSessionNeverFallsToAnother(t *testing.T) {
	home, shop := loopbackSessions(t), serveTill(t, "no-store")
	agent := home.Dial(t)
	kept := openedSession(agent.Call("browser.open", harness.Args{"url": shop.URL("/")}))
	lost := openedSession(agent.Call("browser.open", harness.Args{"url": shop.URL("/")}))
	home.CLI(t, "sessions", "close", lost)
	for range 2 {
		agent.Try("browser.click", harness.Args{"selector": "#order"}).Refused("session_closed").Has(lost, "the user closed it")
		agent.Try("browser.navigate", harness.Args{"url": shop.URL("/other")}).Refused("session_closed")
		agent.Try("browser.close", nil).Refused("session_closed")
	}
	shop.wantOrders(0)

	agent.Call("browser.snapshot", harness.Args{"session": kept})
	agent.Call("browser.click", harness.Args{"selector": "#order"})
	agent.Try("browser.act", harness.Args{"ops": []harness.Args{harness.Op("reload", "")}}).Refused("not_applied")
	shop.wantOrders(1)
}

func TestASessionKeepsToItsTabAndNamesWhatFailedToLoad(t *testing.T) {
	site := serveFailingLoads(t)
	server, requests := serveSelfSigned(t)
	agent := loopbackSessions(t).Dial(t)
	first := agent.Call("browser.open", harness.Args{"url": site.URL("/")}).TabID
	agent.Try("browser.navigate", harness.Args{"url": site.URL("/status/503")}).Refused("load_failed").Has("HTTP 503")
	agent.Try("browser.navigate", harness.Args{"url": "http://" + harness.FreeAddr(t)}).Refused("load_failed").Has("refused")
	agent.Try("browser.navigate", harness.Args{"url": server.URL}).Refused("load_failed").Has("self-signed")
	agent.Call("browser.navigate", harness.Args{"url": site.URL("/")}).Has("Report")
	if got := requests.Load(); got != 0 {
		t.Errorf("%d requests got past the warning", got)
	}

	agent.Call("browser.tabs", harness.Args{"action": "new", "url": site.URL("/")})
	if agent.Call("browser.tabs", harness.Args{"action": "close"}); agent.Call("browser.snapshot", nil).TabID != first {
		t.Error("a session that closed its own tab is not back on the other")
	}

	agent.Call("browser.tabs", harness.Args{"action": "new"})
	agent.Try("browser.act", harness.Args{"ops": []harness.Args{harness.Op("eval", "", "script", "close()")}})
	harness.Eventually(t, "the tab to close", func() bool { return !strings.Contains(agent.Call("browser.tabs", nil).Text, "target") })
	for range 2 {
		agent.Try("browser.snapshot", nil).Refused("tab_closed")
	}
	if agent.Call("browser.navigate", harness.Args{"url": site.URL("/")}).TabID == first {
		t.Error("navigating took over the session's other tab")
	}
}

const hoverRow = `<style>button { display: none } @media (hover: hover) and (pointer: fine) { li:hover button { display: inline } }</style>
<ul><li id="row">Invoice <button onclick="document.title = 'deleted'">Delete</button></ul>`

func TestAHeadlessBrowserHasAMouseThatHovers(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": hoverRow})
	ops := []harness.Args{harness.Op("hover", "#row"), harness.Op("click", "text=Delete", "timeout_ms", 1000)}
	tab := visit(t, site.URL("/"))
	tab.Act(ops...)
	tab.Want("document.title", "deleted")

	agent := loopbackSessions(t).Dial(t)
	agent.Call("browser.open", harness.Args{"url": site.URL("/")})
	ops = append(ops, harness.Op("eval", "", "script", "document.title.toUpperCase() + matchMedia('(any-hover: hover)').matches"))
	agent.Call("browser.act", harness.Args{"ops": ops}).Has("DELETEDtrue")
}
