package harness

import "testing"

// UsersDialog is a dialog that a page has opened by itself, as its user sees it.
type UsersDialog struct {
	page    *Target
	session *Session
}

// OpenDialog has the page run a script that opens a dialog, and returns once that is shown.
func (g *Target) OpenDialog(script string) *UsersDialog {
	g.t.Helper()
	dialog := &UsersDialog{page: g}
	later := "void setTimeout(() => " + script + ", 50)"
	if firefox, is := g.judge.(*BiDi); is {
		g.Eval(later)
		Eventually(g.t, "the dialog", func() (shown bool) {
			firefox.Privileged(g.t, &shown, "harness.hasDialog("+JS(g.ID)+")")
			return shown
		})
		return dialog
	}
	dialog.session = g.Attach()
	dialog.session.Send("Page.enable", nil, nil)
	dialog.session.Send("Runtime.evaluate", Args{"expression": later}, nil)
	Eventually(g.t, "the dialog", dialog.session.DialogOpen)
	return dialog
}

// Answer presses OK or Cancel.
func (d *UsersDialog) Answer(accept bool) {
	d.page.t.Helper()
	if d.session != nil {
		d.session.Send("Page.handleJavaScriptDialog", Args{"accept": accept}, nil)
		return
	}
	d.page.UserAnswers(accept)
}

// SetPermission does what the user does in a site's settings. The setting is "granted" or "denied".
func (b *Browser) SetPermission(t testing.TB, origin, name, setting string) {
	t.Helper()
	if b.BiDi != nil {
		b.BiDi.Command(t, "permissions.setPermission", Args{"origin": origin, "descriptor": Args{"name": name}, "state": setting}, nil)
		return
	}
	b.Send(t, "Browser.setPermission", Args{"origin": origin, "permission": Args{"name": name}, "setting": setting}, nil)
}

// CancelDialogs closes what Firefox shows over the tab, such as the print dialog, as its user would.
func (g *Target) CancelDialogs() {
	g.t.Helper()
	g.judge.(*BiDi).Privileged(g.t, nil, "harness.cancelDialogs("+JS(g.ID)+")")
}
