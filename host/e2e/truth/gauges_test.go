package truth

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// drawnSliders makes each role=slider or spinbutton take the keys of its data-keys, and log where it is let go.
const drawnSliders = `<style>[role] { width: 200px; height: 20px; margin: 8px; background: silver }</style><script>
kept = {};
for (const each of document.querySelectorAll("[data-keys]")) {
  const keys = JSON.parse(each.dataset.keys), names = each.dataset.names?.split(",");
  const show = (now) => { each.ariaValueNow = now; if (names) each.ariaValueText = names[now] };
  show(each.ariaValueNow);
  each.tabIndex = 0;
  each.onkeydown = ({key}) => show(Math.max(each.ariaValueMin, Math.min(each.ariaValueMax, +each.ariaValueNow + (keys[key] ?? 0))));
  each.onkeyup = () => kept[each.ariaLabel] = each.ariaValueText ?? each.ariaValueNow;
}</script>`

func TestANativeRangeHearsOneKeyAndOneChange(t *testing.T) {
	tab := open(t, `<input type=range id=price aria-label=Price max=1000000 step=0.5 value=9>
<script>heard = []; for (const type of ["keydown", "input", "change", "keyup"]) price.addEventListener(type, (e) => heard.push(`+harness.ByBrowser("e.isTrusted && type", "type")+`))</script>`)
	price := tab.Page.Ref("Price")
	tab.Act(harness.Type(price, "654321.5"))
	tab.Want("[price.value, heard]", []any{"654321.5", []string{"keydown", "input", "change", "keyup"}})
	tab.Act(harness.Type(price, "0"))
	tab.TryAct(harness.Type(price, "0.2")).Refused("value_refused")
	tab.TryAct(harness.Type(price, "cheap")).Refused("value_refused")
	tab.Want("price.value", "0")
}

func TestARangeWithNoStepIsMovedByAKeyToo(t *testing.T) {
	tab := open(t, `<input type=range id=gain min=-1 max=2 step=any value=0 onkeyup="kept = value">`)
	for _, value := range []string{"0.123", "2", "-1", "-0.99"} {
		tab.Act(harness.Type("#gain", value))
		tab.Want("kept", value)
	}
}

func TestARangeThatSubmitsItsFormSendsTheValueTyped(t *testing.T) {
	tab := open(t, `<form><input type=range name=zoom aria-label=Zoom onchange="form.submit()"></form>`)
	tab.Act(harness.Type(tab.Page.Ref("Zoom"), "83"))
	tab.Want("location.search", "?zoom=83")
}

func TestARangeWhosePageKeepsTheValueCommitsIt(t *testing.T) {
	tab := open(t, `<input type=range id=range aria-label=Volume max=5000 value=20><script>
let state = 20;
range.oninput = () => state = range.valueAsNumber;
range.onkeydown = (e) => { e.preventDefault(); range.value = state += {ArrowUp: 1, ArrowDown: -1}[e.key] ?? 0 };
range.onkeyup = () => committed = state</script>`)
	tab.Act(harness.Type(tab.Page.Ref("Volume"), "4200"))
	tab.Want("committed", 4200)
}

func TestDrawnSlidersAreMovedByKeysOrRefused(t *testing.T) {
	tab := open(t, `
<div role=slider aria-label=Paged aria-valuenow=3 aria-valuemin=0 aria-valuemax=1000 data-keys='{"ArrowUp":1,"ArrowDown":-1,"PageUp":100,"PageDown":-100}'></div>
<div role=slider aria-label=Sideways aria-valuenow=50 aria-valuemin=0 aria-valuemax=100 data-keys='{"ArrowRight":5,"ArrowLeft":-5}'></div>
<div role=slider aria-label=Size aria-valuenow=1 aria-valuemin=0 aria-valuemax=2 data-names="small,medium,large" data-keys='{"ArrowUp":1,"ArrowDown":-1}'></div>
<div role=slider aria-label=Seats aria-valuenow=0 aria-valuemin=0 aria-valuemax=2 data-names="1,2,10" data-keys='{"ArrowUp":1,"ArrowDown":-1}'></div>
<div role=spinbutton aria-label=Cold aria-valuenow=2 aria-valuemin=-9 aria-valuemax=9 data-keys='{"ArrowUp":1,"ArrowDown":-1}'></div>
<div role=slider aria-label=Budget aria-valuenow=0 aria-valuemin=0 aria-valuemax=2 data-names="$1.5k,$2.5k,$9k" data-keys='{"ArrowUp":1,"ArrowDown":-1}'></div>
<div role=slider aria-label=Deaf aria-valuenow=2 aria-valuemin=0 aria-valuemax=9 data-keys='{}'></div>
<div role=slider aria-label=Mute tabindex=0></div>`+drawnSliders)
	set := func(label, text string) harness.Args { return harness.Type(tab.Page.Ref(label), text) }
	tab.Page.Has(`"Paged" ▸ "3" fmt{0..1000}`)
	tab.Act(set("Paged", "712"), set("Sideways", "35"), set("Size", "small"), set("Seats", "2"), set("Cold", "-3"), set("Budget", "$2.5k"))
	want := map[string]string{"Paged": "712", "Sideways": "35", "Size": "small", "Seats": "2", "Cold": "-3", "Budget": "$2.5k"}
	tab.Want("kept", want)

	tab.TryAct(set("Paged", "1001")).Refused("value_refused")
	tab.TryAct(set("Size", "vast")).Refused("not_applied").Has(`stands at "small"`)
	tab.TryAct(set("Mute", "4")).Refused("not_actionable")
	tab.Want("kept", want)
	tab.TryAct(set("Sideways", "42")).Refused("not_applied").Has(`stands at "45"`)
	tab.TryAct(set("Deaf", "4")).Refused("not_applied").Has("drag it")
}

func TestSegmentsTakeAWholeDateOrOnePart(t *testing.T) {
	tab := open(t, `<div role=group id=due></div><input aria-label=Next><script>
commits = [];
const value = () => [...due.querySelectorAll("[role]")].map((part) => part.textContent).join(" ");
for (const [label, max] of [["day", 30], ["month", 12], ["year", 9999], ["hour", 11], ["half", 12]]) {
  due.insertAdjacentHTML("beforeend", "<span role=spinbutton contenteditable aria-label=" + label + " aria-valuemax=" + max + ">--</span> ");
  const part = due.lastElementChild;
  let keys;
  part.onfocus = () => keys = "";
  part.onkeydown = (e) => {
    e.preventDefault();
    keys += e.key;
    part.textContent = label === "half" ? {a: "AM", p: "PM"}[keys.toLowerCase()] ?? "--" : String(Math.min(keys, 2040)).padStart(2, "0");
    if (keys.length >= String(max).length || keys * 10 > max + 1) part.nextElementSibling?.focus();
  };
}
due.addEventListener("focusout", (e) => due.contains(e.relatedTarget) || commits.push(value()))</script>`)
	day, month, next := tab.Page.Ref("day"), tab.Page.Ref("month"), harness.Click(tab.Page.Ref("Next"))
	tab.Act(harness.Type(day, "2032-03-04"), next, harness.Type(day, "31.1.2033 12 pm"), next)
	tab.Act(harness.Type(month, "1"), harness.Type(month, "2"), next)
	tab.TryAct(harness.Type(day, "12/31/2033")).Refused("value_refused")
	tab.TryAct(harness.Type(month, "soon")).Refused("value_refused")
	tab.Want("commits.slice(0, 3)", []string{"04 03 2032 -- --", "31 01 2033 12 PM", "31 02 2033 12 PM"})
	tab.TryAct(harness.Type(day, "2099-01-01")).Refused("not_applied").Has("2040")
}
