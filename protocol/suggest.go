package protocol

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxQuoted is how many characters of a caller's mistake an error repeats.
const maxQuoted = 60

var separators = strings.NewReplacer("_", "", "-", "", ".", "", " ", "")

// Nearest returns the candidate that name is most likely a slip for, or "" if none is close.
func Nearest(name string, candidates []string) string {
	if len(name) > maxQuoted {
		return ""
	}
	given := separators.Replace(strings.ToLower(name))
	best, bestScore := "", 0
	for _, candidate := range candidates {
		wanted := separators.Replace(strings.ToLower(candidate))
		distance := levenshtein.ComputeDistance(given, wanted)
		shorter := min(len(given), len(wanted))
		isPart := shorter >= 3 && (strings.Contains(given, wanted) || strings.Contains(wanted, given))
		if !isPart && distance > min(3, (shorter+1)/2) {
			continue
		}
		// The spelling as given breaks ties, as between browser_read and browser.read.
		score := distance*100 + levenshtein.ComputeDistance(name, candidate)
		if best == "" || score < bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}

// Suggest ends an error about an unknown name: with the nearest candidate, or else with all of them.
func Suggest(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(candidates) == 0 {
		return "there are none"
	}
	return "use one of: " + strings.Join(candidates, ", ")
}

// UnknownMethod is the error for a name that is not in the table.
func UnknownMethod(name string) *Error {
	return Errorf(KindUnknownMethod, "unknown method %.*q; %s", maxQuoted, name, Suggest(name, MethodNames(table)))
}
