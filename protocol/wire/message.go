package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"tabwire/protocol"
)

var null = json.RawMessage("null")

// message is a JSON-RPC message with its payloads left as they came.
type message struct {
	Version *string         `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  *string         `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *errorObject    `json:"error"`
	// size is how long it was as text.
	size int
}

type errorObject struct {
	Code    int64              `json:"code"`
	Message string             `json:"message"`
	Data    protocol.ErrorData `json:"data"`
}

// parse reads a request, a notification or a response. With a refusal, the message has the id to answer to.
func parse(data []byte) (message, *protocol.Error) {
	m := message{size: len(data)}
	err := json.Unmarshal(data, &m)
	// An id is echoed as it was written, so any string or number will do.
	oddID := m.ID != nil && slices.Contains([]byte("{[tf"), m.ID[0])
	refuse := func(kind protocol.Kind, format string, args ...any) (message, *protocol.Error) {
		if m.ID == nil || oddID || m.Method == nil && (m.Result != nil || m.Error != nil) {
			m.ID = null
		}
		return m, protocol.Errorf(kind, format, args...)
	}
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return refuse(protocol.KindParse, "this is not JSON (%v); send one JSON-RPC request a line", err)
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")):
		return refuse(protocol.KindInvalidRequest, "batches are not supported; send one request a line")
	case oddID:
		return refuse(protocol.KindInvalidRequest, "the id must be a string or a number")
	case m.Method == nil && (m.Result != nil || m.Error != nil):
		return m, nil // Even a malformed response is not answered, or two peers would never stop.
	case err != nil || m.Method == nil:
		return refuse(protocol.KindInvalidRequest,
			`this is not a request; one reads {"jsonrpc":"2.0","id":1,"method":"browser_status","params":{}}`)
	case m.Version != nil && *m.Version != "2.0":
		return refuse(protocol.KindInvalidRequest, `jsonrpc must be "2.0"`)
	}
	return m, nil
}

func (e *errorObject) toError() *protocol.Error {
	failure := &protocol.Error{Message: e.Message, Data: e.Data}
	if failure.Data.Kind == "" {
		failure.Data.Kind = protocol.KindInternal
		for _, row := range protocol.Kinds {
			if row.Code == e.Code {
				failure.Data.Kind = row.Kind
			}
		}
	}
	return failure
}

func errorMember(failure *protocol.Error) member {
	return member{"error", mustMarshal(errorObject{Code: failure.Code(), Message: failure.Message, Data: failure.Data})}
}

// Marshal encodes a payload on one line. Unlike json.Marshal it leaves <, > and & alone, and trusts a RawMessage.
func Marshal(v any) (json.RawMessage, error) {
	if raw, ok := v.(json.RawMessage); ok && len(raw) > 0 && bytes.IndexByte(raw, '\n') < 0 {
		return raw, nil
	}
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

// mustMarshal is for our own plain structs, which always encode.
func mustMarshal(v any) []byte {
	data, _ := Marshal(v)
	return data
}

// envelope joins members into a message. It leaves out those that are nil.
func envelope(members ...member) []byte {
	size := 64
	for _, m := range members {
		size += len(m.value)
	}
	data := append(make([]byte, 0, size), `{"jsonrpc":"2.0"`...)
	for _, m := range members {
		if m.value != nil {
			data = append(append(append(append(data, `,"`...), m.name...), `":`...), m.value...)
		}
	}
	return append(data, '}')
}

type member struct {
	name  string
	value []byte
}
