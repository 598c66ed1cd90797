package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tabwire/protocol"
)

const handshake = "\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}` +
	"\r\n\n" + `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"

const statusCall = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"browser_status"}}`

// serveInput runs a server on a fake clock, over all of the input, with calls that take the given time.
func serveInput(t *testing.T, input string, callTime time.Duration) (output string, err error) {
	return serveReader(t, func() io.Reader { return strings.NewReader(input) }, callTime)
}

func serveReader(t *testing.T, input func() io.Reader, callTime time.Duration) (output string, err error) {
	synctest.Test(t, func(t *testing.T) {
		caller := Caller(func(ctx context.Context, _ string, _ json.RawMessage) (any, error) {
			select {
			case <-time.After(callTime):
				return protocol.PageResult{Text: "answered"}, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		})
		var out strings.Builder
		err = New(caller, offering(t, "tabs")).Run(t.Context(), Stdio(input(), &out))
		output = out.String()
	})
	return output, err
}

func TestStdioOutlivesBadLinesAndAnswersAfterTheInputEnds(t *testing.T) {
	output, err := serveInput(t, handshake+"{bad\nnull\n["+statusCall+"]\n"+statusCall, answerGrace/2)
	if err != nil || strings.Count(output, "-32700") != 1 || strings.Count(output, "-32600") != 2 ||
		strings.Count(output, "answered") != 1 {
		t.Errorf("got %v and\n%s", err, output)
	}
}

func TestStdioStopsALongCallWhenTheInputEnds(t *testing.T) {
	if output, err := serveInput(t, handshake+statusCall, time.Minute); err != nil || strings.Contains(output, "answered") {
		t.Errorf("got %v and\n%s", err, output)
	}
}

func TestStdioRefusesALongLineByItsIDAndGoesOn(t *testing.T) {
	params := `"params":{"name":"browser_status","arguments":{"a":"` + strings.Repeat("x", 17<<20) + `","id":9}}`
	for id, members := range map[string]string{
		`"id":7,`:    `"jsonrpc":"2.0","id":7,"method":"tools/call",` + params,
		`"id":"a",`:  `"method":"tools/call",` + params + `,"jsonrpc":"2.0","id":"a"`,
		`"id":null,`: `"jsonrpc":"2.0","method":"tools/call",` + params,
	} {
		output, err := serveInput(t, handshake+"{"+members+"}\r\n"+statusCall, 0)
		if err != nil || !strings.Contains(output, `16 MiB, so nothing was done; send less"},`+id) || strings.Count(output, "answered") != 1 {
			t.Errorf("got %v and\n%s", err, output)
		}
	}
}

func TestStdioAnswersABatchAsOneWhereTheVersionHasThem(t *testing.T) {
	batch := "[" + statusCall + `,{"jsonrpc":"2.0","method":"notifications/x"},5,{"jsonrpc":"2.0","id":3,"method":"ping"},` + statusCall + "]"
	output, err := serveInput(t, strings.Replace(handshake, "2025-06-18", batchingVersion, 1)+"[]\n"+batch, answerGrace/2)
	lines := strings.Split(strings.TrimSpace(output), "\n")
	var answers []struct{ ID int }
	if err != nil || len(lines) != 3 || json.Unmarshal([]byte(lines[2]), &answers) != nil || fmt.Sprint(answers) != "[{0} {0} {3} {2}]" {
		t.Errorf("got %v and\n%s", err, output)
	}
}

func TestALongCallReportsProgressIfAsked(t *testing.T) {
	for call, want := range map[string]int{statusCall: 0, strings.Replace(statusCall, `"name"`, `"_meta":{"progressToken":"p"},"name"`, 1): 2} {
		output, err := serveReader(t, func() io.Reader {
			open, hangUp := io.Pipe()
			time.AfterFunc(time.Minute, func() { _ = hangUp.Close() })
			return io.MultiReader(strings.NewReader(handshake+call+"\n"), open)
		}, 2*progressInterval+time.Second)
		before, after, answered := strings.Cut(output, "answered")
		if err != nil || !answered || strings.Count(before, `"progressToken":"p"`) != want || strings.Contains(after, "progress") {
			t.Errorf("got %v and\n%s", err, output)
		}
	}
}
