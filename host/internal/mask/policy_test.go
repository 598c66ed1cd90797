package mask

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"net/url"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/host/internal/must"
	"tabwire/protocol"
)

// The extension's shared/mask.test.ts runs the same file. A case with no Want must stay as it is.
func TestTheSharedVectors(t *testing.T) {
	var groups map[string][]struct {
		As, Text, Want string
		Known          []string
	}
	must.Pass(t, json.Unmarshal(must.Get(os.ReadFile("../../../protocol/testdata/masking.json")), &groups))
	for group, cases := range groups {
		for _, c := range cases {
			m, want := knowing(c.Known...), cmp.Or(c.Want, c.Text)
			hide := map[string]func(string) string{"known": m.Search, "unusual": m.Unusual, "prose": m.Text, "data": m.Body, "address": m.URL}[c.As]
			if got := hide(c.Text); got != want {
				t.Errorf("%s, as %s:\ngot  %q\nwant %q", group, c.As, got, want)
			}
			if again := hide(want); again != want {
				t.Errorf("%s: masking %q again gave %q", group, want, again)
			}
		}
	}
}

var (
	holders = []func(name, value string) string{
		func(name, value string) string { return fmt.Sprintf(`{"%s":"%s","n":"kept"}`, name, inJSON(value)) },
		func(name, value string) string {
			return fmt.Sprintf(`{"%s": ["%s"], "n": "kept"}`, name, inJSON(value))
		},
		func(name, value string) string {
			return fmt.Sprintf(`{"%s":{"v":"%s"},"n":"kept"}`, name, inJSON(value))
		},
		func(name, value string) string { return name + "=" + url.QueryEscape(value) + "&n=kept" },
		func(name, value string) string {
			return "https://a.test/?" + name + "=" + url.QueryEscape(value) + "&n=kept"
		},
	}
	inAttribute = func(name, value string) string { return `<p ` + name + `="` + html.EscapeString(value) + `">` }
)

func TestASecretIsFoundHoweverItIsNested(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := "Zq9" + rapid.StringOfN(rapid.RuneFrom([]rune(`ab25%\"'&+= /<]}é😀`)), 0, 12, -1).Draw(t, "secret") + "Kv7"
		m, name := knowing(), rapid.SampledFrom([]string{"", "token", "userPwd", "otpCode", "PHPSESSID"}).Draw(t, "name")
		if name == "" {
			m, name = knowing(secret), "x"
		}
		text := rapid.SampledFrom(holders).Draw(t, "holder")(name, secret)
		for _, wrap := range rapid.SliceOfN(rapid.SampledFrom(append(holders, inAttribute)), 0, policy.Depth-1).Draw(t, "wrappers") {
			text = wrap("data", text)
		}
		got := m.Body(text)
		intact := json.Valid([]byte(text)) == json.Valid([]byte(got)) && strings.Count(got, "kept") == strings.Count(text, "kept")
		// Under mixed escapes, a secret's own quotes and escapes can leave its end in doubt, and then more is hidden.
		if strings.Contains(got, "Zq9") || strings.Contains(got, "Kv7") || !intact && !strings.ContainsAny(secret, `"\%`) {
			t.Fatalf("%s\nbecame\n%s", text, got)
		}
	})
}

func TestAPasswordIsFollowedKeyByKey(t *testing.T) {
	var m Masker
	m.Follow(protocol.Op{Op: "type", Text: new("ada\tZq")}, true)
	for _, key := range []string{"9", "x", "Backspace", "Space", "Shift+k", "7"} {
		m.Follow(protocol.Op{Op: "key", Key: key}, key != "Backspace")
	}
	if got := m.URL("/Zq9%20K7/?a=Zq9+K7&b=7"); got != "/(hidden)/?a=(hidden)&b=7" {
		t.Errorf("got %s", got)
	}
}

func TestTextGivenAsAKeyIsHiddenAndAKeysNameIsNot(t *testing.T) {
	for key, hidden := range map[string]bool{
		"hunter2": true, "Open-sesame!": true, "open sesame": true, "Enter": false, "Mod+Shift+ArrowLeft": false, "F12": false, "Control++": false,
	} {
		args, wary := new(Masker).Op(protocol.Op{Op: "key", Key: key}, protocol.Step{})
		if said := wary.Text("no such key: " + key); (args["key"] == Hidden) != hidden || strings.Contains(said, key) == hidden {
			t.Errorf("%s: got %v and %s", key, args, said)
		}
	}
}

// TestMain seeds the properties. -rapid.seed=0 makes them random.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "13")
	m.Run()
}
