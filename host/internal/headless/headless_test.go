package headless

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/host/internal/egress"
	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

func TestEverySessionToolIsServed(t *testing.T) {
	ownWork := map[string]bool{protocol.MethodSessionClose: true, protocol.MethodSessionExportTrace: true}
	for _, method := range protocol.Methods() {
		if method.Family != protocol.FamilySessions || ownWork[method.Name] {
			continue
		}
		twin := twinOf(method.Name, reflect.New(reflect.TypeOf(method.Params)).Interface())
		row, found := protocol.Lookup(twin.method)
		if !found || reflect.TypeOf(twin.args).Elem() != reflect.TypeOf(row.Params) {
			t.Errorf("%s becomes %q with %T", method.Name, twin.method, twin.args)
		}
		if _, ok := reflect.New(reflect.TypeOf(method.Result)).Interface().(reply); !ok {
			t.Errorf("%s answers with %T, which has no page", method.Name, method.Result)
		}
	}
}

func TestThePageAndTheRefusalsKeepToTheBudgetTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		budget := rapid.IntRange(200, protocol.MaxChars).Draw(t, "budget")
		twin := twinOf(protocol.MethodSessionOpen, must.Get(protocol.Decode(protocol.MethodSessionOpen, fmt.Appendf(nil, `{"max_chars":%d}`, budget))))
		var page protocol.Budget
		if sent, _ := json.Marshal(twin.args); json.Unmarshal(sent, &page) != nil {
			t.Fatal("the twin's arguments do not encode")
		}
		refused := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) protocol.Refusal {
			return protocol.Refusal{Address: rapid.String().Draw(t, "address"), Reason: "port 1 is not 80 or 443"}
		}), 1, 30).Draw(t, "refused")
		const heading = "session s-aaaaaaaaaa\n"
		line := refusedLine(refused, twin.room-len(heading))
		if total := len(heading) + page.MaxChars + len(line); total > budget {
			t.Fatalf("%d characters", total)
		}
		if !strings.HasPrefix(line, "\nrefused: ") || strings.Count(line, "\n") != 1 {
			t.Fatalf("an address broke the line: %q", line)
		}
	})
}

func TestRefusalsAreCountedOnceEachAndBounded(t *testing.T) {
	store := records.NewStore(t.TempDir())
	record, err := store.Create(records.Record{Kind: records.KindSession})
	if err != nil {
		t.Fatal(err)
	}
	s := &Session{ID: record.ID, manager: &Manager{Options: Options{Records: store}}}
	refuse := func(port int) { s.noteRefusal(egress.Failure{Address: fmt.Sprint("localhost:", port)}) }
	refuse(0)
	s.refused.takeUnreported()
	refuse(0)
	if again := s.refused.takeUnreported(); len(again) != 1 || again[0].Count != 1 || s.refused.list()[0].Count != 2 {
		t.Errorf("the second reply lists %+v, and the session %+v", again, s.refused.list())
	}
	for port := range records.MaxRefusals + 5 {
		refuse(port)
	}
	record, err = store.Get(s.ID)
	if err != nil || len(record.Refused) != records.MaxRefusals || len(record.Notices) != 1 {
		t.Errorf("the record has %d refusals and the notices %v, %v", len(record.Refused), record.Notices, err)
	}
}
