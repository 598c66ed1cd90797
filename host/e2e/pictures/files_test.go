package pictures

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

const lamp = bare + `<body style="background: red"><button onclick="document.body.style.background = 'blue'">Switch</button>`

func TestPicturesInMidBatchReachTheModelEvenIfItFails(t *testing.T) {
	agent := stack(t).MCP(t)
	agent.Call("browser_navigate", args{"url": harness.Serve(t, harness.Pages{"/": lamp}).URL("/"), "new_tab": true})
	reply := agent.TryAct(op("screenshot"), harness.Click("button"), op("screenshot"), op("assert", "contains", "Green", "timeout_ms", 0))
	if len(reply.Images) != 2 || !reply.Failed {
		t.Fatalf("got %d pictures", len(reply.Images))
	}
	for i, want := range []string{"red", "blue"} {
		if got := decode(t, reply.Images[i]).colourAt(300, 300); got != want {
			t.Errorf("picture %d is %s", i+1, got)
		}
	}
	var many []args
	for range protocol.MaxReplyPictures + 1 {
		many = append(many, op("screenshot"))
	}
	agent.TryAct(many...).FailedWith("at most 8 pictures")
}

func TestAFileIsSavedOnlyWhereItMayBe(t *testing.T) {
	tab := open(t, lamp+`<input type="file" id="f">`)
	theirs := harness.WriteFile(t, filepath.Join(stack(t).Work, fileIn(t, "theirs.png")), "theirs")
	for path, kind := range map[string]string{
		theirs: "save_refused", filepath.Join(stack(t).Dir, "a.png"): "save_refused", ".a.png": "save_refused", "a.gif": "invalid_params",
	} {
		tab.TryAct(harness.Click("button"), op("screenshot", "path", path)).Refused(kind)
	}
	tab.Want("document.body.style.background", "red")

	path := fileIn(t, "My lamp.JPG")
	shot := op("screenshot", "path", path)
	steps := stepsOf(tab.Act(shot, harness.Click("button"), shot, harness.Upload("#f", path)))
	file := read(t, path)
	if !bytes.HasPrefix(file, []byte("\xff\xd8")) || decode(t, file).colourAt(300, 300) != "blue" ||
		steps[2].File.Size != int64(len(file)) || steps[2].Picture != nil {
		t.Errorf("the file has %d bytes, and its step is %+v", len(file), steps[2])
	}
	tab.Want("f.files[0].size", len(file))
}

// textOfPDF reads a saved file as a PDF in a tab is read.
func textOfPDF(t *testing.T, path string) harness.Reply {
	t.Helper()
	stack(t).CompilePDFReader(t)
	tab := stack(t).Open(t, harness.ServeDir(t, stack(t).Work).URL("/"+path))
	again := fileIn(t, "again.pdf")
	if tab.Act(op("pdf", "path", again)); !bytes.Equal(read(t, again), read(t, path)) {
		t.Error("a tab's own PDF was not saved as it is")
	}
	return tab.Call("browser_read", nil)
}

func TestAPDFIsThePageAsItPrints(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/inner": `<p>Framed words`, "/": `<style>
		@media print { nav { display: none } } @media screen { aside { display: none } } h1 { break-before: page }</style>
		<nav>Menu</nav><aside>On paper</aside><p>Größe 42 <span id="total"></span></p>
		<input name="password" value="hunter2-shown"><input value="Ada"><button onclick="clicked = true">Go</button>
		<iframe src="http://other.test:{{port}}/inner" onload="loaded = true"></iframe><h1>Terms</h1>
		<script>onbeforeprint = () => total.textContent = "Total 99"</script>`})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Await("window.loaded")
	path := fileIn(t, "page.pdf")
	if tab.Refuses(t, "pdf", op("pdf", "path", path)) {
		tab.Want("[total.textContent, document.getAnimations().length]", []any{"", 0})
		return
	}
	tab.Act(op("pdf", "path", path), harness.Click("button")).Has("PDF saved to").Lacks("dialog", "cut off")
	tab.Want("[clicked, document.getAnimations().length]", []any{true, 0})
	textOfPDF(t, path).Has("PDF of 2 pages", "On paper", "Größe 42", "Total 99", "Ada", "Framed words", "## Page 2\n\nTerms").Lacks("Menu", "hunter2")
}

func TestAShownPasswordKeepsTheFocusThroughAPDFAndItsSelectionIsNotTold(t *testing.T) {
	tab := open(t, `<input name="password" id="secret" value="hunter2-shown">`)
	if ops := []args{harness.Click("input"), op("pdf", "path", fileIn(t, "focus.pdf"))}; !tab.Refuses(t, "pdf", ops...) {
		tab.Act(ops...)
	}
	tab.Want("document.activeElement.id", "secret")
	tab.Eval("secret.setSelectionRange(0, 7); secret.blur()")
	tab.Want("getSelection().toString()", harness.ByBrowser("hunter2", ""))
	tab.Observe().Lacks("hunter2")
}

func TestTheCommandLineSavesAndInspects(t *testing.T) {
	home := stack(t).With("TABWIRE_RUN=shell")
	run := func(words ...string) harness.Reply {
		t.Helper()
		exit := home.CLI(t, words...)
		if exit.Code != 0 {
			t.Fatalf("%s failed", words[0])
		}
		return harness.TextReply(t, exit.Stdout)
	}
	run("tabs", "new", harness.Serve(t, harness.Pages{"/": bare + bands(long) + `<a href="/next" style="position: absolute; top: 0">Next</a>`}).URL("/"))
	run("screenshot", "cli.png", "--full-page")
	decode(t, read(t, "cli.png")).wantColumn(600, long)
	run("screenshot", "cli.jpg", "--selector", "div >> nth=2").Has("×333 px")
	pdf := home.CLI(t, "pdf", "cli.pdf")
	harness.TextReply(t, pdf.Stdout+pdf.Stderr).Has(harness.ByBrowser("PDF saved to", `it lacks "pdf"`))
	run("inspect", "a", "top", "position").Has(`"top: 0px; position: absolute"`)
	run("inspect", "a").Has("font-size: 16px")
	run("eval", "element.pathname", "a").Has(`eval returned "/next"`)
	run("read", "--selector", "a", "--links").Matches(`Next <http://127.0.0.1:\d+/next>`)
}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func TestASessionsFilesAreLinksForATokenAndReplayInAFlow(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": bare + `<h1 style="margin: 0; height: 40px; background: red">Report</h1>` + bands(long)})
	home := harness.NewHome(t, "TABWIRE_HTTP_ADDR=127.0.0.1:0", "TABWIRE_SESSION_ALLOW="+site.Addr())
	home.Serve(t)
	var status protocol.StatusResult
	home.Dial(t).Call("browser_status", nil).Decode(&status)
	token := bearer(strings.TrimSpace(home.CLI(t, "token", "create", "ci").Stdout))
	agent := harness.ConnectMCP(t, &mcp.StreamableClientTransport{
		Endpoint: "http://" + status.HTTPAddr + "/mcp", HTTPClient: &http.Client{Transport: token},
	})
	id := strings.Fields(agent.Call("browser.open", args{"url": site.URL("/"), "trace": true}).Text)[1]
	reply := agent.Call("browser.act", args{"session": id, "ops": []args{
		op("screenshot", "full_page", true, "path", "out/page.png"), op("pdf", "path", "page.pdf"),
		harness.Op("screenshot", "h1"), harness.Op("inspect", "h1"), harness.Op("eval", "h1", "script", "element.textContent"),
	}}).Lacks(home.Dir)
	links := regexp.MustCompile(`saved to (http\S+)`).FindAllStringSubmatch(reply.Text, -1)
	if len(links) != 2 || len(reply.Images) != 1 {
		t.Fatalf("got the links %q, and %d pictures", links, len(reply.Images))
	}
	agent.Call("browser.read", args{"session": id, "selector": "h1"}).Has("# Report")
	agent.Call("browser.screenshot", args{"session": id, "selector": "h1"}).Has("×40 px")
	agent.Call("browser.close", args{"session": id})
	fetch := func(link string) []byte {
		response := must.Get(http.Get(link))
		defer func() { _ = response.Body.Close() }()
		return must.Get(io.ReadAll(response.Body))
	}
	decode(t, fetch(links[0][1])).wantColumn(600, "red 40, "+long)
	if !bytes.HasPrefix(fetch(links[1][1]), []byte("%PDF-")) {
		t.Error("the second link is no PDF")
	}

	home.CLI(t, "flow", "export", id, "-o", "flow.yaml")
	if home.CLI(t, "run", "flow.yaml").Code != 0 {
		t.Fatal("the exported flow failed")
	}
	decode(t, must.Get(os.ReadFile(filepath.Join(home.Work, "out", "page.png")))).wantColumn(600, "red 40, "+long)
}
