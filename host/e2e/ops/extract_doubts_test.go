package ops

import "testing"

func TestExtractDoubtsAPageOfAListWhosePagerHasNoNext(t *testing.T) {
	const table = `<div><table><tr><th>Name<th>Size<tr><td>Ash<td><a href="#">1</a><tr><td>Elm<td><a href="#">2</a></table></div>`
	for name, each := range map[string]struct{ below, doubt string }{
		"numbers":         {`<ul><li><a href="#">1</a><li><a href="#">2</a></ul>`, "number follows the current one"},
		"bare number":     {`<p>1 <a href="#">2</a></p>`, "number follows the current one"},
		"page of":         {`<p>Page 1 of 5 <button><svg width="9" height="9"></svg></button></p>`, "seems to have more pages"},
		"tally":           {`<p><span>1–2 of 1,043</span><button>7</button></p>`, "it says that it has 1043 rows"},
		"one page":        {`<p>Page 1 of 1, rows 1 to 2 of 2<a href="#">1</a></p>`, ""},
		"another's tally": {`<table><tr><td>Oak</table><p>1–1 of 9</p>`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			reply := wantCSV(t, open(t, table+each.below).Act(extract("div > table")), "Name,Size\nAsh,1\nElm,2\n")
			if each.doubt == "" {
				reply.Lacks("NOT known")
			} else {
				reply.Has("NOT known to be all", each.doubt)
			}
		})
	}
}

func TestExtractReadsACellThatIsAPicture(t *testing.T) {
	tab := open(t, `<style>img { width: 9px; height: 9px }</style><table><tr><th>Name<th>Paid
<tr><td><img alt="Portrait">Ash<td><img alt="Yes">
<tr><td>Elm<td><svg role="img" aria-label="No" width="9" height="9"></svg><img hidden alt="Yes">
<tr><td>Oak<td><button><img alt="Edit"></button></table>`)
	wantCSV(t, tab.Act(extract("")), "Name,Paid\nAsh,Yes\nElm,No\nOak,\n")
}

func TestExtractDoesNotTellThePagesThatItPassedAsNews(t *testing.T) {
	tab := open(t, `<table><thead><tr><th>Name<tbody id="rows"><tr><td>Ash</table><button id="next">Next</button><script>
const names = ["Elm", "Oak"];
next.onclick = () => { rows.innerHTML = "<tr><td>" + names.shift(); next.disabled = !names.length }</script>`)
	wantCSV(t, tab.Act(extract("table", "next", "#next")), "Name\nAsh\nElm\nOak\n").Lacks("gone again")
}
