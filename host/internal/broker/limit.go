package broker

import (
	"path"
	"slices"
	"strings"

	"tabwire/protocol"
)

// toolLimit holds all of a run's callers but one to some tools.
type toolLimit struct {
	setter *Caller
	tools  []string
}

// LimitOthers holds the run's other callers, present and future, to these tools.
func (c *Caller) LimitOthers(tools []string) { c.Run.limit.Store(&toolLimit{c, tools}) }

func (c *Caller) withinRunLimit(method protocol.Method) error {
	limit := c.Run.limit.Load()
	switch {
	case limit == nil || limit.setter == c || isListed(method, limit.tools):
		return nil
	case len(limit.tools) == 0:
		return protocol.Errorf(protocol.KindForbidden, "the run %q takes no calls from others now; use a run of your own", c.Run.Name)
	}
	return protocol.Errorf(protocol.KindForbidden, "%s is not among the tools that the run %q allows; use %s",
		method.Name, c.Run.Name, strings.Join(limit.tools, ", "))
}

// isListed is never true of a control method, so a caller that is held cannot free itself.
func isListed(method protocol.Method, patterns []string) bool {
	return method.Family != protocol.FamilyControl && slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(protocol.SocketName(pattern), method.Name)
		return matched
	})
}
