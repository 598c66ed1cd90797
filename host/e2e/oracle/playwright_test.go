package oracle

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// playwright is playwright-core, attached to the browser under test.
type playwright struct {
	questions *json.Encoder
	answers   *json.Decoder
}

type question struct {
	URL string `json:"url"`
	// Snapshot is ours, to be compared with Playwright's.
	Snapshot string `json:"snapshot"`
	// Selectors are made from the page by Seed when there are none.
	Selectors []string `json:"selectors,omitempty"`
	Seed      int      `json:"seed"`
}

type answer struct {
	Snapshot tally
	Picks    []struct {
		Selector string
		Places   []string
	}
}

func attachPlaywright(t *testing.T, stack *harness.Stack) playwright {
	t.Helper()
	command := harness.Node(t, "testdata/playwright.cjs", stack.Browser.Endpoint)
	command.Stderr = os.Stderr
	input, err := command.StdinPipe()
	must.Pass(t, err)
	output, err := command.StdoutPipe()
	must.Pass(t, err)
	must.Pass(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	p := playwright{json.NewEncoder(input), json.NewDecoder(output)}
	// A navigation that starts while Playwright attaches can leave both waiting for ever.
	must.Pass(t, p.answers.Decode(new(string)))
	return p
}

func (p playwright) ask(t *testing.T, q question) (a answer) {
	t.Helper()
	must.Pass(t, p.questions.Encode(q))
	must.Pass(t, p.answers.Decode(&a))
	return a
}

// compareSelectors counts the selectors for which we pick the same elements in the same order,
// and those that pick anything.
func (a answer) compareSelectors(p probe) (same tally, matching int) {
	for _, pick := range a.Picks {
		var ours []string
		p.call(&ours, "placesOfMatches", pick.Selector)
		same.count(slices.Equal(ours, pick.Places), fmt.Sprintf("%s picks %d, and %d in Playwright: %q against %q",
			pick.Selector, len(ours), len(pick.Places), onlyIn(ours, pick.Places), onlyIn(pick.Places, ours)))
		matching += min(len(pick.Places), 1)
	}
	return same, matching
}

// onlyIn is the first place that the other list lacks.
func onlyIn(places, other []string) string {
	for _, place := range places {
		if !slices.Contains(other, place) {
			return place
		}
	}
	return ""
}
