package harness

import (
	"strings"
	"sync"
	"testing"

	"tabwire/protocol"
)

// Stack is the whole chain: a home, its service, and one connected browser.
type Stack struct {
	*Home
	Service *Process
	Browser *Browser
}

// Start starts a stack for one test. Use it when the test kills, pauses or reconfigures something.
func Start(t testing.TB, o Options) *Stack {
	t.Helper()
	s := &Stack{Home: NewHome(t, o.Env...)}
	s.Service = s.Serve(t)
	s.Browser = s.Launch(t, o)
	s.AwaitBrowsers(t, 1)
	return s
}

var shared = struct {
	sync.Mutex
	stacks map[string]*Stack
}{stacks: map[string]*Stack{}}

// Shared is the package's one stack with these options. The package's TestMain must call Main.
func Shared(t testing.TB, o Options) *Stack {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	key := JS(o)
	stack, tried := shared.stacks[key]
	if !tried {
		shared.stacks[key] = nil
		stack = Start(ForPackage(t), o)
		shared.stacks[key] = stack
	}
	if stack == nil {
		t.Fatal("the shared browser failed to start in an earlier test")
	}
	return stack
}

// Tab is a run with a tab of its own. Its Client drives the tab, and its Target sees the page's own state.
type Tab struct {
	*Client
	*Target
	TabID int
	// Page is the reply that opened the tab, less the notice that ends a run's first in Firefox.
	Page Reply
}

// Open starts a run that opens url in a new tab. Both end with the test.
func (s *Stack) Open(t testing.TB, url string) *Tab {
	t.Helper()
	if s.Browser.BiDi != nil {
		s.Browser.BiDi.logErrorsOnFailure(t)
	}
	tab := &Tab{Client: s.Dial(t)}
	tab.Page = tab.Call("browser_navigate", Args{"url": url, "new_tab": true})
	tab.Page.Text = strings.TrimSuffix(tab.Page.Text, "\n"+protocol.ImitatedInputMessage)
	tab.TabID = tab.Page.TabID
	tab.Target = s.Browser.TabTarget(t, tab.TabID)
	t.Cleanup(tab.Target.Close)
	return tab
}

// OpenHTML serves one page and opens it.
func (s *Stack) OpenHTML(t testing.TB, html string) *Tab {
	t.Helper()
	return s.Open(t, Serve(t, Pages{"/": html}).URL("/"))
}
