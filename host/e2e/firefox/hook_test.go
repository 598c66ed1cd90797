package firefox

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// A patched function has the text of a built-in, but not its name in that text.
const notesPatches = `<script>
patched = () => [confirm, setTimeout, console.log, addEventListener, fetch].filter((each) => !String(each).includes(each.name)).length;
patchedAtStart = patched();
</script>`

func TestOnlyADrivenTabIsHookedAndOnlyWhileItIs(t *testing.T) {
	s := stack(t)
	site := harness.Serve(t, harness.Pages{"/": notesPatches + `<span id="chip">Archive</span><script>
chip.addEventListener("click", () => setTimeout(() => answers.push(confirm("Sure?")), 20));
answers = []; ticks = 0; setInterval(() => ticks++, 10)</script>`})
	tab := s.Open(t, site.URL("/"))
	users := s.Browser.TabTarget(t, s.Browser.UserOpens(t, site.URL("/")))
	defer users.Close()
	users.Await("window.ticks !== undefined")
	users.Want("[patchedAtStart, patched()]", []int{0, 0})
	tab.Want("[patchedAtStart, document.visibilityState]", []any{5, "visible"})
	tab.Act(harness.Op("click", tab.Page.Ref("Archive"), "dialog", "accept")).Has(`confirm "Sure?" accepted`)

	tab.Client.Close()
	tab.Await(`patched() === 0 && document.hidden`)
	tab.Eval("ticks = 0")
	tab.Await("ticks > 0")

	next := s.Dial(t)
	page := next.Call("browser_observe", args{"tabId": tab.TabID})
	next.Act(harness.Click(page.Ref("Archive"))).Has(`confirm "Sure?" dismissed`)
	tab.Want("answers", []bool{true, false})
}

func TestEvalRunsInThePageUnlessItsPolicyForbidsIt(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/":       `<p id="note">Hello</p><script>const secret = 6</script>`,
		"/strict": `<meta http-equiv="Content-Security-Policy" content="script-src 'none'"><p>Hello</p>`,
	})
	tab := stack(t).Open(t, site.URL("/"))
	eval := func(on, script string) args { return harness.Op("eval", on, "script", script) }
	for script, result := range map[string]string{
		"secret * 7":                            "42",
		"var kept = 1; kept + 1":                "2",
		"await null; return new Map([[1, 2n]])": `{"1":"2"}`,
		"() => NaN":                             "NaN",
	} {
		tab.Act(eval("", script)).Has("eval returned " + result)
	}
	tab.Act(eval("#note", "element.textContent += '!'"))
	tab.TryAct(eval("", "absent()")).Refused("script_error").Has("absent is not defined")
	tab.Want("[kept, note.textContent]", []any{1, "Hello!"})

	tab.Navigate(site.URL("/strict"))
	tab.Refuses(t, "strict_eval", eval("", "document.title = 'ran'"))
	tab.Want("document.title", "")
}
