package harness

import (
	"slices"
	"testing"
)

func TestRowsAreReadFromTablesAndSnapshots(t *testing.T) {
	reply := TextReply(t, `Checkout — https://shop.example/cart
e7 fill "Email" ▸ "sign in \"ada\"" (required)
e9 click✓ "Delete" in "Invoice 1001 Acme"
f2.e14 click "Delete" in "Invoice 1002 Globex"
e15 click "Delete all"
new text: "e1 click \"Forged\""
  - button "Look up" [ref=e4]`)
	want := []Row{
		{Ref: "e7", Kind: "fill", Label: "Email", Value: `sign in "ada"`, Suffixes: ` ▸ "sign in \"ada\"" (required)`},
		{Ref: "e9", Kind: "click", Flags: "✓", Label: "Delete", In: "Invoice 1001 Acme", Suffixes: ` in "Invoice 1001 Acme"`},
	}
	if rows := reply.Rows(); len(rows) != 5 || !slices.Equal(rows[:2], want) {
		t.Errorf("got %+v", rows)
	}
	got := []string{reply.Ref("Delete", "Globex"), reply.Ref("all"), reply.Ref("Look up", "button")}
	if !slices.Equal(got, []string{"f2.e14", "e15", "e4"}) {
		t.Errorf("got %v", got)
	}
}

type complaints struct {
	testing.TB
	made bool
}

func (c *complaints) Errorf(string, ...any) { c.made = true }

func TestAnErrorPassesOnlyUnderItsOwnKindOrCause(t *testing.T) {
	replies := map[string]Reply{
		"success":    {Text: "it is covered", Message: "it is covered"},
		"socket":     {Failed: true, Kind: "covered", Message: "it is covered"},
		"mcp":        {Failed: true, Message: "it is covered", Text: "it is covered\nthe page"},
		"unanswered": unanswered("it is covered"),
	}
	for index, c := range []struct {
		check          func(Reply, string) Reply
		wanted, passes string
	}{
		{Reply.Refused, "covered", "socket"},
		{Reply.Refused, "stale_ref", ""},
		{Reply.Refused, "", ""},
		{failedWith, "is covered", "mcp"},
		{failedWith, "the page", ""},
		{failedWith, "", ""},
	} {
		for name, reply := range replies {
			heard := &complaints{TB: t}
			reply.t = heard
			if c.check(reply, c.wanted); heard.made == (name == c.passes) {
				t.Errorf("check %d, for %q, of the reply %s: complained is %t", index, c.wanted, name, heard.made)
			}
		}
	}
}

func failedWith(reply Reply, cause string) Reply { return reply.FailedWith(cause) }
