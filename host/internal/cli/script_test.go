package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tabwire/protocol"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tabwire": func() { os.Exit(Main(os.Args[1:])) }})
}

// TestScripts runs the command against echoService. The real chain is tested in host/e2e/entrances.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join("testdata", "script"),
		Setup: startEchoService,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits STATUS PROGRAM ARGS… runs a program that must end with exactly that status.
func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func startEchoService(env *testscript.Env) error {
	dir, err := os.MkdirTemp("", "tw") // The script's own folder is too long for a socket.
	if err != nil {
		return err
	}
	env.Defer(func() { _ = os.RemoveAll(dir) })
	socket := filepath.Join(dir, "host.sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	env.Defer(func() { _ = listener.Close() })
	env.Setenv("TABWIRE_SOCKET", socket)
	env.Setenv("HOME", env.WorkDir)
	env.Setenv("USERPROFILE", env.WorkDir)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go echoService(conn)
		}
	}()
	return nil
}

var refusalRequest = regexp.MustCompile(`refuse:(\w+)`)

// echoService answers with the run, method and params that it got. Words in the params make it misbehave.
func echoService(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	var hello protocol.HelloParams
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		var request struct {
			ID, Params json.RawMessage
			Method     string
		}
		if json.Unmarshal(lines.Bytes(), &request) != nil {
			return
		}
		if request.Method == protocol.MethodHello && json.Unmarshal(request.Params, &hello) != nil {
			return
		}
		var params map[string]any
		_ = json.Unmarshal(request.Params, &params)
		sortedParams, _ := json.Marshal(params)
		text := fmt.Sprintf("%s %s %s", hello.Run, request.Method, sortedParams)
		if strings.Contains(text, "hostile") {
			text = "a\x1b]0;title\x07b\u009b2Jc\rd\x7f"
		}
		result := map[string]any{"text": text, "data": "/9j/"}
		if request.Method == protocol.MethodAssert {
			result["pass"] = !strings.Contains(text, "absent")
		}
		answer := map[string]any{"jsonrpc": "2.0", "id": request.ID, "result": result}
		if match := refusalRequest.FindSubmatch(request.Params); match != nil {
			data := protocol.ErrorData{Kind: protocol.Kind(match[1]), Text: "page: " + text}
			delete(answer, "result")
			answer["error"] = map[string]any{"code": protocol.Errorf(data.Kind, "").Code(), "message": "it was refused", "data": data}
		}
		if json.NewEncoder(conn).Encode(answer) != nil {
			return
		}
	}
}

func TestEveryToolAndOpHasACommand(t *testing.T) {
	root := newRoot()
	for _, rule := range protocol.OpRules {
		if cmd, _, err := root.Find([]string{kebab(rule.Name)}); err != nil || cmd == root {
			t.Errorf("the op %s has no command", rule.Name)
		}
	}
	seen := map[string]bool{}
	for _, cmd := range root.Commands() {
		if cmd.Short == "" || seen[cmd.Name()] {
			t.Errorf("%s has no summary, or is defined twice", cmd.Name())
		}
		seen[cmd.Name()] = true
	}
}

func TestTheManualNamesEveryCommand(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range newRoot().Commands() {
		if !regexp.MustCompile("`" + cmd.Name() + "[` ]").Match(manual) {
			t.Errorf("docs/cli.md does not list %s", cmd.Name())
		}
	}
}
