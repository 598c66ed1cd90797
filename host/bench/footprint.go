package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/e2e/harness"
)

const tabToolsName = tabwireName + " --tools tabs"

// measureToolLists counts what a client passes on to its model: names, descriptions and argument schemas.
func (b *bench) measureToolLists(t *scope) {
	count := func(name string, listed []*mcp.Tool) {
		var shown []args
		for _, one := range listed {
			shown = append(shown, args{"name": one.Name, "description": one.Description, "inputSchema": one.InputSchema})
		}
		list := &ToolList{Name: name, Tools: len(listed)}
		b.tokens.add(&list.Tokens, plainJSON(t, shown))
		b.results.ToolLists = append(b.results.ToolLists, list)
	}
	for _, contender := range b.contenders {
		r := newRig(t)
		if contender.name == tabwireName {
			count(tabToolsName, r.home.MCP(t, "--tools", "tabs").Tools)
		}
		count(contender.name, contender.list(r))
	}
}

var number = regexp.MustCompile(`\d+`)

func (b *bench) measureScale(t *scope) {
	p := b.join(t, tools[0], false)
	observe := func(path string, rows int) Observation {
		defer b.leave(p)
		p.open(b.site.URL(path))
		p.tab.Want("document.querySelectorAll('tbody tr').length", rows)
		var samples []sample
		for range b.repeats {
			samples = append(samples, p.observeChanged("INV-10008"))
		}
		middle := median(samples)
		// Refs, the scroll range and the count of controls left out gain digits, which is not a larger reply.
		return Observation{MS: milliseconds(middle.took), Characters: len([]rune(number.ReplaceAllString(middle.replies[0], "0")))}
	}
	b.results.Scale = &Scale{Small: observe("/table/3000", 3000), Large: observe("/table/30000", 30000)}
}

// measureSessionStart takes both to a loaded page, in turns. The first session has no spare, and warms the disk cache.
func (b *bench) measureSessionStart(t *scope) {
	site := harness.Serve(t, harness.Pages{
		"/":     "<button>Ready</button>",
		"/bare": `<button>Ready</button><script>onload = () => fetch("/loaded")</script>`,
	})
	loaded := make(chan struct{}, 1)
	site.HandleFunc("/loaded", func(http.ResponseWriter, *http.Request) { loaded <- struct{}{} })
	r := &rig{t: t, home: harness.NewHome(t, harness.WithSpare, "TABWIRE_SESSION_ALLOW="+site.Addr())}
	r.home.Serve(t)
	client := r.home.MCP(t)
	var sessions, bare []sample
	for round := range 1 + b.repeats {
		awaitQuietMachine(t)
		sessions = append(sessions, r.measure("Ready", func() string {
			return r.callMCP(client, "browser.open", args{"url": site.URL("/")})
		}))
		client.Call("browser.close", nil)
		r.home.AwaitSpare(t, round+1)

		awaitQuietMachine(t)
		start := time.Now()
		browser := launchBare(t, filepath.Join(r.home.Temp, fmt.Sprint("bare", round)), site.URL("/bare"))
		select {
		case <-loaded:
		case <-time.After(harness.Patience):
			t.Fatal("the bare browser did not load its page")
		}
		bare = append(bare, sample{took: time.Since(start)})
		browser.Kill()
	}
	b.results.SessionStart = &SessionStart{SessionMS: costOf(sessions[1:]).MS, BareMS: costOf(bare[1:]).MS}
}
