package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"tabwire/protocol"
)

// stream is our jsonrpc2.ObjectStream. The library would scan each payload some twenty times and hang up on a bad
// message, so it is shown only the ids, and the messages themselves pass beside it.
type stream struct {
	conn         net.Conn
	reader       *bufio.Reader
	framing      Framing
	writeTimeout time.Duration
	// drain is called at the end of input, and returns when the connection may close.
	drain func()

	// received and refusal describe the message just read. They belong to the read loop.
	received message
	refusal  *protocol.Error
	// sending is the message about to be written. The library's send lock guards it.
	sending []byte
}

// exchange rides on a jsonrpc2.Request to carry its payloads.
type exchange struct {
	params json.RawMessage
	reply  message
}

func exchangeOf(request *jsonrpc2.Request) *exchange {
	return request.ExtraFields[0].Value.(*exchange)
}

func (s *stream) ReadObject(v any) error {
	for {
		data, err := s.framing.Read(s.reader)
		switch {
		case errors.Is(err, ErrTooLarge):
			s.received, s.refusal = message{ID: null}, tooLarge()
		case errors.Is(err, io.EOF):
			s.drain()
			return err
		case err != nil:
			return err
		default:
			s.received, s.refusal = parse(data)
		}
		if s.refusal != nil || s.received.Method != nil {
			return json.Unmarshal([]byte(`{"method":""}`), v)
		}
		if id, err := strconv.ParseUint(string(s.received.ID), 10, 64); err == nil {
			return json.Unmarshal(fmt.Appendf(nil, `{"id":%d,"result":0}`, id), v)
		}
	}
}

func tooLarge() *protocol.Error {
	return protocol.Errorf(protocol.KindLimit, "a request is at most %d MiB; send less at a time", protocol.MaxRequestBytes>>20)
}

func (s *stream) onReceive(request *jsonrpc2.Request, response *jsonrpc2.Response) {
	if request != nil && response != nil {
		exchangeOf(request).reply, s.received = s.received, message{}
	}
}

func (s *stream) onSend(request *jsonrpc2.Request, response *jsonrpc2.Response) {
	if response != nil {
		s.sending = *response.Result // Conn.reply put the whole message there.
		return
	}
	var id []byte
	if !request.Notif {
		id = strconv.AppendUint(nil, request.ID.Num, 10)
	}
	s.sending = envelope(
		member{"id", id}, member{"method", mustMarshal(request.Method)}, member{"params", exchangeOf(request).params},
	)
}

func (s *stream) WriteObject(any) error {
	frame := s.framing.Frame(s.sending)
	s.sending = nil
	_ = s.conn.SetWriteDeadline(time.Now().Add(s.writeTimeout))
	_, err := s.conn.Write(frame)
	if err != nil {
		_ = s.conn.Close() // Half a message may be out, so nothing can follow.
	}
	return err
}

func (s *stream) Close() error { return s.conn.Close() }

// peerGone tells a peer that has left from one that only shut its write side: an empty write fails for the first.
func (s *stream) peerGone() bool {
	_ = s.conn.SetWriteDeadline(time.Now().Add(s.writeTimeout))
	_, err := s.conn.Write(nil)
	return err != nil
}
