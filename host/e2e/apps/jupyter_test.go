package apps

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// lab is a JupyterLab in a tab. It is slow to load, so the jobs share it.
type lab struct {
	*harness.Tab
	*harness.Jupyter
	t *testing.T
}

func TestJupyterLab(t *testing.T) {
	server := harness.StartJupyter(t)
	for _, name := range []string{"draft.txt", "keep.txt"} {
		harness.WriteFile(t, filepath.Join(server.Dir, name), "words of "+name)
	}
	tab := harness.Shared(t, harness.Options{}).Open(t, server.URL("/lab"))
	tab.Await(`window.jupyterapp?.restored.then(() => !document.querySelector("#jupyterlab-splash"))`)
	l := lab{tab, server, t}
	sidebar := harness.Click(tab.Observe().Ref("File Browser"))
	l.renameAFile()
	for _, collapsed := range []bool{true, false} {
		tab.Act(sidebar)
		tab.Want("jupyterapp.shell.leftCollapsed", collapsed)
	}
	l.answerAToast()
	l.useTheTerminal()
	l.writeANotebook()
}

// click clicks the row with this label, once there is one.
func (l lab) click(label string) {
	l.t.Helper()
	l.Act(harness.Click(awaitRow(l.t, l.Tab, label).Ref(label)))
}

// menu goes down a menu and its submenus. Each item is one of the rows that the last click brought.
func (l lab) menu(title string, items ...string) {
	l.t.Helper()
	before := l.Observe()
	ref := before.Ref(title)
	for _, item := range items {
		l.Act(harness.Click(ref))
		now := l.Observe()
		fresh := now.Where(func(row harness.Row) bool {
			return strings.HasPrefix(row.Label, item) && !strings.Contains(before.Text, "\n"+row.Ref+" ")
		})
		if len(fresh) == 0 {
			l.t.Fatalf("the menu has no item %q", item)
		}
		before, ref = now, fresh[0].Ref
	}
	l.Act(harness.Click(ref))
}

func (l lab) renameAFile() {
	l.Act(awaitText("keep.txt"))
	l.Act(harness.Op("click", l.Observe().Ref("Name: keep.txt"), "count", 2), awaitText("words of keep.txt"))
	l.menu("File", "Rename Text")
	dialog := awaitRow(l.t, l.Tab, "Cancel")
	name := dialog.Where(func(row harness.Row) bool { return row.Kind == "fill" && row.Value == "keep.txt" })
	if len(name) != 1 {
		l.t.Fatalf("want one field with the file's name, got %v", name)
	}
	l.Act(harness.Type(name[0].Ref, "final.txt"), harness.Click(dialog.Ref("Rename")))
	awaitFile(l.t, filepath.Join(l.Dir, "final.txt"), "words of keep.txt")
	awaitFile(l.t, filepath.Join(l.Dir, "draft.txt"), "words of draft.txt")
}

// The toast is raised as an extension would raise it, and its button makes a folder.
func (l lab) answerAToast() {
	l.Eval(`void jupyterapp.commands.execute("apputils:notify", {message: "The backup is late", type: "warning",
options: {autoClose: false, actions: [{label: "Back up now", commandId: "docmanager:new-untitled", args: {type: "directory"}}]}})`)
	l.Act(awaitText("The backup is late"))
	l.Call("browser_read", nil).Has("The backup is late")
	l.click("Back up now")
	harness.Eventually(l.t, "the toast's folder", func() bool {
		_, err := os.Stat(filepath.Join(l.Dir, "Untitled Folder"))
		return err == nil
	})
}

func (l lab) useTheTerminal() {
	l.menu("File", "New", "Terminal")
	input := awaitRow(l.t, l.Tab, "Terminal input").Ref("Terminal input")
	l.Act(awaitText("ready>"))
	l.Act(harness.Type(input, "echo one >> f"), harness.Key("Enter"))
	l.Act(harness.Type(input, "echo $((6*7))nd | tee -a f\n"), awaitText("42nd"))
	awaitFile(l.t, filepath.Join(l.Dir, "f"), "one\n42nd\n")
	l.Call("browser_read", nil).Has("ready> echo one >> f\n", "42nd\n")
	var terminals []struct{ Name string }
	if l.API(l.t, "/terminals", &terminals); len(terminals) != 1 {
		l.t.Errorf("the server has the terminals %v, want one", terminals)
	}
}

func (l lab) writeANotebook() {
	type output struct{ Text string }
	type cell struct {
		Source  string
		Outputs []output
	}
	cells := []cell{
		{"def area(r):\n    if r < 0:\n        raise ValueError(\"r\")\n    return (3 * r)\nprint('area', area(14))", []output{{"area 42\n"}}},
		{"for n in [1, 2]:\n    print('twice', area(n) * 2)", []output{{"twice 6\ntwice 12\n"}}},
		{"", []output{}},
	}
	l.menu("File", "New", "Notebook")
	l.click("Select Kernel")
	l.Act(awaitText("| Idle"))
	emptyCell := func() string { return l.Observe().Ref("editor", "[ ]:") }
	l.Act(harness.Type(emptyCell(), cells[0].Source), harness.Key("Shift+Enter"), awaitText("area 42"))
	l.Act(harness.Type(emptyCell(), cells[1].Source), harness.Click(l.Observe().Ref("Run this cell")), awaitText("twice 12"))
	l.Call("browser_read", nil).Has(cells[0].Source, "twice 6\ntwice 12")

	l.Act(harness.Click(l.Observe().Ref("Save and create checkpoint")))
	dialog := awaitRow(l.t, l.Tab, "File name")
	l.Act(harness.Type(dialog.Ref("File name"), "areas.ipynb"), harness.Click(dialog.Ref("Rename and Save")))
	harness.Eventually(l.t, "the saved notebook", func() bool {
		data, _ := os.ReadFile(filepath.Join(l.Dir, "areas.ipynb"))
		return strings.Contains(string(data), "twice 12")
	})
	var saved struct{ Content struct{ Cells []cell } }
	l.API(l.t, "/contents/areas.ipynb", &saved)
	if !reflect.DeepEqual(saved.Content.Cells, cells) {
		l.t.Errorf("the notebook holds %q, want %q", saved.Content.Cells, cells)
	}
}
