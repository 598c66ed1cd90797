package records

import (
	"os"
	"slices"
	"strings"
	"testing"

	"tabwire/host/internal/must"
)

// FuzzLog holds that a damaged log still opens, with an outcome for each op, and none done that no line ended.
func FuzzLog(f *testing.F) {
	f.Add(`{"call":1,"event":"start","tool":"browser.act","ops":[{"op":"click"},{"op":"drag","path":[{"x":1}]}]}
{"call":1,"event":"op_end","ops":[{"op":"click"}],"steps":[{"ok":true}],"url":"http://shop.test/"}
{"call":1,"event":"op_target","index":1,"target":"e1"}
{"call":3,"tool":"browser.read","ended":"2030-01-01T00:00:00Z","args":{"find":"a"},"error":"no"}
`)
	f.Fuzz(func(t *testing.T, log string) {
		s, id := open(t)
		must.Do(os.WriteFile(s.path(id, actionsFile), []byte(log), 0o600))
		_, actions, err := s.Read(id)
		must.Pass(t, err)
		for _, action := range actions {
			ended := strings.Contains(strings.ToLower(log), "end") || strings.Contains(log, `\u`) || len(action.Steps) > 0
			if action.Outcome == "" || len(action.OpOutcomes) != len(action.Ops) || !ended && slices.Contains(action.OpOutcomes, Done) {
				t.Fatalf("it has %+v", action)
			}
		}
		for _, action := range Fold(actions) {
			action.Lines()
		}
	})
}
