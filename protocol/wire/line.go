package wire

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
)

// ErrTooLarge reports a message that passed its limit. Reading can go on after it.
var ErrTooLarge = errors.New("message too large")

// LineEndBytes is how much SkipLine keeps.
const LineEndBytes = 512

// ReadLine returns the next line, which may be empty, without a byte-order mark or the space round it. The last one
// may come with an error. A line fails with ErrTooLarge as soon as it passes the limit: give what came with that to SkipLine.
// Grown, unless nil, hears how long an unfinished line is so far.
func ReadLine(r *bufio.Reader, limit int, grown func(size int)) ([]byte, error) {
	var pieces [][]byte
	piece, err := r.ReadSlice('\n')
	// Joining them once makes a fifth of the garbage that appending would.
	for size := len(piece); errors.Is(err, bufio.ErrBufferFull) && size <= limit+len("\r"); size += len(piece) {
		if pieces = append(pieces, bytes.Clone(piece)); grown != nil {
			grown(size)
		}
		piece, err = r.ReadSlice('\n')
	}
	line := bytes.Join(append(pieces, piece), nil)
	tooLarge := len(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))) > limit
	if line = bytes.TrimPrefix(line, []byte("\uFEFF")); tooLarge {
		return line, ErrTooLarge
	}
	return bytes.TrimSpace(line), err
}

// SkipLine reads what is left of a line that began with start, and returns its last bytes.
func SkipLine(r *bufio.Reader, start []byte) ([]byte, error) {
	end, err := slices.Clone(lastBytes(start)), bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		if bytes.HasSuffix(end, []byte("\n")) {
			return end, nil
		}
		var piece []byte
		piece, err = r.ReadSlice('\n')
		end = append(end[:0], lastBytes(append(end, lastBytes(piece)...))...)
	}
	return end, err
}

func lastBytes(data []byte) []byte { return data[max(0, len(data)-LineEndBytes):] }
