package profiles

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"tabwire/host/internal/must"
	"tabwire/protocol/endpoint"
)

const sample = `{
  "cookies": [
    {"name": "sid", "value": "s3cret", "domain": ".shop.test", "path": "/", "expires": -1, "httpOnly": true, "secure": true, "sameSite": "Lax"}
  ],
  "origins": [{"origin": "https://shop.test", "localStorage": [{"name": "half", "value": "\ud83d"}]}]
}
`

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	want, _, err := Import([]byte(sample), time.Now())
	must.Pass(t, err)
	if exported := string(must.Get(Export(want))); !strings.Contains(exported, `\ud83d`) || !strings.Contains(exported, "s3cret") {
		t.Fatalf("it exports as %s", exported)
	}
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":       must.Get(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)),
		"letter case":  strings.NewReplacer("Lax", "lax", "shop", "Shop", "cookies", "Cookies").Replace(sample),
		"an address":   strings.Replace(sample, "https://shop.test", " https://shop.test:443/cart", 1),
		"no defaults":  strings.Replace(sample, `"path": "/", "expires": -1,`, "", 1),
	} {
		if got, notes, err := Import([]byte(text), time.Now()); err != nil || notes != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v, %v", name, got, notes, err)
		}
	}
}

func TestAWrongFileIsRefusedWithoutQuotingASecret(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "not JSON",
		sample[:80]:             "line 3 is not JSON",
		`{"name": "s3cret"}`:    "no storageState",
		`[{"value": "s3cret"}]`: "no storageState",
		strings.Replace(sample, "-1", `"s3cret"`, 1):            "expires has the wrong type",
		strings.Replace(sample, ".shop.test", "", 1):            `cookie 1 needs a "domain"`,
		strings.Replace(sample, "value", "val", 1):              `needs a "name" and a "value"`,
		strings.Replace(sample, "Lax", "Loose", 1):              "Strict, Lax or None",
		strings.Replace(sample, "https://", "file://", 1):       "origin 1",
		strings.Replace(sample, `"\ud83d"`, `["s3cret"]`, 1):    "localStorage",
		strings.Replace(sample, "localStorage", "indexedDB", 1): "indexedDB",
	} {
		if _, _, err := Import([]byte(text), time.Now()); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestWhatAnImportLeavesOutIsNoted(t *testing.T) {
	text := strings.NewReplacer("-1", "1000", `"localStorage"`, `"opfs": [{}], "localStorage"`, `"origins"`, `"credentials": [{}], "origins"`).Replace(sample)
	if state, notes, err := Import([]byte(text), time.Now()); err != nil || len(state.Cookies) != 0 || len(notes) != 3 {
		t.Errorf("got %+v, %q, %v", state, notes, err)
	}
}

func TestAnExportImportsAsItWas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		host := rapid.StringMatching(`[a-z]{1,8}\.test`).Draw(t, "host")
		items, _ := json.Marshal([]map[string]string{{"name": rapid.String().Draw(t, "name"), "value": rapid.String().Draw(t, "item")}})
		want := State{
			Cookies: []Cookie{{
				Name: rapid.String().Draw(t, "cookie"), Value: rapid.String().Draw(t, "value"), Domain: host, Path: "/", SameSite: "None",
				Expires: rapid.OneOf(rapid.Just[float64](NoExpiry), rapid.Float64Range(1, 1e10)).Draw(t, "expires"),
			}},
			Origins: []Origin{{Origin: "http://" + host + ":8080", LocalStorage: items}},
		}
		if got, _, err := Import(must.Get(Export(want)), time.Unix(0, 0)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v, want %+v", got, err, want)
		}
	})
}

func TestANameStaysInItsFolder(t *testing.T) {
	store := For(endpoint.Paths{Data: t.TempDir()}, "")
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[aA./\\: ]{0,8}`)).Draw(t, "name")
		name, err := ParseName(text)
		if err != nil {
			return
		}
		if again, _ := ParseName(string(name)); again != name || filepath.Dir(store.path(name, fileSuffix)) != store.dir {
			t.Fatalf("%q is %q, then %q, in %s", text, name, again, store.path(name, fileSuffix))
		}
	})
}

func TestOneHolderAtATimeAndNoDraftOutlastsIt(t *testing.T) {
	store := For(endpoint.Paths{Data: t.TempDir()}, "")
	held := must.Get(store.Hold(t.Context(), "work"))
	must.Pass(t, held.Write(State{}))
	draft := store.path("work", fileSuffix+"123")
	must.Pass(t, os.WriteFile(draft, nil, 0o600))
	if _, err := store.Hold(t.Context(), "work"); !errors.Is(err, ErrInUse) {
		t.Errorf("a second holder got %v", err)
	}
	held.Release()
	must.Get(store.Hold(t.Context(), "work")).Release()
	if _, err := os.Stat(draft); err == nil || !reflect.DeepEqual(must.Get(store.Names()), []Name{"work"}) {
		t.Errorf("the draft: %v; the names: %v", err, must.Get(store.Names()))
	}
}
