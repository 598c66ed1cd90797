package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
)

const resultsVersion = 1

// Results is one run, as its JSON file holds it. A part that did not run is absent.
type Results struct {
	Version  int    `json:"version"`
	Machine  string `json:"machine"`
	Browser  string `json:"browser"`
	Viewport string `json:"viewport,omitempty"`
	// Tools are the names of those that ran, and Peers the packages with their versions.
	Tools []string `json:"tools"`
	Peers []string `json:"peers,omitempty"`

	Steps        Comparisons   `json:"steps,omitempty"`
	Firefox      *OnFirefox    `json:"firefox,omitempty"`
	Jobs         Comparisons   `json:"jobs,omitempty"`
	ToolLists    []*ToolList   `json:"toolLists,omitempty"`
	Scale        *Scale        `json:"scale,omitempty"`
	Searches     *Searches     `json:"searches,omitempty"`
	Surveys      []Survey      `json:"surveys,omitempty"`
	Extractions  []Extraction  `json:"extractions,omitempty"`
	Memory       *Memory       `json:"memory,omitempty"`
	SessionStart *SessionStart `json:"sessionStart,omitempty"`
	IdleCPU      *IdleCPU      `json:"idleCpu,omitempty"`
}

// Comparison is one step or job, with its cost by tool name.
type Comparison struct {
	Name  string           `json:"name"`
	Costs map[string]*Cost `json:"costs"`
}

// Comparisons are in the order in which they ran.
type Comparisons []Comparison

func (c *Comparisons) put(name, tool string, cost *Cost) {
	at := slices.IndexFunc(*c, func(one Comparison) bool { return one.Name == name })
	if at < 0 {
		at, *c = len(*c), append(*c, Comparison{name, map[string]*Cost{}})
	}
	(*c)[at].Costs[tool] = cost
}

// ToolList is what a server's tools cost in every conversation.
type ToolList struct {
	Name   string `json:"name"`
	Tools  int    `json:"tools"`
	Tokens int    `json:"tokens"`
}

// Scale compares observing 3,000 rows with observing 30,000.
type Scale struct {
	Small Observation `json:"small"`
	Large Observation `json:"large"`
}

// Observation is one size of page. Characters counts each number as one.
type Observation struct {
	MS         float64 `json:"ms"`
	Characters int     `json:"characters"`
}

// Growth is what one call costs on some input, and on ten times as much.
type Growth struct {
	Name    string  `json:"name"`
	SmallMS float64 `json:"smallMs"`
	LargeMS float64 `json:"largeMs"`
}

// Searches are the calls that go through a whole page, by the clock.
type Searches struct {
	Find Growth `json:"find"`
	Read Growth `json:"read"`
	Role Growth `json:"role"`
}

// Survey is every call among many of one thing, in processor time.
type Survey struct {
	Name  string   `json:"name"`
	Usual int      `json:"usual"`
	Calls []Growth `json:"calls"`
}

// Extraction compares taking 1,000 rows of one kind of page with taking 10,000.
type Extraction struct {
	Name string `json:"name"`
	// Virtual is false for a page that draws all its rows, whose heap grows with the elements that are read.
	Virtual bool   `json:"virtual"`
	Small   Taking `json:"small"`
	Large   Taking `json:"large"`
}

// Taking is one size of page. The sizes are how far each grew at its peak.
type Taking struct {
	MS        float64 `json:"ms"`
	ServiceMB float64 `json:"serviceMb"`
	WorkerMB  float64 `json:"workerMb"`
	PageMB    float64 `json:"pageMb"`
}

// Memory follows one run through many calls.
type Memory struct {
	IdleMB float64       `json:"idleMb"`
	Points []MemoryPoint `json:"points"`
}

// MemoryPoint holds the service's resident size, and two heaps after garbage collection.
type MemoryPoint struct {
	Calls     int     `json:"calls"`
	ServiceMB float64 `json:"serviceMb"`
	WorkerMB  float64 `json:"workerMb"`
	PageMB    float64 `json:"pageMb"`
}

// SessionStart compares opening a session with starting the browser alone.
type SessionStart struct {
	SessionMS float64 `json:"sessionMs"`
	BareMS    float64 `json:"bareMs"`
}

// IdleCPU is in percent of one core.
type IdleCPU struct {
	DrivenPercent   float64 `json:"drivenPercent"`
	UndrivenPercent float64 `json:"undrivenPercent"`
}

func newResults(t *scope, contenders []tool) *Results {
	results := &Results{Version: resultsVersion}
	results.Machine = fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	processors, _ := os.ReadFile("/proc/cpuinfo") // Only Linux has it.
	if model := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(processors); model != nil {
		results.Machine += " of " + string(model[1])
	}
	browser, err := launcher.Find(os.Getenv("TABWIRE_CHROME"))
	must.Pass(t, err)
	version, err := exec.Command(browser, "--version").Output()
	must.Pass(t, err)
	results.Browser = regexp.MustCompile(`^\D*[\d.]*`).FindString(string(version))
	for _, contender := range contenders {
		results.Tools = append(results.Tools, contender.name)
		if contender.module == "" {
			continue
		}
		data, err := os.ReadFile(modulePath(t, contender.module+"/package.json"))
		must.Pass(t, err)
		var manifest struct{ Version string }
		must.Pass(t, json.Unmarshal(data, &manifest))
		results.Peers = append(results.Peers, contender.module+" "+manifest.Version)
	}
	return results
}

// plainJSON leaves <, > and & as they are, where escapes would add tokens.
func plainJSON(t *scope, value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	must.Pass(t, encoder.Encode(value))
	return strings.TrimSpace(text.String())
}
