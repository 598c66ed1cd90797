// Command bench is `make bench`. It measures Tabwire beside its peers, as docs/performance.md describes.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// part is something to measure, of every tool or of Tabwire alone.
type part struct {
	id      string
	measure func(*bench, *scope)
	alone   bool
}

var parts = []part{
	{"steps", (*bench).measureSteps, false},
	{"firefox", (*bench).measureFirefox, true},
	{"jobs", (*bench).measureJobs, false},
	{"workbench", (*bench).measureWorkbench, false},
	{"list", (*bench).measureToolLists, false},
	{"scale", (*bench).measureScale, true},
	{"search", (*bench).measureSearches, true},
	{"growth", (*bench).measureGrowth, true},
	{"extract", (*bench).measureExtraction, true},
	{"memory", (*bench).measureMemory, true},
	{"session", (*bench).measureSessionStart, true},
	{"idle", (*bench).measureIdleCPU, true},
}

type options struct {
	tools, parts, pages []string
	repeats, calls      int
	jsonPath            string
	write, verbose      bool
}

type bench struct {
	options
	contenders []tool
	site       *harness.Site
	// gridPath is that of an AG Grid with so many rows.
	gridPath func(rows int) string
	tokens   tokenCounter
	results  *Results
}

func main() {
	log.SetFlags(0)
	o, err := parseFlags()
	if err != nil {
		log.Print("bench: ", err)
		os.Exit(2)
	}
	root := &scope{verbose: o.verbose}
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupted
		root.end()
		os.Exit(1)
	}()
	if err := root.within((&bench{options: o}).run); err != nil {
		log.Fatal("bench: ", err)
	}
}

func parseFlags() (options, error) {
	var o options
	narrowed := false
	choice := func(chosen *[]string, name string, all []string) {
		*chosen = all
		flag.Func(name, "run only these: "+strings.Join(all, ","), func(list string) error {
			*chosen, narrowed = strings.Split(list, ","), true
			for _, id := range *chosen {
				if !slices.Contains(all, id) {
					return fmt.Errorf("%q is none of %s", id, strings.Join(all, ", "))
				}
			}
			return nil
		})
	}
	choice(&o.tools, "tools", ids(tools, func(t tool) string { return t.id }))
	choice(&o.parts, "parts", ids(parts, func(p part) string { return p.id }))
	choice(&o.pages, "pages", slices.Concat(
		ids(stepPages, func(p stepPage) string { return p.id }), workbenchPages, ids(crowds, func(c crowd) string { return c.id })))
	flag.IntVar(&o.repeats, "repeats", 11, "most rounds of each measure")
	flag.IntVar(&o.calls, "calls", 10000, "calls over which to follow memory")
	flag.StringVar(&o.jsonPath, "json", filepath.Join(".cache", "bench", "results.json"), "where to write the results")
	flag.BoolVar(&o.write, "write", false, "put the figures and the chart in docs/performance.md")
	flag.BoolVar(&o.verbose, "v", false, "print each call and the start of its reply")
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		return o, fmt.Errorf("unexpected %q; -h lists the flags", flag.Arg(0))
	case o.repeats < 1 || o.calls < memoryCheckpoints:
		return o, fmt.Errorf("-repeats must be at least 1, and -calls at least %d", memoryCheckpoints)
	case o.write && narrowed:
		return o, errors.New("-write needs a whole run; leave out -tools, -parts and -pages")
	}
	return o, nil
}

func ids[T any](list []T, id func(T) string) []string {
	var all []string
	for _, one := range list {
		all = append(all, id(one))
	}
	return all
}

func (b *bench) run(t *scope) {
	b.contenders = slices.DeleteFunc(slices.Clone(tools), func(one tool) bool { return !slices.Contains(b.tools, one.id) })
	b.site, b.results = servePages(t), newResults(t, b.contenders)
	b.gridPath = harness.ServeGrid(t, b.site)
	var failed []string
	for _, p := range parts {
		if !slices.Contains(b.parts, p.id) || p.alone && b.contenders[0].name != tabwireName {
			continue
		}
		start := time.Now()
		if err := t.within(func(t *scope) { p.measure(b, t) }); err != nil {
			failed = append(failed, p.id)
			log.Printf("%s FAILED: %v", p.id, err)
		} else {
			log.Printf("%s took %.0f s", p.id, time.Since(start).Seconds())
		}
	}
	b.tokens.count(t)
	fmt.Print("\n", b.results.markdown(true))
	data, err := json.MarshalIndent(b.results, "", "  ")
	must.Pass(t, err)
	harness.WriteFile(t, b.jsonPath, string(data)+"\n")
	if len(failed) > 0 {
		t.Fatalf("the figures are incomplete, because these failed: %s", strings.Join(failed, "; "))
	}
	if b.write {
		must.Pass(t, writeManual(filepath.Join(harness.Root(t), "docs"), b.results))
	}
}
