package widgets

import (
	"net/http"
	"path/filepath"
	"testing"

	"tabwire/host/e2e/harness"
)

func signUp(form harness.Reply, user, confirmation string) []harness.Args {
	return []harness.Args{
		harness.Type(form.Ref("Username"), user),
		harness.Type(form.Ref("Email Address"), user+"@example.com"),
		harness.Type(form.Ref("Password *"), harness.GiteaPassword),
		harness.Type(form.Ref("Confirm Password"), confirmation),
		harness.Click(form.Ref("Register Account")),
	}
}

func TestGiteasComplaintIsInTheClicksReply(t *testing.T) {
	gitea := harness.StartGitea(t)
	tab := harness.Shared(t, harness.Options{}).Open(t, gitea.URL+"/user/sign_up")
	tab.Act(signUp(tab.Page, "grace", "correct-horse-8")...).Has("passwords do not match").Lacks("correct-horse")
}

// Every ref here comes from an earlier reply, as an agent's would.
func TestTheGiteaJobTakesAtMostTwelveCalls(t *testing.T) {
	gitea, stack := harness.StartGitea(t), harness.Shared(t, harness.Options{})
	attachment := harness.WriteFile(t, filepath.Join(stack.Work, "crash.txt"), "stack trace\n")
	const title, body = "Kettle will not boil", "Steps:\n- fill it\n- wait"
	agent := stack.MCP(t)

	page := agent.Call("browser_navigate", harness.Args{"url": gitea.URL, "new_tab": true})
	t.Cleanup(stack.Browser.Find(t, gitea.URL).Close)
	page = agent.Act(harness.Click(page.Ref("Register")))
	page = agent.Act(signUp(page, "ada", harness.GiteaPassword)...)
	page = agent.Act(harness.Click(page.Ref("New Repository")))
	form := page
	page = agent.Call("browser_observe", harness.Args{"find": "Create Repository"})
	page = agent.Act(
		harness.Type(form.Ref("Repository Name"), "kettle"),
		harness.Select(form.Ref("search", "Issue Labels"), "Default"),
		harness.Click(page.Ref("Create Repository")),
	)
	page = agent.Act(harness.Click(page.Ref("Issues", "kettle")))
	page = agent.Act(harness.Click(page.Ref("New Issue")))
	agent.Act(
		harness.Type(page.Ref("Title"), title),
		harness.Type(page.Ref("Leave a comment"), body),
		harness.Select(page.Ref("Label", "select"), "bug"),
		harness.Upload(page.Ref("Drop files"), attachment),
		harness.Click(page.Ref("Create Issue")),
	).Has("/ada/kettle/issues/1")

	if agent.Calls() > 12 {
		t.Errorf("the job took %d calls", agent.Calls())
	}
	gitea.WantIssue(t, "ada", "/repos/ada/kettle/issues/1", title, body, "bug", "crash.txt")
}

// openGiteaLabels opens the form for a new issue, and gives the ref of its dropdown of labels.
func openGiteaLabels(t *testing.T) (*harness.Tab, string) {
	gitea := harness.StartGitea(t)
	tab := harness.Shared(t, harness.Options{}).Open(t, gitea.URL+"/user/sign_up")
	tab.Act(signUp(tab.Page, "ada", harness.GiteaPassword)...)
	gitea.API(t, "ada", http.MethodPost, "/user/repos", harness.Args{"name": "kettle", "issue_labels": "Default"}, nil)
	return tab, tab.Navigate(gitea.URL+"/ada/kettle/issues/new").Ref("Label", "select")
}

func TestChoosingAGiteaLabelTwiceKeepsIt(t *testing.T) {
	tab, labels := openGiteaLabels(t)
	tab.Act(harness.Op("select", labels, "values", []string{"bug", "duplicate"}), harness.Select(labels, "bug"))
	tab.TryAct(harness.Select(labels, "bugs")).Refused("not_found").Has(`"bug`)
	tab.Want("document.querySelector('[name=label_ids]').value", "1,2")
}
