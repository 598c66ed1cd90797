package protocol

// OpRule is an op's row in the table: all that anything but its own code knows of it.
type OpRule struct {
	Name string
	// Needs holds groups, of which each must be met by exactly one of its choices.
	// A choice is an argument, or several joined by "/" of which any may be given.
	Needs [][]string
	// Takes holds the optional arguments, besides OpCommonArgs.
	Takes  []string
	Traits []Trait
	// Saves holds the endings of the files that its path may name. Any other op's path is a list of points.
	Saves []string
	// Guide follows its name in OpsGuide, Deed is the popup's word for it, and Doc is its entry in the reference.
	Guide, Deed, Doc string
	// Short is the help of its command, if it has one, and Words are what that takes by position: arguments in upper
	// case, in brackets if optional and with dots if repeated. ELEMENT is a ref or a selector.
	Words, Short string
	// Replay warns of the op in an exported flow.
	Replay string
}

// Trait is something that an op may do, and that the code round it allows for.
type Trait string

// The traits.
const (
	// LeavesPage needs nothing of the page that it leaves, not even the debugger.
	LeavesPage Trait = "leaves_page"
	// OpensURL goes to its url, so it can begin in a tab that shows a closed page, or in a new one.
	OpensURL Trait = "opens_url"
	// CommitsField first leaves a field that was typed in, as a click or a key does by itself.
	CommitsField Trait = "commits_field"
	// ExplainsDelay takes time or runs the page's code, so a change that comes late may be its doing.
	ExplainsDelay Trait = "explains_delay"
	// OnlyLooks changes nothing, so it is harmless in the wrong tab and after a failure.
	OnlyLooks Trait = "only_looks"
	// Checks holds the page to a condition, so a replay needs it though it only looks.
	Checks Trait = "checks"
	// OutlastsTab carries on in the opener when its popup closes.
	OutlastsTab Trait = "outlasts_tab"
	// ForUser waits for a person, and needs no debugger.
	ForUser Trait = "for_user"
	// Presses puts a mouse button down, at a point that a trace marks.
	Presses Trait = "presses"
	// EntersText gives its text to the page, so that may be blank, or a secret.
	EntersText Trait = "enters_text"
	// Chooses names one of the page's own options by its value, which is thus no secret.
	Chooses Trait = "chooses"
	// RunsLong works for up to MaxExtractMS.
	RunsLong Trait = "runs_long"
	// PassesRows reads what it scrolls or pages past, so text that came and went is no news.
	PassesRows Trait = "passes_rows"
	// AnswersDialog gives its text to a prompt.
	AnswersDialog Trait = "answers_dialog"
	// SetsUp changes how the tab treats any page, so the op after it decides how the batch begins.
	SetsUp Trait = "sets_up"
	// Pictures puts a picture in the reply unless it has a path, and may scroll for a long while to take it.
	Pictures Trait = "pictures"
)

// OpCommonArgs are taken by every op.
var OpCommonArgs = []string{"timeout_ms", "dialog", "dialog_text"}

var (
	elementArgs = []string{"ref", "selector"}
	clickArgs   = []string{"count", "button", "modifiers", "hold_ms"}
	startArgs   = []string{"ref", "selector", "x/y"}
	assertArgs  = []string{"contains", "url_includes", "ref_visible"}
)

// OpRules is the table of ops. Those that a tab tool of the same name stands for have no command.
var OpRules = []OpRule{
	{
		Name: "click", Needs: [][]string{elementArgs}, Takes: clickArgs, Traits: []Trait{Presses},
		Guide: "el [count, button, modifiers, hold_ms]", Deed: "Click",
		Words: "ELEMENT", Short: "Click an element, by ref or selector",
		Doc: "Clicks at a free point of the element. `count` 2 is a double click, and `hold_ms` a long press.",
	},
	{
		Name: "click_text", Needs: [][]string{{"text"}}, Takes: clickArgs, Traits: []Trait{Presses},
		Guide: "text", Deed: "Click", Words: "TEXT", Short: "Click the element that shows a text",
		Doc: "Clicks on whole words. Of several places it takes the control that says just that, or else lists them.",
	},
	{
		Name: "click_xy", Needs: [][]string{{"x"}, {"y"}}, Takes: clickArgs, Traits: []Trait{Presses},
		Guide: "x y (screenshot pixels)", Deed: "Click a point",
		Words: "X Y", Short: "Click at a point of the last screenshot",
		Doc: "Clicks at a point in the last screenshot's pixels, or in the viewport's if there is none.",
	},
	{
		Name: "hover", Needs: [][]string{startArgs}, Guide: "el|x y", Deed: "Hover over",
		Words: "ELEMENT", Short: "Move the pointer over an element", Doc: "Moves the pointer over the element, or to a point.",
	},
	{
		Name: "drag", Needs: [][]string{startArgs, {"to", "to_text", "dx/dy", "path"}}, Traits: []Trait{Presses},
		Guide: `el|x y to (a ref)|to_text|dx dy|path "x,y x,y"`, Deed: "Drag",
		Words: "[ELEMENT] [TO]", Short: "Drag an element, or from a point",
		Doc: "Drags to a ref, to a text, by a distance or through the points of `path`, a list of `{x, y}` whose first " +
			"will do as the start: HTML drag-and-drop, pointer-driven lists, sliders and drawings.",
	},
	{
		Name: "select_text", Needs: [][]string{{"text"}}, Takes: elementArgs, Traits: []Trait{Presses},
		Guide: "text [el]", Deed: "Select text", Words: "TEXT [ELEMENT]", Short: "Select words, as a drag over them would",
		Doc: "Selects whole words, on the page or in a field. The tab line then shows the selection.",
	},
	{
		Name: "type", Needs: [][]string{{"text"}}, Takes: elementArgs, Traits: []Trait{EntersText},
		Guide: "el text (replaces the content; no el: keys to the focus)", Deed: "Type in",
		Words: "[ELEMENT] TEXT", Short: "Replace a field's text, or with no element send keys to the focus",
		Doc: "Replaces the content of a field or editor and reads it back. A value that the field would reject is refused first. " +
			"In a terminal, or with no element, it sends keys and replaces nothing; a line break is then Enter.",
	},
	{
		Name: "select", Needs: [][]string{elementArgs, {"value", "values"}}, Traits: []Trait{Chooses},
		Guide: "el value|values (by label, custom dropdowns too)", Deed: "Choose in",
		Words: "ELEMENT VALUES...", Short: "Choose options by label or value",
		Doc: "Chooses by label or value, in native and custom dropdowns. With no match it lists the nearest options.",
	},
	{
		Name: "check", Needs: [][]string{elementArgs}, Takes: []string{"checked"},
		Guide: "el [checked]", Deed: "Set", Words: "ELEMENT", Short: "Tick a box, or untick it with --checked=false",
		Doc: "Ticks, or with `checked` false unticks, unless already so.",
	},
	{
		Name: "key", Needs: [][]string{{"key"}}, Takes: elementArgs,
		Guide: "key [el] (Enter, Mod+a)", Deed: "Press a key", Words: "KEY [ELEMENT]", Short: "Press a key or chord",
		Doc: "Presses a named key, a character or a chord: `Enter`, `Shift+Tab`, `Mod+a` (Command or Control).",
	},
	{
		Name: "upload", Needs: [][]string{elementArgs, {"paths"}}, Traits: []Trait{CommitsField},
		Guide: "el paths", Deed: "Upload to", Words: "ELEMENT PATHS...", Short: "Upload files",
		Doc: "Gives files to an input, its label, a button that opens a chooser, or a drop zone.",
	},
	{
		Name: "scroll", Takes: []string{"dy", "dx", "ref", "selector", "x", "y"}, Guide: "dy dx [el|x y]", Deed: "Scroll",
		Words: "[DY] [ELEMENT]", Short: "Scroll the page or a box",
		Doc: "Turns the wheel over the element or the point, or else over whatever really scrolls, and reports the real distance.",
	},
	{
		Name: "extract", Takes: []string{"ref", "selector", "as", "next", "max_rows", "path"}, Saves: []string{".csv", ".json"},
		Traits: []Trait{ExplainsDelay, RunsLong, PassesRows},
		Guide:  "[el next as max_rows path] (a whole table)", Deed: "Extract rows from",
		Words: "[ELEMENT]", Short: "Take all rows of a table, grid or list, as CSV or JSON",
		Doc: "Takes all rows of a table, grid or list of like cards, or with `as` its links. It scrolls a virtual list to its end, " +
			"and clicks `next` until that is gone or disabled. It saves CSV or JSON to `path`, or else answers with CSV.",
	},
	{
		Name: "tool", Needs: [][]string{{"name"}}, Takes: []string{"input"}, Traits: []Trait{CommitsField, ExplainsDelay},
		Guide: `name input (from "page tools")`, Deed: "Use the page's tool",
		Words: "NAME [INPUT]", Short: "Call a tool that the page offers",
		Doc: "Calls a tool that the page offers through WebMCP.",
	},
	{
		Name: "navigate", Needs: [][]string{{"url"}}, Traits: []Trait{LeavesPage, CommitsField, OpensURL},
		Guide: "url", Deed: "Open", Doc: "Loads a URL.",
	},
	{
		Name: "back", Traits: []Trait{LeavesPage, CommitsField}, Deed: "Go back",
		Short: "Go back", Doc: "Goes back in the tab's history.",
	},
	{
		Name: "forward", Traits: []Trait{LeavesPage, CommitsField}, Deed: "Go forward",
		Short: "Go forward", Doc: "Goes forward in the tab's history.",
	},
	{
		Name: "reload", Traits: []Trait{LeavesPage, CommitsField}, Deed: "Reload",
		Short: "Load the page again", Doc: "Loads the page again.",
	},
	{
		Name: "wait", Needs: [][]string{{"ms", "text", "text_gone", "url_includes", "ref", "selector"}}, Traits: []Trait{OnlyLooks, Checks, ExplainsDelay, OutlastsTab},
		Guide: "ms|text|text_gone|url_includes|el", Deed: "Wait",
		Words: "[MS]", Short: "Wait for a time, a text, a URL or an element",
		Doc: "Waits for a time, or until a text comes or goes, the URL matches or an element shows. A text has not gone while a frame hangs or the tab shows a PDF.",
	},
	{
		Name: "assert", Needs: [][]string{assertArgs}, Traits: []Trait{OnlyLooks, Checks, ExplainsDelay},
		Guide: "contains|url_includes|ref_visible", Deed: "Check the page",
		Doc: "Checks as `browser_assert` does. A failure stops the batch.",
	},
	{
		Name: "screenshot", Takes: []string{"ref", "selector", "full_page", "labels", "path"},
		Saves: []string{".png", ".jpg", ".jpeg"}, Traits: []Trait{OnlyLooks, Pictures},
		Guide: "[el full_page labels path]", Deed: "Take a picture",
		Doc: "Takes a picture as `browser_screenshot` does: for the reply, or at full size to a PNG or JPEG file.",
	},
	{
		Name: "pdf", Needs: [][]string{{"path"}}, Saves: []string{".pdf"}, Traits: []Trait{OnlyLooks},
		Guide: "path", Deed: "Save as PDF", Words: "PATH", Short: "Print the page to a PDF file",
		Doc: "Prints the page to a file.",
	},
	{
		Name: "inspect", Needs: [][]string{elementArgs}, Takes: []string{"styles"}, Traits: []Trait{OnlyLooks},
		Guide: "el [styles]", Deed: "Inspect", Words: "ELEMENT [STYLES...]", Short: "Show an element's box, markup and computed styles",
		Doc: "Gives an element's box, attributes, markup and computed styles, even if it is hidden.",
	},
	{
		Name: "dialog", Needs: [][]string{{"accept"}}, Takes: []string{"text"}, Traits: []Trait{EntersText, AnswersDialog, ExplainsDelay},
		Guide: "accept [text] (one already open)", Deed: "Answer a dialog",
		Words: "accept|dismiss [TEXT]", Short: "Answer an open dialog",
		Doc:    "Answers a dialog that is already open. `text` is for a prompt.",
		Replay: "answers one that is open by then; put a wait before it if the page opens it late",
	},
	{
		Name: "eval", Needs: [][]string{{"script"}}, Takes: elementArgs, Traits: []Trait{ExplainsDelay},
		Guide: "script [el: element] (where allowed)", Deed: "Run a script",
		Words: "SCRIPT [ELEMENT]", Short: "Run a script in the page, where allowed",
		Doc: "Runs a script in the page: in sessions, or with `TABWIRE_ALLOW_EVAL`. It sees the op's element as `element`, " +
			"and the step's `value` holds its result.",
	},
	{
		Name: "emulate", Needs: [][]string{{emulationArgs, "reset"}}, Traits: []Trait{SetsUp, ExplainsDelay},
		Guide: "device etc|reset", Deed: "Emulate", Short: "Emulate a device, a preference or a place in the tab",
		Doc: "Adds to what the tab emulates, until `reset` or until the tab is released.",
	},
	{
		Name: "mock", Needs: [][]string{{"status/body/headers", "abort", "reset"}}, Takes: []string{"url"}, Traits: []Trait{SetsUp},
		Guide: "url (glob) status body headers|abort|reset", Deed: "Mock requests",
		Words: "[URL]", Short: "Answer the requests that match a glob, where allowed",
		Doc: "Answers the tab's requests that match the glob `url`, in which `*` is any text. It is allowed where `eval` is.",
	},
	{
		Name: "handoff", Needs: [][]string{{"text"}}, Traits: []Trait{ForUser, ExplainsDelay},
		Guide: "text (ask the user to sign in or pass a captcha)", Deed: "Wait for you",
		Words: "TEXT", Short: "Ask the user to do something in the tab",
		Doc:    "Shows the tab to the user with this request, such as to sign in, and waits for them to press Done.",
		Replay: "waits for a person each time",
	},
}
