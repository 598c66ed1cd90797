package mask

import (
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func knowing(passwords ...string) *Masker { return new(Masker).With(passwords...) }

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func TestSpellingsOfBrowsersAndServers(t *testing.T) {
	m := knowing(`s3 c"r/é&t😀`)
	for _, spelling := range []string{
		`s3 c"r/é&t😀`,
		`s3+c%22r%2F%C3%A9%26t%F0%9F%98%80`,
		`s3%20c%22r/%c3%a9&t%f0%9f%98%80`,
		`s3 c\"r\/\u00e9\u0026t\ud83d\ude00`,
		`s3 c&quot;r&#x2F;&#233;&amp;t😀`,
		`s3%2Bc%2522r%252F%25C3%25A9%2526t%25F0%259F%2598%2580`,
		`s3+c%22r%2F%E9%26t%26%23128512%3B`,
		`s3 c\\\"r/é&t😀`,
	} {
		if got := m.Search("<" + spelling + ">"); got != "<(hidden)>" {
			t.Errorf("%s became %s", spelling, got)
		}
	}
}

func TestAnyPasswordIsFoundThroughTwoEncodings(t *testing.T) {
	encoder := rapid.SampledFrom([]func(string) string{func(s string) string { return s }, url.QueryEscape, inJSON})
	first := rapid.OneOf(encoder, rapid.Just(html.EscapeString), rapid.Just(url.PathEscape))
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringOfN(rapid.RuneFrom([]rune(`ab25%\"'&+ /<é😀`)), policy.MinSearched, 24, -1).Draw(t, "password")
		spelling := encoder.Draw(t, "second")(first.Draw(t, "first")(secret))
		if got := knowing(secret).Search("x=" + spelling + "|y"); !strings.HasPrefix(got, "x=(hidden)") ||
			strings.ReplaceAll(got, "(hidden)", "") != "x=|y" {
			t.Fatalf("%q became %q", spelling, got)
		}
	})
}

func TestBodies(t *testing.T) {
	m := knowing("hunter2", "ab")
	for body, want := range map[string]string{
		`user=ada&x=hunter2&y=ab&z=abc`:       `user=ada&x=(hidden)&y=(hidden)&z=abc`,
		`user=ada&user%5Bpassword%5D=unknown`: `user=ada&user%5Bpassword%5D=(hidden)`,
		`{"n": 1, "pin": 1234, "a": {"access_token":"x\"y", "v": "ab"}}`: `{"n": 1, "pin": "(hidden)", ` +
			`"a": {"access_token":"(hidden)", "v": "(hidden)"}}`,
		"--b\r\nContent-Disposition: form-data; name=\"pwd\"\r\n\r\nunknown\r\n" +
			"--b\r\nContent-Disposition: form-data; name=\"user\"\r\n\r\nada\r\n--b--": "--b\r\nContent-Disposition: " +
			"form-data; name=\"pwd\"\r\n\r\n(hidden)\r\n--b\r\nContent-Disposition: form-data; name=\"user\"\r\n\r\nada\r\n--b--",
		`data: {"token" : "t", "note": "a: b"}`:             `data: {"token" : "(hidden)", "note": "a: b"}`,
		`see https://ada:pw@a.test/?token=t&q=tea about it`: `see https://(hidden)@a.test/?token=(hidden)&q=tea about it`,
	} {
		if got := m.Body(body); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestHeaders(t *testing.T) {
	m := knowing("hunter2")
	for _, c := range [][3]string{
		{"Authorization", "Basic YTpi", "(hidden)"},
		{"Proxy-Authorization", "Basic YTpi", "(hidden)"},
		{"set-cookie", "a=b", "(hidden)"},
		{"X-Api-Key", "k", "(hidden)"},
		{"X-CSRF", "k", "(hidden)"},
		{"Referer", "https://a.test/?p=hunter2", "https://a.test/?p=(hidden)"},
		{"Location", "/next?token=t", "/next?token=(hidden)"},
		{"Access-Control-Allow-Credentials", "true", "true"},
	} {
		if got := m.Header(c[0], c[1]); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestOverlappingPasswordsLeaveNoPiece(t *testing.T) {
	if got := knowing("hunt", "hunter2", "r2d2").Search("a hunter2d2 b"); got != "a (hidden) b" {
		t.Errorf("got %q", got)
	}
}

func FuzzMaskedJSONHoldsNoPassword(f *testing.F) {
	f.Add(`pa"ss\word`, "text")
	f.Fuzz(func(t *testing.T, secret, other string) {
		secret = "Zq9!" + strings.ToValidUTF8(secret, "")
		body, _ := json.Marshal(map[string]string{"a": other, "b": secret})
		if masked := knowing(secret).Body(string(body)); strings.Contains(masked, inJSON(secret)) {
			t.Fatalf("%s became %s", body, masked)
		}
	})
}
