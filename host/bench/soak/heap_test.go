package soak

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// workerHeap weighs what the worker keeps alive, in KB. Compiled code is set apart, since it grows for as long as
// the engine finds something to optimise.
func workerHeap(t *testing.T, browser *harness.Browser) (data, code int) {
	var heap struct {
		Snapshot struct {
			Meta struct {
				Fields []string `json:"node_fields"`
				Types  []any    `json:"node_types"`
			}
		}
		Nodes []int
	}
	must.Pass(t, json.Unmarshal(heapSnapshot(t, browser), &heap))
	meta := heap.Snapshot.Meta
	kind, size := slices.Index(meta.Fields, "type"), slices.Index(meta.Fields, "self_size")
	for node := range slices.Chunk(heap.Nodes, len(meta.Fields)) {
		if meta.Types[kind].([]any)[node[kind]] == "code" {
			code += node[size]
		} else {
			data += node[size]
		}
	}
	return data >> 10, code >> 10
}

// heapSnapshot has a connection of its own, since a snapshot comes as events.
func heapSnapshot(t *testing.T, browser *harness.Browser) (snapshot []byte) {
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	defer cancel()
	origin, _, _ := strings.Cut(browser.Endpoint, "/devtools/")
	conn, _, err := websocket.Dial(ctx, origin+"/devtools/page/"+browser.Worker(t).ID, nil)
	must.Pass(t, err)
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	must.Pass(t, wsjson.Write(ctx, conn, harness.Args{"id": 1, "method": "HeapProfiler.takeHeapSnapshot"}))
	for {
		var message struct {
			ID     int
			Params struct{ Chunk string }
		}
		must.Pass(t, wsjson.Read(ctx, conn, &message))
		if message.ID != 0 {
			return snapshot
		}
		snapshot = append(snapshot, message.Params.Chunk...)
	}
}
