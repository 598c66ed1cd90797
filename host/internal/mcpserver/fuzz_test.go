package mcpserver

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
)

// FuzzID holds that a refusal never goes to an id from within a call's arguments.
func FuzzID(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"params":{"id":2}}`, `{"params":{"a":0,"id":2},"id":"x\"","method":"m"}`, `{"method":"a\",\"id\":3,","a":{"b":1,"id":4}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		id := idOf(line)
		if id == nil || !json.Valid(line) {
			return
		}
		decoder := json.NewDecoder(bytes.NewReader(line))
		_, _ = decoder.Token()
		for decoder.More() {
			var value json.RawMessage
			if name, _ := decoder.Token(); decoder.Decode(&value) == nil && name == "id" && slices.Equal(value, id) {
				return
			}
		}
		t.Fatalf("%s is not its id", id)
	})
}
