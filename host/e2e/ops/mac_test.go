package ops

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// Linux has no use for these chords, so they act only if they carry their commands, as they must on macOS.
func TestEditingChordsActInABrowserThatSaysItIsAMac(t *testing.T) {
	tab := harness.Start(t, harness.Options{
		Flags:              []string{"--user-agent=Mozilla/5.0 (Macintosh) Chrome/156.0"},
		FirefoxPreferences: map[string]any{"general.useragent.override": "Mozilla/5.0 (Macintosh) Gecko/20100101 Firefox/153.0"},
	}).OpenHTML(t, `<textarea aria-label=Note id=note></textarea>`)
	note := tab.Page.Ref("Note")
	for _, c := range []struct {
		keys []string
		want string
	}{
		{[]string{"Meta+ArrowLeft", "x"}, "one\nxtwo words"},
		{[]string{"Meta+Backspace"}, "one\n"},
		{[]string{"Control+a", "Control+d"}, "one\nwo words"},
		{[]string{"Alt+Shift+ArrowLeft", "x"}, "one\ntwo x"},
		{[]string{"Meta+ArrowUp", "Control+k"}, "\ntwo words"},
		{[]string{"Mod+a", "x"}, "x"},
	} {
		ops := []harness.Args{harness.Type(note, "one\ntwo words")}
		for _, key := range c.keys {
			ops = append(ops, harness.Op("key", "", "key", key))
		}
		tab.Act(ops...)
		tab.Want("note.value", c.want)
	}
}
