package protocol

// The link is JSON-RPC between the service and one browser's extension, carried
// by the relay in Chrome's framing: a 4-byte length in native order, then JSON.

// HostName is the native-messaging host's name.
const HostName = "dev.tabwire.host"

// MaxLinkFrameBytes is the most that Chrome accepts in one message from a host.
const MaxLinkFrameBytes = 1 << 20

// LinkPart is one piece of a message to the extension that passed MaxLinkFrameBytes.
// The pieces are sent back to back, and joined they are the message's JSON text.
type LinkPart struct {
	Part string `json:"part"`
	More bool   `json:"more"`
}

// What the service sends. The tab tools also go by their own names, with a LinkCall as params.
const (
	// LinkCancel is a notification with LinkCancelParams.
	LinkCancel = "cancel"
	// LinkSync is a notification with LinkSyncParams, sent whenever they change.
	LinkSync = "sync"
	// LinkRunEnded is a notification with LinkRunParams.
	LinkRunEnded = "run.ended"
	// LinkReload is a notification that makes the extension load its files again.
	LinkReload = "reload"
)

// What the extension sends.
const (
	// LinkHello is its first request: LinkHelloParams, answered with LinkHelloResult.
	LinkHello = "hello"
	// LinkState is a notification with LinkStateParams.
	LinkState = "state"
	// LinkHold makes a tab the run's target and holds it, or fails with KindTabHeld: LinkTabParams.
	LinkHold = "tab.hold"
	// LinkForget drops the run's hold on a closed tab, which stays its target if it was: LinkTabParams.
	LinkForget = "tab.forget"
	// LinkSwap is a notification with LinkSwapParams.
	LinkSwap = "tab.swap"
	// LinkReserve hands out ref numbers that the run has never used: LinkReserveParams, LinkReserveResult.
	LinkReserve = "refs.reserve"
	// LinkReadFile reads a file that a call in flight listed: LinkReadParams, LinkReadResult.
	LinkReadFile = "file.read"
)

// LinkUnavailable is the relay's notification that it has no service to offer, with LinkUnavailableParams.
const LinkUnavailable = "unavailable"

// LinkUnavailableParams say why the relay waits or gives up.
type LinkUnavailableParams struct {
	Message string `json:"message"`
}

// LinkHelloParams introduce a browser profile.
type LinkHelloParams struct {
	Version string `json:"version"`
	Build   string `json:"build"`
	// Protocol is the version of these messages and of every call's arguments. The first release sent none.
	Protocol string `json:"protocol,omitempty"`
	// Stored is the build that a reload would bring, if the extension can tell.
	Stored string `json:"stored,omitempty"`
	// RereadsPackage is set in a browser that cannot tell, but where a reload is safe and takes a package that was replaced.
	RereadsPackage bool `json:"rereads_package,omitempty"`
	// Profile is a random id that lasts as long as the profile.
	Profile string `json:"profile"`
	// Epoch changes when the browser restarts, which voids its tab ids.
	Epoch string `json:"epoch"`
	// Brand is such as "Chromium", and Product such as "Chromium 156".
	Brand   string `json:"brand"`
	Product string `json:"product"`
	// ImitatesInput and Lacks are what its driver declares.
	ImitatesInput bool   `json:"imitates_input,omitempty"`
	Lacks         []Lack `json:"lacks,omitempty"`
	LinkStateParams
}

// LinkStateParams are what changes about a browser while it is connected.
type LinkStateParams struct {
	// Name is the one that the user typed in the popup, if any.
	Name string `json:"name,omitempty"`
	// FocusedAt is when a window last had focus, in Unix milliseconds.
	FocusedAt int64 `json:"focused_at"`
	Paused    bool  `json:"paused"`
	// NoSiteAccess is set while the browser withholds the extension's permission for all sites.
	NoSiteAccess bool `json:"no_site_access,omitempty"`
}

// NoSiteAccessMessage is what an agent hears of NoSiteAccess.
const NoSiteAccessMessage = "the browser withholds Tabwire's access to sites; the user can allow it in the extension's popup"

// ImitatedInputMessage is what an agent hears of ImitatesInput.
const ImitatedInputMessage = "input is imitated in this browser: where a site ignores it or needs a person's gesture, the op fails and offers handoff"

// LinkHelloResult tells the extension what it is to the service.
type LinkHelloResult struct {
	LinkSyncParams
	// Session is set in a headless session's browser.
	Session *LinkSession `json:"session,omitempty"`
}

// LinkPrepare has a session's browser attach to its tab, ahead of the first call: LinkSession.
// It fails if the tab does not answer.
const LinkPrepare = "session.prepare"

// LinkRehearse has a prepared browser load and read pages of its own, and leave no sign of them.
const LinkRehearse = "session.rehearse"

// LinkSession sets up a headless session's browser.
type LinkSession struct {
	ProxyUser     string `json:"proxy_user,omitempty"`
	ProxyPassword string `json:"proxy_password,omitempty"`
	// Width and Height are the viewport of every tab.
	Width  int `json:"width"`
	Height int `json:"height"`
}

// LinkSyncParams are the service's view of a browser. The extension detaches from every tab not held.
type LinkSyncParams struct {
	// Name is the browser's lasting name.
	Name  string     `json:"name"`
	Holds []LinkHeld `json:"holds"`
	// OwnAddrs are the host:port addresses that the service listens on, which no tab may reach.
	OwnAddrs []string `json:"own_addrs"`
	// PausedAll is set while the user has paused every agent.
	PausedAll bool `json:"paused_all,omitempty"`
}

// PausedAllMessage is what an agent hears after MethodPause.
const PausedAllMessage = "the user has paused every agent; only they can resume, so stop and tell them"

// LinkHeld is one run's hold on a tab.
type LinkHeld struct {
	Tab     int    `json:"tab"`
	Run     string `json:"run"`
	RunName string `json:"run_name"`
}

// LinkCall is a tab tool's call, with all that the extension must know of its caller.
type LinkCall struct {
	// ID names this call in a cancel, and in what the extension asks or tells about it.
	ID string `json:"id"`
	// Run is unique to this life of the run. RunName is what people see.
	Run     string `json:"run"`
	RunName string `json:"run_name"`
	// Target is the run's last target in this browser.
	Target int `json:"target,omitempty"`
	// Lost says why the run has no Target any more. A call that begins by navigating then opens a tab.
	Lost string `json:"lost,omitempty"`
	// Args are the tool's validated params.
	Args any `json:"args"`
	// View is how replies show the page unless the tool says otherwise.
	View string `json:"view" enum:"table,snapshot"`
	// Scope is a ref or selector whose subtree browser_observe shows.
	Scope string `json:"scope,omitempty"`
	// StopMS, unless zero, is how long the call may work before it must say how far it got.
	StopMS int `json:"stop_ms,omitempty"`
	// WaitMS is how long an op waits for its element by default.
	WaitMS    int  `json:"wait_ms"`
	AllowEval bool `json:"allow_eval,omitempty"`
	// A site must match each list of AllowSites, and nothing in DenySites.
	AllowSites  [][]string `json:"allow_sites,omitempty"`
	DenySites   []string   `json:"deny_sites,omitempty"`
	UploadRoots []string   `json:"upload_roots,omitempty"`
	// Files holds every path that the call's upload ops name, keyed as the agent wrote it.
	Files map[string]LinkFile `json:"files,omitempty"`
	// Trace and Video ask for the driven tabs to be recorded.
	Trace bool `json:"trace,omitempty"`
	Video bool `json:"video,omitempty"`
	// Progress asks for LinkProgress as the ops go.
	Progress bool `json:"progress,omitempty"`
}

// LinkFile is a path as the service resolved it.
type LinkFile struct {
	// Refusal says why the file cannot be uploaded. The other fields are then empty.
	Refusal  string `json:"refusal,omitempty"`
	Path     string `json:"path"`
	Name     string `json:"name"`
	Size     int64  `json:"size"`
	MimeType string `json:"mime_type"`
}

// LinkStatusResult is the extension's answer to browser_status.
type LinkStatusResult struct {
	TabAttached bool `json:"tab_attached"`
	Target      *Tab `json:"target,omitempty"`
	// Lost says why the target is gone, if it is.
	Lost   string `json:"lost,omitempty"`
	Paused bool   `json:"paused"`
}

// LinkSwapParams say that the browser has given a tab another id, as when it discards one.
type LinkSwapParams struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// LinkCancelParams name the call to stop.
type LinkCancelParams struct {
	ID string `json:"id"`
}

// LinkRunParams name a run.
type LinkRunParams struct {
	Run string `json:"run"`
}

// LinkTabParams name a run and a tab.
type LinkTabParams struct {
	Run string `json:"run"`
	Tab int    `json:"tab"`
}

// LinkReserveParams ask for Count consecutive ref numbers.
type LinkReserveParams struct {
	Run   string `json:"run"`
	Count int    `json:"count"`
}

// LinkReserveResult gives the first of them.
type LinkReserveResult struct {
	First int `json:"first"`
}

// LinkReadParams ask for the next piece of a file, by its resolved path.
type LinkReadParams struct {
	Call   string `json:"call"`
	Path   string `json:"path"`
	Offset int64  `json:"offset"`
}

// LinkReadResult is a piece of a file in base64. It is empty at the file's end.
type LinkReadResult struct {
	Data string `json:"data"`
}

// LinkPicture asks for a run's target as it looks now: LinkTabParams, answered with LinkPictureResult.
const LinkPicture = "session.picture"

// LinkPictureResult is one moment of a live view.
type LinkPictureResult struct {
	// Tab is the one shown. URL and Title are empty where the run may not see them.
	Tab   int    `json:"tab"`
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	// Data is a JPEG in base64. Without one, Stale says why, as a clause for the user.
	Data  string `json:"data,omitempty"`
	Stale string `json:"stale,omitempty"`
}

// OwnTrafficHost is where a throwaway browser sends the requests of its own that no flag turns off.
// The name never resolves, and a gateway answers it without listing a refusal.
const OwnTrafficHost = "browser-own.invalid"
