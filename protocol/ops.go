package protocol

import "encoding/json"

// RefPattern is a ref, such as e12 or f2.e18, as a regular expression for Go and JavaScript. Its group is the number.
const RefPattern = `(?:f\d+\.?)?e(\d{1,15})`

// WrittenRefPattern adds the ways in which models copy a ref from other tools' replies. Match it in any letter case.
const WrittenRefPattern = `\s*(?:aria-ref=|\[?ref=|@)?` + RefPattern + `\]?\s*`

// Op is one action of a batch. It is one flat object because MCP clients reject unions.
type Op struct {
	Op          string         `json:"op" enum:"ops"`
	Ref         string         `json:"ref,omitempty" help:"An element, by its ref"`
	Selector    string         `json:"selector,omitempty" help:"An element, by a Playwright selector"`
	Text        *string        `json:"text,omitempty" help:"Text to type, look for or show"`
	Count       int            `json:"count,omitempty" min:"0" max:"3" help:"2 for a double click"`
	Button      string         `json:"button,omitempty" enum:"left,right,middle" help:"Default left"`
	Modifiers   []string       `json:"modifiers,omitempty" enum:"Alt,Control,Meta,Shift,Mod" help:"Keys to hold. Mod is Command on macOS and Control elsewhere"`
	HoldMS      int            `json:"hold_ms,omitempty" limit:"wait" help:"How long to keep the button down"`
	X           *float64       `json:"x,omitempty" help:"From the left of the last screenshot"`
	Y           *float64       `json:"y,omitempty" help:"From the top of the last screenshot"`
	To          string         `json:"to,omitempty" help:"The ref to drop on"`
	ToText      string         `json:"to_text,omitempty" help:"The text to drop on"`
	DX          *float64       `json:"dx,omitempty" help:"Pixels to the right, or to the left if negative"`
	DY          *float64       `json:"dy,omitempty" help:"Pixels down, or up if negative"`
	Value       *string        `json:"value,omitempty" help:"The text to enter, or an option's label or value"`
	Values      []string       `json:"values,omitzero" help:"Several options"`
	Checked     *bool          `json:"checked,omitempty" help:"False unticks. Default true"`
	Key         string         `json:"key,omitempty" help:"A key's name, a character or a chord"`
	Paths       []string       `json:"paths,omitempty" help:"Files under the upload roots. A relative path starts at the run's working directory"`
	Path        Path           `json:"path,omitzero" help:"The file to save, under the upload roots. For a drag, the points to move through"`
	As          string         `json:"as,omitempty" enum:"table,links" help:"What to extract. Default table"`
	Next        string         `json:"next,omitempty" help:"The selector of what to click for the next page, or for more rows"`
	MaxRows     int            `json:"max_rows,omitempty" min:"0" help:"The most rows to take. Default 10,000"`
	FullPage    bool           `json:"full_page,omitempty" help:"All that the page or the element scrolls"`
	Labels      *bool          `json:"labels,omitempty" help:"Draw refs. Default true, but false with a path"`
	Styles      []string       `json:"styles,omitempty" help:"CSS properties to report, in place of the usual few"`
	Name        string         `json:"name,omitempty" help:"A name under page tools"`
	Input       map[string]any `json:"input,omitempty" help:"The page tool's arguments"`
	URL         string         `json:"url,omitempty" help:"http, https or about:blank. A bare host gets a scheme. For a mock, a glob"`
	MS          *int           `json:"ms,omitempty" limit:"wait" help:"A time to wait"`
	TextGone    string         `json:"text_gone,omitempty" help:"Text that must go"`
	URLIncludes string         `json:"url_includes,omitempty" help:"Text in the tab's URL"`
	Contains    string         `json:"contains,omitempty" help:"Text shown anywhere on the page"`
	RefVisible  string         `json:"ref_visible,omitempty" help:"A ref that is present and shown"`
	Accept      *bool          `json:"accept,omitempty" help:"False dismisses the dialog"`
	Script      string         `json:"script,omitempty" help:"JavaScript"`
	Dialog      string         `json:"dialog,omitempty" enum:"accept,dismiss" help:"The answer to a confirm, prompt or leave-this-page dialog that the op sets off. Default dismiss"`
	DialogText  *string        `json:"dialog_text,omitempty" help:"What to enter in a prompt that the op sets off"`
	TimeoutMS   *int           `json:"timeout_ms,omitempty" limit:"wait" help:"How long to wait for the element or condition"`

	Emulation
	Mock
	Reset bool `json:"reset,omitempty" help:"Ends the emulation, or the mocks: all, or the one for this url"`
}

// Step is what one op of a batch did.
type Step struct {
	Op string `json:"op"`
	OK bool   `json:"ok"`
	// Text is the op's line in the reply. It may quote typed text, but never a password.
	Text string `json:"text"`
	// Target is the ref and label of the op's element, and holds no typed text.
	Target string `json:"target,omitempty"`
	// Secret marks an op whose text, value or key went into a password field.
	Secret bool `json:"secret,omitempty"`
	// Selector and ToSelector are lasting selectors for the op's elements, given only when tracing.
	Selector   string `json:"selector,omitempty"`
	ToSelector string `json:"to_selector,omitempty"`
	// Value is what the op found out, as JSON. It is for the caller, and is never stored.
	Value json.RawMessage `json:"value,omitempty"`
	File  *SavedFile      `json:"file,omitempty"`
	// Picture is one that was not saved to a file. It is never stored either.
	Picture *Picture `json:"picture,omitempty"`
}
