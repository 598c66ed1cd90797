package hazards

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestAConfirmOnAZeroTimerIsAnswered(t *testing.T) {
	tab := open(t, `<button onclick="setTimeout(() => answers.push(confirm('Really delete?')))">Delete</button>
<script>answers = []</script>`)
	button := tab.Page.Ref("Delete")
	tab.Act(harness.Click(button)).Has("Really delete?", "dismissed")
	tab.Act(harness.Op("click", button, "dialog", "accept")).Has("Really delete?", "accepted")
	tab.Want("answers", []bool{false, true})
}

func TestAnAlertOnLoadIsAcceptedAndReported(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/":      `<a href="/alert">Next</a>`,
		"/alert": `<script>alert("Welcome back")</script><button>Continue</button>`,
	})
	tab := headless(t).Open(t, site.URL("/alert"))
	tab.Page.Has("Welcome back", `click "Continue"`)
	tab.Act(harness.Click(tab.Navigate(site.URL("/")).Ref("Next"))).Has("Welcome back", `click "Continue"`)
}

// openDialog has the page ask a question by itself, and returns once a call names it.
func openDialog(t *testing.T, tab *harness.Tab) *harness.Session {
	t.Helper()
	user := tab.Attach()
	user.Send("Page.enable", nil, nil)
	user.Send("Runtime.evaluate", harness.Args{"expression": `setTimeout(() => answer = confirm("Stay signed in?"), 50)`}, nil)
	harness.Eventually(t, "the dialog", user.DialogOpen)
	tab.Try("browser_observe", nil).Has("Stay signed in?")
	return user
}

func TestADialogThatOpenedByItselfWaitsForItsOp(t *testing.T) {
	tab := open(t, `<button id="save">Save</button>`)
	openDialog(t, tab)
	tab.TryAct(harness.Click(tab.Page.Ref("Save"))).Refused("dialog_open").Has("Stay signed in?")
	tab.Act(harness.Op("dialog", "", "accept", true))
	tab.Want("[answer, clicks]", []any{true, []string{}})
}

func TestADialogClosedByHandLeavesNothingBehind(t *testing.T) {
	tab := open(t, `<button id="save">Save</button>`)
	openDialog(t, tab).Send("Page.handleJavaScriptDialog", harness.Args{"accept": false}, nil)
	tab.Want("answer", false)
	tab.Act(harness.Click(tab.Page.Ref("Save"))).Lacks("Stay signed in?")
	wantClicks(tab, "save")
	tab.TryAct(harness.Op("dialog", "", "accept", true)).Refused("not_found")
}

func TestADialogFromBeforeTheAttachIsCalledABlock(t *testing.T) {
	stack := headless(t)
	id := stack.Browser.UserOpens(t, harness.Serve(t, harness.Pages{"/": `<button>Save</button>`}).URL("/"))
	user := stack.Browser.TabTarget(t, id).Attach()
	user.Send("Page.enable", nil, nil)
	user.Send("Runtime.evaluate", harness.Args{"expression": `setTimeout(() => alert("Hello"), 50)`}, nil)
	harness.Eventually(t, "the dialog", user.DialogOpen)

	agent := stack.Dial(t)
	agent.Try("browser_observe", harness.Args{"tabId": id}).Refused("page_blocked")
	user.Send("Page.handleJavaScriptDialog", harness.Args{"accept": true}, nil)
	agent.Call("browser_observe", harness.Args{"tabId": id}).Has(`click "Save"`)
}

func TestALeavePromptCancelsNavigationUnlessAccepted(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/":     `<input aria-label="Draft"><script>onbeforeunload = (event) => event.preventDefault()</script>`,
		"/away": `<button>Elsewhere</button>`,
	})
	tab := headless(t).Open(t, site.URL("/"))
	tab.Act(harness.Click(tab.Page.Ref("Draft")), harness.Type(tab.Page.Ref("Draft"), "unsaved"))
	tab.Try("browser_navigate", harness.Args{"url": site.URL("/away")}).Matches(`(?i)leave`).Lacks("Elsewhere")
	tab.Want("document.querySelector('input').value", "unsaved")
	tab.Call("browser_navigate", harness.Args{"url": site.URL("/away"), "dialog": "accept"}).Has("Elsewhere")
	tab.Want("location.pathname", "/away")
}
