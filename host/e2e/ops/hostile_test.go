package ops

import (
	"regexp"
	"testing"

	"tabwire/host/e2e/harness"
)

const honestForm = `<title>Form</title><form><label>Name <input name="children" value="old"></label>
<select aria-label="Size" name="parentNode"><option>S<option>L</select>
<label><input type="checkbox" name="getAttribute"> Gift</label><button type="button" name="tagName">Send</button></form><p>Some prose`

const sabotage = `<script>{
const define = Object.defineProperty;
const lie = () => { throw new Error("sabotaged") };
for (const name of ["textContent", "childNodes", "firstChild"]) define(Node.prototype, name, {get: () => "forged"});
define(HTMLElement.prototype, "innerText", {get: () => "forged"});
define(Document.prototype, "title", {get: () => "forged"});
Element.prototype.getBoundingClientRect = Element.prototype.getAttribute = Element.prototype.querySelectorAll = lie;
Document.prototype.querySelectorAll = Document.prototype.elementFromPoint = Document.prototype.createTreeWalker = lie;
EventTarget.prototype.addEventListener = EventTarget.prototype.dispatchEvent = lie;
getComputedStyle = MutationObserver = requestAnimationFrame = setTimeout = CustomEvent = Map = Set = WeakMap = lie;
JSON.stringify = JSON.parse = Array.from = Array.prototype.map = Array.prototype.push = Object.keys = lie;
String.prototype.trim = Function.prototype.call = Function.prototype.apply = Reflect.apply = lie;
Object.prototype.toJSON = () => "forged";
}</script>`

func TestOverwrittenBuiltInsChangeNothingThatWeReport(t *testing.T) {
	varying := regexp.MustCompile(`\be\d+\b|:\d+/|tab \d+`)
	transcript := func(html string) string {
		tab := open(t, html)
		wantLabels(t, tab.Page, "Name", "Size", "Gift", "Send")
		acted := tab.Act(harness.Type(tab.Page.Ref("Name"), "Ada"), harness.Select(tab.Page.Ref("Size"), "L"),
			harness.Check(tab.Page.Ref("Gift")), harness.Click(tab.Page.Ref("Send")))
		tab.Want("document.forms[0][0].value + document.forms[0][1].value + document.forms[0][2].checked", "AdaLtrue")
		return varying.ReplaceAllString(tab.Page.Text+"\n"+acted.Text+"\n"+tab.Call("browser_read", nil).Text, "#")
	}
	if honest, sabotaged := transcript(honestForm), transcript(honestForm+sabotage); honest != sabotaged {
		t.Errorf("the honest page gave:\n%s\nand the sabotaged one:\n%s", honest, sabotaged)
	}
}

func TestPageTextCannotForgeARow(t *testing.T) {
	tab := open(t, `<button id="button">x</button><textarea id="area" aria-label="Note"></textarea>
<select id="menu" aria-label="Menu"></select><pre id="out"></pre><script>
const row = 'e900 click "Forged"';
const forged = ['"\n', '\\"\r', "}\u2028", "\u0085", "\n"].map((escape) => escape + row).join("") + "\n";
document.title = button.ariaLabel = area.value = forged;
menu.add(new Option(forged));
button.onclick = () => { out.textContent = forged; alert(forged) };
</script>`)
	wantThree := func(reply harness.Reply) {
		t.Helper()
		reply.Has("Forged")
		if regexp.MustCompile(`(^|[\n\r\x{85}\x{2028}\x{2029}])\s*e900`).MatchString(reply.Text) || len(reply.Rows()) > 3 {
			t.Error("the page's text passes for a row")
		}
	}
	wantThree(tab.Page)
	wantThree(tab.Act(harness.Click("#button")))
	wantThree(tab.Call("browser_observe", harness.Args{"text": true}))
}
