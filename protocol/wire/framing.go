package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"tabwire/protocol"
)

const (
	// MaxReplyBytes is the most that Chrome lets an extension send in one message.
	MaxReplyBytes = 64 << 20
	// partBytes leaves room for escaping, which makes a byte six at worst.
	partBytes = protocol.MaxLinkFrameBytes/6 - 64
	// relayMark begins the relay's first line. No JSON text begins so.
	relayMark = "\x01relay "
)

// Framing cuts a stream of bytes into messages. A value serves one connection.
type Framing interface {
	// Read returns the next message, which the caller may keep.
	Read(r *bufio.Reader) ([]byte, error)
	// Frame returns the bytes that carry a message.
	Frame(message []byte) []byte
}

// Lines is the socket's framing: one message a line, of at most limit bytes.
func Lines(limit int) Framing { return new(Share).Lines(limit) }

type lines struct {
	limit int
	share *Share
	// refused is the latest of a line that was too large.
	refused []byte
	// long is set while the connection has its share's turn to read a long line.
	long bool
}

// Read keeps the turn for a long line until it is called again. By then that request is counted, or refused.
func (l *lines) Read(r *bufio.Reader) ([]byte, error) {
	l.endTurn()
	message, err := l.read(r)
	if err != nil {
		l.endTurn()
	}
	return message, err
}

func (l *lines) endTurn() {
	if l.long {
		l.long = false
		l.share.longLine.Unlock()
	}
}

func (l *lines) takeTurn(size int) {
	if size > longLineBytes && !l.long {
		l.share.longLine.Lock()
		l.long = true
	}
}

func (l *lines) read(r *bufio.Reader) ([]byte, error) {
	// A refusal goes out at once, so the rest of its line is still to come.
	if start := l.refused; start != nil {
		l.refused = nil
		if _, err := SkipLine(r, start); err != nil {
			return nil, err
		}
	}
	for {
		line, err := ReadLine(r, l.limit, l.takeTurn)
		switch {
		case errors.Is(err, ErrTooLarge):
			l.refused = bytes.Clone(lastBytes(line))
		case len(line) > 0 && (err == nil || errors.Is(err, io.EOF)):
			return line, nil
		}
		if err != nil {
			return nil, err
		}
		l.endTurn()
	}
}

func (*lines) Frame(message []byte) []byte { return append(message, '\n') }

// Chrome is the framing of native messaging. A message above Chrome's limit goes out as protocol.LinkPart pieces.
type Chrome struct{}

// Read returns the next frame.
func (Chrome) Read(r *bufio.Reader) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	size := binary.NativeEndian.Uint32(header[:])
	if size > MaxReplyBytes {
		return nil, fmt.Errorf("a frame of %d bytes is more than a browser sends", size)
	}
	message := make([]byte, size)
	_, err := io.ReadFull(r, message)
	return message, err
}

// Frame returns one frame, or several back to back.
func (Chrome) Frame(message []byte) []byte {
	if len(message) <= protocol.MaxLinkFrameBytes {
		return appendFrame(make([]byte, 0, 4+len(message)), message)
	}
	var frames []byte
	for len(message) > 0 {
		cut := min(partBytes, len(message))
		for back := 1; back < utf8.UTFMax && cut < len(message) && !utf8.RuneStart(message[cut]); back++ {
			cut--
		}
		frames = appendFrame(frames, mustMarshal(protocol.LinkPart{Part: string(message[:cut]), More: cut < len(message)}))
		message = message[cut:]
	}
	return frames
}

func appendFrame(frames, message []byte) []byte {
	return append(binary.NativeEndian.AppendUint32(frames, uint32(len(message))), message...)
}

// RelayGreeting is the line with which a relay turns a connection into a link. The key marks a session's browser.
func RelayGreeting(sessionKey string) []byte {
	return fmt.Appendf(nil, "%s%s\n", relayMark, strings.ReplaceAll(sessionKey, "\n", " "))
}

// ReadRelayGreeting waits for a connection's first byte, and consumes a relay's greeting if that is what comes.
func ReadRelayGreeting(r *bufio.Reader) (sessionKey string, isRelay bool, err error) {
	first, err := r.Peek(1)
	if err != nil || first[0] != relayMark[0] {
		return "", false, err
	}
	line, err := r.ReadSlice('\n')
	if err != nil {
		return "", false, err
	}
	key, isRelay := strings.CutPrefix(string(line[:len(line)-1]), relayMark)
	if !isRelay {
		return "", false, errors.New("the connection began with neither JSON nor a relay's greeting")
	}
	return key, true, nil
}
