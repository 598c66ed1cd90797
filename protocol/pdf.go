package protocol

// LinkPDFText is the extension's request for the text of a PDF: LinkPDFParams, LinkPDFResult.
const LinkPDFText = "pdf.text"

// MaxPDFBytes is the size of the largest PDF that is read.
const MaxPDFBytes = 32 << 20

// LinkPDFParams carry a PDF in base64.
type LinkPDFParams struct {
	Data string `json:"data"`
}

// LinkPDFResult is the text of a PDF's first pages: all of them, unless that would pass a limit.
type LinkPDFResult struct {
	Pages []string `json:"pages,omitempty"`
	Total int      `json:"total"`
	// Fault says why there are no pages.
	Fault string `json:"fault,omitempty" enum:"encrypted,damaged"`
}
