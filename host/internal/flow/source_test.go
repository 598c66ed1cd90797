package flow

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
)

func TestARunIsNotExportedWithoutItsDamagedRecord(t *testing.T) {
	store := records.NewStore(t.TempDir())
	session := func() string {
		id := must.Get(store.Create(records.Record{Kind: records.KindSession, Run: "job", RunKey: "k", Trace: true})).ID
		return must.Get(store.Close(id, records.ReasonAgent, "")).ID
	}
	first, second := session(), session()
	file := filepath.Join(store.Dir(first), "record.json")
	must.Do(os.Truncate(file, 0))
	if _, err := FindSources(store, "job"); !strings.Contains(fmt.Sprint(err), first+" is damaged") {
		t.Errorf("got %v", err)
	}
	must.Get(FindSources(store, second))

	must.Do(os.Chtimes(file, time.Time{}, time.Now().Add(-2*sameSpell)))
	if sources := must.Get(FindSources(store, "job")); len(sources) != 1 {
		t.Errorf("with an old damaged record, got %+v", sources)
	}
}
