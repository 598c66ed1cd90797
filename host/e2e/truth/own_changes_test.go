package truth

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"tabwire/host/e2e/harness"
)

// redrawing gives draw() the two ways of frameworks: new nodes, or old nodes with new content.
const redrawing = `<div id="app"></div><script>` + harness.Morph + `
rebuild = () => { app.innerHTML = view() };
patch = () => { const next = app.cloneNode(); next.innerHTML = view(); morph(app, next) };
button = (label, code) => "<button onclick='" + code + "; draw()'>" + label + "</button>";
months = ["March", "April", "May", "June"];
</script>`

func pressOnce(ref string) harness.Args { return harness.Op("click", ref, "timeout_ms", 0) }

// eachRedrawing shows each view in both ways, with n at 0 and no hits.
func eachRedrawing(t *testing.T, views map[string]string, check func(*harness.Tab, harness.Reply)) {
	tab := open(t, redrawing)
	for name, view := range views {
		for _, way := range []string{"rebuild", "patch"} {
			t.Log(name, "by", way)
			tab.Eval(`n = 0; hits = []; view = () => ` + view + `; draw = ` + way + `; app.replaceWith(app.cloneNode()); draw()`)
			check(tab, tab.Observe())
		}
	}
}

// firstLabelled is the ref of the first row with one of these labels.
func firstLabelled(page harness.Reply, labels ...string) string {
	return page.Where(func(row harness.Row) bool { return slices.Contains(labels, row.Label) })[0].Ref
}

func TestAControlMayBePressedAgainAfterWhatItChanged(t *testing.T) {
	eachRedrawing(t, map[string]string{
		"a pager under a heading":   `"<div><h3>" + months[n] + "</h3>" + button("Prev", "n--") + button("Next", "n++") + "</div>"`,
		"a pager in a table's head": `"<table><thead><tr><th>" + button("‹", "n--") + "<th>" + months[n] + "<th>" + button("›", "n++") + "<tr><th>Mo<th>Tu<th>We</table>"`,
		"a pager above and below":   `[0, 1].map(() => "<div>Page " + (n + 1) + " of 9 " + button("Next", "n++") + "</div>").join("<p>Results for " + months[n] + "</p>")`,
		"a counter in a heading":    `"<h3>Guests: " + n + "</h3>" + button("+", "n++")`,
		"a stepper in its text":     `"<ul><li>Apples: " + n + button("+", "n++") + "<li>Pears: 0" + button("+", "") + "</ul>"`,
		"a stepper with a sum":      `"<table><tr><td>Tea<td>" + n + "<td>" + button("+", "n++") + "<td>£" + n * 3 + ".00<tr><td>Jam<td>0<td>" + button("+", "") + "<td>£0.00</table>"`,
		"a count in its label":      `"<p>" + button("Likes " + n, "n++") + button("Share", "") + button("Report", "") + "</p>"`,
		"a toggle in a toolbar":     `"<p>" + button(n % 2 ? "Pause" : "Play", "n++") + button("Mute", "") + button("Loop", "") + "</p>"`,
		"a toggle in a row":         `"<ul><li>Ada " + button(n % 2 ? "Unfollow" : "Follow", "n++") + "<li>Bob " + button("Follow", "") + "</ul>"`,
	}, func(tab *harness.Tab, page harness.Reply) {
		press := pressOnce(firstLabelled(page, "Next", "›", "+", "Likes 0", "Play", "Follow"))
		tab.Act(press, press, press)
		tab.Want("n", 3)
	})
}

func TestAControlOutlivesWhatAnotherOpChangedAroundIt(t *testing.T) {
	eachRedrawing(t, map[string]string{
		"a count on it":      `button("Next", "n++") + "<p>" + button(n ? "Pay (" + n + ")" : "Pay", "hits.push(n)")`,
		"a sum in its row":   `button("Next", "n++") + "<table><tr><td>Tea<td>£3<tr><td>Total<td>£" + n * 3 + "<td>" + button("Pay", "hits.push(n)") + "</table>"`,
		"a note in its row":  `button("Next", "n++") + "<ul><li>Acme " + button("Pay", "hits.push(n)") + (n ? "<i>Overdue</i>" : "") + "<li>Globex " + button("Pay", "") + "</ul>"`,
		"the opposite pager": `"<div><h3>" + months[n] + "</h3>" + button("Prev", "hits.push(n)") + button("Next", "n++") + "</div>"`,
	}, func(tab *harness.Tab, page harness.Reply) {
		tab.Act(pressOnce(page.Ref("Next")), pressOnce(firstLabelled(page, "Pay", "Prev")))
		tab.Want("hits", []int{1})
	})
}

func TestAControlOutlivesTextThatChangesBesideIt(t *testing.T) {
	eachRedrawing(t, map[string]string{
		"a status in its box": `"<div class=line>Backups</div><div class=line>" + ["Idle", "Checking"][n] + button("Run", "hits.push(n)") + "</div><div class=line>Logs</div>"`,
		"a count in its row":  `"<ul><li><b>Import</b> <i>" + (n + 2) + " watchers</i>" + button("Run", "hits.push(n)") + "<li><b>Export</b> <i>7 watchers</i>" + button("Run", "") + "</ul>"`,
	}, func(tab *harness.Tab, page harness.Reply) {
		tab.Eval("n++; draw()")
		tab.Act(pressOnce(firstLabelled(page, "Run")))
		tab.Want("hits", []int{1})
	})
}

func TestASecondPressNeverGoesToTheNextItem(t *testing.T) {
	const hit = `"hits.push(n++)"`
	eachRedrawing(t, map[string]string{
		"rows that differ in a sum":   `"<ul>" + [5, 7, 9].slice(n).map((sum) => "<li>Acme <i>£" + sum + "</i>" + button("Pay", ` + hit + `)).join("") + "</ul>"`,
		"a row that is filled again":  `"<ul><li>Acme <i>£" + (5 + n) + "</i>" + button("Delete", ` + hit + `) + "<li>Globex <i>£2</i>" + button("Delete", "") + "</ul>"`,
		"a day's next event":          `"<ul><li>Monday <i>" + months[n] + " review</i>" + button("Delete", ` + hit + `) + "<li>Friday <i>Gym</i>" + button("Delete", "") + "</ul>"`,
		"a queue with short numbers":  `"<ul><li>Order " + (7 + n) + button("Ship", ` + hit + `) + "</ul>"`,
		"a row and its copy":          `"<ul>" + ["Report", "Report <i>copy</i>"].slice(n).map((name) => "<li>" + name + button("Send", ` + hit + `)).join("") + "</ul>"`,
		"cards that are moved on":     `"<ul>" + months.slice(n).map((name) => "<li>" + name + button("→", ` + hit + `)).join("") + "</ul>"`,
		"cards that begin alike":      `months.slice(n).map((name) => "<div><b>Open</b> " + name + button("Next", ` + hit + `) + "</div>").join("")`,
		"a queue of years":            `"<ul><li>Logs " + (2021 + n) + button("Send", ` + hit + `) + "</ul>"`,
		"a queue of days":             `"<ul><li>" + (5 + n) + " March" + button("Send", ` + hit + `) + "</ul>"`,
		"a queue of sentences":        `"<ul><li>Order " + (7 + n) + " for Ada" + button("Send", ` + hit + `) + "</ul>"`,
		"two chips":                   `months.slice(n, 2).map((name) => button(name, ` + hit + `)).join("")`,
		"a suggestion that is filled": `button("Follow " + ["Ada", "Zed"][n], ` + hit + `)`,
		"the end of a wizard":         `button(n ? "Place order" : "Next", ` + hit + `)`,
		"wordless chips":              `"<p>" + months.slice(n).map(() => button("<i class=icon-close>&emsp;</i>", ` + hit + `)).join("") + "</p>"`,
	}, func(tab *harness.Tab, page harness.Reply) {
		press := pressOnce(page.Rows()[0].Ref)
		tab.TryAct(press, press).Refused("stale_ref")
		tab.Want("hits", []int{0})
	})
}

func TestAPriceThatChangedBeforeTheBatchIsNotTheBatchsDoing(t *testing.T) {
	eachRedrawing(t, map[string]string{
		"on the button": `"<p>" + button("Agree", "") + "<p>" + button("Pay £" + (10 + n), "hits.push(n)")`,
	}, func(tab *harness.Tab, page harness.Reply) {
		tab.Eval("n++; draw(); draw = () => {}")
		tab.TryAct(pressOnce(page.Ref("Agree")), pressOnce(page.Ref("Pay"))).Refused("stale_ref")
		tab.Want("hits", []int{})
	})
}

// Each batch presses refs of one look, while its own presses count, toggle, delete, sort and refill the list.
func TestNoBatchLandsOnTheWrongRowOfAListThatItChanges(t *testing.T) {
	tab := open(t, redrawing+`<script>
let serial = 0;
fresh = () => ({id: serial, name: names(serial++), count: 1, held: false});
act = (id, verb) => {
  hits.push(id + " " + verb);
  const item = items.find((each) => each.id === id);
  if (verb === 0) item.count++;
  if (verb === 1) item.held = !item.held;
  if (verb === 2) items = [...items.filter((each) => each !== item), ...(refills ? [fresh()] : [])];
  if (sorts) items.sort((a, b) => b.count - a.count);
};
view = () => "<" + tags[0] + ">" + items.map(({id, name, count, held}) => "<" + tags[1] + " class=row><b>" + name + "</b> <i>" + count + "</i> <i>£" + count * 2 + ".50</i>" +
  ["+", held ? "Unpin" : "Pin", "Delete"].map((label, verb) => button(label, "act(" + id + ", " + verb + ")")).join("") + "</" + tags[1] + ">").join("");
</script>`)
	tab.Quiet = true
	random := rand.New(rand.NewPCG(6, 12))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for round := range 60 {
		sorts := random.IntN(3) == 0
		scene := fmt.Sprintf("draw = %s; tags = %s; names = %s; refills = %s; sorts = %t", pick("rebuild", "patch"), pick(`["ul", "li"]`, `["div", "div"]`),
			pick(`(n) => "Item " + n`, `(n) => "Tea " + n.toString(26).replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 26)))`), pick("true", "false"), sorts)
		var ids []int
		tab.EvalInto(&ids, scene+"; hits = []; items = Array.from({length: 4}, fresh); app.replaceWith(app.cloneNode()); draw(); items.map(({id}) => id)")
		rows := tab.Observe().Rows()
		var presses []harness.Args
		var meant []string
		shifts := sorts
		for step := range 4 {
			row, verb := random.IntN(2), random.IntN(3)
			presses, meant = append(presses, pressOnce(rows[3*row+verb].Ref)), append(meant, fmt.Sprint(ids[row], " ", verb))
			shifts = shifts || (verb == 2 && step < 3)
		}
		reply := tab.TryAct(presses...)
		var hits []string
		tab.EvalInto(&hits, "hits")
		if !slices.Equal(hits, meant[:len(hits)]) || reply.Failed != (len(hits) < len(meant)) || reply.Failed && (!shifts || reply.Kind != "stale_ref") {
			t.Fatalf("round %d (%s) meant %q and hit %q:\n%s", round, scene, meant, hits, reply.Text)
		}
	}
}
