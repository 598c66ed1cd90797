package protocol

import (
	"encoding/json"
	"time"
)

// Version is the product's version. Packages take theirs from the extension's manifest, and a test holds the two equal.
const Version = "0.1.0"

// The methods that concern the connection, its run and the service.
const (
	MethodHello         = "hello"
	MethodServiceInfo   = "service.info"
	MethodShutdown      = "service.shutdown"
	MethodPause         = "service.pause"
	MethodSessionsLinks = "sessions.links"
	MethodRunLimit      = "run.limit"
	MethodRunEnd        = "run.end"
	MethodSessionsClose = "sessions.close"
	MethodUILink        = "ui.link"
	// MethodCancel is a notification with CancelParams.
	MethodCancel = "cancel"
)

// UILinkLife is the longest that a link from MethodUILink works.
const UILinkLife = 15 * time.Minute

// SessionKeyVariable marks a headless session's browser, whose relay inherits it.
const SessionKeyVariable = "TABWIRE_SESSION_KEY"

var controlMethods = []Method{
	{
		Name: MethodHello, Family: FamilyControl, Params: HelloParams{}, Result: HelloResult{},
		Description: "The optional first call of a connection. It gives the working directory and settings, " +
			"and may join a named run.",
	},
	{
		Name: MethodServiceInfo, Family: FamilyControl, Params: Empty{}, Result: ServiceInfo{}, ReadOnly: true,
		Description: "Names the running service: its process, version, build and executable.",
	},
	{
		Name: MethodShutdown, Family: FamilyControl, Params: Empty{}, Result: TextResult{}, Destructive: true,
		Description: "Stops the service. Sessions close, and named runs carry on at its next start.",
	},
	{
		Name: MethodPause, Family: FamilyControl, Params: Empty{}, Result: TextResult{},
		Description: "Stops every run and session, and answers once no call is in flight. No method resumes.",
	},
	{
		Name: MethodRunLimit, Family: FamilyControl, Params: RunLimitParams{}, Result: TextResult{},
		Description: "Holds every other connection of this run to the listed tools, or to none, " +
			"whatever its own hello said. It lasts until the next such call or a restart of the service.",
	},
	{
		Name: MethodRunEnd, Family: FamilyControl, Params: Empty{}, Result: RunEndResult{}, Destructive: true,
		Description: "Ends this run, closes its sessions, and returns all that it recorded.",
	},
	{
		Name: MethodSessionsClose, Family: FamilyControl, Params: SessionsCloseParams{}, Result: TextResult{}, Destructive: true,
		Description: "Closes a session for the account's user, whichever run or token owns it.",
	},
	{
		Name: MethodSessionsLinks, Family: FamilyControl, Params: SessionsCloseParams{}, Result: RunEndResult{}, ReadOnly: true,
		Description: "Lists the videos and traces of a session or recorded run, with links that work now.",
	},
	{
		Name: MethodUILink, Family: FamilyControl, Params: UILinkParams{}, Result: UILinkResult{},
		Description: "Gives a link that signs a browser in to the page of sessions. It expires after 15 minutes, or `life_ms`.",
	},
}

// Empty is the params of a method that takes none.
type Empty struct{}

// TextResult is the answer of a method that has only text to give.
type TextResult struct {
	Text string `json:"text"`
}

// HelloParams introduce a client.
type HelloParams struct {
	// Name is what people see of the run, such as on its tab group.
	Name string `json:"name,omitempty"`
	Cwd  string `json:"cwd,omitempty"`
	// Settings are run settings, by the names of their variables.
	Settings map[string]string `json:"settings,omitempty"`
	// Run names the run to join or begin. Without it, the run is this connection.
	Run string `json:"run,omitempty"`
	// Own ends the named run when this connection closes. Otherwise it lasts until it has idled for RunIdle.
	Own bool `json:"own,omitempty"`
	// PID is the owner's process, which is watched while a restart of the service has it disconnected.
	PID int `json:"pid,omitempty"`
	// Resume is the RunID that an earlier connection got. If that run is gone, its target counts as lost.
	Resume string `json:"resume,omitempty"`
	// Tools holds this connection to the listed tools, by name or by a pattern such as browser.*.
	Tools []string `json:"tools,omitempty"`
	// AnswerMS is the time within which each tool call is answered, with what ran, unless an op asks for longer.
	AnswerMS int `json:"answer_ms,omitempty" min:"6000" max:"3600000"`
	// Trace and Video record the tabs that this connection drives in the user's browser.
	Trace bool `json:"trace,omitempty"`
	Video bool `json:"video,omitempty"`
}

// HelloResult names the run that the connection belongs to.
type HelloResult struct {
	Text    string `json:"text"`
	RunID   string `json:"run_id"`
	Version string `json:"version"`
}

// ServiceInfo describes the running service.
type ServiceInfo struct {
	Text    string `json:"text"`
	PID     int    `json:"pid"`
	Version string `json:"version"`
	// Build is a checksum of the executable as it was when the service started.
	Build          string `json:"build"`
	ExtensionBuild string `json:"extension_build"`
	Executable     string `json:"executable"`
	Socket         string `json:"socket"`
	// StartedAt is in RFC 3339.
	StartedAt string      `json:"started_at"`
	Load      ServiceLoad `json:"load"`
	// Paused is set while the user has paused every agent.
	Paused bool `json:"paused,omitempty"`
}

// ServiceLoad counts what the service has in hand at this moment.
type ServiceLoad struct {
	Connections int `json:"connections"`
	Runs        int `json:"runs"`
	Calls       int `json:"calls"`
	Holds       int `json:"holds"`
	Goroutines  int `json:"goroutines"`
}

// CancelParams name the request to stop, by its JSON-RPC id.
type CancelParams struct {
	ID json.RawMessage `json:"id"`
}

// RunLimitParams are the arguments of run.limit.
type RunLimitParams struct {
	// Tools are names, or patterns such as browser.*.
	Tools []string `json:"tools,omitempty"`
}

// RunEndResult is the answer of run.end and sessions.links.
type RunEndResult struct {
	Text       string         `json:"text"`
	Recordings []RunRecording `json:"recordings"`
}

// RunRecording is one of a run's videos or traces.
type RunRecording struct {
	Kind string `json:"kind" enum:"video,trace"`
	// Record is the id of the session, or of the run's record in the user's browser.
	Record string `json:"record"`
	Recording
}

// UILinkParams are the arguments of ui.link.
type UILinkParams struct {
	// Once makes a link that works a single time, for a command line that other users can see.
	Once bool `json:"once,omitempty"`
	// LifeMS makes it expire sooner.
	LifeMS int `json:"life_ms,omitempty" min:"1" max:"900000"`
}

// UILinkResult is the answer of ui.link.
type UILinkResult struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}

// SessionsCloseParams are the arguments of sessions.close and sessions.links.
type SessionsCloseParams struct {
	Session string `json:"session"`
}
