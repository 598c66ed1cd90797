package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/protocol"
	"tabwire/protocol/wire"
)

const (
	// answerGrace is how long requests may still be answered after the input has ended. It is short because
	// the end of input is also how a client says stop.
	answerGrace = time.Second
	// batchingVersion is the one version of MCP that has JSON-RPC batches.
	batchingVersion = "2025-03-26"
)

// Stdio is a transport of one message a line. The SDK's own exits on one bad line,
// which would end the run and its sessions, and drops its answers when the input ends.
func Stdio(in io.Reader, out io.Writer) mcp.Transport {
	return &stdio{
		in: bufio.NewReader(in), out: out, owed: map[jsonrpc.ID]*reply{},
		messages: make(chan jsonrpc.Message), answered: make(chan struct{}, 1), closed: make(chan struct{}),
	}
}

type stdio struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	// ended is why messages was closed.
	ended        error
	takesBatches bool
	answered     chan struct{}
	closed       chan struct{}
	closing      sync.Once

	mu   sync.Mutex
	out  io.Writer
	owed map[jsonrpc.ID]*reply
}

// reply gathers the answers to one line.
type reply struct {
	isBatch bool
	answers []any
	waiting int
}

func (s *stdio) Connect(context.Context) (mcp.Connection, error) {
	go s.readAll()
	return s, nil
}

func (s *stdio) SessionID() string { return "" }

func (s *stdio) Close() error {
	s.closing.Do(func() { close(s.closed) })
	return nil
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, open := <-s.messages:
		if !open {
			return nil, s.ended
		}
		return message, nil
	case <-s.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *stdio) readAll() {
	defer close(s.messages)
	for s.ended == nil {
		line, err := wire.ReadLine(s.in, protocol.MaxRequestBytes, nil)
		tooLong := errors.Is(err, wire.ErrTooLarge)
		if tooLong {
			var end []byte
			end, err = wire.SkipLine(s.in, line)
			line = append(line[:wire.LineEndBytes], end...)
		}
		for _, message := range s.admit(line, tooLong) {
			select {
			case s.messages <- message:
			case <-s.closed:
				s.ended = io.EOF
				return
			}
		}
		s.ended = err
	}
	for deadline := time.After(answerGrace); s.owes(); {
		select {
		case <-s.answered:
		case <-deadline:
			return
		}
	}
}

func (s *stdio) owes() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.owed) > 0
}

// admit returns the messages of a line that the server can take, and refuses the rest.
func (s *stdio) admit(line []byte, tooLong bool) (messages []jsonrpc.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var r reply
	var parts []json.RawMessage
	switch {
	case tooLong:
		r.refuse(idOf(line), protocol.KindLimit, "the request passed the limit of %d MiB, so nothing was done; send less",
			protocol.MaxRequestBytes>>20)
	case len(line) == 0:
	case !json.Valid(line):
		r.refuse(nil, protocol.KindParse, "the line is not JSON; send one message a line")
	case line[0] != '[':
		parts = append(parts, line)
	case !s.takesBatches:
		r.refuse(nil, protocol.KindInvalidRequest, "only MCP %s has batches; send one message a line", batchingVersion)
	case json.Unmarshal(line, &parts) != nil || len(parts) == 0 || len(parts) > protocol.MaxOps:
		parts = nil
		r.refuse(nil, protocol.KindInvalidRequest, "a batch holds from 1 to %d messages", protocol.MaxOps)
	default:
		r.isBatch = true
	}
	for _, part := range parts {
		if message := s.expect(part, &r); message != nil {
			messages = append(messages, message)
		}
	}
	_ = s.sendIfWhole(&r) // The server's next answer meets the same error.
	return messages
}

// expect decodes one message, and notes that a call's answer belongs in r.
func (s *stdio) expect(part []byte, r *reply) jsonrpc.Message {
	message, err := jsonrpc.DecodeMessage(part)
	if err != nil {
		r.refuse(idOf(part), protocol.KindInvalidRequest, "this is not a JSON-RPC 2.0 message")
		return nil
	}
	request, ok := message.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return message
	}
	if s.owed[request.ID] != nil {
		r.refuse(nil, protocol.KindInvalidRequest, "the id %v is still in use; give each call its own", request.ID.Raw())
		return nil
	}
	if params := new(mcp.InitializeParams); request.Method == "initialize" && json.Unmarshal(request.Params, params) == nil {
		s.takesBatches = params.ProtocolVersion == batchingVersion
	}
	s.owed[request.ID] = r
	r.waiting++
	return message
}

func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &reply{}
	if response, ok := message.(*jsonrpc.Response); ok && s.owed[response.ID] != nil {
		r = s.owed[response.ID]
		r.waiting--
		delete(s.owed, response.ID)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	r.answers = append(r.answers, json.RawMessage(encoded))
	return s.sendIfWhole(r)
}

func (s *stdio) sendIfWhole(r *reply) error {
	if r.waiting > 0 || len(r.answers) == 0 {
		return nil
	}
	encoder := json.NewEncoder(s.out)
	encoder.SetEscapeHTML(false)
	if r.isBatch {
		return encoder.Encode(r.answers)
	}
	return encoder.Encode(r.answers[0])
}

func (r *reply) refuse(id json.RawMessage, kind protocol.Kind, format string, args ...any) {
	refusal := protocol.Errorf(kind, format, args...)
	r.answers = append(r.answers, map[string]any{
		"jsonrpc": "2.0", "id": id, "error": map[string]any{"code": refusal.Code(), "message": refusal.Message},
	})
}
