package protocol

import "time"

// Limits that hold at every entrance.
const (
	MaxRequestBytes    = 16 << 20
	MaxOps             = 100
	MaxSelectorChars   = 4096
	MaxUploadBytes     = 200 << 20
	MaxUploadFiles     = 1_000
	DefaultMaxChars    = 12_000
	MaxChars           = 100_000
	MaxTimeoutMS       = 60_000
	TabWaitMS          = 3_000
	SessionWaitMS      = 15_000
	MCPAnswerMS        = 54_000
	BatchBudgetMS      = 50_000
	MaxScreenshotSide  = 2_000
	MaxScreenshotBytes = 700_000
)

// GistChars is how much of a page's text comes unasked after a load.
const GistChars = 500

// MaxSessionDownloadBytes is how much a session may download in all before it is closed.
const MaxSessionDownloadBytes = 1 << 30

// Limits on connections to the socket. The second keeps one client from using up the first.
const (
	MaxConnections        = 1024
	MaxProcessConnections = 128
)

// Idle times after which a run's hold on a tab, and a lasting run itself, lapse.
const (
	HoldIdle = 2 * time.Minute
	RunIdle  = 30 * time.Minute
)
