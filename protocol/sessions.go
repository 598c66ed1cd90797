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

// MethodSessionsClose is the user's own way to close any session.
const MethodSessionsClose = "sessions.close"

// LinkPicture asks a session's browser for a tab as it looks now: LinkTabParams, answered with a base64 JPEG as data.
const LinkPicture = "session.picture"

// OwnTrafficHost is where a throwaway browser sends the requests of its own that no flag turns off.
// The name never resolves, and a gateway answers it without listing a refusal.
const OwnTrafficHost = "browser-own.invalid"

func init() {
	register(Method{
		Name: MethodSessionsClose, Family: FamilyControl, Params: SessionsCloseParams{}, Result: TextResult{}, Destructive: true,
		Description: "Closes a session for the account's user, whichever run or token owns it.",
	})
	rows := []Method{
		{
			Name: MethodSessionOpen, Params: SessionOpenParams{}, Result: SessionPageResult{},
			Description: "Start a fresh, signed-out headless browser. Returns the session id and the page's " +
				"accessibility tree with refs. The other session tools take that session, " +
				"and an element as ref or Playwright selector.",
		},
		{
			Name: MethodSessionNavigate, Params: SessionNavigateParams{}, Result: SessionPageResult{}, Destructive: true,
			Description: "Load a URL in a session.",
		},
		{
			Name: MethodSessionSnapshot, Params: SessionSnapshotParams{}, Result: SessionPageResult{}, ReadOnly: true,
			Description: "A session's tree: what is in view, under an element, or matching find.",
		},
		{
			Name: MethodSessionClick, Params: SessionClickParams{}, Result: SessionActResult{}, Destructive: true,
			Description: "Click in a session.",
		},
		{
			Name: MethodSessionHover, Params: SessionHoverParams{}, Result: SessionActResult{},
			Description: "Hover in a session.",
		},
		{
			Name: MethodSessionFill, Params: SessionFillParams{}, Result: SessionActResult{}, Destructive: true,
			Description: "Replace a field's text in a session.",
		},
		{
			Name: MethodSessionSelect, Params: SessionSelectParams{}, Result: SessionActResult{}, Destructive: true,
			Description: "Choose an option by label or value in a session.",
		},
		{
			Name: MethodSessionPress, Params: SessionPressParams{}, Result: SessionActResult{}, Destructive: true,
			Description: "Press a key or chord in a session.",
		},
		{
			Name: MethodSessionWait, Params: SessionWaitParams{}, Result: SessionActResult{}, ReadOnly: true,
			Description: "Wait for one thing in a session.",
		},
		{
			Name: MethodSessionAct, Params: SessionActParams{}, Result: SessionActResult{}, Destructive: true,
			Description: "Run ops in order in a session. The first failure stops them.",
		},
		{
			Name: MethodSessionRead, Params: SessionReadParams{}, Result: SessionPageResult{}, ReadOnly: true,
			Description: "A session's page as prose.",
		},
		{
			Name: MethodSessionScreenshot, Params: SessionScreenshotParams{}, Result: SessionScreenshotResult{}, ReadOnly: true,
			Description: "A picture of a session's viewport.",
		},
		{
			Name: MethodSessionTabs, Params: SessionTabsParams{}, Result: SessionTabsResult{}, Destructive: true,
			Description: "A session's tabs.",
		},
		{
			Name: MethodSessionLogs, Params: SessionLogsParams{}, Result: SessionPageResult{}, ReadOnly: true,
			Description: "A session's logs.",
		},
		{
			Name: MethodSessionExportTrace, Params: SessionExportTraceParams{}, Result: SessionExportTraceResult{},
			Description: "Return a session's trace so far and start another.",
		},
		{
			Name: MethodSessionClose, Params: SessionCloseParams{}, Result: SessionCloseResult{}, Destructive: true,
			Description: "End a session. Returns its recordings.",
		},
	}
	for _, row := range rows {
		row.Family = FamilySessions
		register(row)
	}
}

// InSession is the argument of every tool that works in an open session.
type InSession struct {
	Session string `json:"session,omitempty"`
}

// SessionID is the session that a call names, if any.
func (s InSession) SessionID() string { return s.Session }

// Element names an element by ref or by selector.
type Element struct {
	Ref      string `json:"ref,omitempty"`
	Selector string `json:"selector,omitempty"`
}

// SessionAction holds the arguments of every tool that stands for one op.
type SessionAction struct {
	Element
	TimeoutMS *int `json:"timeout_ms,omitempty" limit:"wait"`
	InSession
	Budget
}

// SingleOp is the params of a tool that stands for one op.
type SingleOp interface {
	AsOp() Op
	ReplyBudget() Budget
}

// ReplyBudget is the call's max_chars.
func (a SessionAction) ReplyBudget() Budget { return a.Budget }

func (a SessionAction) op(name string) Op {
	return Op{Op: name, Ref: a.Ref, Selector: a.Selector, TimeoutMS: a.TimeoutMS}
}

// Viewport is a size in CSS pixels.
type Viewport struct {
	Width  int `json:"width" min:"100" max:"4000"`
	Height int `json:"height" min:"100" max:"4000"`
}

// SessionOpenParams are the arguments of browser.open.
type SessionOpenParams struct {
	URL         string    `json:"url,omitempty"`
	RecordVideo bool      `json:"record_video,omitempty"`
	Trace       bool      `json:"trace,omitempty"`
	Viewport    *Viewport `json:"viewport,omitempty"`
	View        string    `json:"view,omitempty" enum:"snapshot,table"`
	Dialog      string    `json:"dialog,omitempty" enum:"accept,dismiss"`
	DialogText  *string   `json:"dialog_text,omitempty"`
	Budget
}

// SessionNavigateParams are the arguments of browser.navigate.
type SessionNavigateParams struct {
	URL        string  `json:"url"`
	Dialog     string  `json:"dialog,omitempty" enum:"accept,dismiss"`
	DialogText *string `json:"dialog_text,omitempty"`
	InSession
	Budget
}

// SessionSnapshotParams are the arguments of browser.snapshot.
type SessionSnapshotParams struct {
	Element
	Find string `json:"find,omitempty"`
	InSession
	Budget
}

// SessionClickParams are the arguments of browser.click.
type SessionClickParams struct {
	SessionAction
}

// AsOp is the op that the call stands for.
func (p SessionClickParams) AsOp() Op { return p.op("click") }

// SessionHoverParams are the arguments of browser.hover.
type SessionHoverParams struct {
	SessionAction
}

// AsOp is the op that the call stands for.
func (p SessionHoverParams) AsOp() Op { return p.op("hover") }

// SessionFillParams are the arguments of browser.fill. An empty value clears the field.
type SessionFillParams struct {
	Value *string `json:"value"`
	SessionAction
}

// AsOp is the op that the call stands for.
func (p SessionFillParams) AsOp() Op {
	op := p.op("type")
	op.Text = p.Value
	return op
}

// SessionSelectParams are the arguments of browser.select.
type SessionSelectParams struct {
	Value *string `json:"value"`
	SessionAction
}

// AsOp is the op that the call stands for.
func (p SessionSelectParams) AsOp() Op {
	op := p.op("select")
	op.Value = p.Value
	return op
}

// SessionPressParams are the arguments of browser.press.
type SessionPressParams struct {
	Key string `json:"key"`
	SessionAction
}

// AsOp is the op that the call stands for.
func (p SessionPressParams) AsOp() Op {
	op := p.op("key")
	op.Key = p.Key
	return op
}

// SessionWaitParams are the arguments of browser.wait.
type SessionWaitParams struct {
	MS          *int   `json:"ms,omitempty" limit:"wait"`
	Text        string `json:"text,omitempty" doc:"Text that must appear"`
	TextGone    string `json:"text_gone,omitempty"`
	URLIncludes string `json:"url_includes,omitempty"`
	SessionAction
}

// AsOp is the op that the call stands for.
func (p SessionWaitParams) AsOp() Op {
	op := p.op("wait")
	op.MS, op.TextGone, op.URLIncludes = p.MS, p.TextGone, p.URLIncludes
	if p.Text != "" {
		op.Text = &p.Text
	}
	return op
}

// SessionActParams are the arguments of browser.act.
type SessionActParams struct {
	Ops []Op `json:"ops" limit:"ops"`
	InSession
	Budget
}

// SessionReadParams are the arguments of browser.read.
type SessionReadParams struct {
	ReadParams
	InSession
}

// SessionScreenshotParams are the arguments of browser.screenshot.
type SessionScreenshotParams struct {
	ScreenshotParams
	InSession
}

// SessionTabsParams are the arguments of browser.tabs.
type SessionTabsParams struct {
	Action string `json:"action,omitempty" enum:"list,new,select,close"`
	URL    string `json:"url,omitempty"`
	OnTab
	InSession
	Budget
}

// SessionLogsParams are the arguments of browser.logs.
type SessionLogsParams struct {
	LogsParams
	InSession
}

// SessionExportTraceParams are the arguments of browser.export_trace.
type SessionExportTraceParams struct {
	InSession
}

// SessionCloseParams are the arguments of browser.close.
type SessionCloseParams struct {
	InSession
}

// SessionsCloseParams are the arguments of sessions.close.
type SessionsCloseParams struct {
	Session string `json:"session"`
}

// SessionReply is part of every session tool's result.
type SessionReply struct {
	Session string `json:"session"`
	// Refused lists what the gateway refused since the last reply.
	Refused []Refusal `json:"refused,omitempty"`
}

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
