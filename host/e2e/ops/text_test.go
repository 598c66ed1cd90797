package ops

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func textOf(reply harness.Reply) string {
	_, text, _ := strings.Cut(reply.Text, "\ntext:\n")
	return text
}

func TestALoadBringsTheGistOfTheText(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<nav><a href="/long">Long</a> | <a href="/">Home</a></nav><footer>Small print</footer>
<p>Enter the <a href="#">code</a> 4711.</p><label>Code <input></label><span id="n">Nick</span><input aria-labelledby="n">
<div onclick="0" style="cursor: pointer">Custom</div><p hidden>Unseen</p><iframe srcdoc="<p>Framed"></iframe>
<h1>Task</h1><p role="alert">Time is short</p><p style="margin-top: 3000px">Far below</p>`,
		"/cards": `<h2>A</h2>£1<h2>B</h2>£1<h2>C</h2>£2<h1>Teas</h1>`,
		"/long":  `<p>` + strings.Repeat("Many words. ", 80) + `The end.</p><h2>Late heading</h2><button>Dead</button>`,
	})
	tab := stack(t).Open(t, site.URL("/"))
	want := `  "Task"
  "Time is short"
  "Enter the code 4711."
  "Framed"
  "Small print"`
	if got := textOf(tab.Page); got != want {
		t.Errorf("the text is\n%s\nwant\n%s", got, want)
	}
	tab.Observe().Lacks("text:")
	if clicked := tab.Act(harness.Click("text=Long")); strings.Count(clicked.Text, "Late heading") != 1 {
		t.Error("a click that loads a page should tell its heading once")
	}

	tab.Navigate(site.URL("/cards")).Matches(`text:\s+"Teas"\s+"A"\s+"£1"\s+"B"\s+"£1"\s+"C"\s+"£2"$`)
	long := textOf(tab.Navigate(site.URL("/long")).Has("text:\n  \"Late heading\"\n  \"Many", "+more text").Lacks("The end."))
	if len(long) < 450 || len(long) > 550 {
		t.Errorf("the text has %d characters", len(long))
	}
	dead := []harness.Args{harness.Click("text=Dead")}
	tab.Call("browser_act", harness.Args{"ops": dead}).Lacks("text:")
	tab.Call("browser_act", harness.Args{"ops": dead, "text": true}).Has("The end.")
	tab.Act(harness.Op("reload", "")).Has(`"Late heading"`)
	tab.Call("browser_navigate", harness.Args{"url": site.URL("/long?all"), "text": true}).Has("The end.")
	tab.Call("browser_navigate", harness.Args{"url": site.URL("/"), "text": false}).Lacks("text:")
	tab.Call("browser_navigate", harness.Args{"url": site.URL("/long"), "find": "dead"}).Lacks("text:")
}

func TestAnIdleBatchDoesNotRepeatTheTable(t *testing.T) {
	open(t, `<p>Only words</p>`).Act(harness.Op("wait", "", "ms", 1)).Matches(`^waited[^\n]*\npage did NOT change$`)
}
