package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"tabwire/host/e2e/harness"
)

type object = map[string]any

// call is what the model asks for in one turn. The tool is named by its ending, since each client adds a prefix.
type call struct {
	tool string
	args harness.Args
}

// model speaks three makers' APIs on loopback. It makes one call a turn, and then says lastWords.
type model struct {
	url    string
	script []call

	mu             sync.Mutex
	turn, searches int
	// heard is the latest request that offered Tabwire's tools.
	heard string
}

const lastWords = "The job is done."

func serveModel(t *testing.T, script ...call) *model {
	m := &model{script: script}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var answer func(stream, *call, int)
		switch path := r.URL.Path; {
		case r.Method != http.MethodPost:
		case strings.HasSuffix(path, "/v1/messages"):
			answer = answerAsAnthropic
		case strings.HasSuffix(path, "/v1/responses"):
			answer = answerAsOpenAI
		case strings.HasSuffix(path, ":streamGenerateContent"):
			answer = answerAsGoogle
		}
		if answer == nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		next, turn := m.next(string(body))
		answer(stream{w}, next, turn)
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// next gives nil at the script's end, and to a client's requests of its own, which offer no such tool.
func (m *model) next(request string) (*call, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	step := m.script[min(m.turn, len(m.script)-1)]
	offered := regexp.MustCompile(`"name":\s*"([\w.]*` + regexp.QuoteMeta(step.tool) + `)"`).FindStringSubmatch(request)
	if deferred := "mcp__tabwire__" + step.tool; offered == nil && strings.Contains(request, deferred) && m.searches < len(m.script) {
		m.searches++ // Claude Code lists tools by name alone until the model asks for one.
		return &call{"ToolSearch", harness.Args{"query": "select:" + deferred}}, 100 + m.searches
	} else if offered == nil {
		return nil, 0
	}
	if m.heard = request; m.turn == len(m.script) {
		return nil, 0
	}
	m.turn++
	return &call{offered[1], step.args}, m.turn
}

func (m *model) lastHeard() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard
}

type stream struct{ io.Writer }

func (s stream) send(kind string, event object) {
	if kind != "" {
		event["type"] = kind
		_, _ = fmt.Fprintf(s, "event: %s\n", kind)
	}
	_, _ = fmt.Fprintf(s, "data: %s\n\n", encode(event))
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func answerAsAnthropic(s stream, next *call, turn int) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": lastWords}, "end_turn"
	if next != nil {
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", turn), "name": next.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(next.args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	s.send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", turn), "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
	}})
	s.send("content_block_start", object{"index": 0, "content_block": block})
	s.send("content_block_delta", object{"index": 0, "delta": delta})
	s.send("content_block_stop", object{"index": 0})
	s.send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	s.send("message_stop", object{})
}

func answerAsOpenAI(s stream, next *call, turn int) {
	item := object{"type": "message", "role": "assistant", "content": []any{object{"type": "output_text", "text": lastWords}}}
	if next != nil {
		item = object{
			"type": "function_call", "call_id": fmt.Sprint("call_", turn),
			"namespace": "mcp__tabwire", "name": next.tool, "arguments": encode(next.args),
		}
	}
	response := object{"id": fmt.Sprint("resp_", turn)}
	s.send("response.created", object{"response": response})
	s.send("response.output_item.done", object{"item": item})
	s.send("response.completed", object{"response": response})
}

func answerAsGoogle(s stream, next *call, _ int) {
	part := object{"text": lastWords}
	if next != nil {
		part = object{"functionCall": object{"name": next.tool, "args": next.args}}
	}
	s.send("", object{"candidates": []any{object{"content": object{"role": "model", "parts": []any{part}}, "finishReason": "STOP"}}})
}
