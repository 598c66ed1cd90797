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

	var trace *zip.ReadCloser
	harness.Eventually(t, "the trace", func() bool {
		_ = filepath.WalkDir(s.Dir, func(path string, _ fs.DirEntry, _ error) error {
			if filepath.Base(path) == "trace-1.zip" {
				trace, _ = zip.OpenReader(path)
			}
			return nil
		})
		return trace != nil
	})
	defer func() { _ = trace.Close() }()
	var all strings.Builder
	for _, file := range trace.File {
		reader, err := file.Open()
		must.Pass(t, err)
		_, err = io.Copy(&all, reader)
		must.Pass(t, err)
	}
	harness.TextReply(t, all.String()).Has("early-picture", "late-picture")
}
