package ui

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"pgregory.net/rapid"

	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
	"tabwire/host/internal/web"
	"tabwire/protocol"
)

type rig struct {
	*Site
	t *testing.T
}

func start(t *testing.T, dir string) rig {
	server := web.NewServer("", func([]netip.AddrPort) {})
	t.Cleanup(server.Close)
	files := fstest.MapFS{"index.html": {Data: []byte("the viewer")}, "sw.bundle.js": {Data: []byte("its worker")}}
	store := records.NewStore(filepath.Join(dir, "records"))
	return rig{New(Options{
		Agents: running{}, SessionsOf: func(string) int { return 0 },
		Server: server, Records: store, KeyFile: filepath.Join(dir, "links.json"), Retention: 30 * 24 * time.Hour,
		Viewer: func() fs.FS { return files },
		Picture: func(context.Context, records.Record) (protocol.LinkPictureResult, error) {
			return protocol.LinkPictureResult{}, errors.New("no page")
		},
		Close: func(record records.Record) error {
			_, err := store.Close(record.ID, records.ReasonUser, "")
			return err
		},
	}), t}
}

// add makes a closed record with a video and a trace, each holding the record's id and its own name.
func (r rig) add(title string) string {
	record, err := r.Records.Create(records.Record{
		Kind: records.KindSession, Owner: title, Run: title, Title: title, Closed: time.Now(), Reason: records.ReasonAgent,
		Videos: []records.File{{Name: "video-1.webm", Title: title}}, Traces: []records.File{{Name: "trace-1.zip"}},
		Notices: []records.Notice{{Text: title}}, Refused: []records.Refusal{{Address: title, Reason: title}},
	})
	must.Pass(r.t, err)
	for _, name := range []string{"video-1.webm", "trace-1.zip"} {
		must.Pass(r.t, os.WriteFile(filepath.Join(r.Records.Dir(record.ID), name), []byte(record.ID+name), 0o600))
	}
	return record.ID
}

func (r rig) link(id, name string) string {
	link, err := r.RecordingLink(id, name)
	must.Pass(r.t, err)
	return link
}

func (r rig) signIn() (visitor, string) {
	link, err := r.SignInLink(false, 0)
	must.Pass(r.t, err)
	v := newVisitor(r.t)
	return v, v.get(link).is(http.StatusOK).Request.URL.String()
}

type visitor struct {
	*http.Client
	t *testing.T
}

func newVisitor(t *testing.T) visitor {
	jar, _ := cookiejar.New(nil)
	return visitor{&http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}, t}
}

type answer struct {
	Request *http.Request
	Header  http.Header
	status  int
	body    string
	t       *testing.T
}

func (v visitor) get(link string) answer { return v.send(http.MethodGet, link) }

func (v visitor) send(method, link string, header ...string) answer {
	request, err := http.NewRequestWithContext(v.t.Context(), method, link, nil)
	must.Pass(v.t, err)
	if header != nil {
		request.Header.Set(header[0], header[1])
	}
	response, err := v.Do(request)
	must.Pass(v.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	must.Pass(v.t, err)
	return answer{response.Request, response.Header, response.StatusCode, string(body), v.t}
}

func (a answer) is(status int, parts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Errorf("%s answered %d, want %d", a.Request.URL, a.status, status)
	}
	for _, part := range parts {
		if !strings.Contains(a.body, part) {
			a.t.Errorf("%s lacks %q", a.Request.URL, part)
		}
	}
	return a
}

func (a answer) lacks(part string) {
	a.t.Helper()
	if strings.Contains(a.body, part) {
		a.t.Errorf("%s holds %q", a.Request.URL, part)
	}
}

func TestEveryPageNeedsBothHalvesOfTheCredential(t *testing.T) {
	r := start(t, t.TempDir())
	id := r.add("Tea")
	member, home := r.signIn()
	stranger := newVisitor(t)
	for _, page := range []string{"", "?ticket=wrong", "notices", "sessions/" + id, "sessions/" + id + "/picture", "sessions/" + id + "/frame"} {
		stranger.get(home+page).is(http.StatusUnauthorized, "tabwire ui").lacks(id)
	}
	for _, verb := range []string{"/close", "/delete"} {
		stranger.send(http.MethodPost, home+"sessions/"+id+verb).is(http.StatusUnauthorized)
		member.send(http.MethodPost, home+"sessions/"+id+verb, "Origin", "http://localhost:3000").is(http.StatusForbidden)
		member.get(home + "sessions/" + id + verb).is(http.StatusUnauthorized)
	}
	cookie := cookieName + "=" + r.door.cookie
	origin, _ := r.origin()
	stranger.send(http.MethodGet, origin+"/ui/guess/", "Cookie", cookie).is(http.StatusUnauthorized).lacks(r.door.home)
	stranger.send(http.MethodGet, strings.Replace(home, "127.0.0.1", viewerHost, 1), "Cookie", cookie).is(http.StatusUnauthorized)
	if leaked := member.Jar.Cookies(&url.URL{Scheme: "http", Host: "127.0.0.1:3000", Path: "/ui/"}); leaked != nil {
		t.Errorf("another server on this machine would get %v", leaked)
	}
	if policy := member.get(home).is(http.StatusOK, id).Header.Get("Referrer-Policy"); policy != "strict-origin" {
		t.Errorf("the referrer policy is %q", policy)
	}
}

func TestSignInLinksExpire(t *testing.T) {
	r := start(t, t.TempDir())
	origin, err := r.origin()
	must.Pass(t, err)
	once, lasting := origin+r.door.invite(true, time.Minute), origin+r.door.invite(false, time.Minute)
	first := newVisitor(t)
	first.get(once).is(http.StatusOK, "No sessions yet", "30 days")
	first.get(once).is(http.StatusOK)
	newVisitor(t).get(once).is(http.StatusUnauthorized)
	newVisitor(t).get(lasting).is(http.StatusOK)
	newVisitor(t).get(lasting).is(http.StatusOK)
	newVisitor(t).get(origin + r.door.invite(false, -time.Second)).is(http.StatusUnauthorized)
}

func TestALinkOpensOneRecording(t *testing.T) {
	r := start(t, t.TempDir())
	id, other := r.add("Tea"), r.add("Coffee")
	link, v := r.link(id, "video-1.webm"), newVisitor(t)
	v.get(link).is(http.StatusOK, id+"video-1.webm")
	v.send(http.MethodGet, link, "Range", "bytes=2-11").is(http.StatusPartialContent, id[2:])
	v.get(strings.Replace(link, id, other, 1)).is(http.StatusForbidden)

	pieces := []string{"..", ".", "%2e%2e", "..%2f", "..%5c", "", "%00", other, "record.json", "links.json", "trace-1.zip"}
	viewer := v.get(r.link(id, "trace-1.zip")).Request.URL.JoinPath("..").String()
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SampledFrom([]string{link, strings.TrimSuffix(link, "/video-1.webm"), strings.Split(viewer, "?")[0]}).Draw(t, "base")
		climb := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "path"), "/")
		if got := v.get(base + "/" + climb); got.status < 400 && got.body != id+"video-1.webm" {
			t.Fatalf("served %q", got.body)
		}
	})
	// Even with a key, only what the record lists is a recording.
	v.get(r.link(id, "record.json")).is(http.StatusNotFound)
	must.Pass(t, r.Records.Delete(id))
	v.get(link).is(http.StatusNotFound, "no longer here").lacks(r.door.home)
}

func TestTheViewerTakesOnlyOurTraces(t *testing.T) {
	r := start(t, t.TempDir())
	id, v := r.add("Tea"), newVisitor(t)
	page := v.get(r.link(id, "trace-1.zip")).is(http.StatusOK, "the viewer").Request.URL
	trace := page.Query().Get("trace")
	if page.Hostname() != viewerHost {
		t.Errorf("the viewer is at %s", page)
	}
	v.get("http://"+page.Host+trace).is(http.StatusOK, id+"trace-1.zip")
	v.get(strings.Replace(page.String(), viewerHost, "127.0.0.1", 1)).is(http.StatusForbidden)
	v.get("http://" + page.Host + "/viewer/guess/sw.bundle.js").is(http.StatusForbidden)
	for _, query := range []url.Values{
		{}, {"trace": {"http://other.test" + trace}}, {"trace": {"//other.test" + trace}}, {"trace": {trace + "x"}},
		{"trace": {trace, "http://other.test/t.zip"}}, {"trace": {trace}, "isServer": {""}},
	} {
		page.RawQuery = query.Encode()
		v.get(page.String()).is(http.StatusForbidden)
	}
}

func TestABuildWithoutTheViewerOffersTheZip(t *testing.T) {
	r := start(t, t.TempDir())
	r.Viewer = func() fs.FS { return nil }
	id := r.add("Tea")
	zip := func() string { return r.recordingPath(filePrefix, id, "trace-1.zip") }
	member, home := r.signIn()
	newVisitor(t).get(r.link(id, "trace-1.zip")).is(http.StatusOK, "go install", "make build", zip())
	member.get(home+"sessions/"+id).is(http.StatusOK, "go install", zip()).lacks("Open trace")
}

func TestLinksToRecordingsOutliveTheService(t *testing.T) {
	dir := t.TempDir()
	first := start(t, dir)
	must.Pass(t, first.Resume())
	if first.Server.Ports() != nil {
		t.Error("it listens before any link was asked for")
	}
	link := first.link(first.add("Tea"), "video-1.webm")
	member, home := first.signIn()
	first.Server.Close()

	second := start(t, dir)
	must.Pass(t, second.Resume())
	member.get(link).is(http.StatusOK)
	member.get(home).is(http.StatusUnauthorized)

	// The port is taken now.
	third := start(t, dir)
	must.Pass(t, third.Resume())
	member.get(third.link(third.add("Coffee"), "video-1.webm")).is(http.StatusOK)
}

func TestAKeyFileThatCannotBeUsedIsLeftAlone(t *testing.T) {
	for content, want := range map[string]string{`{"version": 2, "secret": []}`: "newer Tabwire", `{"version": 1`: "damaged"} {
		r := start(t, t.TempDir())
		must.Pass(t, os.WriteFile(r.KeyFile, []byte(content), 0o600))
		if _, err := r.SignInLink(false, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if kept, _ := os.ReadFile(r.KeyFile); string(kept) != content {
			t.Errorf("the file became %q", kept)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = `"><marquee>'`
	r := start(t, t.TempDir())
	id := r.add(markup)
	r.Records.Append(id, records.Action{
		Tool: markup, Title: markup, URL: "javascript:" + markup, Error: markup, Args: map[string]string{markup: markup},
		Steps: []protocol.Step{{OK: true, Text: markup}},
	})
	member, home := r.signIn()
	for _, page := range []string{"", "sessions/" + id, "?q=" + url.QueryEscape(markup+"x")} {
		member.get(home+page).is(http.StatusOK, "&lt;marquee&gt;").lacks("<marquee")
	}
}

func TestLongListsComeInParts(t *testing.T) {
	r := start(t, t.TempDir())
	oldest := must.Get(r.Records.Create(records.Record{Kind: records.KindSession, Title: "Green Tea"})).ID
	for range recordsPerPage {
		r.add("Coffee")
	}
	for range latestActions + 2 {
		r.Records.Append(oldest, records.Action{Tool: "browser.read"})
	}
	must.Get(r.Records.Close(oldest, records.ReasonAgent, ""))
	member, home := r.signIn()
	member.get(home).is(http.StatusOK, "page=2").lacks(oldest)
	member.get(home+"?page=99").is(http.StatusOK, oldest, "page=1").lacks("Coffee")
	member.get(home+"?q=tea+GREEN").is(http.StatusOK, oldest).lacks("Coffee")
	member.get(home+"sessions/"+oldest).is(http.StatusOK, "Show 2 earlier actions").lacks(`"action-2"`)
	member.get(home+"sessions/"+oldest+"?all").is(http.StatusOK, `"action-1"`)
}

func TestAnOpenRecordIsClosedBeforeItIsDeleted(t *testing.T) {
	r := start(t, t.TempDir())
	record, err := r.Records.Create(records.Record{Kind: records.KindRun})
	must.Pass(t, err)
	member, home := r.signIn()
	page := home + "sessions/" + record.ID
	member.send(http.MethodPost, page+"/delete").is(http.StatusConflict, "close it first")
	member.send(http.MethodPost, page+"/close").is(http.StatusOK, "The user closed it")
	member.send(http.MethodPost, page+"/delete").is(http.StatusOK, "No sessions yet")
	member.get(page).is(http.StatusNotFound, "All sessions")
}

func TestSpans(t *testing.T) {
	for length, want := range map[string]string{
		"-1s": "0 ms", "999ms": "999 ms", "9.99s": "9.9 s", "59.9s": "59 s", "1m": "1 min", "70s": "1 min 10 s",
		"36h": "36 h", "61m": "1 h 1 min", "720h": "30 days",
	} {
		d, err := time.ParseDuration(length)
		if got := span(d); err != nil || got != want {
			t.Errorf("%s reads %q, want %q", length, got, want)
		}
	}
}

// running stands for agents that nobody pauses.
type running struct{ Pauser }

func (running) Paused() bool { return false }
