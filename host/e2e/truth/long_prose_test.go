package truth

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// longDocument is large enough that a read walks only the part that it needs.
func longDocument() string {
	var page strings.Builder
	page.WriteString(`<nav><p>Site menu</nav><main>`)
	for n := range 60 {
		fmt.Fprintf(&page, `<section id=s%d><h2>Chapter c%[1]dx</h2><p>Opening o%[1]dx <b>of it</b><ol><li>Step<li>Step s%[1]dx</ol>
<dl><dt>Spare<dd>Unused<dt>Term t%[1]dx<dt>Alias<dd><p>Meaning m%[1]dx<p>More of it</dl></section>`, n)
	}
	page.WriteString(`<table><thead><tr><th colspan=2>Stock<tr><th>Part<th>Count<tbody>`)
	for n := range 400 {
		fmt.Fprintf(&page, `<tr><td>Part p%dx<td><input value=v%[1]dx>`, n)
	}
	return page.String() + `</table><x-note><template shadowrootmode=closed><p>Noted: <slot></slot></template>slotted</x-note>
<p><img alt="harbour" width=9 height=9><iframe srcdoc="<p>Framed words"></iframe></main><footer>Small print</footer>`
}

func TestPagingThroughALargePageLosesNothing(t *testing.T) {
	tab := open(t, longDocument())
	whole := tab.Call("browser_read", harness.Args{"max_chars": 100000}).Has("p399x", "Framed words\n\n---\n\nSite menu").Lacks("more characters")
	tab.Call("browser_read", harness.Args{"max_chars": 2500}).Matches(`\[about \d+ more characters; continue with offset \d+]$`)

	next := regexp.MustCompile(`continue with offset (\d+)]$`)
	ours := regexp.MustCompile(`(?m)\A.*|^\[.*|\s`)
	var paged string
	for offset := 0; ; {
		page := tab.Call("browser_read", harness.Args{"max_chars": 2500, "offset": offset}).Text
		paged += ours.ReplaceAllString(page, "")
		match := next.FindStringSubmatch(page)
		if match == nil {
			break
		}
		offset, _ = strconv.Atoi(match[1])
	}
	if want := ours.ReplaceAllString(whole.Text, ""); paged != want {
		t.Errorf("the pages add up to\n%s\nwant\n%s", paged, want)
	}

	tab.Eval(`location.hash = "s50"`)
	tab.Call("browser_read", harness.Args{"max_chars": 2500}).Has("the start]\n## Chapter c50x", "c59x")
}

func TestASearchOfALargePageKeepsItsContext(t *testing.T) {
	tab := open(t, longDocument())
	const head = "| Stock |  |\n| Part | Count |\n|---|---|\n"
	for find, want := range map[string]string{
		"c41x":           "## Chapter c41x\n\nOpening o41x of it\n\n1. Step\n2. Step s41x\n\n**Spare**\n\nUnused\n\n**Term t41x**\n**Alias**\n\nMeaning m41x\n\nMore of it",
		"o41x of":        "## Chapter c41x\n\nOpening o41x of it",
		"s41x":           "## Chapter c41x\n\n2. Step s41x",
		"t41x":           "**Term t41x**\n**Alias**\n\nMeaning m41x\n\nMore of it",
		"m41x":           "**Term t41x**\n**Alias**\n\nMeaning m41x",
		"p321x":          head + "| Part p321x | v321x |",
		"v321x":          head + "| Part p321x | v321x |",
		"slotted":        "Noted: slotted",
		"image: harbour": "(image: harbour)",
		"framed":         "Framed words",
	} {
		got := tab.Call("browser_read", harness.Args{"find": find}).Text
		if !strings.HasSuffix(got, "\n"+want) {
			t.Errorf("a search for %q gives\n%s\nwant\n%s", find, got, want)
		}
	}
}
