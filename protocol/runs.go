package protocol

// The methods by which a client, such as a flow, governs its run.
const (
	MethodRunLimit = "run.limit"
	MethodRunEnd   = "run.end"
)

var runMethods = []Method{
	{
		Name: MethodRunLimit, Family: FamilyControl, Params: RunLimitParams{}, Result: TextResult{},
		Description: "Holds every other connection of this run to the listed tools, or to none, " +
			"whatever its own hello said. It lasts until the next such call or a restart of the service.",
	},
	{
		Name: MethodRunEnd, Family: FamilyControl, Params: Empty{}, Result: RunEndResult{}, Destructive: true,
		Description: "Ends this run, closes its sessions, and returns all that it recorded.",
	},
}

// RunLimitParams are the arguments of run.limit.
type RunLimitParams struct {
	// Tools are names, or patterns such as browser.*.
	Tools []string `json:"tools,omitempty"`
}

// RunEndResult is the answer of run.end.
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
