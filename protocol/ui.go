package protocol

// MethodUILink gives a link to the page of browser sessions.
const MethodUILink = "ui.link"

var uiMethods = []Method{{
	Name: MethodUILink, Family: FamilyControl, Params: UILinkParams{}, Result: UILinkResult{},
	Description: "Gives a link that signs a browser in to the page of sessions. It expires after 15 minutes.",
}}

// UILinkParams are the arguments of ui.link.
type UILinkParams struct {
	// Once makes a link that works a single time, for a command line that other users can see.
	Once bool `json:"once,omitempty"`
}

// UILinkResult is the answer of ui.link.
type UILinkResult struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}
