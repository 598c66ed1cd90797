package web_test

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestWatchCloseAndDeleteByKeyboard(t *testing.T) {
	const title = `<img src=x onerror="hacked = true"> & "Tea"`
	stack := shared(t)
	link := signInLink(t, stack.Home)
	site := harness.Serve(t, harness.Pages{"/": `<title>` + title + `</title><body bgcolor="red">
		<img src="` + link + `" alt=""><button onclick="document.bgColor = 'blue'">Paint</button>`})
	p := watch(t, link, 1280, 800)
	p.Want("location.search", "")

	agent := stack.Dial(t)
	var opened struct{ Session string }
	agent.Call("browser.open", args{"url": site.URL("/")}).Decode(&opened)
	p.AwaitText("#open .name", title)
	p.press("/", "z", "_")
	p.AwaitText("#unfound", "z_")
	p.press("Escape", "Escape")
	p.AwaitText("#open .name", title)
	p.press("j", "Enter")
	p.Await(`document.querySelector("h1").textContent === ` + harness.JS(title))
	p.awaitLive("#live", red)
	p.AwaitText("#refused", "Tabwire's own address")

	// Focus stays put while the page follows the agent.
	p.tabTo(t, "#close-"+opened.Session)
	agent.Call("browser.click", args{"selector": "text=Paint"})
	agent.Try("browser.click", args{"selector": "#absent", "timeout_ms": 1}).Refused("not_found")
	p.awaitLive("#live", blue)
	p.AwaitText(".call", "Paint")
	p.AwaitText(".call.failed", "#absent")
	p.Want(`["hacked" in window, document.images.length]`, []any{false, 1})

	// Enter alone cancels.
	p.press("Enter")
	p.Await(`document.querySelector("dialog").open`)
	p.press("Enter")
	p.Await(`!document.querySelector("dialog").open`)
	agent.Call("browser.snapshot", nil)

	p.press("Enter", "Tab", "Enter")
	p.AwaitText("#facts", "The user closed it")
	agent.Try("browser.snapshot", nil).Refused("session_closed").Has("the user closed it")

	var folder string
	p.Await(`document.readyState === "complete"`)
	p.EvalInto(&folder, `document.querySelector("#small-print code:last-child").textContent`)
	p.press("u")
	p.Await(`document.querySelector("#search") && document.readyState === "complete"`)
	p.awaitFocus(title)
	p.press("Tab", "Enter")
	_, err := os.Stat(folder)
	must.Pass(t, err)
	p.press("Tab", "Enter")
	p.AwaitText("#toast", "Deleted")
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder is still there: %v", err)
	}
}

func TestCloseEndsARecordedRun(t *testing.T) {
	stack := shared(t)
	agent := stack.MCP(t, "--trace")
	agent.Call("browser_navigate", args{"url": harness.Serve(t, harness.Pages{"/": "<title>Inbox</title>"}).URL("/"), "new_tab": true})
	p := visit(t, stack, signInLink(t, stack.Home))
	p.AwaitText("#open .name", "Inbox")
	p.press("j", "Tab", "Enter", "Tab", "Enter")
	p.AwaitText("#toast", "Closed")
	p.awaitFocus("Inbox")
	p.press("Enter")
	p.AwaitText("#facts", "The user closed it")
	p.AwaitText("#traces", "Open trace")
	agent.Try("browser_status", nil).FailedWith("has ended")
}

func TestAgentsCannotReachThePage(t *testing.T) {
	stack := shared(t)
	link := signInLink(t, stack.Home)
	agent := stack.Dial(t)
	for _, address := range []string{link, strings.Replace(link, "127.0.0.1", "localhost", 1)} {
		agent.Try("browser_navigate", args{"url": address, "new_tab": true}).Refused("site_denied")
	}
	agent.Try("browser_observe", args{"tabId": stack.Browser.UserOpens(t, link)}).Refused("site_denied")
	agent.Call("browser_tabs", nil).Lacks("/ui/")

	// The sessions of this service may reach every other loopback port.
	site := harness.Serve(t, nil)
	site.Handle("/", http.RedirectHandler(link, http.StatusFound))
	agent.Call("browser.open", nil)
	for _, address := range []string{link, site.URL("/")} {
		agent.Try("browser.navigate", args{"url": address}).Refused("site_denied").Has("Tabwire's own")
	}
	agent.Call("browser.close", nil)
}

func TestOnlyTheLinkOpensThePage(t *testing.T) {
	home := harness.NewHome(t, "TABWIRE_HTTP_ADDR="+harness.FreeAddr(t), "TABWIRE_LOG_LEVEL=debug")
	service := home.Serve(t)
	token := strings.TrimSpace(home.CLI(t, "token", "create", "ci").Stdout)
	link, err := url.Parse(signInLink(t, home))
	must.Pass(t, err)
	origin := "http://" + link.Host
	for _, try := range []struct {
		url    string
		header []string
		want   int
	}{
		{origin, nil, http.StatusUnauthorized},
		{origin + link.Path, nil, http.StatusUnauthorized},
		{origin + link.Path, []string{"Authorization", "Bearer " + token}, http.StatusUnauthorized},
		{origin + link.Path + "?ticket=" + token, nil, http.StatusUnauthorized},
		{link.String(), []string{"Host", "rebound.test"}, http.StatusForbidden},
		{link.String(), []string{"Origin", "http://other.test"}, http.StatusForbidden},
	} {
		if status, _ := fetch(t, try.url, try.header...); status != try.want {
			t.Errorf("%s with %v answered %d, want %d", try.url, try.header, status, try.want)
		}
	}
	visit(t, shared(t), link.String()).AwaitText("#empty", "No sessions yet")

	written := service.Output()
	must.Pass(t, filepath.WalkDir(filepath.Dir(home.Dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			written += string(content)
		}
		return err
	}))
	if !strings.Contains(written, "listening") || strings.Contains(written, link.Query().Get("ticket")) || strings.Contains(written, link.Path) {
		t.Error("the log is missing, or a file holds the link")
	}
}
