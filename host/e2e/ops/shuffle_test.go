package ops

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"tabwire/host/e2e/harness"
)

// Each change is one way in which frameworks redraw a list. A click logs the row and label that a person sees.
const shiftingList = `<ul id="list"></ul><script>
let seed = 1, serial = 0;
const below = (n) => (seed = seed * 48271 % 2147483647) % n;
const fresh = () => ({name: "Order " + (1000 + serial++), verb: "Ship", note: ""});
let items = Array.from({length: 6}, fresh);
const shuffled = (all) => all.map((one) => [below(1000), one]).sort((a, b) => a[0] - b[0]).map(([, one]) => one);
const html = (item) => "<li><span>" + item.name + "</span> <i>" + item.note + "</i> <button>" + item.verb + "</button></li>";
const rebuild = () => list.innerHTML = items.map(html).join("");
const patch = () => items.forEach((item, n) => {
  list.children[n].firstChild.firstChild.data = item.name;
  list.children[n].children[1].textContent = item.note;
  list.children[n].lastChild.firstChild.data = item.verb;
});
const annotate = () => { for (const item of items) if (below(2)) item.note = item.note ? "" : "Late" };
const changes = {
  nothing() {},
  rerender: rebuild,
  sortByRebuilding() { items = shuffled(items); rebuild() },
  sortByMoving() {
    const pairs = shuffled(items.map((item, n) => [item, list.children[n]]));
    items = pairs.map(([item]) => item);
    list.append(...pairs.map(([, node]) => node));
  },
  annotateInPlace() { annotate(); patch() },
  annotateByRebuilding() { annotate(); rebuild() },
  annotateAndShift() { items = [...items.slice(1), fresh()]; annotate(); patch() },
  sortInPlace() { items = shuffled(items); patch() },
  relabel() { for (const item of items) if (below(2)) item.verb = item.verb === "Ship" ? "Cancel" : "Ship"; patch() },
  recycle() { items = [...items.slice(2), fresh(), fresh()]; patch() },
  insertAhead() { items = [fresh(), ...items.slice(0, -1)]; list.lastChild.remove(); list.insertAdjacentHTML("afterbegin", html(items[0])) },
};
clicks = [];
list.onclick = ({target}) => clicks.push(target.textContent + " in " + target.closest("li").firstChild.textContent);
rebuild();
</script>`

var actions = flag.Int("actions", 200, "how many clicks the shifting list gets")

func TestNoClickLandsOnTheWrongRowOfAShiftingList(t *testing.T) {
	// After the first six, the row is still there and only one control fits the ref, so the click must land.
	changes := []string{"nothing", "rerender", "sortByRebuilding", "sortByMoving", "annotateInPlace", "annotateByRebuilding",
		"annotateAndShift", "sortInPlace", "relabel", "recycle", "insertAhead"}
	random := rand.New(rand.NewPCG(3, 1))
	tab := open(t, shiftingList)
	tab.Quiet = true
	var user interface {
		EvalInto(result any, expression string)
	} = tab.Target
	if !harness.Firefox {
		// One session spares attaching for each question.
		user = tab.Attach()
	}
	for action := range *actions {
		rows := tab.Observe().Rows()
		row, kind := rows[random.IntN(len(rows))], random.IntN(len(changes))
		var order []string
		user.EvalInto(&order, "[...list.children].map((item) => item.firstChild.textContent)")
		seen := row.Label + " in " + order[slices.Index(rows, row)]

		user.EvalInto(new(any), "changes."+changes[kind]+"()")
		reply := tab.TryAct(harness.Op("click", row.Ref, "timeout_ms", 0))
		var clicks []string
		user.EvalInto(&clicks, "clicks.splice(0)")

		story := fmt.Sprintf("action %d, %s of %q after %s, clicked %q:\n%s", action, row.Ref, seen, changes[kind], clicks, reply.Text)
		switch {
		case reply.Failed && (len(clicks) > 0 || reply.Kind != "stale_ref" || kind < 6):
			t.Fatal("a wrong refusal at ", story)
		case !reply.Failed && !slices.Equal(clicks, []string{seen}):
			t.Fatal("a wrong click at ", story)
		}
	}
}
