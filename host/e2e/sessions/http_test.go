package sessions

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

type httpService struct {
	*harness.Home
	addr string
}

func serveHTTP(t *testing.T, env ...string) httpService {
	home := serve(t, append(env, "TABWIRE_HTTP_ADDR=127.0.0.1:0")...)
	var status protocol.StatusResult
	home.Dial(t).Call("browser_status", nil).Decode(&status)
	return httpService{home, status.HTTPAddr}
}

func (s httpService) url() string { return "http://" + s.addr + "/mcp" }

func (s httpService) token(t *testing.T, name string) string {
	return strings.TrimSpace(s.CLI(t, "token", "create", name).Stdout)
}

// listTools returns the status of a request with these headers.
func (s httpService) listTools(t *testing.T, headers map[string]string) int {
	t.Helper()
	body := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.url(), body)
	must.Pass(t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Host = headers["Host"]
	response, err := http.DefaultClient.Do(request)
	must.Pass(t, err)
	must.Pass(t, response.Body.Close())
	return response.StatusCode
}

func TestSignUpOverHTTP(t *testing.T) {
	shop := serveShop(t)
	service := serveHTTP(t, allowing(shop.Site))
	id := shop.signUp(t, &harness.TypeScriptMCPOverHTTP(t, service.url(), service.token(t, "build bot")).Agent)
	if owner := recordOf(t, service.Home, id).Owner; owner != "build bot" {
		t.Errorf("the owner is %q", owner)
	}
}

func TestOnlyALiveTokenFromNoOtherSiteGetsIn(t *testing.T) {
	service := serveHTTP(t)
	token := service.token(t, "ci")
	bearer := "Bearer " + token
	for _, c := range []struct {
		headers map[string]string
		want    int
	}{
		{map[string]string{"Authorization": bearer}, http.StatusOK},
		{nil, http.StatusUnauthorized},
		{map[string]string{"Authorization": bearer + "x"}, http.StatusUnauthorized},
		{map[string]string{"Authorization": bearer, "Origin": "http://site.example"}, http.StatusForbidden},
		{map[string]string{"Authorization": bearer, "Host": "site.example"}, http.StatusForbidden},
	} {
		if got := service.listTools(t, c.headers); got != c.want {
			t.Errorf("%v: status %d, want %d", c.headers, got, c.want)
		}
	}
	harness.TextReply(t, service.CLI(t, "token", "list").Stdout).Has("ci").Lacks(token)
	service.CLI(t, "token", "revoke", "ci")
	if got := service.listTools(t, map[string]string{"Authorization": bearer}); got != http.StatusUnauthorized {
		t.Errorf("a revoked token: status %d", got)
	}
	if exit := service.CLI(t, "token", "revoke", "ci"); exit.Code != 1 || !strings.Contains(exit.Stderr, "token list") {
		t.Errorf("revoking twice: %+v", exit)
	}
}

func TestATokenReachesOnlyItsOwnSessions(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<input type="file" id="file">`})
	service := serveHTTP(t, "TABWIRE_SESSION_ALLOW=localhost:*", "TABWIRE_MAX_SESSIONS=1")
	token := service.token(t, "owner")
	first := harness.TypeScriptMCPOverHTTP(t, service.url(), token)
	id := idOf(t, first.Call("browser.open", args{"url": site.URL("/")}))
	first.Close()

	other := harness.TypeScriptMCPOverHTTP(t, service.url(), service.token(t, "other"))
	unknown := other.Try("browser.snapshot", args{"session": "s-aaaaaaaaaa"}).FailedWith(`there is no session "s-aaaaaaaaaa"`).Text
	wantUnknown := func(tool string) {
		t.Helper()
		if got := other.Try(tool, args{"session": id}).FailedWith("there is no session").Text; strings.ReplaceAll(got, id, "s-aaaaaaaaaa") != unknown {
			t.Errorf("another's session gets %q, and one that never was %q", got, unknown)
		}
	}
	wantUnknown("browser.snapshot")
	wantUnknown("browser.close")
	other.Try("browser.open", nil).FailedWith("TABWIRE_MAX_SESSIONS").Lacks(id, "owner")

	// The run is the token, so the session has outlived the first connection.
	owner := harness.TypeScriptMCPOverHTTP(t, service.url(), token)
	owner.Try("browser.snapshot", nil).FailedWith("session is required")
	for _, tool := range owner.Tools {
		if !strings.HasPrefix(tool.Name, "browser__") {
			t.Errorf("%s is offered", tool.Name)
		}
	}
	owner.Try("browser_tabs", nil).Has("unknown tool")
	file := harness.WriteFile(t, filepath.Join(service.Temp, "note.txt"), "hello")
	owner.Try("browser.act", args{"session": id, "ops": []args{harness.Upload("#file", file)}}).FailedWith("a token reaches no local files")
	run := func(script string) harness.Reply {
		return owner.Call("browser.act", args{"session": id, "ops": eval(script)["ops"]})
	}
	run(`"files:" + file.files.length`).Has("files:0")

	// The wildcard opens every other port of this machine.
	owner.Try("browser.navigate", args{"session": id, "url": service.url()}).FailedWith("Tabwire's own pages are closed to agents")
	run(`fetch("`+service.url()+`", {mode: "no-cors"}).then(() => "reached", () => "kept out")`).
		Has("kept out", "refused:", "Tabwire's own address")
	owner.Call("browser.close", args{"session": id})
	owner.Try("browser.snapshot", args{"session": id}).FailedWith("the agent closed it")
	wantUnknown("browser.snapshot")
}
