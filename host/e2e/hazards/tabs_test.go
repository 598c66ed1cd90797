package hazards

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"tabwire/host/e2e/harness"
)

var signIn = harness.Pages{
	"/": `<button onclick="open('http://login.test:{{port}}/popup', 'login', 'width=400,height=400')">Sign in</button>
<script>onmessage = (event) => document.body.innerHTML = "<button>Sign out " + event.data + "</button>"</script>`,
	"/popup": `<input id="user" aria-label="User"><button onclick="opener.postMessage(user.value, '*'); window.close()">Allow</button>`,
}

func TestAPopupIsFollowedAndItsOpenerIsTheTargetAgain(t *testing.T) {
	stack, site := headless(t), harness.Serve(t, signIn)
	tab := stack.Open(t, site.URL("/"))
	if harness.Firefox {
		// There a script opens a popup only once the user has allowed that site to.
		tab.TryAct(harness.Click(tab.Page.Ref("Sign in"))).Refused("unsupported").Has("handoff")
		stack.Browser.AllowPopups(t, site.URL("/"))
	}
	popup := tab.Act(harness.Click(tab.Page.Ref("Sign in"))).Has("new tab")
	if popup.TabID == tab.TabID {
		t.Error("the popup did not become the target")
	}
	back := tab.Act(harness.Type(popup.Ref("User"), "ada"), harness.Click(popup.Ref("Allow"))).Has("closed", `"Sign out ada"`)
	if back.TabID != tab.TabID || tab.Observe().TabID != tab.TabID {
		t.Error("the opener is not the target again")
	}
}

func TestACrashedTabSaysSoAndCanBeLoadedAgain(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button>Save</button>`})
	// A site of its own, so that the crash takes no other page with it.
	tab := headless(t).Open(t, site.On("crash.test", "/"))
	tab.Crash()
	harness.Eventually(t, "the crash", func() bool { return tab.Try("browser_observe", nil).Failed })
	tab.Try("browser_observe", nil).Refused("page_crashed")
	tab.Navigate(site.On("crash.test", "/")).Has(`click "Save"`)
}

func TestFiftyTabsAreListedWithoutWakingAny(t *testing.T) {
	stack := harness.Start(t, harness.Options{})
	site := harness.Serve(t, harness.Pages{"/": `<title>Inbox</title><button>Reply</button>`})
	worker := stack.Browser.Worker(t)
	inspected := stack.Browser.UserOpens(t, site.URL("/"))
	var discarded int
	worker.EvalInto(&discarded, "chrome.tabs.create({active: false, url: "+harness.JS(site.On("sleepy.test", "/"))+"}).then((tab) => tab.id)")
	worker.Await(fmt.Sprintf("chrome.tabs.get(%d).then((tab) => tab.status === 'complete')", discarded))
	discarded = stack.Browser.Discard(t, discarded)
	ownPage := harness.ByBrowser("chrome://version/", "about:license")
	settings := stack.Browser.UserOpens(t, "about:blank")
	stack.Browser.TabTarget(t, settings).UserGoesTo(ownPage)
	// Windows that one page opens share its process, which keeps fifty tabs cheap.
	user := stack.Browser.TabTarget(t, inspected)
	if harness.Firefox {
		worker.Eval("Promise.all(Array.from({length: 46}, () => chrome.tabs.create({url: 'about:blank', active: false}))).then(Boolean)")
	} else {
		for range 46 {
			user.EvalAsGesture("void open()")
		}
		user.Attach().Send("Debugger.enable", nil, nil)
	}
	worker.Await("chrome.tabs.query({}).then((tabs) => tabs.length === 50)")

	agent := stack.Dial(t)
	var list struct{ Tabs []struct{ ID int } }
	agent.Call("browser_tabs", nil).Has("Inbox", ownPage).Decode(&list)
	if len(list.Tabs) != 50 {
		t.Errorf("%d tabs are listed", len(list.Tabs))
	}
	worker.Want(fmt.Sprintf("chrome.tabs.get(%d).then((tab) => tab.discarded)", discarded), true)
	if !harness.Firefox {
		worker.Want("chrome.debugger.getTargets().then((all) => all.filter((t) => t.tabId && t.attached).map((t) => t.tabId))",
			[]int{inspected})
	}

	agent.Try("browser_observe", harness.Args{"tabId": settings}).Refused("restricted_page").Has(harness.ByBrowser("chrome://", "about:"))
	agent.Call("browser_observe", harness.Args{"tabId": inspected}).Has(`click "Reply"`)
	agent.Call("browser_observe", harness.Args{"tabId": discarded}).Has("discarded", `click "Reply"`)
}

func TestCallersThatShareAConnectionKeepToTheirOwnTabs(t *testing.T) {
	const rounds = 10
	stack := headless(t)
	agent := stack.Dial(t)
	var callers sync.WaitGroup
	pages := map[string]harness.Reply{}
	for _, name := range []string{"Apples", "Pears"} {
		site := harness.Serve(t, harness.Pages{"/": `<title>` + name + `</title><button onclick="count.textContent++">Add</button><p id="count">0`})
		pages[name] = agent.Call("browser_navigate", harness.Args{"url": site.URL("/"), "new_tab": true})
	}
	for name, other := range map[string]string{"Apples": "Pears", "Pears": "Apples"} {
		id, click := pages[name].TabID, harness.Click(pages[name].Ref("Add"))
		callers.Go(func() {
			for range rounds {
				agent.Try("browser_act", harness.Args{"tabId": id, "ops": []harness.Args{click}, "find": "Add"}).Has(name).Lacks(other)
				agent.Try("browser_observe", harness.Args{"tabId": id}).Has(name).Lacks(other)
			}
		})
	}
	callers.Wait()
	for _, page := range pages {
		target := stack.Browser.TabTarget(t, page.TabID)
		target.Want("+count.textContent", rounds)
		target.Close()
	}
}

func TestEachRunHasItsOwnTabAndGroup(t *testing.T) {
	stack := headless(t)
	site := harness.Serve(t, harness.Pages{"/": recordClicks + `<button id="save">Save</button>`})
	agents, tabs := map[string]*harness.Client{}, map[string]int{}
	for _, name := range []string{"writer", "checker"} {
		agents[name] = stack.Connect(t)
		agents[name].Call("hello", harness.Args{"name": name})
		tabs[name] = agents[name].Call("browser_navigate", harness.Args{"url": site.URL("/"), "new_tab": true}).TabID
		t.Cleanup(stack.Browser.TabTarget(t, tabs[name]).Close)
		var group string
		stack.Browser.Worker(t).EvalInto(&group,
			fmt.Sprintf("chrome.tabs.get(%d).then((tab) => chrome.tabGroups.get(tab.groupId)).then((group) => group.title)", tabs[name]))
		if !strings.Contains(group, name) {
			t.Errorf("the tab of %s is in the group %q", name, group)
		}
	}
	intrude := harness.Args{"tabId": tabs["writer"], "ops": []harness.Args{harness.Click("#save")}}
	agents["checker"].Try("browser_act", intrude).Refused("tab_held").Has("writer")
	page := stack.Browser.TabTarget(t, tabs["writer"])
	page.Want("clicks", []string{})

	agents["writer"].Close()
	harness.Eventually(t, "the hold to end with its run", func() bool { return !agents["checker"].Try("browser_act", intrude).Failed })
	page.Want("clicks", []string{"save"})
}

func TestADeniedSiteIsNeitherReadNorDrivenAfterARedirect(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/":     `<a href="/leave">Pay</a>`,
		"/bank": recordClicks + `<title>Balance</title><button id="send">Send money</button>`,
	})
	site.Handle("/leave", http.RedirectHandler(site.On("bank.test", "/bank"), http.StatusFound))
	stack := headless(t)
	agent := stack.Connect(t)
	agent.Call("hello", harness.Args{"settings": harness.Args{"TABWIRE_DENY_SITES": "bank.test"}})
	page := agent.Call("browser_navigate", harness.Args{"url": site.On("shop.test", "/"), "new_tab": true})
	target := stack.Browser.TabTarget(t, page.TabID)
	t.Cleanup(target.Close)

	agent.TryAct(harness.Click(page.Ref("Pay"))).Lacks("Balance", "Send money")
	target.Await("location.pathname === '/bank'")
	for _, tool := range []string{"browser_observe", "browser_read", "browser_screenshot"} {
		agent.Try(tool, nil).Refused("site_denied").Lacks("Balance", "Send money")
	}
	agent.TryAct(harness.Click("#send")).Refused("site_denied")
	agent.Call("browser_tabs", nil).Lacks("Balance", "/bank")
	target.Want("clicks", []string{})
}
