package installer

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/protocol/endpoint"
)

func TestClientSetUpCarriesAnyPath(t *testing.T) {
	a := newAccount(t, linux)
	rapid.Check(t, func(t *rapid.T) {
		binary := "/" + rapid.StringOfN(rapid.RuneFrom([]rune(`a é'"\$&%;*~/ō`+"`")), 1, 12, -1).Draw(t, "path")
		lines := strings.Split(a.clientSetup(binary), "\n")
		_, command, _ := strings.Cut(lines[2], " -- ")
		words, err := exec.Command("sh", "-c", `printf '%s\n' `+command).Output()
		if err != nil || string(words) != binary+"\nmcp\n" {
			t.Fatalf("a shell reads %s as %q (%v)", command, words, err)
		}
		for line, top := range map[string]string{lines[8]: "mcpServers", lines[12]: "servers"} {
			var config map[string]map[string]struct{ Command string }
			if err := json.Unmarshal([]byte(line), &config); err != nil || config[top]["tabwire"].Command != binary {
				t.Fatalf("%s: %v", line, err)
			}
		}
	})
}

func TestAClientsFileGainsOneEntryAndIsThenAsItWas(t *testing.T) {
	a := newAccount(t, linux)
	path := filepath.Join(a.Home, ".cursor/mcp.json")
	for _, before := range []string{
		"{}", `{"mcpServers":{}}`, `{"z":1e3,"a":"\u00e9"}`,
		"\uFEFF{\r\n\t\"mcpServers\": { // mine\r\n\t\t\"other\": {\"command\": \"x\"}, /* last */\r\n\t},\r\n}\r\n",
		"// note\n{\n  \"mcpServers\": {\n    // none yet\n  }\n}\n",
	} {
		put(t, path, before)
		a.install(t, Options{Clients: []string{" Cursor"}})
		a.install(t, Options{Clients: []string{"cursor"}})
		after := read(t, path)
		if entry, err := a.entryIn(agentClients[3]); !entry.runsTabwire(registration{}) || entry.Command != a.binary || strings.Count(after, `"args"`) != 1 {
			t.Errorf("%q became %q: %v", before, after, err)
		}
		if json.Valid([]byte(before)) && !json.Valid([]byte(after)) {
			t.Errorf("%q is no longer JSON: %q", before, after)
		}
		wantText(t, read(t, filepath.Join(a.Home, ".cursor/skills/tabwire/SKILL.md")), "name: tabwire")
		if a.uninstall(t, false); read(t, path) != before || exists(filepath.Join(a.Home, ".cursor/skills")) {
			t.Errorf("%q ended as %q", before, read(t, path))
		}
	}
}

func TestAFileThatCannotTakeTheEntryIsLeftAlone(t *testing.T) {
	a := newAccount(t, linux)
	for _, text := range []string{`{"a":`, "[]", `{"mcpServers":[]}`, `{"mcpServers":{"tabwire":{"url":"http://localhost/"}}}`,
		`{"mcpServers":{"tabwire":{"command":"/opt/tabwire-with-my-settings.sh"}}}`} {
		path := put(t, filepath.Join(a.Home, ".cursor/mcp.json"), text)
		if _, err := a.Install(Options{Binary: a.binary, Clients: []string{"cursor"}}); err == nil || read(t, path) != text {
			t.Errorf("%s became %s: %v", text, read(t, path), err)
		}
	}
}

func TestAMovedBinaryIsFollowedAndTheUsersAdditionsStay(t *testing.T) {
	a := newAccount(t, macOS)
	kept := put(t, filepath.Join(a.Home, "dotfiles/mcp.json"), `{"servers":{"x":{},"tabwire":{"command":"tabwire","args":["mcp"],"env":{"A":"b"}}}}`)
	link := filepath.Join(a.BrowsersDir, "Code/User/mcp.json")
	must(t, os.MkdirAll(filepath.Dir(link), 0o700))
	must(t, os.Symlink(kept, link))
	a.install(t, Options{Browsers: []string{"chrome"}, Clients: []string{"VS Code"}})
	put(t, kept, strings.Replace(read(t, kept), "/tabwire", "/tabwire-old", 1))
	wantText(t, a.lastFinding(t).String(), "BROKEN  clients", "VS Code starts", "--client vscode")

	a.binary = put(t, filepath.Join(a.Home, "new/tabwire"), "#!/bin/sh\n")
	a.install(t, Options{})
	wantText(t, read(t, kept), a.binary+`","args":["mcp"],"env":{"A":"b"}`)
	_, err := a.RemoveClients([]string{"vscode"})
	if must(t, err); read(t, link) != `{"servers":{"x":{}}}` || !exists(a.receiptPath()) {
		t.Errorf("got %s", read(t, link))
	}
}

func TestAnEntryTakenFromAnyPlaceLeavesJSON(t *testing.T) {
	a := newAccount(t, linux)
	rapid.Check(t, func(r *rapid.T) {
		others := []string{`"a":{}`, `"b":1`}[:rapid.IntRange(0, 2).Draw(r, "others")]
		members := slices.Insert(others, rapid.IntRange(0, len(others)).Draw(r, "place"), `"tabwire":`+entryJSON("tabwire"))
		gap := rapid.SampledFrom([]string{"", " ", "\r\n  "})
		for i := range members {
			members[i] = gap.Draw(r, "before") + members[i] + gap.Draw(r, "after")
		}
		file, err := readSettings(put(t, filepath.Join(a.Home, "mcp.json"), `{"s":{`+strings.Join(members, ",")+"}}"))
		must(t, err)
		var left struct{ S map[string]any }
		if file.drop("s", false); json.Unmarshal(file.root.Pack(), &left) != nil || len(left.S) != len(members)-1 {
			r.Fatalf("got %s", file.root)
		}
	})
}

func TestCodexFollowsAMovedBinaryAndLosesNothing(t *testing.T) {
	a := newAccount(t, linux)
	t.Setenv("PATH", t.TempDir()) // As in a shell that has not loaded the user's Node.
	const text = "# command = 'x'\r\n[mcp_servers.a]\r\ncommand = 'tabwire'\r\n[mcp_servers.tabwire]\r\n" +
		"command = 'tabwire' # mine\r\nargs = ['mcp']\r\ndefault_tools_approval_mode = 'approve'\r\n"
	path := put(t, filepath.Join(a.Home, ".codex/config.toml"), text)
	a.install(t, Options{Browsers: []string{"chrome"}, Clients: []string{"codex"}})
	a.binary = put(t, filepath.Join(a.Home, "new/tw"), "#!/bin/sh\n")
	a.install(t, Options{})
	if got := read(t, path); got != strings.Replace(text, "'tabwire' #", `"`+a.binary+`" #`, 1) {
		t.Errorf("got %q", got)
	}
	wantText(t, strings.Join(a.uninstall(t, false).Notes, " "), "codex mcp remove tabwire")

	put(t, path, "[mcp_servers")
	if _, err := a.Install(Options{Binary: a.binary, Clients: []string{"codex"}}); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyASkillAsTabwireWroteItIsReplacedOrRemoved(t *testing.T) {
	a := newAccount(t, linux)
	path, current := filepath.Join(a.Home, ".cursor/skills/tabwire/SKILL.md"), Skill
	t.Cleanup(func() { Skill = current })
	Skill = "an earlier release's"
	a.install(t, Options{Clients: []string{"cursor"}})
	Skill = current
	if a.install(t, Options{}); read(t, path) != Skill {
		t.Errorf("got %q", read(t, path))
	}
	put(t, path, "mine")
	a.install(t, Options{Clients: []string{"cursor"}})
	wantText(t, strings.Join(a.uninstall(t, false).Notes, " "), "Kept your own "+path)
	if _, err := a.RemoveClients([]string{"cursor"}); err != nil || read(t, path) != "mine" || exists(a.receiptPath()) {
		t.Errorf("got %q, %v", read(t, path), err)
	}
}

func TestClaudeDesktopOnWindowsGetsAFolderThatItSharesWithAllThatWasStored(t *testing.T) {
	a := newAccount(t, windows)
	private := put(t, filepath.Join(a.BrowsersDir, "Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json"), "{}")
	put(t, filepath.Join(a.BrowsersDir, "tabwire/records/s1/record.json"), "kept")
	socket := a.Socket
	a.Paths = endpoint.For(windows, a.Home)
	a.Socket = socket
	a.install(t, Options{Browsers: []string{"edge"}})
	stored := tree(t, filepath.Join(a.BrowsersDir, "tabwire"))

	must(t, a.ShareWithPackagedApps(t.Context(), []string{"claude-desktop"}))
	a.install(t, Options{Clients: []string{"claude-desktop"}})
	moved := endpoint.For(windows, a.Home)
	now := tree(t, moved.Data)
	if moved.Data != filepath.Join(a.Home, ".tabwire") || slices.ContainsFunc(stored, func(name string) bool { return !slices.Contains(now, name) }) {
		t.Errorf("%s holds %q, of %q", moved.Data, now, stored)
	}
	wantText(t, a.keys[`Software\Microsoft\Edge\NativeMessagingHosts\dev.tabwire.host`], moved.Data)
	wantText(t, read(t, private), `"tabwire"`)
}

func TestTheSkillsHeaderIsWithinItsFormatsLimits(t *testing.T) {
	if !regexp.MustCompile(`^---\nname: tabwire\ndescription: [^\n:#]{100,1000}\n---\n`).MatchString(Skill) {
		t.Errorf("got %.200s", Skill)
	}
}
