package ops

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// form tells the top page what was typed, with whether the click was trusted.
func form(name string) string {
	return `<input id="field" aria-label="` + name + ` field">
<button onclick="top.postMessage('` + name + `:' + field.value + ':' + event.isTrusted, '*')">` + name + ` send</button>`
}

const inbox = `<script>sent = []; onmessage = (event) => sent.push(event.data)</script>`

func TestFramesOfEveryKindAreSeenAndDriven(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": inbox + `<style>iframe { width: 500px; height: 200px; border: 9px solid; padding: 11px }</style>
<iframe src="/same"></iframe><iframe src="http://pay.test:{{port}}/cross"></iframe>
<iframe sandbox="allow-scripts" src="/sandboxed"></iframe><div id="host"></div>
<iframe src="http://scaled.test:{{port}}/scaled" style="transform: scale(0.6)"></iframe>
<div style="height: 1000px"></div><iframe src="http://low.test:{{port}}/low"></iframe>
<script>host.attachShadow({mode: "closed"}).innerHTML = "<iframe src=http://shade.test:{{port}}/shadowed></iframe>"</script>`,
		"/same":      form("same"),
		"/cross":     form("cross") + `<br><iframe src="http://bank.test:{{port}}/nested" height="100"></iframe>`,
		"/nested":    form("nested"),
		"/sandboxed": form("sandboxed"),
		"/shadowed":  form("shadowed"),
		"/scaled":    form("scaled"),
		"/low":       form("low"),
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Page.Matches(`frame (f\d+) "pay\.test[^"]*"\nf\d+\.e\d+ fill "cross field"`)

	var want []string
	for _, name := range []string{"same", "cross", "nested", "sandboxed", "shadowed", "scaled", "low"} {
		page := tab.Call("browser_observe", harness.Args{"find": name})
		tab.Act(harness.Type(page.Ref(name+" field"), "42"), harness.Click(page.Ref(name+" send")))
		want = append(want, name+":42:"+harness.ByBrowser("true", "false"))
	}
	tab.Await("sent.length >= 7")
	tab.Want("sent", want)
	tab.Call("browser_assert", harness.Args{"contains": "nested send"}).Matches("^PASS")
}

func TestAFrameWithScriptsOffIsStillDriven(t *testing.T) {
	tab := open(t, `<iframe id="frame" sandbox="allow-same-origin" srcdoc="<label><input type=checkbox> Agree</label>"></iframe>`)
	tab.Act(harness.Check(tab.Page.Ref("Agree")))
	tab.Want("frame.contentDocument.querySelector('input').checked", true)
}

func TestACoverOverAFrameAndAReloadedFrameAreRefused(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": inbox + `<iframe id="frame" src="http://pay.test:{{port}}/first"></iframe>
<div id="cover" hidden onclick="sent.push('cover')" style="position: fixed; inset: 0; background: white">Wait</div>`,
		"/first":  form("first"),
		"/second": form("second"),
	})
	tab := stack(t).Open(t, site.URL("/"))
	send := briefly(harness.Click(tab.Page.Ref("first send")))
	tab.Eval("cover.hidden = false")
	tab.TryAct(send).Refused("covered")
	tab.Eval(`cover.hidden = true; new Promise((done) => { frame.onload = () => done(); frame.src = frame.src.replace("first", "second") })`)
	tab.TryAct(send).Refused("stale_ref")
	tab.Want("sent", []string{})
}
