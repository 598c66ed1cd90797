package mask

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:p@ss@a.example/x@y":                  "https://(hidden)@a.example/x@y",
		"a.example/?q=tea&api_key=1&keyword=2&zipcode=3": "a.example/?q=tea&api_key=(hidden)&keyword=2&zipcode=3",
		"https://a.example/cb#access_token=1&state=2":    "https://a.example/cb#access_token=(hidden)&state=2",
		"https://a.example/?user%5Bpass%5D=1":            "https://a.example/?user%5Bpass%5D=(hidden)",
		"https://a.example/?next=/in?pwd=1":              "https://a.example/?next=/in?pwd=(hidden)",
		"https://a.example/?to=ada@example.com&pass=":    "https://a.example/?to=ada@example.com&pass=",
	} {
		if got := knowing().URL(address); got != want {
			t.Errorf("Credentials(%s) = %s, want %s", address, got, want)
		}
	}
}

func TestAnyPasswordInAURLIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.String().Draw(t, "before") + "ZQZQ" + rapid.String().Draw(t, "after")
		address := url.URL{Scheme: "https", Host: "a.example", Path: "/", User: url.UserPassword("me", password)}
		address.RawQuery = url.Values{"a": {rapid.StringN(0, 3, -1).Draw(t, "other")}, "password": {password}}.Encode()
		if masked := knowing().URL(address.String()); strings.Contains(masked, "ZQZQ") || !strings.Contains(masked, "@a.example/?a=") {
			t.Fatal(masked)
		}
	})
}

func FuzzCredentials(f *testing.F) {
	f.Add("https://me:pw@a.example/?next=/in?pwd=1#token=2")
	f.Fuzz(func(t *testing.T, address string) {
		if masked := knowing().URL(address); masked != address && !strings.Contains(masked, Hidden) {
			t.Errorf("%q changed to %q with nothing hidden", address, masked)
		}
	})
}
