package mcpserver

import (
	"bytes"
	"encoding/json"
	"regexp"

	"tabwire/protocol/wire"
)

const (
	idMember     = `"id"\s*:\s*(-?\d+|"(?:[^"\\]|\\.)*")`
	otherMembers = `"(?:jsonrpc|method)"\s*:\s*"[^"]*"`
)

var (
	idFirst = regexp.MustCompile(`^\{\s*(?:` + otherMembers + `\s*,\s*)*` + idMember + `\s*[,}]`)
	idLast  = regexp.MustCompile(`,\s*` + idMember + `(?:\s*,\s*` + otherMembers + `)*\s*\}$`)
)

// idOf finds a request's id before or after its params, so that the client knows which call was refused. It may be nil.
func idOf(line []byte) json.RawMessage {
	line = bytes.TrimSpace(line)
	size := min(len(line), wire.LineEndBytes)
	for _, match := range [][][]byte{idFirst.FindSubmatch(line[:size]), idLast.FindSubmatch(line[len(line)-size:])} {
		if match != nil && json.Valid(match[1]) {
			return match[1]
		}
	}
	return nil
}
