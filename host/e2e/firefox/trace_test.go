package firefox

import (
	"archive/zip"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestATraceHasThePicturesOfBeforeAndDuringTheRun(t *testing.T) {
	s, site := stack(t), harness.Serve(t, harness.Pages{
		"/": `<img src="/early.svg"><button onclick="document.images[0].src = '/late.svg'">Next</button>`,
	})
	for _, name := range []string{"early", "late"} {
		serveAs(site, "/"+name+".svg", "image/svg+xml", []byte(`<svg xmlns="http://www.w3.org/2000/svg" id="`+name+`-picture"/>`))
	}
	id, agent := s.Browser.UserOpens(t, site.URL("/")), s.Connect(t)
	agent.Call("hello", args{"trace": true})
	agent.Call("browser_act", args{"tabId": id, "ops": []args{harness.Click("button")}})
	s.Browser.TabTarget(t, id).Await(`document.images[0].complete`)
	agent.Act(harness.Click("button"))
	agent.Close()

	// Other tests leave traces in this home too.
	var trace string
	harness.Eventually(t, "the trace", func() bool {
		_ = filepath.WalkDir(s.Dir, func(path string, _ fs.DirEntry, _ error) error {
			if filepath.Base(path) == "trace-1.zip" && !strings.Contains(trace, site.URL("/")) {
				trace = unzipped(t, path)
			}
			return nil
		})
		return strings.Contains(trace, site.URL("/"))
	})
	harness.TextReply(t, trace).Has("early-picture", "late-picture")
}

// unzipped is all that an archive holds, or nothing while it is being written.
func unzipped(t *testing.T, path string) string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	if err != nil {
		return ""
	}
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
