package hazards

import (
	"testing"

	"tabwire/host/e2e/harness"
)

const login = `<form onsubmit="event.preventDefault(); sent = [user.value, secret.value]; this.after('Welcome')">
<p><label>User <input id="user"></label><p><label>Password <input id="secret" type="password"></label>
<p><button id="submit">Sign in</button></form>
<script>
untrusted = false;
for (const type of ["input", "click"]) addEventListener(type, (event) => untrusted ||= !event.isTrusted, true);
</script>`

// A frame of another extension locks the debugger out of the whole tab.
func TestWorkGoesOnBesideAPasswordManagersFrame(t *testing.T) {
	stack := headless(t)
	// It acts on vault.test alone, so the other tests can share this browser.
	stack.Browser.AddExtension(t, "testdata/password-manager")
	url := harness.Serve(t, harness.Pages{"/": login}).On("vault.test", "/")
	signIn := func(agent *harness.Client, form harness.Reply, page *harness.Target) {
		t.Helper()
		first := agent.Act(harness.Click(form.Ref("User")), harness.Type(form.Ref("User"), "ada"))
		page.Await("document.documentElement.dataset.menus > 0")
		second := agent.Act(harness.Type(form.Ref("Password"), "hunter2"), harness.Click(form.Ref("Sign in")))
		second.Has("Welcome").Lacks("hunter2")
		page.Want("sent", []string{"ada", "hunter2"})
		// In Firefox all input is imitated, which a run's first reply says.
		if page.Eval("untrusted") == true && !harness.Firefox {
			harness.TextReply(t, first.Text+second.Text).Matches(`not trusted|untrusted`)
		}
	}

	tab := stack.Open(t, url)
	signIn(tab.Client, tab.Page, tab.Target)

	// This time the frame is there before the first call.
	id := stack.Browser.UserOpens(t, url)
	page := stack.Browser.TabTarget(t, id)
	page.Eval(`user.dispatchEvent(new FocusEvent("focusin", {bubbles: true}))`)
	page.Await("document.documentElement.dataset.menus > 0")
	agent := stack.Dial(t)
	signIn(agent, agent.Call("browser_observe", harness.Args{"tabId": id}), page)
}
