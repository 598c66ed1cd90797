package soak

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

const (
	runCount = 8
	// Each run takes its buttons in turn, so that a late click is not mistaken for the next one.
	plainButtons  = 8
	askingButtons = 2
)

// The report is synchronous, so the ledger has it before the handler returns.
const pageScript = `<script>
function report(mark) {
  const request = new XMLHttpRequest();
  request.open("POST", "/report?" + new URLSearchParams({ mark, page: location.hash.slice(1) }), false);
  request.send();
  out.textContent = "reports: " + ++reports;
}
let reports = 0;
addEventListener("click", ({ target }) => {
  if (target.localName !== "button") return;
  if (!target.textContent.startsWith("Ask") || confirm("Sure?")) report(target.textContent);
});
note.oninput = () => note.value.endsWith(".") && report("typed " + note.value);
note.addEventListener("keydown", ({ key }) => key === "Enter" && report("entered " + note.value));
</script>`

func plainButton(run, n int) string  { return fmt.Sprintf("Press %d-%d", run, n%plainButtons) }
func askingButton(run, n int) string { return fmt.Sprintf("Ask %d-%d", run, n%askingButtons) }

// servePage serves the one page of every tab. It has every run's controls, so an op that strays finds its element.
func servePage(t *testing.T, l *ledger) *harness.Site {
	var page strings.Builder
	page.WriteString(`<title>Counter</title><input id="note" aria-label="Note"><p id="out">reports: 0</p>`)
	for run := range runCount {
		page.WriteString("<div>")
		for n := range plainButtons {
			fmt.Fprintf(&page, "<button>%s</button>", plainButton(run, n))
		}
		for n := range askingButtons {
			fmt.Fprintf(&page, "<button>%s</button>", askingButton(run, n))
		}
		page.WriteString("</div>")
	}
	site := harness.Serve(t, harness.Pages{"/": page.String() + pageScript})
	site.HandleFunc("POST /report", func(_ http.ResponseWriter, r *http.Request) {
		l.report(r.FormValue("mark"), r.FormValue("page"))
	})
	return site
}
