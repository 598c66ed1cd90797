package guard

import (
	"testing"

	"tabwire/host/e2e/harness/script"
)

func TestProperties(t *testing.T) {
	t.Parallel()
	script.CheckProperties(t, map[string]int{
		"RulesMatchByWholeLabelsUnderAnySpelling": 3000,
		"AnotherRuleOnlyNarrows":                  2000,
		"AnyRuleAndAddressIsJudged":               5000,
		"OwnAddressIsRefusedUnderAnySpelling":     1000,
		"BlockingASiteCoversIt":                   2000,
		"AChallengeGivesItsOwnRealm":              2000,
		"AnyChordParsesOrIsRefused":               5000,
		"ChordsKeepTheirKeyAndModifiers":          5000,
	})
}
