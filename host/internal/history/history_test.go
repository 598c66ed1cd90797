package history

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tabwire/host/internal/must"
)

func open(t *testing.T, dir string) *Log {
	t.Helper()
	log, err := Open(dir)
	must.Pass(t, err)
	t.Cleanup(func() { _ = log.Close() })
	return log
}

func read(t *testing.T, dir string, filter Filter) []Entry {
	t.Helper()
	entries, err := Read(dir, filter)
	must.Pass(t, err)
	return entries
}

func TestAddressesKeepOnlySiteAndPath(t *testing.T) {
	var typed typedTexts
	typed.add([]string{"Red Shoes", "a/b/c", "ok"})
	for address, want := range map[string]string{
		"https://ada:pw@shop.test:8443/books/42?q=x#access_token=y":  "https://shop.test:8443/books/42",
		"https://a.test/reset/9f86d081884c7d659a2feaa0/confirm":      "https://a.test/reset/…/confirm",
		"https://a.test/s/123e4567-e89b-12d3-a456-426614174000":      "https://a.test/s/…",
		"https://a.test/d/BxiMVsXRAnFMdKvBdBZjgmUUqptlbs":            "https://a.test/d/…",
		"https://a.test/cart;jsessionid=1":                           "https://a.test/cart",
		"https://a.test/2026/internationalization-of-long-addresses": "https://a.test/2026/internationalization-of-long-addresses",
		"https://a.test/search/red%20shoes/2":                        "https://a.test/search/…/2",
		"https://a.test/tag/RED-SHOES":                               "https://a.test/tag/…",
		"https://a.test/find/a%2Fb%2Fc":                              "https://a.test/…",
		"data:text/html,secret":                                      "…",
		"ada:pw@a.test/?q":                                           "…",
		"about:blank":                                                "about:blank",
	} {
		if got := typed.cleanURL(address); got != want {
			t.Errorf("%s became %s, want %s", address, got, want)
		}
	}
}

func TestTypedTextNeverComesBackThroughAPage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "zq" + rapid.StringOfN(rapid.RuneFrom([]rune(`aB9é "/+-%?#;\`)), 0, 40, -1).Draw(t, "text") + "xj"
		var typed typedTexts
		typed.add([]string{text})
		for _, kept := range []string{
			typed.cleanLabel(fmt.Sprintf("e7 %q", "Search for "+text)),
			typed.cleanURL("https://a.test/s/" + url.PathEscape(text) + "?q=" + url.QueryEscape(text)),
			typed.cleanURL("https://a.test/s/" + url.QueryEscape(text)),
		} {
			if strings.Contains(kept, "zq") {
				t.Fatalf("kept %s", kept)
			}
		}
	})
}

func TestAnEntryReadsAsOneCallWhateverItsLabels(t *testing.T) {
	dir := t.TempDir()
	log := open(t, dir)
	must.Pass(t, log.Append(Entry{Run: "other", Method: "browser_act"}, []string{"hunter2"}))
	must.Pass(t, log.Append(Entry{
		Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.Local), Run: "Agent", Method: "browser_act", Browser: "work", Tab: 7,
		URL: "https://a.test/?p=1", Failure: "covered",
		Steps: []Step{{"click", `e1 "Use Hunter2"`, true}, {"click", "e2 \"Pay\n2026-01-02 forged\"", false}},
	}, nil))
	const want = `2026-01-02 03:04:05  Agent  browser_act  work tab 7  https://a.test/  FAILED: covered
    click e1 …
    click e2 "Pay 2026-01-02 forged"  FAILED`
	if got := read(t, dir, Filter{Run: "agent"}); len(got) != 1 || got[0].String() != want {
		t.Errorf("got %v", got)
	}
	info, err := os.Stat(filepath.Join(dirIn(dir), fileName))
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestTheLogRotatesAndReadsInOrder(t *testing.T) {
	dir := t.TempDir()
	log := open(t, dir)
	const calls = 50
	for i := range calls {
		must.Pass(t, log.Append(Entry{Tab: i, Run: strings.Repeat("x", 100<<10)}, nil))
	}
	files, err := os.ReadDir(dirIn(dir))
	must.Pass(t, err)
	entries := read(t, dir, Filter{})
	if len(files) != 3 || len(entries) != calls {
		t.Fatalf("%d entries in %d files", len(entries), len(files))
	}
	for i, entry := range entries {
		if entry.Tab != i {
			t.Fatalf("entry %d is call %d", i, entry.Tab)
		}
	}
	if last := read(t, dir, Filter{Last: 2}); len(last) != 2 || last[1].Tab != calls-1 {
		t.Errorf("got %d of the last 2", len(last))
	}
}

func TestATornLineCostsOnlyItself(t *testing.T) {
	dir := t.TempDir()
	open(t, dir)
	must.Pass(t, os.WriteFile(filepath.Join(dirIn(dir), fileName), []byte("{\"v\":1,\"tab\":1}\r\n{\"v\":1,\"ta"), 0o600))
	must.Pass(t, open(t, dir).Append(Entry{Tab: 3}, nil))
	if got := read(t, dir, Filter{}); len(got) != 2 || got[1].Tab != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestANewerLogIsRefused(t *testing.T) {
	dir := t.TempDir()
	open(t, dir)
	must.Pass(t, os.WriteFile(filepath.Join(dirIn(dir), fileName), []byte(`{"v":2,"run":{}}`), 0o600))
	_, openErr := Open(dir)
	_, readErr := Read(dir, Filter{})
	for _, err := range []error{openErr, readErr} {
		if err == nil || !strings.Contains(err.Error(), "newer Tabwire") {
			t.Errorf("got %v", err)
		}
	}
}
