package protocol

// The tools that drive headless sessions.
const (
	MethodSessionOpen        = "browser.open"
	MethodSessionNavigate    = "browser.navigate"
	MethodSessionSnapshot    = "browser.snapshot"
	MethodSessionClick       = "browser.click"
	MethodSessionHover       = "browser.hover"
	MethodSessionFill        = "browser.fill"
	MethodSessionSelect      = "browser.select"
	MethodSessionPress       = "browser.press"
	MethodSessionWait        = "browser.wait"
	MethodSessionAct         = "browser.act"
	MethodSessionRead        = "browser.read"
	MethodSessionScreenshot  = "browser.screenshot"
	MethodSessionTabs        = "browser.tabs"
	MethodSessionLogs        = "browser.logs"
	MethodSessionExportTrace = "browser.export_trace"
	MethodSessionClose       = "browser.close"
)

// sessionTools give as Params only what they take besides the arguments that they project.
var sessionTools = []Method{
	{
		Name: MethodSessionOpen, Result: SessionPageResult{}, Params: SessionOpenParams{},
		Projection: Projection{Tool: MethodNavigate, Omits: []string{"new_tab", "tabId", "session"}},
		Description: "Start a headless browser, signed out unless profile names a saved sign-in. Returns the session id and the page's " +
			"accessibility tree with refs. The other session tools take that session, " +
			"and an element as ref or Playwright selector.",
	},
	{
		Name: MethodSessionNavigate, Result: SessionPageResult{}, Destructive: true,
		Projection:  Projection{Tool: MethodNavigate},
		Description: "Load a URL in a session.",
	},
	{
		Name: MethodSessionSnapshot, Result: SessionPageResult{}, Params: Element{}, ReadOnly: true,
		Projection:  Projection{Tool: MethodObserve},
		Description: "A session's tree: what is in view, under an element, or matching find.",
	},
	{
		Name: MethodSessionClick, Result: SessionActResult{}, Destructive: true, Projection: Projection{Op: "click"},
		Description: "Click in a session.",
	},
	{
		Name: MethodSessionHover, Result: SessionActResult{}, Projection: Projection{Op: "hover"},
		Description: "Hover in a session.",
	},
	{
		Name: MethodSessionFill, Result: SessionActResult{}, Destructive: true,
		Projection:  Projection{Op: "type", Renames: map[string]string{"text": "value"}},
		Description: "Replace a field's text in a session.",
	},
	{
		Name: MethodSessionSelect, Result: SessionActResult{}, Destructive: true, Projection: Projection{Op: "select"},
		Description: "Choose an option by label or value in a session.",
	},
	{
		Name: MethodSessionPress, Result: SessionActResult{}, Destructive: true, Projection: Projection{Op: "key"},
		Description: "Press a key or chord in a session.",
	},
	{
		Name: MethodSessionWait, Result: SessionActResult{}, ReadOnly: true, Projection: Projection{Op: "wait"},
		Description: "Wait for one thing in a session.",
	},
	{
		Name: MethodSessionAct, Result: SessionActResult{}, Destructive: true, Projection: Projection{Tool: MethodAct},
		Description: "Run ops in order in a session. The first failure stops them.",
	},
	{
		Name: MethodSessionRead, Result: SessionPageResult{}, ReadOnly: true, Projection: Projection{Tool: MethodRead},
		Description: "A session's page as prose.",
	},
	{
		Name: MethodSessionScreenshot, Result: SessionScreenshotResult{}, ReadOnly: true,
		Projection:  Projection{Tool: MethodScreenshot},
		Description: "A picture of a session.",
	},
	{
		Name: MethodSessionTabs, Result: SessionTabsResult{}, Destructive: true,
		Projection:  Projection{Tool: MethodTabs, Omits: []string{"browser"}},
		Description: "A session's tabs.",
	},
	{
		Name: MethodSessionLogs, Result: SessionPageResult{}, ReadOnly: true, Projection: Projection{Tool: MethodLogs},
		Description: "A session's logs.",
	},
	{
		Name: MethodSessionExportTrace, Result: SessionExportTraceResult{},
		Description: "Return a session's trace so far and start another.",
	},
	{
		Name: MethodSessionClose, Result: SessionCloseResult{}, Destructive: true,
		Description: "End a session. Returns its recordings.",
	},
}

// InSession is the argument of every tool that works in an open session.
type InSession struct {
	Session string `json:"session,omitempty" help:"Default: the run's latest open session. Required over HTTP"`
}

// Viewport is a size in CSS pixels.
type Viewport struct {
	Width  int `json:"width" min:"100" max:"4000"`
	Height int `json:"height" min:"100" max:"4000"`
}

// SessionOpenParams are what browser.open takes besides the arguments of browser_navigate.
type SessionOpenParams struct {
	URL         string    `json:"url,omitempty" help:"http, https or about:blank. A bare host gets a scheme"`
	RecordVideo bool      `json:"record_video,omitempty" help:"Keep a video of each tab"`
	Trace       bool      `json:"trace,omitempty" help:"Keep a Playwright trace"`
	Profile     string    `json:"profile,omitempty" help:"A saved sign-in to use and keep up. A new name makes one"`
	Viewport    *Viewport `json:"viewport,omitempty" help:"In CSS pixels"`
	View        string    `json:"view,omitempty" enum:"snapshot,table" help:"How its replies show the page. Default snapshot"`
}

// SessionReply is part of every session tool's result.
type SessionReply struct {
	Session string `json:"session"`
	// Refused lists what the gateway refused since the last reply.
	Refused []Refusal `json:"refused,omitempty"`
}

// Reply gives this part of a result.
func (r *SessionReply) Reply() *SessionReply { return r }

// Refusal is an address that the gateway did not dial.
type Refusal struct {
	// Address is host:port, as the page asked for it.
	Address string `json:"address"`
	Reason  string `json:"reason"`
	Count   int    `json:"count,omitempty"`
}

// SessionPageResult is the answer of a session tool that shows a page.
type SessionPageResult struct {
	PageResult
	SessionReply
}

// SessionActResult is the answer of a session tool that runs ops.
type SessionActResult struct {
	ActResult
	SessionReply
}

// SessionScreenshotResult is the answer of browser.screenshot.
type SessionScreenshotResult struct {
	ScreenshotResult
	SessionReply
}

// SessionTabsResult is the answer of browser.tabs.
type SessionTabsResult struct {
	TabsResult
	SessionReply
}

// Recording is a stored video or trace, and a link that opens it.
type Recording struct {
	Path string `json:"path"`
	URL  string `json:"url"`
}

// SessionExportTraceResult is the answer of browser.export_trace.
type SessionExportTraceResult struct {
	Text    string     `json:"text"`
	Session string     `json:"session"`
	Trace   *Recording `json:"trace,omitempty"`
}

// SessionCloseResult is the answer of browser.close.
type SessionCloseResult struct {
	Text    string      `json:"text"`
	Session string      `json:"session"`
	Videos  []Recording `json:"videos"`
	Trace   *Recording  `json:"trace,omitempty"`
	// Refused lists all that the gateway refused in the session.
	Refused []Refusal `json:"refused"`
}
