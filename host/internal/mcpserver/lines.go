package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"regexp"

	"tabwire/protocol"
)

// lineEndBytes is how much is kept of the end of a line that is too long.
const lineEndBytes = 512

// readLine returns the next line. Of one over the limit it keeps only the start and the end.
func readLine(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	const kept = protocol.MaxRequestBytes + len("\r\n")
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = in.ReadSlice('\n')
		if line = append(line, piece...); len(line) > kept+lineEndBytes {
			line = append(line[:kept], line[len(line)-lineEndBytes:]...)
		}
	}
	tooLong = len(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))) > protocol.MaxRequestBytes
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), tooLong, err
}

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
	size := min(len(line), lineEndBytes)
	for _, match := range [][][]byte{idFirst.FindSubmatch(line[:size]), idLast.FindSubmatch(line[len(line)-size:])} {
		if match != nil && json.Valid(match[1]) {
			return match[1]
		}
	}
	return nil
}
