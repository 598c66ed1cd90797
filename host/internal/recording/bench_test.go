package recording

import (
	"strings"
	"testing"
)

// BenchmarkLargeBodies measures masking and storing, which hold up all else that a browser reports.
func BenchmarkLargeBodies(b *testing.B) {
	for kind, piece := range map[string]string{
		"stylesheet": strings.Repeat(".button:hover > .rule { color: red; margin: 0 }\n", 50) + "p { background: url(a.png) }",
		"fetch":      `{"id": 12345, "name": "A teapot, blue", "link": "https://a.test/items/12345?view=full"},`,
		"document":   `<a href="/find?q=blue+tea%20pot&amp;to=%252F" data-item="{&quot;id&quot;: 1}">A teapot</a><script>say("\"Tea\"")</script>`,
	} {
		b.Run(kind, func(b *testing.B) {
			browser, body := newBrowser(b, 1<<20), strings.Repeat(piece, 1<<20/len(piece))
			browser.masker.Learn("a password")
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				browser.load(kind, "http://a.test/", body)
			}
		})
	}
}
