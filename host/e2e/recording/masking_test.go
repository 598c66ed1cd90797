package recording_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// Every secret here holds these marks, which no encoding changes.
var marks = []string{"Zq9", "Kv7"}

// secretive is a recorded session in which no reply may hold a secret.
type secretive struct{ *session }

func (s secretive) call(tool string, with args) harness.Reply {
	s.t.Helper()
	reply := s.Call(tool, with)
	var whole json.RawMessage
	reply.Decode(&whole)
	expect(s.t, "the reply of "+tool, string(whole), nil, marks)
	return reply
}

func (s secretive) do(ops ...args) harness.Reply {
	s.t.Helper()
	return s.call("browser.act", args{"ops": ops})
}

// finish searches the logs, the exported flow and every file, and gives the trace and the flow.
func (s secretive) finish() (trace, flow string) {
	s.t.Helper()
	for _, kind := range []string{"console", "network"} {
		s.call("browser.logs", args{"kind": kind, "max_chars": 50000})
	}
	s.call("browser.tabs", nil)
	closed := s.close()
	flow = s.home.CLI(s.t, "flow", "export", closed.Session).Stdout
	expect(s.t, "the flow", flow, []string{"steps:"}, marks)
	// Three characters turn up by chance in pictures, so files are searched for them only as text.
	expectNowhere(s.t, s.home.Dir, "Zq9Kv7")
	trace = unzip(s.t, closed.Trace.Path)
	for _, line := range regexp.MustCompile(`[ -~]{20,}`).FindAllString(trace, -1) {
		expect(s.t, "the trace", line, nil, marks)
	}
	return trace, flow
}

func inJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// planted buries a value under a name, in up to three more layers of JSON, forms and addresses.
func planted(random *rand.Rand, name, value string) string {
	for range 1 + random.IntN(4) {
		value, name = []string{
			inJSON(args{name: value}), inJSON(args{name: []string{value}}), inJSON(args{name: args{"value": value}}),
			"n=1&" + name + "=" + url.QueryEscape(value), "/next?" + name + "=" + url.QueryEscape(value) + "&n=1",
		}[random.IntN(5)], "data"
	}
	return value
}

func TestPlantedSecretsAreInNoReplyOrFile(t *testing.T) {
	const password = `Zq9Kv7 "%41\+é Zq9Kv7`
	random := rand.New(rand.NewPCG(13, 3))
	texts := []string{"Authorization: Bearer Zq9Kv7", "user=ada lovelace&password=Zq9Kv7 and Zq9Kv7"}
	for name := range strings.FieldsSeq("pin otp totp access_key secret_key private_key privateKey session cookie " +
		"PHPSESSID csrf authCode otpCode userPwd token password") {
		texts = append(texts, planted(random, name, `Zq9Kv7 &"`+name), planted(random, "x", password))
	}
	site := harness.Serve(t, harness.Pages{"/": `<meta charset="utf-8"><title>Inbox (3) - ada@example.com</title>
<input id="x" type="password"><button id="spread">Spread</button><p id="said"></p>
<input type="hidden" name="authCode" value="Zq9Kv7">
<script>
spread.onclick = async () => {
	console.log('{"status_code": 200, "code": 404}', { pin: "Zq9Kv7 Zq9Kv7" });
	for (const body of ` + inJSON(texts) + `) {
		console.log(body);
		await fetch("/echo?product_code=red" + (/^Auth/.test(body) ? "" : "&data=" + encodeURIComponent(body)), { method: "POST", body });
	}
	said.textContent = "Spread " + x.value + " widely";
};
</script>`, "/next": "<p>Next"})
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	s := secretive{open(t, site.URL("/"), "TABWIRE_LOG_LEVEL=debug")}
	s.do(harness.Type("#x", password), harness.Click("#spread"), harness.Op("wait", "", "text", "widely")).Has("Inbox (3) - ada@example.com")
	s.call("browser.logs", args{"find": "status_code"}).Has(`\"status_code\": 200, \"code\": 404`)
	s.call("browser.tabs", nil).Has("Inbox (3) - ada@example.com")
	s.call("browser.read", nil).Has("Spread (hidden) widely")
	for _, text := range texts[2:6] {
		s.call("browser.navigate", args{"url": site.URL("/next?data=" + url.QueryEscape(text))})
	}
	trace, flow := s.finish()
	expect(t, "the trace", trace, []string{"/echo?product_code=red", `\"status_code\": 200, \"code\": 404`, "user=ada lovelace&password=(hidden)"}, nil)
	expect(t, "the flow", flow, []string{"/next?data=", "env.FLOW_"}, nil)
}

// keyLogger tells of each key in its console and to its server, and signs in by GET.
const keyLogger = `<form action="/in"><input id="user" name="user"><input id="x" name="x" type="password"><button>Sign in</button></form>
<script>
x.onkeydown = ({ key }) => { console.log("key<" + key + ">"); fetch("/key?was=" + key, { method: "POST", body: "key<" + key + ">" }); };
x.oninput = () => console.log("so far " + x.value);
document.forms[0].onsubmit = () => console.log("signing in");
</script>`

func TestAPasswordIsHiddenHoweverItIsTyped(t *testing.T) {
	const password = "Zq9Kv7x"
	byKeys := []args{harness.Click("#x")}
	for key := range strings.FieldsSeq("Z q 9 K v 7 y Backspace x") {
		byKeys = append(byKeys, harness.Op("key", "", "key", key))
	}
	for name, ops := range map[string][]args{
		"typed":          {harness.Type("#x", password)},
		"key by key":     byKeys,
		"tabbed into":    {harness.Click("#user"), harness.Op("type", "", "text", "lovelace\t"+password)},
		"typed in parts": {harness.Type("#x", password[:6]), harness.Op("key", "", "key", password[6:])},
	} {
		t.Run(name, func(t *testing.T) {
			site := harness.Serve(t, harness.Pages{"/": keyLogger, "/key": ""})
			site.HandleFunc("/in", func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				_, _ = fmt.Fprintf(w, `<p>Right: %t <a href="/in?x=%s">Home</a><script>history.pushState(0, "", "/u/%[2]s/" + location.search)</script>`,
					r.FormValue("x") == password, url.QueryEscape(r.FormValue("x")))
			})
			s := secretive{open(t, site.URL("/"))}
			s.do(ops...)
			s.do(harness.Click("button")).Has("Right: true", "/u/(hidden)/", "x=(hidden)")
			s.do(harness.Op("wait", "", "url_includes", "/u/"+password), harness.Op("eval", "", "script", "location.href")).Has("eval returned")
			letters := []string{"key<Z>", "key<q>", "key<9>", "was=Z", "was=q", "so far Z"}
			s.call("browser.logs", nil).Has("signing in").Lacks(letters...)
			s.call("browser.logs", args{"kind": "network"}).Has("/key?").Lacks(letters...)
			trace, _ := s.finish()
			expect(t, "the trace", trace, []string{"signing in", "/key?"}, letters)
		})
	}
}

func TestTheAnswerToAPasswordPromptIsHidden(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<p id="said"></p>
<script>ask = (question) => console.log(document.title = said.textContent = "Got " + prompt(question))</script>
<button id="name" onclick="ask('Your name?')">Name</button><button id="now" onclick="ask('Enter your password')">Now</button>
<script>fetch("/when").then(() => ask("PIN:"))</script>`})
	now := make(chan struct{})
	site.HandleFunc("/when", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-now:
		case <-r.Context().Done():
		}
	})
	s := secretive{open(t, site.URL("/"))}
	s.do(harness.Op("click", "#name", "dialog", "accept", "dialog_text", "Lovelace")).Has("Got Lovelace")
	s.do(harness.Op("click", "#now", "dialog", "accept", "dialog_text", "Zq9Kv7-now")).Has("Got (hidden)")
	close(now)
	s.Try("browser.act", args{"ops": []args{harness.Op("wait", "", "text", "never shown")}}).Refused("dialog_open")
	s.do(harness.Op("dialog", "", "accept", true, "text", "Zq9Kv7-later")).Has("Got (hidden)")
	_, flow := s.finish()
	expect(t, "the flow", flow, []string{"dialog_text: Lovelace", "env.FLOW_"}, nil)
}

func TestAPasswordStaysHiddenInTheTabThatItsFormOpens(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/":   `<form action="/in" target="_blank"><input id="x" name="x" type="password"><button>Sign in</button></form>`,
		"/in": "<p>Welcome",
	})
	s := secretive{open(t, site.URL("/"))}
	s.do(harness.Type("#x", "Zq9Kv7"), harness.Click("button")).Has("new tab", "/in?x=(hidden)")
	s.finish()
}
