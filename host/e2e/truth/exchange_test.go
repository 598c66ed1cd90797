package truth

import (
	"slices"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestAClickAndTypingTakeTwoMessagesEach(t *testing.T) {
	stack := harness.Start(t, harness.Options{})
	worker := stack.Browser.Worker(t)
	worker.Eval(`messages = 0, ((connect) => chrome.tabs.connect = (...args) => {
  const port = connect(...args);
  const post = port.postMessage.bind(port);
  port.postMessage = (message) => { messages++; post(message) };
  return port;
})(chrome.tabs.connect), keys = 0, chrome.debugger && ((send) => chrome.debugger.sendCommand = (to, method, params) => {
  keys += method === "Input.dispatchKeyEvent";
  return send(to, method, params);
})(chrome.debugger.sendCommand), 0`)
	tab := stack.OpenHTML(t, `<button id="add" onclick="total++">Add</button><input id="who"><script>total = 0</script>`)
	// What a batch costs besides its ops is the same for any number of them.
	cost := func(op harness.Args) float64 {
		count := func(times int) float64 {
			worker.Eval("messages = 0")
			tab.Act(slices.Repeat([]harness.Args{op}, times)...)
			return worker.Eval("messages").(float64)
		}
		count(1)
		return (count(21) - count(1)) / 20
	}
	// In Firefox the input is a message too, and so is asking why a click left no trace in the document.
	most := harness.ByBrowser(2.4, 4.4)
	if click, typing := cost(harness.Click("#add")), cost(harness.Type("#who", "Ada")); click > most || typing > most {
		t.Errorf("a click takes %.2f messages and typing %.2f", click, typing)
	} else {
		t.Logf("a click takes %.2f messages and typing %.2f", click, typing)
	}
	// Nothing on this page listens for typing, so the text comes in one piece.
	worker.Want("keys", 0)
	tab.Want("[total, who.value]", []any{23, "Ada"})
}
