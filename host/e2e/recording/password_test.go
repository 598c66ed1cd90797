package recording_test

import (
	"fmt"
	"html"
	"net/http"
	"testing"

	"tabwire/host/e2e/harness"
)

// leakyPage spreads its password as widely as a page can, under names that give nothing away.
const leakyPage = `<meta charset="utf-8"><title>Sign in</title>
<form action="/signed-in"><input id="user" name="user"><input id="x" name="x" type="password"><button>Sign in</button></form>
<button id="spread">Spread</button><p id="echo"></p>
<script>
spread.onclick = async () => {
	const text = x.value, post = (body, headers) => fetch("/api?q=" + encodeURIComponent(text), { method: "POST", body, headers });
	const form = new FormData(document.forms[0]);
	console.log("typed", text, { text });
	setTimeout(() => { throw new Error("bad " + text); });
	document.title = echo.title = text;
	x.type = "text";
	x.setAttribute("value", text);
	await Promise.all([
		post(JSON.stringify({ text }), { Authorization: "Bearer hEaDeR-sEcReT" }), post(form),
		post(new URLSearchParams(form)), post(new URLSearchParams({ json: JSON.stringify({ text }) })),
	]);
	echo.textContent = "Spread " + text + " widely";
};
</script>`

func TestAPasswordIsStoredNowhere(t *testing.T) {
	// Every encoding leaves the marks as they are.
	const mark, password = "Zq9Kv7", `Zq9Kv7 é&"/+Zq9Kv7`
	site := harness.Serve(t, harness.Pages{"/": leakyPage})
	site.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "id=cOoKiE-sEcReT")
		_, _ = fmt.Fprint(w, "wrong: ", html.EscapeString(r.URL.Query().Get("q")))
	})
	received := make(chan string, 1)
	site.HandleFunc("/signed-in", func(w http.ResponseWriter, r *http.Request) {
		received <- r.URL.Query().Get("x")
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(w, "<p>Welcome")
	})
	s := open(t, site.URL("/"), "TABWIRE_LOG_LEVEL=debug")
	s.Try("browser.fill", args{"selector": "#missing", "value": password, "timeout_ms": 1}).Refused("not_found")
	s.act(harness.Type("#user", "ada-lovelace"), harness.Type("#x", password),
		harness.Click("#spread"), harness.Op("wait", "", "text", "widely"))
	s.act(harness.Click("form button")).Has("Welcome")
	if got := <-received; got != password {
		t.Errorf("the site got %q", got)
	}
	closed := s.close()

	expectNowhere(t, s.home.Dir, mark, "hEaDeR-sEcReT", "cOoKiE-sEcReT")
	expect(t, "the trace", unzip(t, closed.Trace.Path), []string{
		`"text":"ada-lovelace"`, "user=ada-lovelace&x=(hidden)", `{"text":"(hidden)"}`, "name=\"x\"\r\n\r\n(hidden)",
		"/api?q=(hidden)", "wrong: (hidden)", "typed (hidden)", "bad (hidden)", "Spread (hidden) widely",
	}, nil)
}

func TestASignInAnswerIsStoredNowhere(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<button id="ask" onclick="said = prompt('Who?').split(':')[1]; console.log(said); document.title = said">Ask</button>`,
	})
	s := open(t, site.URL("/"), "TABWIRE_LOG_LEVEL=debug")
	// Nothing challenges this one, as when the browser is signed in already.
	s.Call("browser.navigate", args{"url": site.URL("/?again"), "dialog": "accept", "dialog_text": "ada:Zq9Kv7-first"})
	s.act(harness.Op("click", "#ask", "dialog", "accept", "dialog_text", "ada:Zq9Kv7-second"))
	s.Call("browser.navigate", args{"url": site.URL("/?echo=Zq9Kv7-first")})
	closed := s.close()

	expectNowhere(t, s.home.Dir, "Zq9Kv7")
	flow := s.home.CLI(t, "flow", "export", closed.Session)
	expect(t, "the flow", flow.Stdout, []string{"dialog_text", "FLOW_SIGN_IN"}, []string{"Zq9Kv7"})
}
