// Package recording_test checks videos and traces against ffprobe and Playwright's own viewer.
package recording_test

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

type args = harness.Args

const allowLoopback = "TABWIRE_SESSION_ALLOW=127.0.0.1:*,localhost:*"

func TestMain(m *testing.M) { harness.Main(m) }

// session is a recorded session, in a service of its own.
type session struct {
	*harness.Client
	t    *testing.T
	home *harness.Home
	id   string
	// asked and opened are the times on either side of browser.open.
	asked, opened time.Time
}

func open(t *testing.T, url string, env ...string) *session {
	home := harness.NewHome(t, append(env, allowLoopback)...)
	home.Serve(t)
	s := &session{Client: home.Dial(t), t: t, home: home, asked: time.Now()}
	var opened struct{ Session string }
	s.Call("browser.open", args{"url": url, "trace": true, "record_video": true}).Decode(&opened)
	s.id, s.opened = opened.Session, time.Now()
	return s
}

func (s *session) act(ops ...args) harness.Reply { return s.Call("browser.act", args{"ops": ops}) }

func (s *session) export() string {
	var result protocol.SessionExportTraceResult
	s.Call("browser.export_trace", nil).Decode(&result)
	return result.Trace.Path
}

func (s *session) close() (result protocol.SessionCloseResult) {
	s.Call("browser.close", nil).Decode(&result)
	return result
}

// folder is that of the home's one record.
func folder(t *testing.T, home *harness.Home) (dir string) {
	harness.Eventually(t, "a record", func() bool {
		_ = filepath.WalkDir(home.Dir, func(path string, _ fs.DirEntry, _ error) error {
			if filepath.Base(path) == "record.json" {
				dir = filepath.Dir(path)
			}
			return nil
		})
		return dir != ""
	})
	return dir
}

func awaitRecord(t *testing.T, dir, what string, ready func(records.Record) bool) (record records.Record) {
	harness.Eventually(t, what, func() bool {
		record, _ = records.NewStore(filepath.Dir(dir)).Get(filepath.Base(dir))
		return ready(record)
	})
	return record
}

func isCollected(r records.Record) bool { return !r.IsOpen() && len(r.Videos) > 0 && len(r.Traces) > 0 }

// unzip joins a trace's files.
func unzip(t *testing.T, path string) string {
	archive, err := zip.OpenReader(path)
	must.Pass(t, err)
	defer func() { _ = archive.Close() }()
	var all strings.Builder
	for _, file := range archive.File {
		reader, err := file.Open()
		must.Pass(t, err)
		_, err = io.Copy(&all, reader)
		must.Pass(t, err)
	}
	return all.String()
}

func expect(t *testing.T, what, content string, present, absent []string) {
	t.Helper()
	for _, text := range present {
		if !strings.Contains(content, text) {
			t.Errorf("%s lacks %q", what, text)
		}
	}
	for _, text := range absent {
		if at := strings.Index(content, text); at >= 0 {
			t.Errorf("%s holds %q: %q", what, text, content[max(0, at-80):min(len(content), at+80)])
		}
	}
}

// expectNowhere searches every file under dir, and inside traces.
func expectNowhere(t *testing.T, dir string, texts ...string) {
	t.Helper()
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		if filepath.Ext(path) == ".zip" {
			content = []byte(unzip(t, path))
		}
		expect(t, path, string(content), nil, texts)
		return nil
	})
}
