package apps

import (
	_ "embed"
	"path/filepath"
	"testing"

	"tabwire/host/e2e/harness"
)

//go:embed testdata/widgets.py
var widgetsScript string

// sheet is one page of that script.
type sheet struct {
	*harness.Tab
	t    *testing.T
	file string
}

// wantValues waits until the script has run with these values, given as its JSON.
func (s sheet) wantValues(values string) {
	s.t.Helper()
	awaitFile(s.t, s.file, values)
}

func TestStreamlit(t *testing.T) {
	app := harness.StartStreamlit(t, widgetsScript)
	// A page's widgets load one by one, so each names a row of every kind that it has.
	for _, page := range []struct {
		name string
		rows []string
		work func(sheet)
	}{
		{"fields", []string{"Name", "Notes", "Count"}, fillFields},
		{"moments", []string{"year, Day", "hour, Alarm", "Ink color picker"}, setMoments},
		{"lists", []string{"Paint", "Flags"}, chooseFromLists},
		{"sliders", []string{"Volume"}, moveSliders},
		{"choices", []string{"Agree", "Letter", "Work", "Thumbs up"}, makeChoices},
		{"sending", []string{"Item", "Gift", "Order", "Papers", "Say something"}, sendThings},
		{"table", []string{"Search"}, editTable},
	} {
		t.Run(page.name, func(t *testing.T) {
			tab := harness.Shared(t, harness.Options{}).Open(t, app.URL+"/?page="+page.name)
			tab.Act(awaitText("All drawn"))
			for _, label := range page.rows {
				tab.Page = awaitRow(t, tab, label)
			}
			page.work(sheet{tab, t, filepath.Join(app.Dir, page.name+".json")})
		})
	}
}

func fillFields(s sheet) {
	count := s.Page.Ref("Count")
	s.Act(harness.Type(s.Page.Ref("Name"), "Grace"), harness.Type(s.Page.Ref("Notes"), "one\n  two"), harness.Type(count, "42"),
		harness.Type(s.Page.Ref("Price"), "3.25"), harness.Click(s.Page.Ref("Increment", "Count")))
	s.TryAct(harness.Type(count, "420")).Refused("value_refused")
	s.wantValues(`{"name": "Grace", "notes": "one\n  two", "count": 43, "price": 3.25}`)
}

func setMoments(s sheet) {
	ink := s.Page.Ref("Ink")
	// The calendar covers what follows, until the focus leaves the date.
	s.Act(harness.Type(s.Page.Ref("year, Day"), "2032-03-04"), harness.Key("Tab"), harness.Type(s.Page.Ref("hour, Alarm"), "17:30"))
	s.Act(harness.Click(ink))
	s.Act(harness.Type(awaitRow(s.t, s.Tab, "hex").Ref("hex", "fill"), "#00aa55"), harness.Click(ink))
	s.wantValues(`{"day": "2032-03-04", "alarm": "17:30:00", "colour": "#00aa55"}`)
}

func chooseFromLists(s sheet) {
	paint := s.Page.Ref("Paint")
	s.Act(harness.Select(paint, "blue"), harness.Select(s.Page.Ref("Town"), "Town 250"))
	s.TryAct(harness.Select(paint, "pink")).Refused("not_found")
	s.Act(harness.Op("select", s.Page.Ref("Flags"), "values", []string{"green", "blue"})).Has(`still chosen as well: "red"`)
	s.wantValues(`{"paint": "blue", "town": "Town 250", "flags": ["red", "green", "blue"]}`)
	s.Act(harness.Click(s.Observe().Ref("Remove red")))
	s.wantValues(`{"paint": "blue", "town": "Town 250", "flags": ["green", "blue"]}`)
}

func moveSliders(s sheet) {
	end := s.Page.Ref("Span — end")
	s.Act(harness.Type(s.Page.Ref("Volume"), "42"), harness.Type(s.Page.Ref("Span — start"), "3.5"), harness.Type(end, "10"),
		harness.Type(s.Page.Ref("Size"), "large"))
	s.TryAct(harness.Type(end, "3")).Refused("value_refused")
	s.wantValues(`{"volume": 42, "span": [3.5, 10.0], "size": "large"}`)
}

func makeChoices(s sheet) {
	for _, label := range []string{"Agree", "Parcel", "Work", "Grid", "4 out of 5 stars", "Thumbs up"} {
		s.Act(harness.Check(s.Page.Ref(label)))
	}
	s.Act(harness.Op("check", s.Page.Ref("Dark"), "checked", false), harness.Op("check", s.Page.Ref("Home"), "checked", false))
	s.wantValues(`{"agree": true, "dark": false, "post": "Parcel", "tags": ["Work"], "view": "Grid", "stars": 3, "thumb": 1}`)
}

func sendThings(s sheet) {
	s.Act(harness.Type(s.Page.Ref("Item"), "kettle"), harness.Check(s.Page.Ref("Gift")), harness.Click(s.Page.Ref("Order")))
	s.wantValues(`{"sent": [["kettle", true]], "papers": {}}`)
	paper := harness.WriteFile(s.t, filepath.Join(harness.Shared(s.t, harness.Options{}).Work, "paper.txt"), "signed")
	s.Act(harness.Upload(s.Page.Ref("Papers"), paper))
	s.wantValues(`{"sent": [["kettle", true]], "papers": {"paper.txt": "signed"}}`)
	s.Act(harness.Type(s.Page.Ref("Say something"), "hello"), harness.Key("Enter"))
	s.wantValues(`{"sent": [["kettle", true], "hello"], "papers": {"paper.txt": "signed"}}`)
}

// The table is painted, so a cell is reached by a point of the screenshot, and then by keys.
func editTable(s sheet) {
	s.Await(`document.querySelector("canvas td")`)
	s.Call("browser_read", nil).Has("| item | count |\n| kettle | 1 |\n| teapot | 2 |")
	var box struct{ X, Y float64 }
	s.EvalInto(&box, `document.querySelector("canvas").getBoundingClientRect().toJSON()`)
	s.Act(harness.Op("click_xy", "", "x", int(box.X)+60, "y", int(box.Y)+88), harness.Key("Enter"))
	var editor []harness.Row
	harness.Eventually(s.t, "the cell's editor", func() bool {
		editor = s.Observe().Where(func(row harness.Row) bool { return row.Kind == "fill" && row.Value == "teapot" })
		return len(editor) == 1
	})
	s.Act(harness.Type(editor[0].Ref, "samovar"), harness.Key("Enter"))
	s.wantValues(`{"stock": [{"item": "kettle", "count": 1}, {"item": "samovar", "count": 2}]}`)
}
