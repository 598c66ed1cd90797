package ops

import "testing"

func TestPublishingRolesThatAreLinksAreControls(t *testing.T) {
	tab := open(t, `<p><span role="doc-noteref">Note 1</span> <span role="doc-backlink">Back</span> <span role="doc-tip">Tip</span>`)
	wantLabels(t, tab.Page, "Note 1", "Back")
}
