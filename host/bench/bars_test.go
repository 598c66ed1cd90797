package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// twoSteps has a different best peer in each step.
func twoSteps() *Results {
	r := &Results{Tools: []string{tabwireName, "a", "b"}}
	r.Steps = Comparisons{
		{"open", map[string]*Cost{tabwireName: {MS: 10, ChangedPageMS: 40, Tokens: 10}, "a": {MS: 720, Tokens: 900}, "b": {MS: 900, Tokens: 400}}},
		{"click", map[string]*Cost{
			tabwireName: {MS: 20, Tokens: 10}, "a": {MS: 30, Tokens: 1, WholePageTokens: 900}, "b": {MS: 10, Tokens: 400},
		}},
	}
	r.Jobs = Comparisons{
		{"job", map[string]*Cost{
			tabwireName: {MS: 1, Calls: 2, Tokens: 1}, "a": {MS: 9, Calls: 2, Tokens: 9}, "b": {MS: 8, Calls: 5, Tokens: 20},
		}},
	}
	return r
}

func TestBarsJudgeAgainstTheBestPeer(t *testing.T) {
	want := []bar{
		{result: "6.00×", met: true}, {result: "3.00×"}, {result: "0.50×"}, {result: "2.00×"}, {result: "40.00×", met: true},
		{result: "as many calls, fewer tokens, fewer seconds"},
	}
	got := twoSteps().bars()
	if len(got) != len(want) {
		t.Fatalf("got %v", got)
	}
	for i, b := range got {
		if b.result != want[i].result || b.met != want[i].met {
			t.Errorf("got %v, want %v", b, want[i])
		}
	}
}

func TestWritingTheManualReplacesOnlyItsFigures(t *testing.T) {
	docs := t.TempDir()
	path := harness.WriteFile(t, filepath.Join(docs, "performance.md"), "head\n"+figuresStart+"stale\n"+figuresEnd+"tail\n")
	must.Pass(t, writeManual(docs, twoSteps()))
	must.Pass(t, writeManual(docs, twoSteps()))
	data, err := os.ReadFile(path)
	must.Pass(t, err)
	page := string(data)
	if !strings.HasPrefix(page, "head\n") || !strings.HasSuffix(page, figuresEnd+"tail\n") ||
		strings.Contains(page, "stale") || strings.Count(page, "720 / 900") != 1 {
		t.Errorf("the page is:\n%s", page)
	}
	chart, err := os.ReadFile(filepath.Join(docs, "performance.svg"))
	must.Pass(t, err)
	must.Pass(t, xml.Unmarshal(chart, new(struct{})))
}

func TestFirefoxIsHeldToTwiceChromiumsTime(t *testing.T) {
	r := &Results{Firefox: &OnFirefox{Steps: Comparisons{
		{"open", map[string]*Cost{tabwireName: {MS: 10}, firefoxName: {MS: 45}}},
		{"click", map[string]*Cost{tabwireName: {MS: 20}, firefoxName: {MS: 10}}},
	}}}
	if got := r.bars(); len(got) != 2 || got[0].result != "1.50×" || !got[0].met || got[1].result != "4.50×" || got[1].met {
		t.Errorf("got %v", got)
	}
}
