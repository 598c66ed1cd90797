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
		// Three changes in a short word make another word, as action and button are.
		if !isPart && (distance > min(3, (shorter+1)/2) || distance == 3 && max(len(given), len(wanted)) <= 6) {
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

// SuggestArg is Suggest for an unknown argument. Other tools name a choice by another word, as in {"action":"click"},
// or by the choice itself, as in {"click":"e1"}, so a choice that the object lacks comes before a like spelling.
func SuggestArg(name, value string, args []Arg, isGiven func(name string) bool) string {
	names := ArgNames(args)
	for _, arg := range args {
		if arg.Enum == nil || isGiven(arg.Name) {
			continue
		}
		if choice, ok := first(arg.Enum, func(c string) bool { return strings.EqualFold(c, value) || strings.EqualFold(c, name) }); ok {
			return fmt.Sprintf("did you mean %q: %q?", arg.Name, choice)
		}
		if arg.Required && Nearest(name, names) == "" {
			return fmt.Sprintf("it needs %q, one of: %s", arg.Name, strings.Join(arg.Enum, ", "))
		}
	}
	return Suggest(name, names)
}

// UnknownMethod is the error for a name that is not in the table.
func UnknownMethod(name string) *Error {
	return Errorf(KindUnknownMethod, "unknown method %.*q; %s", maxQuoted, name, Suggest(name, MethodNames(table)))
}
