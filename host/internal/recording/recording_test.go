package recording

import (
	"archive/zip"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/disk"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// browser plays the extension's part.
type browser struct {
	testing.TB
	*recording
	now     float64
	actions int
}

func newBrowser(t testing.TB, traceMaxMB int64) *browser {
	store := records.NewStore(t.TempDir())
	record, err := store.Create(records.Record{Kind: records.KindSession, Trace: true, Video: true})
	if err != nil {
		t.Fatal(err)
	}
	return &browser{TB: t, recording: start(store, record, traceMaxMB<<20), now: float64(time.Now().UnixMilli())}
}

func (b *browser) send(m protocol.LinkRecordParams) {
	b.now += 100
	m.Tab, m.Time = 1, b.now
	b.write(m)
}

func (b *browser) act(op protocol.Op, step protocol.Step, html string) {
	b.actions++
	id := fmt.Sprint("call@", b.actions)
	b.send(protocol.LinkRecordParams{Action: &protocol.RecordedAction{ID: id, Op: op, Secret: step.Secret}})
	dom := `{"url":"http://a.test/app/","base_url":"http://a.test/app/","html":["HTML",{},` + html + `]}`
	b.send(protocol.LinkRecordParams{Snapshot: &protocol.RecordedSnapshot{Action: id, Phase: "after", Frame: "main", DOM: dom}})
	b.send(protocol.LinkRecordParams{Action: &protocol.RecordedAction{ID: id, Op: op, Step: &step}})
}

func (b *browser) click(label, html string) {
	b.act(protocol.Op{Op: "click"}, protocol.Step{OK: true, Target: label}, html)
}

func (b *browser) load(kind, url, body string) {
	b.send(protocol.LinkRecordParams{Request: &protocol.RecordedRequest{Method: "GET", URL: url, Type: kind, Status: 200, Body: body}})
}

func noise(size int) *protocol.RecordedFrame {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return &protocol.RecordedFrame{Data: base64.StdEncoding.EncodeToString(data), Width: 64, Height: 36, Key: true}
}

func (b *browser) stored() records.Record {
	record, err := b.store.Get(b.record.ID)
	if err != nil {
		b.Fatal(err)
	}
	return record
}

// unzip gives all that a trace holds, after checking that each of its lines is JSON.
func (b *browser) unzip(name string) string {
	archive, err := zip.OpenReader(b.path(name))
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	var all strings.Builder
	for _, file := range archive.File {
		reader, _ := file.Open()
		content, err := io.ReadAll(reader)
		if err != nil {
			b.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			if strings.HasPrefix(file.Name, "trace.") && !json.Valid([]byte(line)) {
				b.Errorf("%s has the line %q", file.Name, line)
			}
		}
		all.Write(content)
	}
	return all.String()
}

func (b *browser) expect(content string, present, absent []string) {
	b.Helper()
	for _, text := range present {
		if !strings.Contains(content, text) {
			b.Errorf("%q is missing", text)
		}
	}
	for _, text := range absent {
		if strings.Contains(content, text) {
			b.Errorf("%q is there", text)
		}
	}
}

func TestALaterSegmentHoldsTheAssetsThatItShows(t *testing.T) {
	b := newBrowser(t, 100)
	b.load("stylesheet", "http://a.test/app/site.css?token=t0ken", `@import "../more.css"; /* site-rules */`)
	b.load("stylesheet", "http://a.test/more.css", `p { background: url(img/dot.png?sig=s1gn#x) }`)
	b.load("image", "http://a.test/img/dot.png?sig=s1gn", "dot-pixels")
	b.load("image", "http://a.test/other.png", "other-pixels")
	const page = `["LINK",{"rel":"stylesheet","href":"site.css?token=t0ken"}]`
	b.click("first", page)
	if _, err := b.exportTrace(); err != nil {
		t.Fatal(err)
	}
	b.click("second", page)
	last := b.finish()

	b.expect(b.unzip("trace-1.zip"), []string{"first", "other-pixels"}, []string{"second"})
	b.expect(b.unzip(last.Name),
		[]string{"second", "site-rules", "dot-pixels", `"http://a.test/img/dot.png?sig=(hidden)2"`, `url("img/dot.png?sig=(hidden)2#x")`},
		[]string{"first", "other-pixels", "t0ken", "s1gn"})
	if entries, _ := os.ReadDir(b.path()); len(entries) != 3 {
		t.Errorf("want the record and two traces, got %v", entries)
	}
}

func TestNoPasswordEverReachesTheDisk(t *testing.T) {
	b := newBrowser(t, 100)
	b.act(protocol.Op{Op: "type", Text: new("missed-Zq9")}, protocol.Step{Text: `cannot type "missed-Zq9"`}, `""`)
	b.act(protocol.Op{Op: "type", Text: new("ada")}, protocol.Step{OK: true}, `""`)
	b.act(protocol.Op{Op: "type", Text: new("a b&Zq9")}, protocol.Step{OK: true, Secret: true},
		`["P",{"title":"a b&Zq9"},"you typed a b&Zq9",["A",{"href":"/?x=a%20b%26Zq9"}]]`)
	b.send(protocol.LinkRecordParams{Console: &protocol.RecordedConsole{Text: `{"v":"a b\u0026Zq9"}`}})
	b.send(protocol.LinkRecordParams{Request: &protocol.RecordedRequest{
		Method: "POST", URL: "http://a.test/a%20b&Zq9", Type: "fetch", Status: 200,
		PostData: "x=a+b%26Zq9", Body: "<p>a b&amp;Zq9", Headers: map[string]string{"Cookie": "id=Zq9"},
	}})
	var all strings.Builder
	_ = filepath.WalkDir(b.path(), func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		all.Write(content)
		return nil
	})
	b.expect(all.String(), []string{`"text":"ada"`, "you typed (hidden)", "x=(hidden)", "<p>(hidden)"}, []string{"Zq9"})
}

func TestAVideosTitleIsMasked(t *testing.T) {
	b := newBrowser(t, 100)
	frame := noise(50)
	frame.Title = "a.test/reset?token=Zq9"
	b.send(protocol.LinkRecordParams{Video: frame})
	b.finish()
	if got := b.stored().Videos[0].Title; got != "a.test/reset?token=(hidden)" {
		t.Errorf("got %q", got)
	}
}

func TestWhatACrashLeftIsCollected(t *testing.T) {
	b := newBrowser(t, 100)
	b.click("kept", `""`)
	for range 3 {
		frame := noise(50)
		frame.Title = "Cart"
		b.send(protocol.LinkRecordParams{Video: frame})
	}
	_ = disk.Append(b.path("video-1.webm"), []byte("\x1f\x43\xb6"))
	_ = disk.Append(b.path("trace-1.part", "trace.trace"), []byte("\x00\x00\n"+`{"type":"after","callId":"orphan"}`+"\n"+`{"type":"torn`))

	for range 2 {
		if err := collect(b.store, b.record.ID); err != nil {
			t.Fatal(err)
		}
	}
	record := b.stored()
	if len(record.Traces) != 1 || len(record.Videos) != 1 || record.Videos[0].DurationMS != 300 || record.Videos[0].Title != "Cart" {
		t.Fatalf("got %+v", record)
	}
	b.expect(b.unzip("trace-1.zip"), []string{"kept"}, []string{"orphan", "torn"})
}

func TestASegmentPastTheCapIsDroppedAlone(t *testing.T) {
	b := newBrowser(t, 1)
	b.load("stylesheet", "http://a.test/site.css", "/* site-rules */")
	for range 5 {
		b.send(protocol.LinkRecordParams{Still: noise(400_000)})
		b.send(protocol.LinkRecordParams{Video: noise(50)})
	}
	if file, err := b.exportTrace(); file != nil || err != nil {
		t.Fatalf("got %v, %v", file, err)
	}
	b.click("later", `["LINK",{"href":"/site.css"}]`)
	b.expect(b.unzip(b.finish().Name), []string{"later", "site-rules"}, nil)
	record := b.stored()
	if len(record.Traces) != 1 || len(record.Videos) != 1 || len(record.Notices) != 1 {
		t.Fatalf("got %+v", record)
	}
	b.expect(record.Notices[0].Text, []string{"Trace 1 was dropped", "1 MB"}, nil)
}

func TestABadMessageCostsOnlyItself(t *testing.T) {
	b := newBrowser(t, 100)
	b.send(protocol.LinkRecordParams{Video: &protocol.RecordedFrame{Data: "not base64"}})
	b.click("broken", `[`)
	b.click("odd", `[],[1,2],null,["P",{"a":1}]`)
	b.expect(b.unzip(b.finish().Name), []string{"broken", "odd"}, nil)
}

func TestMemoryDoesNotGrowWithLength(t *testing.T) {
	b := newBrowser(t, 100)
	heapAfter := func(rounds int) uint64 {
		for range rounds {
			b.click("row", fmt.Sprintf(`["P",{},"%s%v"]`, strings.Repeat("x", 1000), b.now))
			b.load("fetch", fmt.Sprint("http://a.test/", b.now), "body")
			b.send(protocol.LinkRecordParams{Video: noise(1000)})
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	if early, late := heapAfter(100), heapAfter(2000); late > early+64<<10 {
		t.Errorf("the heap grew from %d to %d bytes", early, late)
	}
	runtime.KeepAlive(b)
}

func TestTidyingCollectsAndExpiresOnlyClosedRecords(t *testing.T) {
	b := newBrowser(t, 100)
	b.click("kept", `""`)
	tidyUntil := func(expiry time.Time) {
		if err := tidy(t.Context(), b.store, expiry); err != nil {
			t.Fatal(err)
		}
	}
	tidyUntil(time.Now().Add(time.Hour))
	if record := b.stored(); len(record.Traces) != 0 {
		t.Fatalf("an open record was collected: %+v", record)
	}
	if _, err := b.store.Recover(); err != nil {
		t.Fatal(err)
	}
	tidyUntil(time.Now().Add(-time.Hour))
	for name, wanted := range map[string]bool{"trace-1.zip": true, "record.json": false, "../" + b.record.ID + "/trace-1.zip": false} {
		file, err := Open(b.store, b.record.ID, name)
		if _ = file.Close(); (err == nil) != wanted {
			t.Errorf("opening %s: %v", name, err)
		}
	}
	tidyUntil(time.Now().Add(time.Hour))
	if _, err := os.Stat(b.path()); !os.IsNotExist(err) {
		t.Errorf("the expired record is still there: %v", err)
	}
}

func TestATraceThatCannotBePackedWaits(t *testing.T) {
	b := newBrowser(t, 100)
	b.click("kept", `""`)
	if err := os.Mkdir(b.path("trace-1.zip"), 0o700); err != nil {
		t.Fatal(err)
	}
	if file := b.finish(); file != nil || len(b.stored().Notices) != 1 {
		t.Fatalf("got %v and %+v", file, b.stored())
	}
	if err := errors.Join(os.Remove(b.path("trace-1.zip")), collect(b.store, b.record.ID)); err != nil {
		t.Fatal(err)
	}
	b.expect(b.unzip(b.stored().Traces[0].Name), []string{"kept"}, nil)
}
