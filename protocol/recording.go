package protocol

// What a browser sends of a recorded run. The extension reports what it saw as it
// is; the service masks it and turns it into files. Times are Unix milliseconds.
const (
	// LinkRecord is a notification from the extension with LinkRecordParams.
	LinkRecord = "record"
	// LinkRecordFlush is a request to the extension with LinkRecordFlushParams.
	// Its answer follows everything recorded up to then.
	LinkRecordFlush = "record.flush"
	// LinkProgress is a request from the extension with LinkProgressParams, for a LinkCall with Progress.
	// A batch goes on only once its last op's end is answered, so a record never calls an op unrun that ran.
	LinkProgress = "record.progress"
)

// LinkRecordFlushParams name the run. With Stop, nothing more of it is recorded.
type LinkRecordFlushParams struct {
	Run  string `json:"run"`
	Stop bool   `json:"stop,omitempty"`
}

// LinkProgressParams say that an op of a batch is at work on an element or, with Step, that it has ended.
type LinkProgressParams struct {
	Call  string `json:"call"`
	Index int    `json:"index"`
	// Target is the op's element, as a Step names it.
	Target string `json:"target,omitempty"`
	Step   *Step  `json:"step,omitempty"`
	// Tab, URL and Title are the page after the op.
	Tab   int    `json:"tab,omitempty"`
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
}

// LinkRecordParams carry one thing that happened in a tab: exactly one of the optional fields.
type LinkRecordParams struct {
	Run  string  `json:"run"`
	Tab  int     `json:"tab"`
	Time float64 `json:"time"`

	Action   *RecordedAction   `json:"action,omitempty"`
	Snapshot *RecordedSnapshot `json:"snapshot,omitempty"`
	Request  *RecordedRequest  `json:"request,omitempty"`
	Console  *RecordedConsole  `json:"console,omitempty"`
	Still    *RecordedFrame    `json:"still,omitempty"`
	Video    *RecordedFrame    `json:"video,omitempty"`
}

// RecordedAction is sent when an op starts, and again with Step when it ends.
type RecordedAction struct {
	ID     string `json:"id"`
	Op     Op     `json:"op"`
	Secret bool   `json:"secret,omitempty"`
	// Point is where the pointer acted, in the viewport's CSS pixels.
	Point *RecordedPoint `json:"point,omitempty"`
	Step  *Step          `json:"step,omitempty"`
}

// RecordedPoint is a place in the viewport.
type RecordedPoint struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// RecordedSnapshot is one frame's DOM at one phase of an action.
type RecordedSnapshot struct {
	Action string `json:"action"`
	Phase  string `json:"phase" enum:"before,after"`
	Frame  string `json:"frame"`
	Main   bool   `json:"main,omitempty"`
	// DOM is a RecordedDOM as JSON text, which leaves a page three times as fast as an object.
	DOM string `json:"dom"`
}

// RecordedDOM is a document as the page serializes it.
type RecordedDOM struct {
	URL     string `json:"url"`
	BaseURL string `json:"base_url"`
	Doctype string `json:"doctype,omitempty"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	// HTML is a node of a Playwright trace: text, or [name, attributes, children...].
	HTML any `json:"html"`
	// EditedSheets holds the rules of each linked style sheet that a script has changed, by its address.
	EditedSheets map[string]string `json:"edited_sheets,omitempty"`
	// Passwords are the values of the password fields, which HTML leaves out.
	Passwords []string `json:"passwords,omitempty"`
}

// RecordedRequest is a request that has ended. The message's time is its start.
type RecordedRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Type is the DevTools resource type in lower case, such as "stylesheet".
	Type            string            `json:"type"`
	Headers         map[string]string `json:"headers,omitempty"`
	PostData        string            `json:"post_data,omitempty"`
	Status          int               `json:"status"`
	StatusText      string            `json:"status_text,omitempty"`
	ResponseHeaders map[string]string `json:"response_headers,omitempty"`
	MimeType        string            `json:"mime_type,omitempty"`
	Body            string            `json:"body,omitempty"`
	BodyIsBase64    bool              `json:"body_is_base64,omitempty"`
	Size            float64           `json:"size,omitempty"`
	DurationMS      float64           `json:"duration_ms,omitempty"`
	Failure         string            `json:"failure,omitempty"`
	// Earlier marks a style, image or font that the page had loaded before recording began.
	Earlier bool `json:"earlier,omitempty"`
}

// RecordedConsole is a line of the console, or an uncaught exception.
type RecordedConsole struct {
	Level  string `json:"level"`
	Text   string `json:"text"`
	URL    string `json:"url,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// RecordedFrame is a picture of a tab in base64: a JPEG for the filmstrip, or a VP9 frame of the video.
type RecordedFrame struct {
	Data   string `json:"data"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// Key marks a video frame that needs no earlier one.
	Key bool `json:"key,omitempty"`
	// Title is the tab's.
	Title string `json:"title,omitempty"`
}
