package installer

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

const fuzzedBinary = `C:\Program Files\é "a"\tabwire`

func fileWith(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// FuzzClientSettings holds that an entry that was added is found, and that taking it out leaves the user's own bytes.
func FuzzClientSettings(f *testing.F) {
	for _, seed := range []string{
		"{}", "\uFEFF{\r\n  // mine\r\n  \"servers\": {\r\n    \"a\": 1, /* b */\r\n  }\r\n}", `{"a":[1],"servers":{ }}`,
		`{"servers":{"a":1 ,"tabwire":{"command":"x"}}}`, `{"servers":[]}`,
	} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "settings.json")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := readSettings(fileWith(t, path, text))
		if err != nil {
			return
		}
		reread := func() []byte {
			packed := file.root.Pack()
			if file, err = readSettings(fileWith(t, path, string(packed))); err != nil {
				t.Fatalf("%s: %v", packed, err)
			}
			return packed
		}
		if file.entry("servers") != nil {
			file.drop("servers", false)
			reread()
			return
		}
		before := reread()
		madeList, err := file.insert("servers", fuzzedBinary)
		if err != nil {
			return
		}
		added := reread()
		if entry := file.entry("servers"); entry == nil || entry.Command != fuzzedBinary {
			t.Fatalf("%s has %v", added, entry)
		}
		if file.drop("servers", madeList); !bytes.Equal(file.root.Pack(), before) {
			t.Fatalf("%q became %q", before, file.root.Pack())
		}
	})
}

// FuzzClientTOML holds that nothing but the entry's command changes.
func FuzzClientTOML(f *testing.F) {
	f.Add("# command = 'a'\n[mcp_servers.other]\ncommand = \"b\"\n[mcp_servers.tabwire]\n'command' = 'c' # d\nargs = [\"mcp\"]\n")
	f.Add(`mcp_servers = { tabwire = { command = "a\"" }, note = "command = 'b'" }`)
	path := filepath.Join(f.TempDir(), "config.toml")
	f.Fuzz(func(t *testing.T, text string) {
		var before, after map[string]any
		if entry, _ := entryInTOML([]byte(text)); entry == nil || strings.Contains(text, "nan") || pointTOML(fileWith(t, path, text), fuzzedBinary) != nil {
			return
		}
		_, _ = toml.Decode(text, &before)
		if _, err := toml.DecodeFile(path, &after); err != nil {
			t.Fatal(err)
		}
		if got := changed(before, after); len(got) != 1 || !strings.EqualFold(got[0], "mcp_servers.tabwire.command") {
			t.Fatalf("%q changed", got)
		}
	})
}

func changed(before, after map[string]any) (names []string) {
	for name, value := range before {
		inner, isTable := value.(map[string]any)
		if other, stillIs := after[name].(map[string]any); isTable && stillIs {
			for _, rest := range changed(inner, other) {
				names = append(names, name+"."+rest)
			}
		} else if !reflect.DeepEqual(value, after[name]) {
			names = append(names, name)
		}
	}
	return names
}

// FuzzFirefoxFiles holds that line ends change nothing in a list of profiles, and that no comment sets a preference.
func FuzzFirefoxFiles(f *testing.F) {
	f.Add("[Profile0]\nIsRelative = 1\nPath=a=b\n")
	f.Add(`user_pref("a.b", false); /* user_pref('a.b', 1) */ user_pref("c", "\"")`)
	profile := firefoxProfile(f.TempDir())
	f.Fuzz(func(t *testing.T, text string) {
		if got, want := parseINI(strings.ReplaceAll(text, "\n", "\r\n")), parseINI(text); !reflect.DeepEqual(got, want) {
			t.Fatalf("with CRLF, %q became %q", want, got)
		}
		fileWith(t, profile.file("prefs.js"), "user_pref(\"a.b\", true);\n// "+strings.ReplaceAll(text, "\n", "\n# "))
		if got := profile.preference("a.b"); got != "true" {
			t.Fatalf("the preference is %q", got)
		}
	})
}
