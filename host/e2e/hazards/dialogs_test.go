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
func openDialog(t *testing.T, tab *harness.Tab) *harness.UsersDialog {
	t.Helper()
	user := tab.OpenDialog(`answer = confirm("Stay signed in?")`)
	tab.Try("browser_observe", nil).Has("Stay signed in?")
	return user
}

func TestADialogThatOpenedByItselfWaitsForItsOp(t *testing.T) {
	tab := open(t, `<button id="save">Save</button>`)
	user := openDialog(t, tab)
	tab.TryAct(harness.Click(tab.Page.Ref("Save"))).Refused("dialog_open").Has("Stay signed in?")
	accept := harness.Op("dialog", "", "accept", true)
	if tab.Refuses(t, "open_dialog", accept) {
		user.Answer(true)
		tab.Await(`"answer" in window`)
	} else {
		tab.Act(accept)
	}
	tab.Want("[answer, clicks]", []any{true, []string{}})
}

func TestADialogClosedByHandLeavesNothingBehind(t *testing.T) {
	tab := open(t, `<button id="save">Save</button>`)
	openDialog(t, tab).Answer(false)
	tab.Await(`"answer" in window`)
	tab.Want("answer", false)
	tab.Act(harness.Click(tab.Page.Ref("Save"))).Lacks("Stay signed in?")
	wantClicks(tab, "save")
	tab.TryAct(harness.Op("dialog", "", "accept", true)).Refused("not_found")
}

func TestADialogFromBeforeTheAttachIsCalledABlock(t *testing.T) {
	stack := headless(t)
	id := stack.Browser.UserOpens(t, harness.Serve(t, harness.Pages{"/": `<button>Save</button>`}).URL("/"))
	user := stack.Browser.TabTarget(t, id).OpenDialog(`alert("Hello")`)

	agent := stack.Dial(t)
	agent.Try("browser_observe", harness.Args{"tabId": id}).Refused("page_blocked")
	user.Answer(true)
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

func TestDialogsAsAPageLoadsFollowTheOp(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-n'">
<script nonce="n">answers = [confirm("Restore the draft?"), prompt("Name?", "Ada")]</script><button>Go on</button>`})
	tab := headless(t).Open(t, site.URL("/"))
	tab.Page.Has(`confirm "Restore the draft?" dismissed`, `prompt "Name?" dismissed`)
	tab.Want("answers", []any{false, nil})
	tab.Act(harness.Op("reload", "", "dialog", "accept"))
	tab.Want("answers", []any{true, "Ada"})
	tab.Act(harness.Op("navigate", "", "url", site.On("other.test", "/"), "dialog", "accept", "dialog_text", "Grace"))
	tab.Want("answers", []any{true, "Grace"})
}

func TestALeavePromptHoldsALinkButNotAMoveWithinThePage(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/":     `<a id="near" href="#end">End</a> <a id="far" href="/away">Away</a><script>asked = 0; onbeforeunload = () => (asked++, "Unsaved")</script>`,
		"/away": `<button>Elsewhere</button>`,
	})
	tab := headless(t).Open(t, site.URL("/"))
	tab.Act(harness.Click("#near"), harness.Op("back", "")).Lacks("leave")
	tab.Act(harness.Click("#far")).Has(`"leave this page?" prompt dismissed`).Lacks("Elsewhere")
	tab.Want("[location.pathname, asked]", []any{"/", 1})
	tab.Act(harness.Op("click", "#far", "dialog", "accept")).Has("Elsewhere")
}
