package sessions

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol/endpoint"
)

const anyLoopbackPort = "TABWIRE_SESSION_ALLOW=localhost:*"

func script(source string) args { return harness.Op("eval", "", "script", source) }

func goTo(url string) args { return harness.Op("navigate", "", "url", url) }

func batch(ops ...args) args { return args{"ops": ops} }

func signInsDir(home *harness.Home) string {
	return filepath.Join(endpoint.For(runtime.GOOS, home.Dir).Data, "sign-ins")
}

func TestAProfileKeepsEveryKindOfSignIn(t *testing.T) {
	home, site, framed := harness.NewHome(t, anyLoopbackPort), harness.ServeVault(t), harness.ServeVault(t)
	service := home.Serve(t)
	// The worker would answer for every page of its origin, also for the one through which storage is read.
	site.Add("/worker.js", `onfetch = (event) => event.request.mode === "navigate" && event.respondWith(fetch("/"))`)
	framed.Add("/frame", `<script>localStorage.seen ??= location.hash; parent.postMessage(localStorage.seen, "*")</script>`)
	frame := func(mark string) args {
		return script(`new Promise((resolve) => { onmessage = ({data}) => resolve("framed" + data);
			document.body.append(Object.assign(document.createElement("iframe"), {src: "` + framed.URL("/frame#"+mark) + `"})) })`)
	}
	elsewhere := site.On("other.localhost", "/")

	agent := home.Dial(t)
	id := idOf(t, agent.Call("browser.open", args{"url": site.URL("/"), "profile": " Work"}).Has(`profile "work" is new`))
	home.Dial(t).Try("browser.open", args{"profile": "WORK"}).Refused("profile_in_use").Has(id)
	harness.TextReply(t, home.CLI(t, "profile", "delete", "work").Stderr).Has("is using it")
	// No tab shows the first origin by the time of the reply, and the service is killed right after it.
	agent.Call("browser.act", batch(
		script(`navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready).then(() => first)`),
		script(`signIn("ada")`), frame("old"), goTo(elsewhere), script(`signIn("bob")`),
		script(`void (document.cookie = "part=1; Secure; SameSite=None; Partitioned")`),
		script(`crypto.subtle.generateKey({name: "AES-GCM", length: 128}, true, ["encrypt"])
			.then((key) => put("loose", [key, new File(["tea"], "a.txt")], "more"))`),
		script(`crypto.subtle.generateKey({name: "AES-GCM", length: 128}, false, ["encrypt"]).then((key) => put("loose", key, "tied"))`),
	)).Has(harness.SignedOutOfVault, "notice:", "a key that the site has tied to this browser")
	agent.Call("browser.tabs", nil).Matches(`^[^\n]*other.localhost[^\n]*$`)
	service.Kill()

	home.Serve(t)
	agent = home.Dial(t)
	agent.Call("browser.open", args{"url": site.URL("/"), "profile": "work"}).Lacks("is new", "notice", "refused")
	agent.Call("browser.act", batch(script("first"), frame("new"))).Has(harness.SignedInToVault("ada"), "framed#old")
	agent.Call("browser.act", batch(script(`localStorage.clear(), document.cookie = "lasting=; Max-Age=0", done(indexedDB.deleteDatabase("auth"))`)))
	agent.Call("browser.close", nil)

	// What was removed stays so, and an origin that the last session never visited is still there.
	agent.Call("browser.open", args{"url": site.URL("/"), "profile": "work"})
	agent.Call("browser.act", batch(script("first"), goTo(elsewhere), script("first"),
		script(`get("loose", "more").then(async ([key, file]) => [key.algorithm.name, file.name, await file.text()].join())`),
		script(`cookieStore.get("part").then((cookie) => "partitioned=" + cookie.partitioned)`),
	)).Has("partitioned=true", "cookies=ada/ local=undefined db=undefined", harness.SignedInToVault("bob"), "AES-GCM,a.txt,tea")

	// A change that the page makes between calls is kept too.
	agent.Call("browser.act", batch(script(`void setTimeout(() => put("loose", "by itself", "late"), 1500)`)))
	exported := filepath.Join(home.Work, "state.json")
	harness.Eventually(t, "the page's own change to be saved", func() bool {
		home.CLI(t, "profile", "export", "work", exported)
		return strings.Contains(string(must.Get(os.ReadFile(exported))), "by itself")
	})
	agent.Call("browser.close", nil)

	agent.Call("browser.open", args{"url": elsewhere})
	agent.Call("browser.act", batch(script("first"))).Has(harness.SignedOutOfVault)
	agent.Call("browser.close", nil)
	wantNothingLeft(t, home)
	harness.TextReply(t, home.CLI(t, "profile", "list").Stdout).Has("work", "other.localhost").Lacks("bob")
	for _, root := range []string{signInsDir(home), exported} {
		must.Pass(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
			if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has the mode %v", path, info.Mode())
			}
			return err
		}))
	}
}

func TestATokenHasProfilesOfItsOwn(t *testing.T) {
	site, service := harness.ServeVault(t), serveHTTP(t, anyLoopbackPort)
	// Its record is encoded as earlier versions of Playwright do.
	state := func(name string) string {
		return harness.WriteFile(t, filepath.Join(service.Work, name+".json"), `{"cookies": [
			{"name": "session", "value": "`+name+`", "url": "`+site.URL("/")+`"},
			{"name": "__Host-bad", "value": "x", "domain": ".example.test", "path": "/"}],
			"origins": [{"origin": "`+site.URL("")+`", "indexedDB": [{"name": "auth", "version": 3, "stores": [
				{"name": "users", "indexes": [{"name": "by mail", "keyPathArray": ["host", "mail"]}], "records": [
					{"key": 1, "valueEncoded": {"id": 1, "o": [{"k": "host", "v": "h"}, {"k": "mail", "v": "m"},
						{"k": "name", "v": {"id": 2, "a": ["older", {"bi": "7"}]}}]}}]},
				{"name": "loose"}]}]}]}`)
	}
	ci, other := service.token(t, "ci"), service.token(t, "other")
	service.CLI(t, "profile", "import", "work", state("account"))
	service.CLI(t, "profile", "import", "--token", "ci", "work", state("robot"))
	for token, want := range map[string]string{ci: "cookies=robot/ local=undefined db=older,7", other: "cookies=/"} {
		bot := harness.TypeScriptMCPOverHTTP(t, service.url(), token)
		opened := bot.Call("browser.open", args{"url": site.URL("/"), "profile": "work"})
		if token == ci {
			opened.Has(`refused the cookie "__Host-bad"`)
		}
		bot.Call("browser.act", args{"session": idOf(t, opened), "ops": []args{script("first")}}).Has(want)
		bot.Call("browser.close", args{"session": idOf(t, opened)})
		bot.Try("browser.open", args{"profile": "../work"}).FailedWith("cannot name a profile")
	}
	service.CLI(t, "token", "revoke", "ci")
	service.CLI(t, "token", "revoke", "other")
	if left := must.Get(filepath.Glob(filepath.Join(signInsDir(service.Home), "token-*"))); left != nil {
		t.Errorf("revoked tokens left %v", left)
	}
	harness.TextReply(t, service.CLI(t, "profile", "list").Stdout).Has("work")
}

func TestAProfileThatCannotBeReadIsLeftAlone(t *testing.T) {
	home := serve(t)
	for content, want := range map[string]string{`{"version": 2, "cookies": 5}`: "newer Tabwire", `{"version": 1, "coo`: "damaged", `{}`: "damaged"} {
		file := harness.WriteFile(t, filepath.Join(signInsDir(home), "profile-work.json"), content)
		home.Dial(t).Try("browser.open", args{"profile": "work"}).Refused("profile_unusable").Has(want)
		harness.TextReply(t, home.CLI(t, "profile", "list").Stdout).Has(want)
		if kept := string(must.Get(os.ReadFile(file))); kept != content {
			t.Errorf("the file became %s", kept)
		}
		harness.TextReply(t, home.CLI(t, "profile", "delete", "work").Stdout).Has("Deleted")
	}
	harness.TextReply(t, home.CLI(t, "profile", "delete", "work").Stderr).Has("no such profile")
}
