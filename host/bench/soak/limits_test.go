package soak

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/host/bench/proc"
	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

const (
	// capKB bounds the memory that the service may map for writing. Past it, a Go program dies.
	capKB = 512 << 10
	// quick is the processor time that a refusal may cost the service. The clock would measure the machine's load.
	quick = 2 * time.Second
	// almostAll is nearly the most that a request may hold.
	almostAll = protocol.MaxRequestBytes - 1024
)

func line(method, params string) string {
	return fmt.Sprintf(`{"id":1,"method":%q,"params":%s}`+"\n", method, params)
}

// filled is as many copies of the unit as a request can hold.
func filled(unit string) string { return strings.Repeat(unit, almostAll/len(unit)) }

// exchange sends text on a new connection, and returns the first answer.
func exchange(socket, text string) (string, error) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return "", err
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(3 * harness.Patience))
	if _, err := io.WriteString(conn, text); err != nil {
		return "", err
	}
	return bufio.NewReader(conn).ReadString('\n')
}

func TestLimits(t *testing.T) {
	soakOnly(t)
	stack := &harness.Stack{Home: harness.NewHome(t)}
	capped := exec.Command("sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$0" serve`, capKB), harness.Binary(t))
	capped.Env = stack.Env
	stack.Service = harness.Spawn(t, capped)
	stack.Service.Await(t, "the service to listen", stack.Listening)
	stack.Browser = stack.Launch(t, harness.Options{})
	stack.AwaitBrowsers(t, 1)
	tabID := stack.Browser.UserOpens(t, harness.Serve(t, harness.Pages{"/": `<input type="file"><input id="note">`}).URL("/"))
	pid := stack.Service.PID()
	t.Logf("at the start: %d KB", proc.KB(t, pid, "VmRSS"))

	large := harness.WriteFile(t, filepath.Join(stack.Temp, "large.bin"), "")
	must.Pass(t, os.Truncate(large, protocol.MaxUploadBytes+1))
	act := func(op string) string {
		return line(protocol.MethodAct, fmt.Sprintf(`{"tabId":%d,"ops":[%s]}`, tabID, op))
	}
	const click = `{"op":"click","ref":"e1"}`
	for _, c := range []struct{ name, text, says string }{
		{"17 MiB", line(protocol.MethodRead, `{"find":"`+strings.Repeat("x", 17<<20)+`"}`), "16 MiB"},
		{"a line of 600 MiB", strings.Repeat("x", 600<<20), "16 MiB"},
		{"101 ops", act(strings.Repeat(click+",", protocol.MaxOps) + click), "limit of 100"},
		{"16 MiB of ops", act(filled(click+",") + click), "limit of 100"},
		{"an upload past 200 MB", act(harness.JS(harness.Upload("input[type=file]", large))), "200 MB"},
		{"max_chars", line(protocol.MethodRead, `{"max_chars":100001}`), "100000"},
		{"timeout_ms", act(`{"op":"wait","text":"x","timeout_ms":60001}`), "60000"},
		{"16 MiB of brackets", filled("[") + "\n", "not JSON"},
		{"16 MiB of a tool's input", act(`{"op":"tool","name":"x","input":{"a":[` + filled("0,") + `0]}}`), "limit"},
		{"16 MiB of paths", act(`{"op":"upload","ref":"e1","paths":[` + filled(`"a",`) + `"a"]}`), "limit"},
		{"16 MiB of values", act(`{"op":"select","ref":"e1","values":[` + filled(`"a",`) + `"a"]}`), "limit"},
		{"16 MiB of tools", line(protocol.MethodHello, `{"tools":[`+filled(`"a",`)+`"a"]}`), "limit"},
		{"16 MiB of site rules", line(protocol.MethodHello, `{"settings":{"TABWIRE_DENY_SITES":"`+filled("a.b,")+`"}}`), "at most"},
		{"a method's name of 16 MiB", line(filled("x"), "{}"), "unknown_method"},
		{"an argument's name of 16 MiB", line(protocol.MethodRead, `{"`+filled("x")+`":1}`), "unknown argument"},
		{"a selector of 16 MiB", act(`{"op":"click","selector":"` + filled("a ") + `"}`), "invalid_params"},
		{"a key of 16 MiB", act(`{"op":"key","key":"` + filled("Alt+") + `"}`), "invalid_params"},
	} {
		before := proc.Used(t, pid)
		answer, err := exchange(stack.Socket, c.text)
		took := proc.Used(t, pid) - before
		t.Logf("%s: %v, peak so far %d KB", c.name, took, proc.KB(t, pid, "VmHWM"))
		if !strings.Contains(answer, `"error"`) || !strings.Contains(answer, c.says) || len(answer) > protocol.DefaultMaxChars || took > quick {
			t.Errorf("%s: want a short, quick refusal with %q; got %d bytes, %v: %.300s", c.name, c.says, len(answer), err, answer)
		}
	}

	var senders sync.WaitGroup
	heavy := line(protocol.MethodRead, `{"find":"`+filled("x")+`","offset":-1}`)
	for range 40 {
		senders.Go(func() {
			if answer, err := exchange(stack.Socket, heavy); !strings.Contains(answer, `"error"`) {
				t.Errorf("one of many large requests got %v: %.300s", err, answer)
			}
		})
	}
	senders.Wait()
	t.Logf("40 requests of 16 MiB at once: peak %d KB", proc.KB(t, pid, "VmHWM"))

	began := time.Now()
	stack.Service.Await(t, "the service's memory to fall back", func() bool { return proc.KB(t, pid, "VmRSS") <= idleKB })
	t.Logf("%v later: %d KB", time.Since(began).Round(time.Second), proc.KB(t, pid, "VmRSS"))
	stack.Dial(t).Call(protocol.MethodObserve, harness.Args{"tabId": tabID}).Has("upload")
}
