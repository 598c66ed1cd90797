package apps

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
)

func serveSessions(t *testing.T) *harness.Home {
	home := harness.NewHome(t, "TABWIRE_SESSION_ALLOW=localhost:*")
	home.Serve(t)
	return home
}

// evalIn opens a session with a profile, runs a script and closes it.
func evalIn(t *testing.T, home *harness.Home, profile, url, script string) harness.Reply {
	agent := home.Dial(t)
	agent.Call("browser.open", harness.Args{"url": url, "profile": profile}).Lacks("notice")
	defer agent.Call("browser.close", nil)
	return agent.Call("browser.act", harness.Args{"ops": []harness.Args{harness.Op("eval", "", "script", script)}})
}

func TestASignInToGiteaOutlastsItsSessionAndAKill(t *testing.T) {
	gitea, home := harness.StartGitea(t), serveSessions(t)
	for user, end := range map[string]func(*harness.Client){
		"ada": func(agent *harness.Client) { agent.Call("browser.close", nil) },
		"bob": func(*harness.Client) {
			home.KillService()
			home.Serve(t)
		},
	} {
		gitea.Register(t, user)
		agent := home.Dial(t)
		agent.Call("browser.open", harness.Args{"url": gitea.URL + "/user/login", "profile": user})
		agent.Call("browser.act", harness.Args{"ops": []harness.Args{
			harness.Type("#user_name", user), harness.Type("#password", harness.GiteaPassword), harness.Key("Enter"),
		}}).Has("Dashboard")
		end(agent)

		agent = home.Dial(t)
		agent.Call("browser.open", harness.Args{"url": gitea.URL + "/repo/create", "profile": user})
		agent.Call("browser.act", harness.Args{"ops": []harness.Args{
			harness.Type("#repo_name", "kettle"), harness.Click(`role=button[name="Create Repository"]`),
		}})
		agent.Call("browser.close", nil)
		gitea.API(t, user, http.MethodGet, "/repos/"+user+"/kettle", nil, nil)
	}
}

func TestAProfileGoesToPlaywrightAndBack(t *testing.T) {
	site, home := harness.ServeVault(t), serveSessions(t)
	ours, theirs := filepath.Join(home.Work, "ours.json"), filepath.Join(home.Work, "theirs.json")
	evalIn(t, home, "ours", site.URL("/"), `signIn("tabwire")`)
	home.CLI(t, "profile", "export", "ours", ours)

	browser := must.Get(launcher.Find(os.Getenv("TABWIRE_CHROME")))
	found, err := harness.Node(t, "testdata/storage-state.cjs", browser, harness.ResolverFlag, site.URL("/"), ours, theirs).CombinedOutput()
	if err != nil || strings.TrimSpace(string(found)) != harness.SignedInToVault("tabwire") {
		t.Fatalf("Playwright found %s: %v", found, err)
	}
	harness.TextReply(t, home.CLI(t, "profile", "import", "theirs", theirs).Stdout).Has("Made", "127.0.0.1")
	evalIn(t, home, "theirs", site.URL("/"), "first").Has(harness.SignedInToVault("playwright"))
}

func TestAPersonSignsInAndClosesTheWindow(t *testing.T) {
	if _, err := exec.LookPath("xdotool"); err != nil || runtime.GOOS != "linux" {
		t.Skip("a real keyboard takes xdotool and X11")
	}
	site, home, display := harness.ServeVault(t), serveSessions(t), "DISPLAY="+harness.Xvfb(t)
	site.Add("/form", `<script src="/vault.js"></script><script>
		onclick = () => signIn("person").then(() => document.title = "Welcome")</script><title>Click to sign in</title>`)
	harness.TextReply(t, home.CLI(t, "profile", "login", "me").Stderr).Has("no display")

	login := harness.Spawn(t, home.With(display).Command(t, "profile", "login", "me", site.Addr()+"/form"))
	person := func(words ...string) bool {
		cmd := exec.Command("xdotool", words...)
		cmd.Env = []string{display}
		return cmd.Run() == nil
	}
	login.Await(t, "the form", func() bool { return person("search", "--name", "Click to sign in") })
	home.Dial(t).Try("browser.open", harness.Args{"profile": "me"}).Refused("profile_in_use")
	login.Await(t, "the sign-in", func() bool {
		return person("search", "--name", "Welcome") || !person("mousemove", "400", "400", "click", "1", "sleep", "1")
	})
	exported := filepath.Join(home.Work, "me.json")
	login.Await(t, "the save", func() bool {
		home.CLI(t, "profile", "export", "me", exported)
		state, _ := os.ReadFile(exported)
		return strings.Contains(string(state), "valueEncoded")
	})
	person("search", "--name", "Welcome", "windowfocus", "key", "ctrl+w")
	harness.Eventually(t, "the command to end", func() bool { return strings.Contains(login.Output(), `Saved the profile "me"`) })
	<-login.Done()
	harness.TextReply(t, login.Output()).Lacks("Note")
	evalIn(t, home, "me", site.URL("/"), "first").Has(harness.SignedInToVault("person"))
}
