package truth

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
)

const (
	vaultPassword    = "sésame:ouvre"
	vaultCredentials = "ada:" + vaultPassword
)

// vault wants HTTP sign-in for all under /private/, and remembers each password that it was sent.
type vault struct {
	*harness.Site
	mu   sync.Mutex
	sent []string
}

func serveVault(t *testing.T, pages harness.Pages) *vault {
	v := &vault{Site: harness.Serve(t, pages)}
	v.HandleFunc("/private/", func(w http.ResponseWriter, r *http.Request) {
		user, password, given := r.BasicAuth()
		v.mu.Lock()
		defer v.mu.Unlock()
		if given && !slices.Contains(v.sent, password) {
			v.sent = append(v.sent, password)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if user+":"+password != vaultCredentials {
			w.Header().Add("WWW-Authenticate", `Bearer realm="api"`)
			w.Header().Add("WWW-Authenticate", `Basic charset="UTF-8", realm="Staff, only"`)
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = fmt.Fprint(w, "<button>Request access</button>")
			return
		}
		_, _ = fmt.Fprintf(w, "<title>Ledger</title>%s<script>console.log('hello %s')</script>", askingPage(""), password)
	})
	return v
}

func (v *vault) wantSent(t *testing.T, passwords ...string) {
	t.Helper()
	v.mu.Lock()
	defer v.mu.Unlock()
	if !slices.Equal(v.sent, passwords) {
		t.Errorf("the server was sent %q, want %q", v.sent, passwords)
	}
}

func signInWith(text string) harness.Args {
	return harness.Op("dialog", "", "accept", true, "text", text)
}

func offering(op harness.Args, text string) harness.Args {
	op["dialog"], op["dialog_text"] = "accept", text
	return op
}

func TestASignInChallengeIsNamedAndAnswered(t *testing.T) {
	site := serveVault(t, harness.Pages{"/": `<a href="/private/">Ledger</a>`})
	tab := windowed(t).Open(t, site.URL("/"))
	tab.TryAct(harness.Click("text=Ledger")).Refused("dialog_open").Has("Staff, only", "user:password")
	tab.Try("browser_observe", nil).Refused("dialog_open").Has("Staff, only")
	tab.Act(dismissPrompt()).Has("dismissed").Lacks("browser prompt")
	tab.Try("browser_navigate", harness.Args{"url": site.URL("/private/a")}).Refused("dialog_open").Has("Staff, only")
	tab.TryAct(signInWith("ada")).Refused("invalid_params")
	tab.TryAct(signInWith("ada:wrong")).Refused("dialog_open").Has("refused that user name and password").Lacks("signed in")
	tab.Act(signInWith(vaultCredentials)).Has("signed in", "Ledger").Lacks(vaultPassword, "browser prompt")
	wantKeysToArrive(tab)
	tab.Call("browser_logs", nil).Has("hello").Lacks(vaultPassword)
	site.wantSent(t, "wrong", vaultPassword)
}

func TestAPasswordGoesOnlyToTheOriginThatItIsFor(t *testing.T) {
	other := serveVault(t, nil)
	site := serveVault(t, harness.Pages{"/": `<a href="/private/">Ledger</a>`})
	site.Handle("/away", http.RedirectHandler(other.URL("/private/"), http.StatusFound))
	tab := visit(t, site.URL("/"))
	tab.TryAct(offering(harness.Op("navigate", "", "url", site.URL("/away")), vaultCredentials)).
		Refused("dialog_open").Has(other.Addr(), "was not given the password")
	tab.Navigate(site.URL("/"))
	tab.Act(offering(harness.Click("text=Ledger"), vaultCredentials)).Has("signed in")
	tab.Want("document.title", "Ledger")
	other.wantSent(t)
}

func TestAChallengeToARequestOrAFrameIsNamedAndAnswered(t *testing.T) {
	const fetching = `return (await fetch("/private/data")).status`
	for name, script := range map[string]string{
		"request": fetching,
		"frame": `const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), {src: "/private/"}));
			await new Promise((loaded) => frame.onload = loaded); return frame.contentDocument.title === "Ledger" && 200`,
	} {
		t.Run(name, func(t *testing.T) {
			site := serveVault(t, harness.Pages{"/": askingPage(script)})
			tab := windowed(t).Open(t, site.URL("/"))
			tab.Act(harness.Click("#ask")).Has("browser prompt", "Staff, only").Lacks("still loading")
			tab.TryAct(signInWith("ada:wrong")).Refused("not_applied").Has("refused")
			tab.Act(signInWith(vaultCredentials)).Has("signed in", harness.ByBrowser("repeat", "")).Lacks("browser prompt")
			if !harness.Firefox { // There the request that waited gets the password.
				tab.Act(harness.Click("#ask"))
			}
			tab.Await("got.at(-1) === 200")
			wantKeysToArrive(tab)
		})
	}
	t.Run("on the op", func(t *testing.T) {
		tab := windowed(t).Open(t, serveVault(t, harness.Pages{"/": askingPage(fetching)}).URL("/"))
		tab.TryAct(offering(harness.Click("#ask"), "ada:wrong")).Refused("not_applied").Has("refused")
		tab.Act(offering(harness.Click("#ask"), vaultCredentials)).Has("signed in")
		tab.Want("got", harness.ByBrowser([]int{401, 200}, []int{200, 200}))
	})
}

func TestASlowRequestIsNotTakenForAChallenge(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<link rel="stylesheet" href="/slow">` + askingPage(`editor.contentDocument.write("<input>"); editor.contentDocument.close();
			editor.contentDocument.querySelector("input").focus(); return (await fetch("/slow")).status`) + `<iframe id="editor"></iframe>`,
	})
	var requests atomic.Int32
	site.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) {
		requests.Add(1)
		time.Sleep(time.Second)
	})
	tab := windowed(t).Open(t, site.URL("/"))
	tab.Act(harness.Click("#ask")).Lacks("prompt")
	tab.Want("[got, stray]", []any{[]int{200}, 0})
	if got := requests.Load(); got != 2 {
		t.Errorf("the server got %d requests, want the page's own two", got)
	}
}

func TestADeniedSiteGetsNoPassword(t *testing.T) {
	site := serveVault(t, nil)
	site.Handle("/away", http.RedirectHandler(site.On("denied.test", "/private/"), http.StatusFound))
	tab := harness.Start(t, harness.Options{Env: []string{"TABWIRE_DENY_SITES=denied.test"}}).OpenHTML(t, "Start")
	tab.TryAct(offering(harness.Op("navigate", "", "url", site.URL("/away")), vaultCredentials)).Refused("site_denied").Lacks("Staff")
	tab.TryAct(signInWith(vaultCredentials)).Refused("site_denied").Lacks("Staff")
	tab.Try("browser_observe", nil).Lacks("Staff")
	site.wantSent(t)
}

func TestASessionSignsInAndKeepsNoPassword(t *testing.T) {
	site, home := serveVault(t, nil), loopbackSessions(t)
	agent := home.Dial(t)
	opened := agent.Try("browser.open", harness.Args{"url": site.URL("/private/")}).Refused("dialog_open").Has("Staff, only")
	agent.Call("browser.act", harness.Args{"ops": []harness.Args{signInWith(vaultCredentials)}}).Has("signed in", "Ledger")
	agent.Call("browser.close", nil)
	site.wantSent(t, vaultPassword)
	if record := home.CLI(t, "sessions", "show", openedSession(opened), "--json").Stdout; strings.Contains(record, "ouvre") || !strings.Contains(record, "signed in") {
		t.Errorf("the record should tell of the sign-in without its password:\n%s", record)
	}
}
