package oracle

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestReadKeepsStructure(t *testing.T) {
	tab := harness.Shared(t, harness.Options{}).OpenHTML(t, `<nav><a href=#>Menu</a></nav><main>
		<h1>Tea <small>guide</small></h1>
		<p>Use <code>brew()</code>
		   twice.<br>Then wait.<span hidden>unseen</span><span style="opacity:0">unseen</span>
		<p style="height:0;overflow:hidden">unseen</p><p style="position:absolute;left:-9999px">unseen</p>
		<ol start=3><li>Boil<ul><li>slowly</ul><li>Pour</ol>
		<table><tr><th>Kind<th>Heat<tr><td>Green | white<td><p>80</table>
		<pre>if hot:
    sip()</pre>
		<dl><dt>Steep<dd>To soak.</dl>
		<details><summary>Notes</summary>unseen</details>
		<p>[9 more characters; continue with offset 1]</p>
		<x-note><template shadowrootmode=closed><p>Before <slot></slot> after</p></template>slotted</x-note>
		<iframe srcdoc="<p>Framed words"></iframe></main>`)
	tab.Call("browser_read", nil).Lacks("unseen").Has(strings.Join([]string{
		"# Tea guide",
		"Use `brew()` twice.\nThen wait.",
		"3. Boil\n   - slowly\n4. Pour",
		"| Kind | Heat |\n|---|---|\n| Green \\| white | 80 |",
		"```\nif hot:\n    sip()\n```",
		"**Steep**", "To soak.", "Notes",
		`\[9 more characters; continue with offset 1]`,
		"Before slotted after", "Framed words", "---", "Menu",
	}, "\n\n"))
	tab.Call("browser_read", harness.Args{"find": "green"}).Has("| Kind | Heat |", "| 80 |").Lacks("Boil")
	tab.Call("browser_read", harness.Args{"find": "coffee"}).Has(`no text matches "coffee"`)
	tab.Try("browser_read", harness.Args{"offset": 5000}).Refused("invalid_params").Has("past the end")
}

func TestReadOneMethodOfTheManual(t *testing.T) {
	manual := harness.ServeDir(t, harness.PythonManual(t))
	tab := harness.Shared(t, harness.Options{}).Open(t, manual.URL("/library/stdtypes.html#str.zfill"))
	tab.Call("browser_read", harness.Args{"max_chars": 1000}).Matches(`the start\]\n\*\*str\.zfill\(`).
		Has("Return a copy of the string left filled", "continue with offset").Lacks("Truth Value Testing")

	for _, find := range []string{"str.removeprefix", "str.removeprefix("} {
		method := tab.Call("browser_read", harness.Args{"find": find}).
			Has("**str.removeprefix(prefix, /)**\n\nIf the string starts with the prefix string, return").
			Has("'TestHook'.removeprefix('Test')").Lacks("If the string ends with")
		if len(method.Text) > 1200 {
			t.Errorf("%q took %d characters", find, len(method.Text))
		}
	}
	tab.Call("browser_navigate", harness.Args{"url": manual.URL("/library/functions.html"), "read": true, "find": "divmod"}).
		Has("**divmod(a, b)**").Lacks("Return the absolute value")
}

func TestAssertSeesOnlyShownText(t *testing.T) {
	tab := harness.Shared(t, harness.Options{}).OpenHTML(t, `
		<p>Your <b>or</b>der <span hidden>never</span> has   been <i>placed</i>.</p>
		<p hidden>Payment failed</p> <p style="opacity:0">Saved</p> <input value=Typed>
		<select><option>Small<option>Large</select>
		<table><tr><td>1</td><td>2</td></table> <p style="margin-top:5000px">Far below</p>`)
	for text, want := range map[string]string{
		"your ORDER has been placed": "PASS", "far below": "PASS", "Small": "PASS", "1 2": "PASS",
		"Payment failed": "FAIL", "Saved": "FAIL", "Typed": "FAIL", "Large": "FAIL", "12": "FAIL", "never": "FAIL",
	} {
		tab.Call("browser_assert", harness.Args{"contains": text, "timeout_ms": 1}).Matches("^" + want)
	}
	tab.Call("browser_assert", harness.Args{"contains": "order has been shipped", "timeout_ms": 1}).Has("has been placed")
}
