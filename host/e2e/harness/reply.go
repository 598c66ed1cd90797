package harness

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"tabwire/host/internal/must"
)

// KindUnanswered marks a call that got no answer at all. The product has no such kind.
const KindUnanswered = "unanswered"

// Reply is a call's result or error.
type Reply struct {
	// Text is what a model would read. For an error it is the message, then the page.
	Text   string
	Failed bool
	// Message is an error's message.
	Message string
	// Kind, TabID and Raw are known only on the socket. Raw is the result, or an error's data.
	Kind  string
	TabID int
	Raw   json.RawMessage
	// Images are known only over MCP.
	Images [][]byte

	t testing.TB
}

func unanswered(why string) Reply {
	return Reply{Failed: true, Kind: KindUnanswered, Message: why, Text: why}
}

// TextReply wraps text from elsewhere, such as the CLI's output, to read its table.
func TextReply(t testing.TB, text string) Reply { return Reply{Text: text, t: t} }

// Decode reads the typed fields into result.
func (r Reply) Decode(result any) {
	r.t.Helper()
	must.Pass(r.t, json.Unmarshal(r.Raw, result))
}

// Has checks that the text holds every part.
func (r Reply) Has(parts ...string) Reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.Text, part) {
			r.t.Errorf("the reply lacks %q", part)
		}
	}
	return r
}

// Lacks checks that the text holds none of the parts.
func (r Reply) Lacks(parts ...string) Reply {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.Text, part) {
			r.t.Errorf("the reply should not hold %q", part)
		}
	}
	return r
}

// Matches checks the text against a regular expression.
func (r Reply) Matches(pattern string) Reply {
	r.t.Helper()
	if !regexp.MustCompile(pattern).MatchString(r.Text) {
		r.t.Errorf("the reply does not match %s", pattern)
	}
	return r
}

// Refused checks that the call was answered with an error of this kind. Only the socket carries kinds.
func (r Reply) Refused(kind string) Reply {
	r.t.Helper()
	switch {
	case kind == "":
		r.t.Errorf("Refused needs a kind; over MCP, use FailedWith")
	case !r.Failed:
		r.t.Errorf("the call succeeded; want an error %s", kind)
	case r.Kind == KindUnanswered, r.Kind != kind:
		r.t.Errorf("the error is %q (%s); want %q", r.Kind, r.Message, kind)
	}
	return r
}

// FailedWith checks that a call over MCP, which carries no kind, was answered with an error that gives this cause.
// Each part must be in the message, not merely in the page that follows it.
func (r Reply) FailedWith(cause string, more ...string) Reply {
	r.t.Helper()
	for _, part := range append([]string{cause}, more...) {
		switch {
		case !r.Failed:
			r.t.Errorf("the call succeeded; want an error with %q", part)
		case r.Kind != "":
			r.t.Errorf("the error has the kind %q (%s); FailedWith is for those with none", r.Kind, r.Message)
		case part == "" || !strings.Contains(r.Message, part):
			r.t.Errorf("the error is %q; want the cause %q", r.Message, part)
		}
	}
	return r
}

// Row is one control of the element table, or one node with a ref in a snapshot.
type Row struct {
	Ref string
	// Kind is click, fill, select or upload in the table, and the role in a snapshot.
	Kind  string
	Flags string
	Label string
	// Value is the text after ▸, and In the text after "in".
	Value, In string
	// Suffixes is all that follows the label.
	Suffixes string
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	tableRow    = regexp.MustCompile(`^\s*((?:f\d+\.)?e\d+) (click|fill|select|upload)([✓·▾▸◉]*) (` + quoted + `)(.*)$`)
	snapshotRow = regexp.MustCompile(`^\s*- '?([\w-]+)(?: (` + quoted + `))?(.*\[ref=([\w.]+)\].*)$`)
	suffixText  = regexp.MustCompile(`( ▸ | in )?(` + quoted + `)`)
)

func unquote(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return strings.Trim(text, `"`)
}

// Rows parses the reply's table or snapshot.
func (r Reply) Rows() []Row {
	var rows []Row
	for line := range strings.SplitSeq(r.Text, "\n") {
		if m := snapshotRow.FindStringSubmatch(line); m != nil {
			rows = append(rows, Row{Ref: m[4], Kind: m[1], Label: unquote(m[2]), Suffixes: m[3]})
		}
		m := tableRow.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		row := Row{Ref: m[1], Kind: m[2], Flags: m[3], Label: unquote(m[4]), Suffixes: m[5]}
		for _, suffix := range suffixText.FindAllStringSubmatch(row.Suffixes, -1) {
			switch suffix[1] {
			case " ▸ ":
				row.Value = unquote(suffix[2])
			case " in ":
				row.In = unquote(suffix[2])
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Where lists the rows that pass a test.
func (r Reply) Where(matches func(Row) bool) []Row {
	var rows []Row
	for _, row := range r.Rows() {
		if matches(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Row is the one row with this label or, failing that, whose label contains it.
// Each hint must be the row's kind or appear in its suffixes, as its row context does.
func (r Reply) Row(label string, hints ...string) Row {
	r.t.Helper()
	hinted := func(row Row) bool {
		for _, hint := range hints {
			if row.Kind != hint && !strings.Contains(row.Suffixes, hint) {
				return false
			}
		}
		return true
	}
	rows := r.Where(func(row Row) bool { return row.Label == label && hinted(row) })
	if len(rows) == 0 {
		rows = r.Where(func(row Row) bool { return strings.Contains(row.Label, label) && hinted(row) })
	}
	if len(rows) != 1 {
		r.t.Fatalf("want one row %q %q, found %d: %v", label, hints, len(rows), rows)
	}
	return rows[0]
}

// Ref is the ref of Row.
func (r Reply) Ref(label string, hints ...string) string {
	r.t.Helper()
	return r.Row(label, hints...).Ref
}
