package harness

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Firefox tells whether the tests run on Firefox, as TABWIRE_TEST_BROWSER=firefox asks. Sessions stay on Chromium.
var Firefox = os.Getenv("TABWIRE_TEST_BROWSER") == "firefox"

// ByBrowser picks the value that is right for the browser under test.
func ByBrowser[T any](chromium, firefox T) T {
	if Firefox {
		return firefox
	}
	return chromium
}

// refusals holds the capability that each test expected to be refused.
var refusals = struct {
	sync.Mutex
	byTest map[string]string
}{byTest: map[string]string{}}

// Refuses checks that Firefox refuses the ops for lack of a capability. On Chromium it runs nothing and is false.
func (a *Agent) Refuses(t testing.TB, capability string, ops ...Args) bool {
	t.Helper()
	if Firefox {
		a.TryAct(ops...).RefusedForLackOf(t, capability)
	}
	return Firefox
}

// RefusedForLackOf checks a named refusal, and counts the test among those that do not pass outright.
func (r Reply) RefusedForLackOf(t testing.TB, capability string) {
	t.Helper()
	r.t = t
	r.Refused("unsupported").Has(fmt.Sprintf("it lacks %q", capability))
	refusals.Lock()
	defer refusals.Unlock()
	test, _, _ := strings.Cut(t.Name(), "/")
	refusals.byTest[test] = capability
}

func printRefusals() {
	for _, test := range slices.Sorted(maps.Keys(refusals.byTest)) {
		fmt.Printf("refused: %s (%s)\n", test, refusals.byTest[test])
	}
}

// AllowPopups lets an address's origin open windows with no gesture, as a user of Firefox can. Chromium's clicks are gestures.
func (b *Browser) AllowPopups(t testing.TB, url string) {
	t.Helper()
	if b.BiDi != nil {
		b.BiDi.Privileged(t, nil, `Services.perms.addFromPrincipal(
			Services.scriptSecurityManager.createContentPrincipalFromOrigin(new URL(`+JS(url)+`).origin), "popup", Services.perms.ALLOW_ACTION)`)
	}
}
