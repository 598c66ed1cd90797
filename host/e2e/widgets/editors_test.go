package widgets

import (
	"testing"

	"tabwire/host/e2e/harness"
)

var prose = []string{"Fresh words", "First line\nSecond <b>line</b> & more 🙂", "1. Not a list", ""}

func TestQuillTextIsReplaced(t *testing.T) {
	tab := open(t, `<link rel="stylesheet" href="/npm/quill/dist/quill.snow.css">
<script src="/npm/quill/dist/quill.js"></script>
<div id="editor"><p>Old <strong>bold</strong> text</p><p>and a second paragraph</p></div>
<script>const quill = new Quill("#editor", {theme: "snow"}); ready = true</script>`)
	editor := onlyField(t, tab.Page)
	for _, text := range prose {
		tab.Act(harness.Type(editor.Ref, text))
		tab.Want("quill.getText()", text+"\n")
	}
}

func TestTinyMCETextIsReplaced(t *testing.T) {
	tab := open(t, `<script src="/npm/tinymce/tinymce.min.js"></script>
<textarea id="editor"><p>Old <strong>bold</strong> text</p><p>and a second paragraph</p></textarea>
<script>tinymce.init({selector: "#editor", license_key: "gpl", promotion: false}).then(() => ready = true)</script>`)
	editor := onlyField(t, tab.Page)
	for _, text := range prose {
		tab.Act(harness.Type(editor.Ref, text))
		// A line break may become a paragraph, which TinyMCE's text format ends with a blank line.
		tab.Want(`tinymce.activeEditor.getContent({format: "text"}).replaceAll("\n\n", "\n").trim()`, text)
	}
}

// openMonaco makes an editor named code, and then runs the script.
func openMonaco(t *testing.T, value, script string) *harness.Tab {
	t.Helper()
	return open(t, `<script src="/npm/monaco-editor/min/vs/loader.js"></script>
<div id="editor" style="width: 700px; height: 300px"></div>
<script>
require.config({paths: {vs: "/npm/monaco-editor/min/vs"}});
require(["vs/editor/editor.main"], () => {
  code = monaco.editor.create(document.getElementById("editor"), {language: "python", value: `+harness.JS(value)+`});
  `+script+`
});
</script>`)
}

func TestMonacoCodeIsReplacedExactly(t *testing.T) {
	tab := openMonaco(t, "def old():\n    pass\n", `requestAnimationFrame(() => ready = true)`)
	editor := onlyField(t, tab.Page)
	long := ""
	for range 60 {
		long += "if more:\n    lines = ['than', \"fit\"]\n"
	}
	for _, text := range []string{"def area(r):\n    if r < 0:\n        raise ValueError(\"r\")\n    return (3 * r)\n", long, "x = (1"} {
		tab.Act(harness.Type(editor.Ref, text))
		tab.Want("code.getValue()", text)
	}
}
