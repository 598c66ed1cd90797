package widgets

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// plugins loads jQuery and some of the older libraries that come with AdminLTE.
func plugins(files ...string) string {
	html := ""
	for _, file := range append([]string{"jquery/jquery.min.js"}, files...) {
		if url := "/npm/admin-lte/plugins/" + file; strings.HasSuffix(file, ".css") {
			html += `<link rel="stylesheet" href="` + url + `">`
		} else {
			html += `<script src="` + url + `"></script>`
		}
	}
	return html
}

func TestSelect2ChoosesOrFails(t *testing.T) {
	tab := open(t, plugins("select2/js/select2.min.js", "select2/css/select2.min.css")+`
<style>select { width: 300px }</style>
<div><label>State</label> <select id="state"><option>Alabama<option>West Virginia<option>Virginia</select></div>
<div><label>Days</label> <select id="days" multiple><option selected>Mon<option>Tue<option>Wed</select></div>
<script>$("select").select2(); ready = true</script>`)
	dropdowns := tab.Page.Where(func(row harness.Row) bool { return row.Kind == "select" })
	if len(dropdowns) != 2 {
		t.Fatalf("want two dropdowns, got %v", dropdowns)
	}
	tab.Act(harness.Select(dropdowns[0].Ref, "Virginia"), harness.Op("select", dropdowns[1].Ref, "values", []string{"Mon", "Wed"}))
	tab.TryAct(harness.Select("#state + * [role=combobox]", "Texas")).Refused("not_found")
	tab.Want("[$(state).val(), $(days).val()]", []any{"Virginia", []string{"Mon", "Wed"}})
}

func TestInputmaskTakesExactTextOrFails(t *testing.T) {
	tab := open(t, plugins("inputmask/jquery.inputmask.min.js")+`
<label>Phone <input id="phone" value="1112223333"></label> <label>Born <input id="born"></label>
<script>$(phone).inputmask("(999) 999-9999"); $(born).inputmask("datetime", {inputFormat: "dd/mm/yyyy"}); ready = true</script>`)
	phone := tab.Page.Ref("Phone")
	tab.Act(harness.Type(phone, "5550100123"), harness.Type(tab.Page.Ref("Born"), "17/04/1991"))
	tab.Want("[phone.value, born.value]", []string{"(555) 010-0123", "17/04/1991"})
	tab.TryAct(harness.Type(phone, "call me")).Refused("not_applied")
	tab.Want("phone.value", "(555) 010-0123")
}

func TestCodeMirrorCodeIsReplacedExactly(t *testing.T) {
	tab := open(t, plugins("codemirror/codemirror.js", "codemirror/codemirror.css", "codemirror/mode/javascript/javascript.js")+`
<div id="box"></div><script>code = CodeMirror(box, {value: "old();\nolder();", lineNumbers: true}); ready = true</script>`)
	editor := onlyField(t, tab.Page)
	for _, text := range []string{"if (x) {\n      y();\n}\n", strings.Repeat("\tlong();\n", 80), ""} {
		tab.Act(harness.Type(editor.Ref, text))
		tab.Want("code.getValue()", text)
	}
}

func TestJQueryUIListsAndSlidersAreDragged(t *testing.T) {
	tab := open(t, plugins("jquery-ui/jquery-ui.min.js", "jquery-ui/jquery-ui.min.css")+`
<style>li { padding: 12px; width: 200px; border: 1px solid; cursor: move }</style>
<ul id="list"><li>Alpha</li><li>Bravo</li><li>Charlie</li><li>Delta</li></ul><div id="volume" style="width: 400px; margin: 20px"></div>
<script>$(list).sortable(); $(volume).slider({max: 4}); ready = true</script>`)
	const order = "[...list.children].map((item) => item.textContent).join()"
	tab.Act(harness.Op("drag", tab.Page.Ref("Alpha"), "to", tab.Page.Ref("Charlie")))
	tab.Want(order, "Bravo,Charlie,Alpha,Delta")
	tab.Act(harness.Op("drag", tab.Page.Ref("Delta"), "to", tab.Page.Ref("Bravo")))
	tab.Want(order, "Delta,Bravo,Charlie,Alpha")
	tab.Act(harness.Op("drag", "#volume > span", "dx", 300))
	tab.Want("$(volume).slider('value')", 3)
	tab.TryAct(harness.Op("drag", "#volume > span", "dy", 60)).Refused("not_applied")
}

func TestJQueryUIDatePickersArePagedInOneBatch(t *testing.T) {
	tab := open(t, plugins("jquery-ui/jquery-ui.min.js", "jquery-ui/jquery-ui.min.css")+`
<input id="day" aria-label="Day" value="06/15/2031"><div style="display: flex; margin-top: 240px; font-size: 11px"><div id="from"></div><div id="until"></div></div>
<script>$.fx.off = true; $("#day, #from, #until").datepicker({defaultDate: "06/15/2031"}); ready = true
drawn = () => [day, from, until].map((each) => $(each).data("datepicker").drawMonth + 1)</script>`)
	pagers := tab.Page.Where(func(row harness.Row) bool { return row.Label == "Prev" || row.Label == "Next" })
	previous, next, otherNext := harness.Click(pagers[0].Ref), harness.Click(pagers[1].Ref), harness.Click(pagers[3].Ref)
	tab.Act(previous, previous, previous, next, otherNext, otherNext)
	tab.Want("drawn().slice(1)", []int{4, 8})

	tab.Eval("from.hidden = until.hidden = true")
	previous = harness.Click(tab.Act(harness.Click(tab.Page.Ref("Day"))).Ref("Prev"))
	tab.Act(previous, previous)
	tab.Want("drawn()", []int{4, 4, 8})
}

func TestADateRangePickerIsPagedInOneBatch(t *testing.T) {
	tab := open(t, plugins("moment/moment.min.js", "daterangepicker/daterangepicker.js", "daterangepicker/daterangepicker.css")+`
<input id="stay" aria-label="Stay" value="06/15/2031 - 06/18/2031"><script>$(stay).daterangepicker(); ready = true</script>`)
	page := tab.Act(harness.Click(tab.Page.Ref("Stay")))
	next := harness.Click(page.Ref("next"))
	tab.Act(next, next, next, harness.Click(page.Ref("prev")))
	tab.Want("$(stay).data('daterangepicker').leftCalendar.month.format('MMMM')", "August")
}
