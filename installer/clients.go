package installer

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// serverName is what every client calls Tabwire.
const serverName = "tabwire"

// agentClient is one row of the table of MCP clients.
type agentClient struct {
	id, name string
	// add and remove are the client's own commands, if it has them. The server's command line follows add.
	add, remove string
	// settings is its file. If that is JSON, list is the member that holds the servers.
	settings func(m *Machine) string
	list     string
	// skills is the folder of the client's skills, if it reads any.
	skills func(m *Machine) string
}

var agentClients = []agentClient{
	{
		id: "claude-code", name: "Claude Code", list: "mcpServers",
		add: "claude mcp add --scope user tabwire --", remove: "claude mcp remove --scope user tabwire",
		settings: movable("CLAUDE_CONFIG_DIR", "", ".claude.json"), skills: movable("CLAUDE_CONFIG_DIR", ".claude", "skills"),
	},
	{
		id: "codex", name: "Codex",
		add: "codex mcp add tabwire --", remove: "codex mcp remove tabwire",
		settings: movable("CODEX_HOME", ".codex", "config.toml"), skills: inHome(".agents/skills"),
	},
	{
		// Its own command writes the other servers back with their $VARIABLES filled in, secrets included.
		id: "gemini", name: "Gemini CLI", list: "mcpServers",
		settings: movable("GEMINI_CLI_HOME", "", ".gemini/settings.json"), skills: movable("GEMINI_CLI_HOME", "", ".gemini/skills"),
	},
	{id: "cursor", name: "Cursor", list: "mcpServers", settings: inHome(".cursor/mcp.json"), skills: inHome(".cursor/skills")},
	{id: claudeDesktop, name: "Claude Desktop", list: "mcpServers", settings: (*Machine).claudeDesktopSettings},
	{
		id: "vscode", name: "VS Code", list: "servers", skills: inHome(".copilot/skills"),
		settings: func(m *Machine) string { return filepath.Join(m.appsDir(), "Code", "User", "mcp.json") },
	},
}

func (c agentClient) readsTOML() bool { return c.list == "" }

const claudeDesktop = "claude-desktop"

func inHome(path string) func(*Machine) string {
	return func(m *Machine) string { return filepath.Join(m.Home, path) }
}

// movable is a path below the folder that a variable names, or else below the usual one in the home folder.
func movable(variable, usual, path string) func(*Machine) string {
	return func(m *Machine) string {
		if dir := m.Getenv(variable); dir != "" {
			return filepath.Join(dir, path)
		}
		return filepath.Join(m.Home, usual, path)
	}
}

// appsDir is where desktop applications keep their settings.
func (m *Machine) appsDir() string {
	if m.OS == windows {
		return filepath.Join(m.Home, "AppData", "Roaming")
	}
	return m.BrowsersDir
}

// claudeDesktopSettings prefers the packaged app's private copy, which hides the usual file from it.
func (m *Machine) claudeDesktopSettings() string {
	const file = "Claude/claude_desktop_config.json"
	if private, _ := fs.Glob(os.DirFS(m.BrowsersDir), "Packages/Claude_*/LocalCache/Roaming/"+file); len(private) > 0 {
		return filepath.Join(m.BrowsersDir, private[0])
	}
	return filepath.Join(m.appsDir(), file)
}

// ClientNames lists what --client accepts.
func ClientNames() []string {
	names := make([]string, len(agentClients))
	for i, c := range agentClients {
		names[i] = c.id
	}
	return names
}

func clientNamed(name string) (agentClient, error) {
	spelt := strings.Join(strings.Fields(strings.ToLower(name)), "-")
	i := slices.IndexFunc(agentClients, func(c agentClient) bool {
		return spelt == c.id || spelt == strings.ReplaceAll(strings.ToLower(c.name), " ", "-")
	})
	if i < 0 {
		return agentClient{}, fmt.Errorf("unknown client %q; choose from %s", name, strings.Join(ClientNames(), ", "))
	}
	return agentClients[i], nil
}

// clientSetup says how to add the MCP server to each client by hand. It uses
// the binary's full path, since desktop programs do not have the shell's PATH.
func (m *Machine) clientSetup(binary string) string {
	text := fmt.Sprintf("  Run `tabwire install --client NAME`, with %s. Or by hand:\n", strings.Join(ClientNames(), ", "))
	for _, c := range agentClients {
		if c.add != "" {
			text += fmt.Sprintf("  %s\n    %s %s mcp\n", c.name, c.add, shellWord(m.OS, binary))
		} else {
			text += fmt.Sprintf("  %s, in %s\n    {%q: {%q: %s}}\n", c.name, c.settings(m), c.list, serverName, entryJSON(binary))
		}
	}
	return text
}

var plainWord = regexp.MustCompile(`^[\w/.:@+-]+$`)

func shellWord(system, word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case system == windows:
		return `"` + word + `"`
	default:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
}
