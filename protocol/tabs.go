package protocol

// The tools that drive the user's own browser.
const (
	MethodStatus     = "browser_status"
	MethodTabs       = "browser_tabs"
	MethodNavigate   = "browser_navigate"
	MethodObserve    = "browser_observe"
	MethodRead       = "browser_read"
	MethodAct        = "browser_act"
	MethodScreenshot = "browser_screenshot"
	MethodAssert     = "browser_assert"
	MethodLogs       = "browser_logs"
)

var tabTools = []Method{
	{
		Name: MethodStatus, Family: FamilyTabs, Params: StatusParams{}, Result: StatusResult{}, ReadOnly: true,
		Description: "Connected browsers and the target tab, with the remedy for any fault. Check it when surprised.",
	},
	{
		Name: MethodTabs, Family: FamilyTabs, Params: TabsParams{}, Result: TabsResult{}, Destructive: true,
		Description: "List (default), open, select or close tabs in the user's own browser.",
	},
	{
		Name: MethodNavigate, Family: FamilyTabs, Params: NavigateParams{}, Result: PageResult{}, Destructive: true,
		Description: "Load a URL in the user's own, signed-in browser and return the element table.",
	},
	{
		Name: MethodObserve, Family: FamilyTabs, Params: ObserveParams{}, Result: PageResult{}, ReadOnly: true,
		Description: "The element table of the controls in and near the viewport. " + TableGuide,
	},
	{
		Name: MethodRead, Family: FamilyTabs, Params: ReadParams{}, Result: PageResult{}, ReadOnly: true,
		Description: "The page as prose, main content first.",
	},
	{
		Name: MethodAct, Family: FamilyTabs, Params: ActParams{}, Result: ActResult{}, Destructive: true,
		Description: "Run ops in order like a person, and wait for the page to settle. The reply says what each did, " +
			"whether the page changed, any new text, then new and changed rows and the refs that are gone, " +
			"so there is no need to observe after it. The first failure stops the batch. New tabs are followed.",
	},
	{
		Name: MethodScreenshot, Family: FamilyTabs, Params: ScreenshotParams{}, Result: ScreenshotResult{}, ReadOnly: true,
		Description: "A picture, for when the table falls short, as with a canvas or layout.",
	},
	{
		Name: MethodAssert, Family: FamilyTabs, Params: AssertParams{}, Result: AssertResult{}, ReadOnly: true,
		Description: "Check one condition: PASS, or FAIL with what was found. Assert the destination, not a link to it.",
	},
	{
		Name: MethodLogs, Family: FamilyTabs, Params: LogsParams{}, Result: PageResult{}, ReadOnly: true,
		Description: "What the tab logged, fetched or downloaded while driven.",
	},
}

// TableGuide teaches a model to read the element table.
const TableGuide = `A row is: ref, kind (click, fill, select, upload), flags, "label", suffixes. ` +
	`Flags: ✓ checked, · unchecked, ▾ expanded, ▸ collapsed, ◉ selected. ` +
	`Suffixes: ▸ "value", opts{choices}, in "its row or card", fmt{format to type}, ⚠ "validation error", ` +
	`⊘ covered (close what covers it), ⇄ draggable, ↑ ↓ ↕ out of view but usable. f2.e18 is a ref in a frame.`

// OnTab is the argument that every tab tool takes.
type OnTab struct {
	TabID int `json:"tabId,omitempty" min:"0" max:"2147483647" help:"The tab to use, which becomes the target"`
}

// NamedTab is the tab that a call names, or 0.
func (o OnTab) NamedTab() int { return o.TabID }

// Element names an element by ref or by selector.
type Element struct {
	Ref      string `json:"ref,omitempty" help:"An element, by its ref"`
	Selector string `json:"selector,omitempty" help:"An element, by a Playwright selector"`
}

// Budget is the argument of every tool that returns page text.
type Budget struct {
	MaxChars int `json:"max_chars,omitempty" limit:"chars" help:"The longest text to return"`
}

// ReplyBudget gives this part of the arguments.
func (b *Budget) ReplyBudget() *Budget { return b }

// PageText is the argument of the tools that may load a page. Without it, a load brings the gist of the text in view.
type PageText struct {
	Text *bool `json:"text,omitempty" help:"All the text in view, or none. Default: its gist after a load"`
}

// StatusParams are the arguments of browser_status.
type StatusParams struct {
	OnTab
}

// TabsParams are the arguments of browser_tabs.
type TabsParams struct {
	Action  string `json:"action,omitempty" enum:"list,new,select,close" help:"Default list"`
	URL     string `json:"url,omitempty" doc:"For action new"`
	Browser string `json:"browser,omitempty" doc:"A name from browser_status"`
	OnTab
	Budget
}

// NavigateParams are the arguments of browser_navigate.
type NavigateParams struct {
	URL        string  `json:"url" help:"http, https or about:blank. A bare host gets a scheme"`
	Dialog     string  `json:"dialog,omitempty" enum:"accept,dismiss" doc:"Answer to a leave-this-page or sign-in prompt"`
	DialogText *string `json:"dialog_text,omitempty" doc:"user:password, for a sign-in prompt"`
	NewTab     bool    `json:"new_tab,omitempty" help:"Load it in a new tab"`
	Find       string  `json:"find,omitempty" doc:"Then search the whole page, and list only the controls that match"`
	Read       bool    `json:"read,omitempty" doc:"Return the page as prose instead; with find, the sections that match"`
	PageText
	OnTab
	Budget
}

// ObserveParams are the arguments of browser_observe.
type ObserveParams struct {
	Find string `json:"find,omitempty" doc:"Search the whole page for controls by label, value or row"`
	Text bool   `json:"text,omitempty" doc:"Add the visible text"`
	View string `json:"view,omitempty" enum:"table,snapshot" help:"How to show the page. Default table; in a session, the view that it was opened with"`
	OnTab
	Budget
}

// ReadParams are the arguments of browser_read.
type ReadParams struct {
	Find   string `json:"find,omitempty" doc:"Return only the sections that match"`
	Offset *int   `json:"offset,omitempty" min:"0" doc:"Continue a cut reply"`
	Links  bool   `json:"links,omitempty" help:"Follow each link with its address"`
	Element
	OnTab
	Budget
}

// ActParams are the arguments of browser_act.
type ActParams struct {
	Ops  []Op   `json:"ops" limit:"ops" help:"The ops to run, in order"`
	Find string `json:"find,omitempty" doc:"Then search the whole page, and list only the controls that match"`
	PageText
	OnTab
	Budget
}

// ScreenshotParams are the arguments of browser_screenshot.
type ScreenshotParams struct {
	Labels   *bool `json:"labels,omitempty" doc:"Draw refs (default true)"`
	FullPage bool  `json:"full_page,omitempty" help:"All that the page or the element scrolls"`
	Element
	OnTab
}

// AssertParams are the arguments of browser_assert.
type AssertParams struct {
	Contains    string `json:"contains,omitempty" doc:"Text shown anywhere on the page"`
	URLIncludes string `json:"url_includes,omitempty" help:"Text in the tab's URL"`
	RefVisible  string `json:"ref_visible,omitempty" help:"A ref that is present and shown"`
	TimeoutMS   *int   `json:"timeout_ms,omitempty" limit:"wait" help:"How long to wait for the element or condition"`
	OnTab
	Budget
}

// LogsParams are the arguments of browser_logs.
type LogsParams struct {
	Kind    string `json:"kind,omitempty" enum:"console,network,downloads,vitals" help:"Which log. Default console"`
	Request string `json:"request,omitempty" doc:"An id like r12, for its bodies"`
	Find    string `json:"find,omitempty" help:"Return only what matches"`
	OnTab
	Budget
}

// PageResult is the answer of a tool that shows a page.
type PageResult struct {
	Text  string `json:"text"`
	TabID int    `json:"tabId,omitempty"`
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
}

// Page gives this part of a result.
func (r *PageResult) Page() *PageResult { return r }

// ActResult is the answer of a batch that ran to its end.
type ActResult struct {
	PageResult
	Changed bool   `json:"changed"`
	Steps   []Step `json:"steps"`
	// Downloads are the final paths of the files that the batch downloaded.
	Downloads []string `json:"downloads,omitempty"`
}

// ScreenshotResult is the answer of browser_screenshot.
type ScreenshotResult struct {
	PageResult
	Picture
}

// AssertResult is the answer of browser_assert. A failed check is a result, not an error.
type AssertResult struct {
	PageResult
	Pass bool `json:"pass"`
	// Steps holds the check as one step, and is given only when tracing.
	Steps []Step `json:"steps,omitempty"`
}

// TabsResult lists tabs. After new and select, its text shows the page instead.
type TabsResult struct {
	PageResult
	Tabs []Tab `json:"tabs"`
}

// Tab is one open tab. A tab on a denied site has no title or URL.
type Tab struct {
	ID     int    `json:"id"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Active bool   `json:"active"`
	Target bool   `json:"target,omitempty"`
	HeldBy string `json:"held_by,omitempty"`
}

// StatusResult is the answer of browser_status.
type StatusResult struct {
	Text               string        `json:"text"`
	Version            string        `json:"version"`
	ExtensionConnected bool          `json:"extension_connected"`
	Browsers           []BrowserInfo `json:"browsers"`
	TabAttached        bool          `json:"tab_attached"`
	Target             *Tab          `json:"target,omitempty"`
	HTTPAddr           string        `json:"http_addr,omitempty"`
	// Paused is set while the user has paused every agent.
	Paused bool `json:"paused,omitempty"`
}

// BrowserInfo describes one connected browser profile.
type BrowserInfo struct {
	Name             string `json:"name"`
	Product          string `json:"product"`
	ExtensionVersion string `json:"extension_version"`
	// OtherBuild marks an extension from other sources than the service's.
	OtherBuild bool `json:"other_build,omitempty"`
	// Outdated marks one whose protocol differs too.
	Outdated bool `json:"outdated,omitempty"`
	Paused   bool `json:"paused,omitempty"`
	Current  bool `json:"current,omitempty"`
	// ImitatesInput marks a browser whose clicks and keys a page can tell from a person's.
	ImitatesInput bool   `json:"imitates_input,omitempty"`
	Lacks         []Lack `json:"lacks,omitempty"`
	// NoSiteAccess marks one that withholds the extension's permission for all sites.
	NoSiteAccess bool `json:"no_site_access,omitempty"`
}

// Lack is something that a browser refuses with KindUnsupported.
type Lack struct {
	Capability string `json:"capability"`
	// Cannot follows "it cannot".
	Cannot string `json:"cannot"`
}
