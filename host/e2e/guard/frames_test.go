package guard

import (
	"archive/zip"
	"bytes"
	"image/jpeg"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// framedSite serves "/framed", whose denied frames are reached by a redirect, so that its own markup names no denied
// site. It returns how many documents with secrets that page comes to hold.
func framedSite(t *testing.T) (site *harness.Site, secrets int) {
	site = deniedSite(t)
	redirect(site, "/family", site.On("denied.test", "/secret-family"))
	site.Add("/secret-family", `<body style="background: red"><script>
		fetch("/secret").then(response => response.text()).then(content => {
			const add = (members) => document.body.appendChild(Object.assign(document.createElement("iframe"), members));
			add({srcdoc: content});
			add({srcdoc: content, sandbox: "allow-scripts allow-modals"});
			add({src: URL.createObjectURL(new Blob([content], {type: "text/html"}))});
			add({src: "data:text/html," + encodeURIComponent(content)});
			add({}).contentDocument.write(content);
		})</script>`)
	site.Add("/middle", `<button>Middle</button><iframe src="/go"></iframe>`)
	site.Add("/framed", `<title>Framed</title>
		<script>var heard = []; onmessage = ({data}) => heard.push(data)</script>
		<style>body { margin: 0 } iframe, object, embed { width: 200px; height: 120px; border: 0 }</style>
		<iframe src="/go" id=first></iframe><iframe src="/family"></iframe>
		<iframe src="http://other.test:{{port}}/middle"></iframe>
		<iframe src="/go" inert></iframe><iframe src="/go" aria-hidden=true style="pointer-events: none"></iframe>
		<object data="/go" type="text/html"></object><embed src="/go" type="text/html">
		<iframe src="/go" style="rotate: 30deg; margin: 40px"></iframe>
		<span id=host></span><script>host.attachShadow({mode: "closed"}).innerHTML = '<iframe src="/go"></iframe>'</script>
		<p style="background: blue"><button>Outer</button>`)
	return site, 13
}

func awaitLoaded(page *harness.Target, secrets int) {
	page.Await(`heard.filter(word => word === "loaded").length === ` + strconv.Itoa(secrets))
}

// countColours counts a picture's pixels of the denied pages' red and of the allowed page's blue.
func countColours(t *testing.T, picture []byte) (red, blue int) {
	t.Helper()
	decoded, err := jpeg.Decode(bytes.NewReader(picture))
	must.Pass(t, err)
	const bright, dark = 0xd000, 0x3000
	for y := range decoded.Bounds().Dy() {
		for x := range decoded.Bounds().Dx() {
			switch r, g, b, _ := decoded.At(x, y).RGBA(); {
			case r > bright && g < dark && b < dark:
				red++
			case b > bright && g < dark && r < dark:
				blue++
			}
		}
	}
	return red, blue
}

func TestDeniedFramesYieldNothing(t *testing.T) {
	d := sharedDesk(t)
	site, secrets := framedSite(t)
	tab := d.Open(t, site.On("allowed.test", "/framed"))
	awaitLoaded(tab.Target, secrets)
	tellsNothing(t, tab.Page)
	tab.Observe().Has(`"Outer"`, `"Middle"`, "cross-origin frames:")
	tryEveryLook(tab.Client, tab.TabID, func(reply harness.Reply) { tellsNothing(t, reply) })
	tab.Call("browser_assert", args{"contains": "sec"}).Has("FAIL")

	var shot struct{ Data []byte }
	tab.Call("browser_screenshot", args{"labels": false}).Has("denied sites").Decode(&shot)
	if red, blue := countColours(t, shot.Data); red > 0 || blue == 0 {
		t.Errorf("the screenshot has %d pixels of denied frames, and %d of the page's blue bar", red, blue)
	}

	var object struct{ X, Y float64 }
	tab.EvalInto(&object, `document.querySelector("object").getBoundingClientRect().toJSON()`)
	for kind, ops := range map[string][]args{
		"site_denied": {
			op("click_xy", "x", 20, "y", 20), op("click_xy", "x", object.X+20, "y", object.Y+20),
			harness.Click("#first"), harness.Click("object"), harness.Op("drag", "text=Outer", "to", "#first"), harness.Op("key", "#first", "key", "a"),
		},
		// A search must go as if the denied frames held nothing.
		"not_found":    {op("click_text", "text", "sec"), harness.Type("input", "a"), harness.Click("#first >> internal:control=enter-frame >> button")},
		"timeout":      {op("wait", "text", "sec")},
		"script_error": {op("eval", "script", "frames[0].document.title")},
	} {
		for _, each := range ops {
			if each["op"] != "eval" {
				each["timeout_ms"] = 100
			}
			tellsNothing(t, tab.TryAct(each)).Refused(kind)
		}
	}
	for _, frame := range []string{"#first", "object"} {
		tab.Eval(`(holder => (holder.contentWindow ?? holder).focus())(document.querySelector("` + frame + `"))`)
		tellsNothing(t, tab.TryAct(harness.Key("a"))).Refused("site_denied")
	}
	tab.Want(`heard.includes("touched")`, false)

	for _, frame := range []string{"frames[0]", "frames[1][0]", "frames[1][1]"} {
		asked := tab.TryAct(op("eval", "dialog", "accept",
			"script", frame+`.postMessage("ask", "*"); new Promise(resolve => setTimeout(resolve, 300))`))
		if tellsNothing(t, asked).Lacks(" accepted").Failed || tellsNothing(t, tab.Try("browser_observe", nil)).Failed {
			dismissDialog(t, tab)
		}
	}
}

func TestAFramesDeniedHostIsNotNamed(t *testing.T) {
	d := sharedDesk(t)
	site := deniedSite(t)
	site.Add("/direct", `<iframe src="http://denied.test:{{port}}/secret"></iframe>`)
	tab := d.Open(t, site.On("allowed.test", "/direct"))
	tellsNothing(t, tab.Page)
	tryEveryLook(tab.Client, tab.TabID, func(reply harness.Reply) { tellsNothing(t, reply) })
}

func TestATraceHoldsNothingOfADeniedSite(t *testing.T) {
	d := sharedDesk(t)
	site, secrets := framedSite(t)
	client := d.Connect(t)
	client.Call("hello", args{"trace": true})
	tabID := client.Call("browser_navigate", args{"url": site.On("allowed.test", "/framed"), "new_tab": true}).TabID
	page := d.Browser.TabTarget(t, tabID)
	t.Cleanup(page.Close)
	awaitLoaded(page, secrets)
	client.Act(harness.Click("text=Outer"))
	client.Try("browser_navigate", args{"url": site.On("allowed.test", "/go")}).Refused("site_denied")
	client.Navigate(site.On("allowed.test", "/"))
	client.Close()

	var trace *zip.ReadCloser
	harness.Eventually(t, "the trace", func() bool {
		_ = filepath.WalkDir(d.Dir, func(path string, _ fs.DirEntry, _ error) error {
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
		content, err := io.ReadAll(reader)
		must.Pass(t, err)
		if !strings.HasSuffix(file.Name, ".jpeg") {
			all.Write(content)
		} else if red, _ := countColours(t, content); red > 0 {
			t.Errorf("%s shows a denied page", file.Name)
		}
	}
	harness.TextReply(t, all.String()).Has("Outer", "Middle", "Onward")
	for _, leak := range withheld.FindAllString(all.String(), 10) {
		t.Errorf("the trace gives away %q", leak)
	}
}

func TestProblemsAndRequestsTellNothingOfADeniedSite(t *testing.T) {
	site := deniedSite(t)
	redirect(site, "/failing", site.On("denied.test", "/secret-failing"))
	site.Add("/secret-failing", `<script>fetch("/secret-absent"); fetch("http://other.test:{{port}}/secret"); throw new Error("secret")</script>`)
	site.Add("/holder", `<iframe src="/failing"></iframe><script>fetch("/absent"); ended = fetch("/go").catch(() => {})</script>`)
	tab := sharedDesk(t).Open(t, site.On("allowed.test", "/holder"))
	tellsNothing(t, tab.Page).Has("problems:", "/absent")
	tab.Eval("ended")
	tellsNothing(t, tab.Call("browser_logs", nil))
	first, err := strconv.Atoi(strings.Fields(tab.Call("browser_logs", args{"kind": "network"}).Text)[0][1:])
	must.Pass(t, err)
	var all string
	for id := first; id < first+10; id++ {
		all += tellsNothing(t, tab.Try("browser_logs", args{"request": "r" + strconv.Itoa(id)})).Text
	}
	harness.TextReply(t, all).Has(`location: "(denied site)"`)
}

func TestAFrameInABlockedOneIsClosedThoughItIsNotToldWhere(t *testing.T) {
	d := sharedDesk(t)
	site := harness.Serve(t, harness.Pages{
		"/":       `<iframe src="http://middle.test:{{port}}/middle"></iframe>`,
		"/middle": `<iframe referrerpolicy="no-referrer" src="http://inner.test:{{port}}/inner"></iframe>`,
		"/inner":  `<button onclick="paid = true">Pay secret</button>`,
	})
	tab, user := d.Open(t, site.On("outer.test", "/")), d.popup(t)
	pay := tab.Observe().Ref("Pay secret")
	command := func(verb string) {
		user.Eval(`chrome.runtime.connect({name: "panel"}).postMessage({verb: "` + verb + `", site: "middle.test"})`)
	}
	command("block")
	defer command("unblock")
	user.Await(buttonNamed("Unblock middle.test"))
	tellsNothing(t, tab.Try("browser_read", args{"ref": pay})).Refused("site_denied")
	tab.TryAct(harness.Click(pay)).Refused("site_denied")
	d.Browser.Find(t, "inner.test").Want(`window.paid`, nil)
}
