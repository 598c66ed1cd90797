package records

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"tabwire/host/internal/must"
)

// storePast writes closed records as another service would, the first being the oldest.
func storePast(tb testing.TB, s *Store, count int) {
	for i := range count {
		id := fmt.Sprintf("s-aaaaaaa%c%c%c", 'a'+i/676, 'a'+i/26%26, 'a'+i%26)
		record := fmt.Appendf(nil, `{"version":2,"title":"Shop %d.","opened":%q,"closed":%[2]q}`, i, time.Unix(int64(1e9+i), 0).Format(time.RFC3339))
		if err := errors.Join(os.MkdirAll(s.Dir(id), 0o700), os.WriteFile(s.path(id, recordFile), record, 0o600)); err != nil {
			tb.Fatal(err)
		}
	}
}

func TestFindFollowsEveryChange(t *testing.T) {
	s, id := open(t)
	other := NewStore(s.dir)
	expect := func(query Query, want string) {
		t.Helper()
		l := must.Get(s.Find(query))
		titles := []string{}
		for _, r := range slices.Concat(l.Open, l.Past) {
			titles = append(titles, r.Latest().Title)
		}
		if got := fmt.Sprint(len(l.Open), l.Found, l.Total, titles); got != want {
			t.Errorf("%+v gives %s, want %s", query, got, want)
		}
	}
	for _, title := range []string{"Home", "Größe", "Home"} {
		s.Append(id, Action{Tool: "browser.navigate", URL: "https://a.example/" + title, Title: title})
	}
	visited := Query{Words: " GRÖßE  home ", Limit: 9}
	expect(visited, "1 0 1 [Home]")
	storePast(t, s, 5)
	expect(Query{Words: "shop", Offset: 1, Limit: 2}, "0 5 6 [Shop 3. Shop 2.]")
	expect(Query{Words: "shop", Offset: 9, Limit: 2}, "0 5 6 []")
	if r := must.Get(s.Close(id, ReasonIdle, "")); len(r.Pages) != 2 {
		t.Errorf("pages = %v", r.Pages)
	}
	expect(visited, "0 1 6 [Home]")
	must.Pass(t, other.Delete(id))
	expect(visited, "0 0 5 []")

	theirs := must.Get(other.Create(Record{Kind: KindSession})).ID
	other.Append(theirs, Action{Tool: "browser.open", URL: "https://b.example/", Title: "Theirs"})
	expect(Query{Words: "b.example", Limit: 9}, "1 0 6 [Theirs]")
	must.Get(other.Close(theirs, ReasonAgent, ""))
	expect(Query{Words: "b.example", Limit: 9}, "0 1 6 [Theirs]")
}

func TestFindingAgainCostsTheSameHoweverManyThereAre(t *testing.T) {
	cost := func(count int) float64 {
		s := NewStore(t.TempDir())
		storePast(t, s, count)
		return testing.AllocsPerRun(5, func() { must.Get(s.Find(Query{Words: "shop", Limit: 50})) })
	}
	if few, many := cost(50), cost(1000); many > few*1.05 {
		t.Errorf("%v allocations for 50 records, and %v for 1,000", few, many)
	}
}

func BenchmarkFindAgain(b *testing.B) {
	for _, count := range []int{50, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s, query := NewStore(b.TempDir()), Query{Words: "shop", Limit: 50}
			storePast(b, s, count)
			must.Get(s.Find(query))
			for b.Loop() {
				must.Get(s.Find(query))
			}
		})
	}
}

func TestADamagedRecordIsListedDeletedAndExpired(t *testing.T) {
	for _, content := range []string{"", "{}", "null", `{"version":2,"opened":"20`, "\x00\x00", "gone"} {
		s, id := open(t)
		s.Append(id, Action{Tool: "browser.open", URL: "https://shop.example/", Title: "Shop"})
		must.Get(s.Close(id, ReasonAgent, ""))
		must.Pass(t, os.WriteFile(s.path(id, "video-1.webm"), []byte("film"), 0o600))
		must.Pass(t, os.WriteFile(s.path(id, recordFile), []byte(content), 0o600))
		if content == "gone" {
			must.Pass(t, os.Remove(s.path(id, recordFile)))
		}
		must.Pass(t, s.Expire(time.Now().Add(-time.Hour)))
		past := must.Get(s.Find(Query{Words: "damaged", Limit: 9})).Past
		if len(past) != 1 || !past[0].Damaged || past[0].Title != "Shop" || past[0].Actions != 1 || len(past[0].Videos) != 1 {
			t.Fatalf("%q is listed as %+v", content, past)
		}
		if content == "" {
			must.Pass(t, s.Delete(id))
		} else {
			must.Pass(t, s.Expire(time.Now().Add(time.Hour)))
		}
		if _, err := os.Stat(s.Dir(id)); err == nil || must.Get(s.Find(Query{})).Total != 0 {
			t.Errorf("%q is still there", content)
		}
	}
}
