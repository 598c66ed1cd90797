package soak

import (
	"cmp"
	"strings"
)

// setup is what a probe finds in a page: the scheme that is emulated, and the answer to a request that may be mocked.
// Where the agent cannot know a part, that is empty.
type setup struct{ scheme, probe string }

var untouched = setup{"light", unmocked}

// after is the setup once an op has changed it, or may have.
func (s setup) after(change setup, what claim) setup {
	part := func(was, set string) string {
		switch {
		case what == done:
			return cmp.Or(set, was)
		case what == unsure && set != "" && set != was:
			return ""
		}
		return was
	}
	return setup{part(s.scheme, change.scheme), part(s.probe, change.probe)}
}

func (s setup) allows(found string) bool {
	scheme, probe, _ := strings.Cut(found, " ")
	return cmp.Or(s.scheme, scheme) == scheme && cmp.Or(s.probe, probe) == probe
}
