package pictures

import (
	"encoding/json"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

const inFrame = "iframe >> internal:control=enter-frame >> "

func framed(t *testing.T, outer, inner string) *harness.Tab {
	t.Helper()
	site := harness.Serve(t, harness.Pages{
		"/inner": bare + inner,
		"/":      bare + `<iframe src="http://other.test:{{port}}/inner" onload="loaded = true" style="margin: 40px 30px"></iframe>` + outer,
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Await("window.loaded")
	return tab
}

func TestInspectGivesAnElementsBoxSourceAndStyles(t *testing.T) {
	tab := framed(t, `<p id="tip" hidden>Tip</p><ul>`+strings.Repeat("<li>An item", 2000)+`</ul>`,
		`<div id="card" class="a b" title='"x" &amp; y' style="--accent: teal; color: var(--accent); margin: 5px; width: 100px; height: 20px"><b>1 &lt; 2</b></div>`)
	reply := tab.Act(harness.Op("inspect", inFrame+"#card", "styles", []string{"color", "marginTop", "--accent", "--none"})).
		Has("100×20 at 35, 45", `"color: rgb(0, 128, 128); marginTop: 5px; --accent: teal; --none: (not set)"`, "<b>1 &lt; 2</b>")
	var value struct {
		Box                map[string]float64
		Attributes, Styles map[string]string
	}
	must.Pass(t, json.Unmarshal(stepsOf(reply)[0].Value, &value))
	if value.Box["y"] != 45 || value.Attributes["title"] != `"x" & y` || value.Styles["color"] != "rgb(0, 128, 128)" {
		t.Errorf("the value is %+v", value)
	}
	tab.Act(harness.Op("inspect", "#tip")).Has("not shown", "display: none")
	if text := tab.Act(harness.Op("inspect", "ul")).Has("…").Text; len(text) > 3000 {
		t.Errorf("a long list takes %d characters", len(text))
	}
	tab.TryAct(harness.Op("inspect", "ul", "styles", []string{"colour"})).Refused("invalid_params").Has("no CSS property")
}

func TestInspectNeverGivesAPassword(t *testing.T) {
	tab := open(t, `<form>
		<input type="password" id="typed" oninput="this.setAttribute('value', value); form.dataset.last = value">
		<input type="password" value="s3cr3t" data-copy="s3cr3t"><input name="password" value="s3cr3t-2">
		<input type="hidden" value="s3cr3t-3" name="_csrf"><textarea style="-webkit-text-security: disc">s3cr3t-4</textarea>
		<a href="/in?token=s3cr3t-5&page=2" data-api-key="s3cr3t-6">In</a><script>key = "s3cr3t-7"</script>
		<p id="host"><template shadowrootmode="closed"><input type="password" value="s3cr3t-8"></template></p>
		<input name="city" value="Paris"></form>`)
	reply := tab.Act(harness.Type("#typed", "s3cr3t-9 & <more>"), harness.Op("inspect", "form"), harness.Op("inspect", "[data-copy]"))
	reply.Has(`value="Paris"`, "page=2", `shadowrootmode="closed"`)
	harness.TextReply(t, string(reply.Raw)).Lacks("s3cr3t", "more")
}

func TestEvalSeesItsElementAndGivesJSON(t *testing.T) {
	tab := framed(t, `<input type="password"><p id="tip" hidden>Tip</p><script>tip.own = 7</script>`,
		`<meta http-equiv="Content-Security-Policy" content="script-src 'none'"><b>Inner</b>`)
	tab.Act(harness.Type("input", "20262026"))
	globals := tab.Eval("Object.keys(window).length")
	for _, c := range []struct{ element, script, want string }{
		{"#tip", "element.own", `7`},
		{"#tip", "(node) => node.id", `"tip"`},
		{"#tip", "const n = element.own; n + 1", `8`},
		{"#tip", "await 0; return [element.hidden, null]", `[true,null]`},
		{"#tip", "let unused", ``},
		{inFrame + "b", "[element.textContent, location.hostname]", `["Inner","other.test"]`},
		{"iframe", "element.getBoundingClientRect().toJSON().top", `40`},
		{"", "({at: new Date(0), map: new Map([['a', new Set([1])]]), p: new DOMPoint(1).x, tag: tip})", `{"at":"1970-01-01T00:00:00.000Z","map":{"a":[1]},"p":1,"tag":"<p>"}`},
		{"input", "[element.value, +element.value]", `["(hidden)","(hidden)"]`},
		{"", "null", `null`},
		{"", "NaN", ``},
	} {
		if strings.HasPrefix(c.element, inFrame) && tab.Refuses(t, "strict_eval", harness.Op("eval", c.element, "script", c.script)) {
			continue
		}
		var got, want any = "none", "none"
		_ = json.Unmarshal(stepsOf(tab.Act(harness.Op("eval", c.element, "script", c.script)))[0].Value, &got)
		if _ = json.Unmarshal([]byte(c.want), &want); harness.JS(got) != harness.JS(want) {
			t.Errorf("%s has the value %s, want %s", c.script, harness.JS(got), c.want)
		}
	}
	tab.Want("Object.keys(window).length", globals)
	tab.TryAct(op("eval", "script", "const ring = {}; ring.ring = ring")).Refused("script_error")
	tab.Act(op("eval", "script", "'x'.repeat(5e6)")).Has("has no value")
}

func TestReadGivesOnePartAndWholeAddresses(t *testing.T) {
	query := "?q=" + strings.Repeat("long", 100)
	tab := framed(t, `<nav><a href="/home">Home</a></nav><main><h2 id="part">Prices</h2>
		<table><tr><th>Tea<th>More<tr><td>Sencha<td><a href="tea`+query+`#top">Details</a></table>
		<a href="/cart?session_id=abc123" aria-label="Cart"><svg width="9" height="9"></svg></a> <a href="javascript:void 0">Script</a>
		<a href="/hidden" hidden>Hidden</a><pre><a href="a.txt">a.txt</a></pre></main><hr>`, `<p><a href="/in">Inside</a></p><h3>Rest</h3>`)
	origin := tab.Eval("location.origin").(string)
	tab.Call("browser_read", args{"selector": "main"}).Has("## Prices", "| Sencha | Details |").Lacks("Home", "Inside", "/tea")
	tab.Call("browser_read", args{"selector": "main", "links": true}).
		Has("Details <"+origin+"/tea"+query+"#top>", "Cart <"+origin+"/cart?session_id=(hidden)>", "/a.txt>").Lacks("javascript", "/hidden")
	tab.Call("browser_read", args{"links": true, "find": "/home"}).Has("Home <" + origin + "/home>").Lacks("Sencha")
	tab.Call("browser_read", args{"ref": tab.Page.Ref("Inside"), "links": true}).Has(origin).Matches(`Inside <http://other.test:\d+/in>`).Lacks("Rest")
	tab.Call("browser_read", args{"selector": "iframe", "links": true}).Has("/in>", "Rest").Lacks("Home")
	tab.Call("browser_read", args{"selector": "svg"}).Has("no text shows in")
	tab.Try("browser_read", args{"selector": "a"}).Refused("ambiguous")
}
