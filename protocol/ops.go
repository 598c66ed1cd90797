package protocol

// RefPattern is a ref, such as e12 or f2.e18, as a regular expression for Go and JavaScript. Its group is the number.
const RefPattern = `(?:f\d+\.?)?e(\d{1,15})`

// WrittenRefPattern adds the ways in which models copy a ref from other tools' replies. Match it in any letter case.
const WrittenRefPattern = `\s*(?:aria-ref=|\[?ref=|@)?` + RefPattern + `\]?\s*`

// Op is one action of a batch. It is one flat object because MCP clients reject unions.
type Op struct {
	Op          string         `json:"op" enum:"ops"`
	Ref         string         `json:"ref,omitempty"`
	Selector    string         `json:"selector,omitempty"`
	Text        *string        `json:"text,omitempty"`
	Count       int            `json:"count,omitempty" min:"0" max:"3"`
	Button      string         `json:"button,omitempty" enum:"left,right,middle"`
	Modifiers   []string       `json:"modifiers,omitempty" enum:"Alt,Control,Meta,Shift,Mod"`
	X           *float64       `json:"x,omitempty"`
	Y           *float64       `json:"y,omitempty"`
	To          string         `json:"to,omitempty"`
	ToText      string         `json:"to_text,omitempty"`
	DX          *float64       `json:"dx,omitempty"`
	DY          *float64       `json:"dy,omitempty"`
	Value       *string        `json:"value,omitempty"`
	Values      []string       `json:"values,omitzero"`
	Checked     *bool          `json:"checked,omitempty"`
	Key         string         `json:"key,omitempty"`
	Paths       []string       `json:"paths,omitempty"`
	Name        string         `json:"name,omitempty"`
	Input       map[string]any `json:"input,omitempty"`
	URL         string         `json:"url,omitempty"`
	MS          *int           `json:"ms,omitempty" limit:"wait"`
	TextGone    string         `json:"text_gone,omitempty"`
	URLIncludes string         `json:"url_includes,omitempty"`
	Contains    string         `json:"contains,omitempty"`
	RefVisible  string         `json:"ref_visible,omitempty"`
	Accept      *bool          `json:"accept,omitempty"`
	Script      string         `json:"script,omitempty"`
	Dialog      string         `json:"dialog,omitempty" enum:"accept,dismiss"`
	DialogText  *string        `json:"dialog_text,omitempty"`
	TimeoutMS   *int           `json:"timeout_ms,omitempty" limit:"wait"`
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
}
