package headless

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"tabwire/host/internal/egress"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// maxAddress is more than any real host:port needs. A page can make up a longer one.
const maxAddress = 300

// refusals are a session's refused addresses, each once, in the order first asked for.
type refusals struct {
	mu  sync.Mutex
	all []protocol.Refusal
	// unreported have been refused since the last reply.
	unreported []protocol.Refusal
	overflowed bool
}

// tally counts a refusal, and reports whether the list has it now.
func tally(list *[]protocol.Refusal, refusal protocol.Refusal) bool {
	if i := slices.IndexFunc(*list, func(r protocol.Refusal) bool { return r.Address == refusal.Address }); i >= 0 {
		(*list)[i].Count++
		return true
	}
	if len(*list) >= records.MaxRefusals {
		return false
	}
	*list = append(*list, refusal)
	return true
}

func (s *Session) noteRefusal(failure egress.Failure) {
	r, store := &s.refused, s.manager.Records
	refusal := protocol.Refusal{Address: fmt.Sprintf("%.*s", maxAddress, failure.Address), Reason: failure.Reason, Count: 1}
	r.mu.Lock()
	defer r.mu.Unlock()
	tally(&r.unreported, refusal)
	before := len(r.all)
	if listed := tally(&r.all, refusal); len(r.all) > before {
		s.warn("record a refusal", store.Refuse(s.ID, records.Refusal{
			Time: failure.Time, Address: refusal.Address, Reason: refusal.Reason,
		}))
	} else if !listed && !r.overflowed {
		r.overflowed = true
		s.warn("record a notice", store.Notice(s.ID, fmt.Sprintf("Only the first %d refused addresses are listed.", before)))
	}
}

func (r *refusals) takeUnreported() []protocol.Refusal {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.unreported
	r.unreported = nil
	return taken
}

func (r *refusals) list() []protocol.Refusal {
	r.mu.Lock()
	defer r.mu.Unlock()
	return append([]protocol.Refusal{}, r.all...)
}

// refusedLine lists as many refusals as fit in room characters, and counts the rest. It starts a new line.
func refusedLine(refused []protocol.Refusal, room int) string {
	if len(refused) == 0 {
		return ""
	}
	line := fmt.Sprintf("\nrefused: %d", len(refused))
	var items []string
	for i, refusal := range refused {
		items = append(items, fmt.Sprintf("%q (%s)", refusal.Address, refusal.Reason))
		longer := "\nrefused: " + strings.Join(items, ", ")
		if rest := len(refused) - i - 1; rest > 0 {
			longer += fmt.Sprintf(", +%d more in the session's record", rest)
		}
		if len(longer) > room {
			break
		}
		line = longer
	}
	if hint := "; see TABWIRE_SESSION_ALLOW"; len(line)+len(hint) <= room {
		line += hint
	}
	return line
}

// explainLoad replaces the browser's word for a failed load with the gateway's, and returns the address concerned.
func (s *Session) explainLoad(failure *protocol.Error, since time.Time) string {
	if failure.Data.Kind != protocol.KindLoadFailed {
		return ""
	}
	cause, found := s.browser.gateway.Explain(failure.Data.URL, since)
	switch {
	case !found:
		return ""
	case cause.Proxied:
		failure.Message = fmt.Sprintf("the page at %.*q did not load: %s", maxAddress, cause.Address, cause.Reason)
		return cause.Address
	case !cause.Refused:
		failure.Message = fmt.Sprintf("the page at %.*q did not load: %s; check the address, and that its server is up",
			maxAddress, cause.Address, cause.Reason)
		return cause.Address
	}
	failure.Data.Kind = protocol.KindAddressRefused
	failure.Message = fmt.Sprintf("the gateway refused the page at %.*q: %s; ", maxAddress, cause.Address, cause.Reason)
	if cause.Final {
		failure.Message += "no setting allows that"
	} else {
		failure.Message += fmt.Sprintf("if it is meant, the user can set TABWIRE_SESSION_ALLOW=%.*s", maxAddress, cause.Exception)
	}
	return cause.Address
}
