package oracle

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// Each line is a way of naming a control that the real pages use seldom or never.
const namingPage = `<style>.before::before { content: "New " } .alt::after { content: "★" / "starred" } body { font-size: 11px }</style>
<span id=x>Billing</span> <span id=y hidden>secret <b>name</b></span>
<input aria-labelledby="x y missing">
<button id=self aria-label=Delete aria-labelledby="self x"></button>
<label>Repeat <input value=3 aria-label=Count> times <input type=checkbox></label>
<input type=checkbox id=flash><label for=flash>Flash <select aria-label=Times><option>1<option selected>2</select> times</label>
<label for=two>First</label><input id=two><label for=two>Second</label>
<input title=Title placeholder=Placeholder> <input placeholder=Placeholder> <textarea title=Notes>typed</textarea>
<input type=submit> <input type=reset> <input type=button value=Go> <input type=image alt=Send width=20 height=20>
<input type=file> <label>Receipt <input type=file></label> <input type=date aria-label=Day>
<button class=before>mail</button> <button class=alt>Item</button>
<button><svg width=9 height=9><title>Zoom</title></svg></button> <a href=#><img alt=Logo width=9 height=9>Home</a>
<button>Sa<b>ve</b><span style="display:inline-block">as</span><div>draft</div>now<br>please</button>
<button>Seen<span hidden>gone</span><span aria-hidden=true>mute</span><span style="visibility:hidden">blank</span></button>
<button aria-label=" ">Blank label</button> <button title=Tip></button> <a href=#><span title=Inner>·</span></a>
<div role=tree><div role=treeitem>Fruit<div role=group><div role=treeitem>Apple</div></div></div></div>
<div role=menu><div role=menuitem>File<div role=menu><div role=menuitem>Open</div></div></div></div>
<details><summary>More</summary>inside</details>
<x-go role=button><template shadowrootmode=open>Go <slot></slot> away</template>far</x-go>`

func TestNamesAgreeWithChromium(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	tabID := stack.Browser.UserOpens(t, harness.Serve(t, harness.Pages{"/": namingPage}).URL("/"))
	tab := &harness.Tab{Client: stack.Dial(t), Target: stack.Browser.TabTarget(t, tabID), TabID: tabID}
	p := newProbe(t, stack, tabID)
	p.install()
	tab.Call("browser_observe", harness.Args{"tabId": tabID})

	var f figures
	session := tab.Attach()
	tableJudge{tab, session, p, chromiumControls(session), &f}.judgeView()
	f.listed.require(t, "controls in the table", 100, 30)
	f.named.require(t, "names as in Chromium", 100, 30)
}

func TestPasswordsStayHidden(t *testing.T) {
	tab := harness.Shared(t, harness.Options{}).OpenHTML(t, `
		<label><input type=checkbox> Keep <input id=plain type=password value=hunter1 aria-label=Plain></label>
		<button aria-labelledby=plain></button>
		<input id=toggled type=password value=hunter2 aria-label=Toggled>
		<input autocomplete="section-a new-password" value=hunter3 aria-label=Declared>
		<input name="user[password]" value=hunter4 aria-label=Named>
		<textarea style="-webkit-text-security:disc" aria-label=Dotted>hunter5</textarea>
		<button>Key <span style="-webkit-text-security:disc">hunter6</span></button>
		<input name=password_hint value="my pet" aria-label=Hint>`)
	tab.Eval(`toggled.type = "text"`)
	tab.Call("browser_observe", harness.Args{"view": "snapshot"}).
		Lacks("hunter").Matches(`textbox "Toggled" \[ref=e\d+\]: \(hidden\)`).Has(": my pet")
	tab.Call("browser_observe", harness.Args{"view": "snapshot", "find": "hunt"}).Has("nothing matches")
	tab.Call("browser_observe", harness.Args{"text": true}).Lacks("hunter")
	tab.Call("browser_read", nil).Lacks("hunter")
	tab.Call("browser_assert", harness.Args{"contains": "Key hunt", "timeout_ms": 1}).Has("FAIL").Lacks("hunter")
}
