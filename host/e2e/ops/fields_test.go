package ops

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestTypingReplacesTheContentOfEveryKindOfField(t *testing.T) {
	tab := open(t, `<input id="text" value="old"><textarea id="area">old</textarea><input id="number" type="number" value="1">
<input id="email" type="email" value="a@b.c"><input id="date" type="date"><input id="time" type="time">
<input id="month" type="month"><input id="week" type="week"><input id="moment" type="datetime-local">
<input id="color" type="color"><input id="range" type="range" max="10"><input id="emptied" value="old">
<script>heard = new Set(); addEventListener("input", (event) => heard.add(event.target.id))</script>`)
	for id, text := range map[string]string{
		"text": ` naïve "🙂" `, "area": "one\n\ttwo", "number": "-25", "email": "ada@example.com", "date": "2031-02-03",
		"time": "17:45", "month": "2031-02", "week": "2031-W06", "moment": "2031-02-03T17:45", "color": "#00ff7f",
		"range": "7", "emptied": "",
	} {
		tab.Act(harness.Type("#"+id, text))
		tab.Want("["+id+".value, heard.has('"+id+"')]", []any{text, true})
	}
}

func TestAValueThatWouldBeRejectedIsRefusedUntouched(t *testing.T) {
	tab := open(t, `<input id="number" type="number" value="1"><input id="age" type="number" max="120" value="1">
<input id="zip" pattern="[0-9]+" value="1"><input id="short" maxlength="3" value="1"><input id="fixed" readonly value="1">
<input id="date" type="date" value="2031-01-01"><input id="email" type="email" value="a@b.c">
<script>touched = []; for (const type of ["input", "focusin"]) addEventListener(type, (event) => touched.push(event.target.id))</script>`)
	for id, text := range map[string]string{
		"number": "many", "age": "121", "zip": "12a", "short": "1234", "fixed": "2", "date": "2031-02-30", "email": "ada",
	} {
		tab.TryAct(briefly(harness.Type("#"+id, text))).Refused("value_refused")
	}
	tab.Want("touched", []string{})
}

func TestMaskedFieldsEndUpExactOrSayOtherwise(t *testing.T) {
	tab := open(t, `<input id="phone" aria-label="Phone" value="(111) 111" oninput="
  const digits = value.replace(/\D/g, '').slice(0, 10);
  value = digits.length > 3 ? '(' + digits.slice(0, 3) + ') ' + digits.slice(3) : digits">
<input id="pin" aria-label="PIN" onbeforeinput="event.data?.length > 1 && event.preventDefault()">
<input id="stubborn" aria-label="Stubborn" value="fixed" oninput="value = 'fixed'">`)
	tab.Act(harness.Type(tab.Page.Ref("Phone"), "(555) 0100123"), harness.Type(tab.Page.Ref("PIN"), "4711"))
	tab.Want("[phone.value, pin.value]", []string{"(555) 0100123", "4711"})
	tab.TryAct(harness.Type(tab.Page.Ref("Stubborn"), "other")).Refused("not_applied").Has("fixed")
}

func TestSuggestionsAreInTheReply(t *testing.T) {
	tab := open(t, `<input role="combobox" aria-label="City" id="city"><ul role="listbox" id="list"></ul><script>
city.oninput = () => {
  clearTimeout(window.timer);
  timer = setTimeout(() => list.innerHTML = "<li role=option onclick='city.value = textContent'>" + city.value + "bon", 400);
};
</script>`)
	tab.Act(harness.Click(tab.Act(harness.Type(tab.Page.Ref("City"), "Lis")).Ref("Lisbon")))
	tab.Want("city.value", "Lisbon")
}

func TestAPasswordIsInNoReply(t *testing.T) {
	tab := open(t, `<input id="secret" type="password" aria-label="Password">`)
	for _, reply := range []harness.Reply{
		tab.Act(harness.Type(tab.Page.Ref("Password"), "hunter2")),
		tab.Call("browser_observe", harness.Args{"text": true}),
		tab.Call("browser_observe", harness.Args{"view": "snapshot"}),
		tab.Call("browser_read", nil),
	} {
		harness.TextReply(t, string(reply.Raw)).Lacks("hunter2")
	}
	wantLabels(t, tab.Call("browser_observe", harness.Args{"find": "hunter"}))
	tab.Want("secret.value", "hunter2")
}

func TestNativeSelects(t *testing.T) {
	tab := open(t, `<select id="size" aria-label="Size" onchange="changes++"><option value="s">Small<option value="xl">Extra large
<option value="l">Large<option disabled>Huge</select>
<select id="days" aria-label="Days" multiple><option selected>Mon<option>Tue<option>Wed</select><script>changes = 0</script>`)
	size := tab.Page.Ref("Size")
	tab.Act(harness.Select(size, "Large"))
	tab.Want("size.value", "l")
	tab.Act(harness.Select(size, "xl"), harness.Op("select", tab.Page.Ref("Days"), "values", []string{"Tue", "Wed"}))
	tab.Want("[...days.selectedOptions].map((option) => option.text)", []string{"Tue", "Wed"})
	harness.TextReply(t, tab.TryAct(briefly(harness.Select(size, "Smoll"))).Refused("not_found").Message).Has("Small")
	tab.TryAct(briefly(harness.Select(size, "Huge"))).Refused("not_actionable")
	tab.Want("[size.value, changes]", []any{"xl", 2})
}

func TestADropdownThatIgnoresThePickIsAnError(t *testing.T) {
	tab := open(t, `<button role="combobox" aria-label="Plan" aria-controls="list" onclick="list.hidden = !list.hidden">Free</button>
<ul id="list" role="listbox" hidden onclick="hidden = true"><li role="option">Free<li role="option">Pro</ul>`)
	tab.TryAct(harness.Select(tab.Page.Ref("Plan"), "Pro")).Refused("not_applied")
}

func TestCheckClicksOnlyWhenNeededAndReadsBack(t *testing.T) {
	tab := open(t, `<label><input id="news" type="checkbox" checked onclick="clicks++"> News</label>
<div id="dark" role="switch" aria-checked="false" onclick="ariaChecked = ariaChecked !== 'true'">Dark</div>
<label><input type="checkbox" onclick="return false"> Locked</label><script>clicks = 0</script>`)
	tab.Act(harness.Check(tab.Page.Ref("News"))).Has("page did NOT change")
	tab.Act(harness.Op("check", tab.Page.Ref("News"), "checked", false), harness.Check(tab.Page.Ref("Dark")))
	tab.Want("[news.checked, clicks, dark.ariaChecked]", []any{false, 1, "true"})
	tab.TryAct(harness.Check(tab.Page.Ref("Locked"))).Refused("not_applied")
}

func TestKeysAndChords(t *testing.T) {
	tab := open(t, `<form onsubmit="sent = first.value; return false"><input id="first" value="old"><input id="second"><button>Go</button></form>
<script>onkeydown = (event) => last = [event.key, event.ctrlKey, event.isTrusted]</script>`)
	tab.Act(harness.Click("#second"), harness.Key("Shift+Tab"), harness.Key("End"), harness.Key("Mod+a"),
		harness.Key("N"), harness.Key("+"), harness.Key("é"), harness.Key("x"), harness.Key("Backspace"), harness.Key("Enter"))
	tab.Want("sent", "N+é")
	tab.Act(harness.Key("Control+Enter"))
	tab.Want("last", []any{"Enter", true, !harness.Firefox})
	tab.TryAct(harness.Key("Hyper+Nonsense")).Refused("invalid_params")
}
