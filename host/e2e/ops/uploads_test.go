package ops

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

const uploadPage = `<input type="file" aria-label="Input" multiple onchange="take(files)">
<label>Label<input type="file" hidden onchange="take(files)"></label>
<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { take(this.files) }}).click()">Chooser</button>
<div role="button" style="height: 80px" ondragover="return false" ondrop="take(event.dataTransfer.files); return false">Drop zone</div>
<button>Unrelated</button>
<script>
received = [];
const take = (files) => { received = [...files]; document.title = "Got " + received.map((file) => file.name) };
const digests = () => Promise.all(received.map(async (file) =>
  file.name + " " + new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer())).toHex()));
</script>`

func digest(name, content string) string {
	return fmt.Sprintf("%s %x", name, sha256.Sum256([]byte(content)))
}

func TestUploadsWorkWithoutFileAccess(t *testing.T) {
	s, tab := stack(t), open(t, uploadPage)
	s.Browser.Worker(t).Want("chrome.extension.isAllowedFileSchemeAccess()", false)
	for _, way := range []string{"Input", "Label", "Chooser", "Drop zone"} {
		name := way + " é.txt"
		tab.Act(harness.Upload(tab.Page.Ref(way), harness.WriteFile(t, filepath.Join(s.Work, name), way)))
		tab.Want("digests()", []string{digest(name, way)})
	}

	// Larger than one message to the extension can be.
	large := strings.Repeat("\x00\xff<large>", 300_000)
	empty := harness.WriteFile(t, filepath.Join(s.Work, "empty"), "")
	tab.Act(harness.Upload(tab.Page.Ref("Input"), harness.WriteFile(t, filepath.Join(s.Work, "large.bin"), large), empty))
	tab.Want("digests()", []string{digest("large.bin", large), digest("empty", "")})

	tab.TryAct(briefly(harness.Upload(tab.Page.Ref("Unrelated"), empty))).Refused("not_applied")
}

func TestAnInputThatIsRemovedWhileTheFileTravelsIsAnError(t *testing.T) {
	file := harness.WriteFile(t, filepath.Join(stack(t).Work, "slow.bin"), strings.Repeat("x", 20<<20))
	tab := open(t, `<form style="margin-top: 3000px" onchange="heard = true"><input type="file" id="plain"></form>
<script>heard = false; onscroll = () => setTimeout(() => document.forms[0].replaceChildren("Drop files here"), 60)</script>`)
	tab.Want("heard", strings.Contains(tab.TryAct(harness.Upload("#plain", file)).Text, "uploaded"))
}

func TestUploadsKeepToTheirRoots(t *testing.T) {
	s := stack(t)
	base := t.TempDir()
	file := func(name string) string { return harness.WriteFile(t, filepath.Join(base, name), "x") }
	link := func(name, target string) string {
		must.Pass(t, os.Symlink(target, filepath.Join(base, name)))
		return filepath.Join(base, name)
	}
	root, inside, outside := filepath.Join(base, "public"), file("public/ok.txt"), file("private/key.txt")
	hidden := file("public/.secrets/key.txt")

	agent := s.Connect(t)
	agent.Call("hello", harness.Args{"cwd": root, "settings": harness.Args{"TABWIRE_UPLOAD_ROOTS": root}})
	page := agent.Call("browser_navigate", harness.Args{"url": harness.Serve(t, harness.Pages{"/": uploadPage}).URL("/"), "new_tab": true})
	target := s.Browser.TabTarget(t, page.TabID)
	t.Cleanup(target.Close)
	for name, path := range map[string]string{
		"outside":                 outside,
		"climbing out":            root + "/../private/key.txt",
		"a look-alike prefix":     file("public-not/key.txt"),
		"a link that leads out":   link("public/out.txt", outside),
		"a linked folder":         filepath.Join(link("public/folder", filepath.Dir(outside)), "key.txt"),
		"a hidden file":           file("public/.env"),
		"a hidden folder":         hidden,
		"a link to a hidden file": link("public/plain.txt", hidden),
		"a hidden link":           link("public/.alias", inside),
		"a folder":                root,
		"a missing file":          filepath.Join(root, "missing.txt"),
	} {
		if reply := agent.TryAct(harness.Upload(page.Ref("Input"), inside, path)); reply.Kind != "upload_refused" {
			t.Errorf("%s: want upload_refused, got %q", name, reply.Kind)
		}
	}
	target.Want("received.length", 0)

	agent.Act(harness.Upload(page.Ref("Input"), link("public/in.txt", inside)))
	target.Want("received.length", 1)
}
