package widgets

import (
	"fmt"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestSortableIsReordered(t *testing.T) {
	for name, fallback := range map[string]bool{"by pointer": true, "by HTML drag and drop": false} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, fmt.Sprintf(`<script src="/npm/sortablejs/Sortable.min.js"></script>
<style>li { padding: 12px; margin: 4px; width: 200px; border: 1px solid; cursor: grab }</style>
<ul id="list"><li>Alpha</li><li>Bravo</li><li>Charlie</li><li>Delta</li></ul>
<script>new Sortable(list, {forceFallback: %t, animation: 150}); ready = true</script>`, fallback))
			const order = "[...list.children].map((item) => item.textContent).join()"
			tab.Act(harness.Op("drag", tab.Page.Ref("Alpha"), "to", tab.Page.Ref("Charlie"))).Has("page changed")
			tab.Want(order, "Bravo,Charlie,Alpha,Delta")
			tab.Act(harness.Op("drag", tab.Page.Ref("Delta"), "to_text", "Bravo"))
			tab.Want(order, "Delta,Bravo,Charlie,Alpha")
			if !fallback {
				return
			}
			// The list clears its ghost away at the release, whether or not it has moved anything.
			tab.Eval(`Sortable.get(list).option("sort", false)`)
			for _, item := range []string{"Bravo", "Delta"} {
				tab.TryAct(harness.Op("drag", tab.Page.Ref(item), "to_text", "Alpha")).Refused("not_applied")
			}
		})
	}
}

const grid = `<script src="/npm/ag-grid-community/dist/ag-grid-community.min.js"></script>
<div id="box" style="height: 600px"></div>
<script>
function openButton({data}) {
  const button = document.createElement("button");
  button.textContent = "Open";
  button.onclick = () => opened.push(data.customer);
  return button;
}
opened = [];
grid = agGrid.createGrid(box, {
  rowData: Array.from({length: 5000}, (_, n) => ({customer: "Customer " + (n + 1001), city: "Town " + (n % 7)})),
  columnDefs: [{field: "customer", filter: true, floatingFilter: true}, {field: "city"}, {cellRenderer: openButton}],
  onFirstDataRendered: () => ready = true,
});
</script>`

func TestAGGridsDebouncedFilterIsAwaited(t *testing.T) {
	tab := open(t, grid)
	reply := tab.Act(harness.Type(onlyField(t, tab.Page).Ref, "Customer 532"))
	tab.Want("grid.getDisplayedRowCount()", 10)
	reply.Has("Customer 5322")
	if old := reply.Where(func(row harness.Row) bool { return row.Label == "Customer 1001" }); len(old) > 0 {
		t.Errorf("a row from before the filter came back: %v", old)
	}
	tab.Act(harness.Click(reply.Ref("Open", "Customer 5322")))
	tab.Want("opened", []string{"Customer 5322"})
}

func TestAGGridSaysHowLittleOfItIsRendered(t *testing.T) {
	tab := open(t, grid)
	// The grid counts its header rows too.
	tab.Page.Matches(`rows \d+-\d+ of 500[0-2]`)
	tab.Call("browser_observe", harness.Args{"find": "Customer 5322"}).Matches(`of 500[0-2]`)
}

func TestAnAGGridRefDoesNotReachAnotherRow(t *testing.T) {
	tab := open(t, grid)
	first := tab.Page.Ref("Open", "Customer 1001")
	tab.Eval(`grid.applyColumnState({state: [{colId: "customer", sort: "desc"}]})`)
	tab.Await(`box.textContent.includes("Customer 6000") && !box.textContent.includes("Customer 1001")`)
	tab.TryAct(harness.Op("click", first, "timeout_ms", 200)).Refused("stale_ref")
	tab.Want("opened", []string{})
}
