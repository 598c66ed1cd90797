package clients

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// client is a real one, with no more set up than a model and a key.
type client struct {
	id, name, program string
	// settings is the client's file, which starts as what own gives.
	settings string
	own      func(modelURL string) string
	env      func(modelURL string) []string
	// ask runs it once, with Tabwire's tools approved as a person would when asked.
	ask string
}

var realClients = []client{
	{
		id: "claude-code", name: "Claude Code", program: "claude", settings: ".claude.json",
		own: func(string) string { return `{"mine": "kept"}` },
		env: func(url string) []string {
			return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=scripted", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
		},
		ask: `claude -p "Order tea" --allowedTools mcp__tabwire`,
	},
	{
		id: "codex", name: "Codex", program: "codex", settings: ".codex/config.toml",
		own: func(url string) string {
			return fmt.Sprintf("# kept\nmodel = \"scripted\"\nmodel_provider = \"own\"\ncheck_for_update_on_startup = false\n"+
				"[analytics]\nenabled = false\n[features]\nplugins = false\n"+
				"[model_providers.own]\nname = \"own\"\nbase_url = %q\nwire_api = \"responses\"\n", url+"/v1")
		},
		env: func(string) []string { return nil },
		ask: `codex exec --skip-git-repo-check -c 'mcp_servers.tabwire.default_tools_approval_mode="approve"' "Order tea"`,
	},
	{
		id: "gemini", name: "Gemini CLI", program: "gemini", settings: ".gemini/settings.json",
		own: func(string) string {
			return "// kept\n" + `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "model": {"name": "gemini-2.5-flash"},
				"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`
		},
		env: func(url string) []string {
			return []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=scripted", "GEMINI_CLI_TRUST_WORKSPACE=true"}
		},
		ask: `gemini -p "Order tea" --allowed-mcp-server-names tabwire`,
	},
}

// newHome has the usual socket, since clients pass no variable on to their servers.
func (c client) newHome(t *testing.T, m *model, env ...string) *harness.Home {
	home := harness.NewHome(t, append(append(offline(t), c.env(m.url)...), env...)...)
	harness.WriteFile(t, filepath.Join(home.Dir, ".config/tabwire/env"), "TABWIRE_SOCKET="+home.Socket)
	harness.WriteFile(t, filepath.Join(home.Dir, c.settings), c.own(m.url))
	return home
}

// shop's own record of its orders is the judge.
type shop struct {
	*harness.Site
	mu     sync.Mutex
	orders []string
}

func serveShop(t *testing.T) *shop {
	s := &shop{Site: harness.Serve(t, harness.Pages{
		"/": `<form method=post action=/order><label>Item <input name=item></label><button>Order</button></form>`,
	})}
	s.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.orders = append(s.orders, r.FormValue("item"))
		_, _ = io.WriteString(w, "<!doctype html><title>Receipt 4711</title><h1>Thank you</h1>")
	})
	return s
}

func (s *shop) wantOneOrder(t *testing.T) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.orders) != 1 || s.orders[0] != "Tea" {
		t.Errorf("the shop has the orders %q", s.orders)
	}
}

var orderTea = harness.Args{"ops": []harness.Args{harness.Type("[name=item]", "Tea"), harness.Click("text=Order")}}

func TestEachClientDoesAJobOnceSetUpAsInstallPrints(t *testing.T) {
	for _, c := range realClients {
		t.Run(c.id, func(t *testing.T) {
			shop := serveShop(t)
			model := serveModel(t, call{"browser_navigate", harness.Args{"url": shop.URL("/"), "new_tab": true}},
				call{"browser_act", orderTea}, call{"browser_screenshot", harness.Args{}})
			home := c.newHome(t, model)
			printed := home.CLI(t, "install", "--no-service").Stdout
			if way := regexp.MustCompile(c.name + `(?:, in (.+))?\n\s+(.+)`).FindStringSubmatch(printed); way[1] == "" {
				shell(t, home, way[2])
			} else {
				harness.WriteFile(t, way[1], strings.Replace(c.own(model.url), "{", strings.TrimSuffix(way[2], "}")+",", 1))
			}
			home.Serve(t)
			home.Launch(t, harness.Options{})
			home.AwaitBrowsers(t, 1)

			shell(t, home, c.ask).Has(lastWords)
			shop.wantOneOrder(t)
			for _, part := range []string{"Receipt 4711", "image/jpeg", "/9j/"} {
				if !strings.Contains(model.lastHeard(), part) {
					t.Errorf("the model never got %q", part)
				}
			}
		})
	}
}

// keyedServer opens settings with a server whose secret must stay a variable.
const keyedServer = `{"mcpServers": {"other": {"command": "true", "env": {"KEY": "$GEMINI_API_KEY"}}},`

func TestEachClientIsSetUpAndLeftAgainByOneCommand(t *testing.T) {
	for _, c := range realClients {
		t.Run(c.id, func(t *testing.T) {
			model := serveModel(t, call{"browser_status", harness.Args{}})
			home := c.newHome(t, model)
			tabwire := func(words string) harness.Reply {
				return harness.TextReply(t, home.CLI(t, strings.Fields(words)...).Stdout)
			}
			settings := func() harness.Reply {
				return harness.TextReply(t, string(must.Get(os.ReadFile(filepath.Join(home.Dir, c.settings)))))
			}
			if c.id == "gemini" {
				harness.WriteFile(t, filepath.Join(home.Dir, c.settings), strings.Replace(c.own(model.url), "{", keyedServer, 1))
			}
			tabwire("install --no-service --client " + c.id).Has(c.name + " has Tabwire")
			settings().Has(harness.Binary(t), "kept")
			shell(t, home, c.ask).Has(lastWords)
			// The service's own words, and the skill among the client's.
			harness.TextReply(t, model.lastHeard()).Has("service 0.").Matches(`- tabwire: |<name>tabwire`)

			home.CLI(t, "service", "stop")
			tabwire("doctor").Matches(`ok +clients +registered with ` + c.name)
			tabwire("uninstall").Has("the server in "+c.name, "SKILL.md")
			settings().Has("kept").Lacks(harness.Binary(t), `"KEY": "scripted"`)
		})
	}
}

func TestEachClientIsAFlowsAgentByTheManualsLine(t *testing.T) {
	manual := string(must.Get(os.ReadFile(filepath.Join(harness.Root(t), "docs/flows.md"))))
	for _, c := range realClients {
		t.Run(c.id, func(t *testing.T) {
			line := regexp.MustCompile(`(?m)^TABWIRE_AGENT_COMMAND='(.*\b` + c.program + ` .*)'$`).FindStringSubmatch(manual)[1]
			shop := serveShop(t)
			home := c.newHome(t, serveModel(t, call{"browser__act", orderTea}), "TABWIRE_AGENT_COMMAND="+line, "TABWIRE_SESSION_ALLOW="+shop.Addr())
			if c.id == "gemini" {
				home.CLI(t, "install", "--no-service", "--client", c.id)
			}
			flow := harness.WriteFile(t, filepath.Join(home.Work, "order.yaml"), fmt.Sprintf(`steps:
  - {tool: browser.open, with: {url: %q}}
  - {prompt: Order tea, tools: [browser.*]}
  - {tool: browser.wait, with: {text: Thank you}}`, shop.URL("/")))
			if exit := home.CLI(t, "run", flow); exit.Code != 0 {
				t.Errorf("the flow ended with %d", exit.Code)
			}
			shop.wantOneOrder(t)
		})
	}
}
