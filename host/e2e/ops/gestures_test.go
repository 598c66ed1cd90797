package ops

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// sketch notes each pointer event that it gets, with its place and buttons.
const sketch = `<body style="margin: 0"><canvas id="pad" width="400" height="300" style="display: block"></canvas><script>
	heard = []
	for (const type of ["pointerdown", "pointermove", "pointerup"])
		pad.addEventListener(type, event => heard.push([type.slice(7), event.offsetX, event.offsetY, event.buttons].join(" ")))
	inOrder = (...wanted) => !heard.reduce((left, each) => left[0] == each ? left.slice(1) : left, wanted).length</script>`

func TestThePointerGoesToPointsAndAlongPaths(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/sketch": sketch, "/": `<body style="margin: 0; height: 3000px">
		<iframe src="http://sketch.test:{{port}}/sketch" style="position: absolute; left: 100px; top: 50px; width: 400px; height: 300px; border: 0"></iframe>
		<div id="list" style="position: absolute; left: 520px; top: 50px; width: 100px; height: 100px; overflow: auto"><p style="height: 900px"></div>
		<input id="level" type="range" value="0" style="position: absolute; left: 100px; top: 400px; width: 200px; height: 20px; margin: 0">
		<div draggable="true" style="position: absolute; left: 400px; top: 400px; width: 50px; height: 20px">Card</div>
		<div ondragover="return false" ondrop="dropped = true" style="position: absolute; left: 500px; top: 400px">Done</div>`})
	tab := stack(t).Open(t, site.URL("/"))
	pad := stack(t).Browser.Find(t, "sketch.test")

	tab.Act(harness.Op("hover", "", "x", 130, "y", 70)).Has("hovered at 130, 70 over")
	pad.Want(`heard.at(-1)`, "move 30 20 0")
	tab.Act(harness.Op("drag", "", "path", []harness.Args{{"x": 110, "y": 60}, {"x": 300, "y": 60}, {"x": 300, "y": 250}, {"x": 120, "y": 70}}))
	pad.Want(`inOrder("down 10 10 1", "move 200 10 1", "move 200 200 1", "up 20 20 0")`, true)
	pad.Eval(`heard = []`)
	tab.TryAct(harness.Op("drag", "", "path", "110,60 9000,60")).Refused("invalid_params").Has("outside")
	pad.Want(`heard`, []string{})

	tab.Act(harness.Op("drag", "", "x", 108, "y", 410, "dx", 92), harness.Op("drag", "", "x", 420, "y", 410, "to_text", "Done"))
	tab.Want(`[level.value, dropped]`, []any{"50", true})
	tab.Act(harness.Op("drag", "", "x", 20, "y", 20, "dy", 20)).Has("nothing was seen to move")

	// A wheel may be turned again where it is, but a press needs a new picture once the page has scrolled.
	tab.Call("browser_screenshot", nil)
	wheel := harness.Op("scroll", "", "x", 550, "y", 100, "dy", 120)
	tab.Act(wheel, wheel).Has("at 240/")
	tab.Want(`[list.scrollTop, scrollY]`, []int{240, 0})
	tab.TryAct(harness.Op("drag", "", "x", 550, "y", 100, "dy", 20)).Refused("stale_ref")
	tab.TryAct(harness.Op("hover", "", "x", 550, "y", 100)).Refused("stale_ref")
}

func TestALongPressLastsAndClicksNothingThatCameUnderIt(t *testing.T) {
	tab := open(t, `<meta name="viewport" content="width=device-width"><body style="margin: 0">
		<button id="hold" style="width: 200px; height: 50px">Hold to send</button><button id="row" style="width: 150px; height: 50px">Row</button>
		<button id="menu" hidden style="position: absolute; left: 200px; top: 0; width: 150px; height: 50px">Delete</button><script>
		sent = 0; deleted = false
		let timer
		hold.onpointerdown = () => timer = setTimeout(() => hold.textContent = "Sent " + ++sent, 200)
		hold.onpointerup = () => clearTimeout(timer)
		row.onpointerdown = () => setTimeout(() => menu.hidden = false, 100)
		menu.onpointerup = menu.onclick = () => deleted = true</script>`)
	tab.Act(harness.Op("click_text", "", "text", "Hold to send", "hold_ms", 700)).Has("for 700 ms").Lacks("kept from")
	tab.Act(harness.Op("click_xy", "", "x", 20, "y", 20, "hold_ms", 700)).Has("for 700 ms")
	tab.Want(`sent`, 2)
	tab.Act(harness.Op("click", "#row", "hold_ms", 700)).Has("kept from the release").Row("Delete")
	tab.Want(`deleted`, false)

	tab.Eval(`menu.hidden = true`)
	// Firefox emulates no device, so there the mouse presses again.
	if !harness.Firefox {
		tab.Act(harness.Op("emulate", "", "device", "phone"))
	}
	tab.Act(harness.Op("click", "#hold", "hold_ms", 1200)).Lacks("kept from")
	tab.Act(harness.Op("click", "#row", "hold_ms", 400))
	tab.Want(`[sent, deleted]`, []any{3, false})

	// A press that is cut short is let go, and makes no click.
	if !harness.Firefox {
		tab.Act(harness.Op("emulate", "", "reset", true))
	}
	tab.Eval(`clicked = released = false; hold.onclick = () => clicked = true; hold.onpointerup = () => released = true`)
	answered := make(chan harness.Reply)
	go func() { answered <- tab.TryAct(harness.Op("click_xy", "", "x", 20, "y", 20, "hold_ms", 60_000)) }()
	tab.Await(`sent == 4`)
	tab.Client.Close()
	<-answered
	tab.Await(`released`)
	tab.Want(`clicked`, false)
}

func TestSelectingText(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/frame": `<p>Words in a frame</p>`, "/": `
		<p id="one">The quick <b>brown</b> fox, see <a href="/gone">the long manual</a> for more.<p>I read on. A quick end.
		<p dir="rtl">שלום עולם יפה</p><p style="user-select: none">Fixed label</p><p onmousedown="return false">Guarded words</p>
		<p id="note" onmouseup="noted = String(getSelection()); getSelection().empty()">Worth a note here</p>
		<div contenteditable id="editor">Make this bold today</div><textarea id="area">Dear Ada,
thanks a lot</textarea><input type="password" id="secret" value="open sesame">
		<iframe src="http://words.test:{{port}}/frame"></iframe>
		<p>Starts up here</p><div style="height: 2000px"></div><p>and ends far below</p>`})
	tab := stack(t).Open(t, site.URL("/"))
	selecting := func(text, element string) harness.Args { return harness.Op("select_text", element, "text", text) }
	for _, text := range []string{"quick brown fox", "brown", "long manual", "manual for more. I read", "I", "עולם יפה", "up here and ends far", "fox"} {
		tab.Act(selecting(text, "")).Has(`· selected "` + text + `"`)
		tab.Want(`String(getSelection()).replace(/\s+/g, " ") + location.pathname`, text+"/")
	}
	tab.TryAct(selecting("quick", "")).Refused("ambiguous")
	tab.Act(selecting("quick", "#one"))
	tab.Want(`getSelection().anchorNode.parentNode.id`, "one")
	tab.TryAct(selecting("quick end", "#one")).Refused("not_found")
	tab.TryAct(selecting("Fixed label", "")).Refused("not_actionable")
	tab.TryAct(selecting("Guarded", "")).Refused("outcome_unknown")
	tab.TryAct(briefly(selecting("sesame", ""))).Refused("not_found")
	tab.TryAct(selecting("sesame", "#secret")).Refused("not_actionable")

	tab.Act(selecting("a note", "")).Has("since changed")
	tab.Want(`noted`, "a note")
	tab.Act(selecting("this bold", ""), harness.Key("Mod+b"), selecting("Ada", ""), harness.Type("", "Grace"))
	tab.Want(`[editor.innerHTML, area.value]`, []string{"Make <b>this bold</b> today", "Dear Grace,\nthanks a lot"})
	tab.Observe().Lacks("selected")
	tab.Act(harness.Op("key", "#secret", "key", "Mod+a")).Lacks("selected", "sesame")

	tab.Act(selecting("in a", "")).Has(`· selected "in a"`)
	stack(t).Browser.Find(t, "words.test").Want(`String(getSelection())`, "in a")
	tab.Call("browser_observe", harness.Args{"view": "snapshot"}).Has(`· selected "in a"`)
}
