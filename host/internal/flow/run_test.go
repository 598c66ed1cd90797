package flow

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tabwire/host/internal/must"
)

func TestConcurrentRunsGetNumbersOfTheirOwn(t *testing.T) {
	dir, numbers := t.TempDir(), make([]int, 8)
	var runs sync.WaitGroup
	for i := range numbers {
		runs.Go(func() { numbers[i], _ = nextNumber(t.Context(), dir, "a.yaml") })
	}
	runs.Wait()
	if slices.Sort(numbers); !slices.Equal(numbers, []int{1, 2, 3, 4, 5, 6, 7, 8}) {
		t.Errorf("the runs got %v", numbers)
	}
	if other, err := nextNumber(t.Context(), dir, "b.yaml"); other != 1 {
		t.Errorf("another flow starts at %d, %v", other, err)
	}
}

func TestANewerCountIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	if _, err := nextNumber(t.Context(), dir, "a.yaml"); err != nil {
		t.Fatal(err)
	}
	const newer = `{"version":2,"runs":"many"}`
	files, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	if err := os.WriteFile(files[0], []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := nextNumber(t.Context(), dir, "a.yaml")
	if kept, _ := os.ReadFile(files[0]); err == nil || !strings.Contains(err.Error(), "newer") || string(kept) != newer {
		t.Errorf("got %v, and the file holds %s", err, kept)
	}
}

func TestTheAgentsCommandLine(t *testing.T) {
	for _, c := range []struct{ line, model, want string }{
		{`"C:\Program Files\a.exe" --tools "" -c x={mcp_config} $(id) ${HOME}`, "", `C:\Program Files\a.exe|--tools||-c|x=/a b/{model}|$(id)|${HOME}`},
		{`“/opt/my agent/run” --tools “” it’s`, "", "/opt/my agent/run|--tools||it’s"},
		{"a --model {model} -p", "opus", "a|--model|opus|-p"},
		{"a --model {model} -p", "", "a|-p"},
		{"a --model={model:fast=haiku} -p", "", "a|-p"},
		{"a -m {model:fast=haiku,balanced=sonnet}", "balanced", "a|-m|sonnet"},
		{"a -m {model:fast=haiku}", "opus", "a|-m|opus"},
	} {
		words, err := splitCommand(c.line)
		filled := fillCommand(words, map[string]string{"model": c.model, "mcp_config": "/a b/{model}"})
		if got := strings.Join(filled, "|"); err != nil || got != c.want {
			t.Errorf("%s became %s, %v; want %s", c.line, got, err, c.want)
		}
	}
	for line, want := range map[string]string{
		`a "b`: "never closed", "a {mcp_conf}": `did you mean "mcp_config"?`, "./no-such-agent": "cannot start",
		`"` + os.Args[0] + `" —model x`: "type hyphens",
	} {
		if err := checkAgentCommand(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
	program := filepath.Join(t.TempDir(), "my agent.exe")
	must.Do(os.WriteFile(program, nil, 0o700))
	if err := checkAgentCommand(program); err != nil {
		t.Errorf("a program that stands alone: %v", err)
	}
	server := mcpServer{`C:\t.exe`, []string{"mcp", "--run", "r"}, map[string]string{"B": `"`, "A": "1"}}
	if got, want := server.toml(), `{command="C:\\t.exe",args=["mcp","--run","r"],env={A="1",B="\""},default_tools_approval_mode="approve"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
