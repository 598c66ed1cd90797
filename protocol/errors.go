package protocol

import (
	"context"
	"errors"
	"fmt"
)

// Kind names a cause of failure. It travels as data.kind.
type Kind string

// The kinds of failure.
const (
	KindParse           Kind = "parse_error"
	KindInvalidRequest  Kind = "invalid_request"
	KindUnknownMethod   Kind = "unknown_method"
	KindInvalidParams   Kind = "invalid_params"
	KindInternal        Kind = "internal"
	KindNoService       Kind = "no_service"
	KindNoExtension     Kind = "no_extension"
	KindOutcomeUnknown  Kind = "outcome_unknown"
	KindCancelled       Kind = "cancelled"
	KindTimeout         Kind = "timeout"
	KindLimit           Kind = "limit"
	KindBusy            Kind = "busy"
	KindForbidden       Kind = "forbidden"
	KindRunLost         Kind = "run_lost"
	KindNoTab           Kind = "no_tab"
	KindTabClosed       Kind = "tab_closed"
	KindTabHeld         Kind = "tab_held"
	KindRestrictedPage  Kind = "restricted_page"
	KindPageBlocked     Kind = "page_blocked"
	KindPageCrashed     Kind = "page_crashed"
	KindDialogOpen      Kind = "dialog_open"
	KindLoadFailed      Kind = "load_failed"
	KindEmulationEnded  Kind = "emulation_ended"
	KindStaleRef        Kind = "stale_ref"
	KindNotFound        Kind = "not_found"
	KindAmbiguous       Kind = "ambiguous"
	KindCovered         Kind = "covered"
	KindNotActionable   Kind = "not_actionable"
	KindValueRefused    Kind = "value_refused"
	KindNotApplied      Kind = "not_applied"
	KindAssertFailed    Kind = "assert_failed"
	KindScriptError     Kind = "script_error"
	KindUploadRefused   Kind = "upload_refused"
	KindUnsupported     Kind = "unsupported"
	KindSaveRefused     Kind = "save_refused"
	KindSiteDenied      Kind = "site_denied"
	KindPaused          Kind = "paused"
	KindNoBrowser       Kind = "no_browser"
	KindNoSession       Kind = "no_session"
	KindSessionClosed   Kind = "session_closed"
	KindSessionLimit    Kind = "session_limit"
	KindAddressRefused  Kind = "address_refused"
	KindProfileInUse    Kind = "profile_in_use"
	KindProfileUnusable Kind = "profile_unusable"
)

// KindRow is a kind's JSON-RPC code, and its entry in the reference.
type KindRow struct {
	Kind Kind
	Code int64
	Doc  string
}

// Kinds is the table of kinds, in the order of their codes. Programs rely on those: add, never renumber.
var Kinds = []KindRow{
	{KindParse, -32700, "The line is not JSON"},
	{KindInternal, -32603, "A fault in Tabwire"},
	{KindInvalidParams, -32602, "An argument is unknown, missing, of the wrong type or out of bounds, as a `url` that is not `http`, `https` or `about:blank` is"},
	{KindUnknownMethod, -32601, "No method has that name"},
	{KindInvalidRequest, -32600, "The JSON is not one request. Batches are refused"},
	{KindNoService, 1000, "The service cannot be started or reached"},
	{KindNoExtension, 1001, "The browser's extension is not connected"},
	{KindOutcomeUnknown, 1002, "A connection was lost during the call. It is not repeated: look at the page first"},
	{KindCancelled, 1003, "The caller cancelled"},
	{KindTimeout, 1004, "A wait or a call ran out of time"},
	{KindLimit, 1005, "A request is too large, a batch ran too long, or there are too many files, connections or named runs"},
	{KindBusy, 1006, "Too many calls are waiting"},
	{KindForbidden, 1007, "This caller may not use that tool or op"},
	{KindRunLost, 1008, "The run's target and refs were lost. Calls fail until the run names, selects or opens a tab"},
	{KindNoTab, 1100, "There is no such tab"},
	{KindTabClosed, 1101, "The target tab was closed. Calls fail until the run names, selects or opens another"},
	{KindTabHeld, 1102, "Another run is driving the tab"},
	{KindRestrictedPage, 1103, "The tab shows, or would return to, a page that cannot be driven or read, such as a `chrome://` page"},
	{KindPageBlocked, 1104, "The page does not answer"},
	{KindPageCrashed, 1105, "The page has crashed"},
	{KindDialogOpen, 1106, "A dialog is open. Answer it with the `dialog` op"},
	{KindLoadFailed, 1107, "The page did not load"},
	{KindEmulationEnded, 1108, "The tab's emulation or mocks have ended by themselves. One call fails to say so, and does nothing"},
	{KindStaleRef, 1200, "The ref's element is gone, relabelled or reused for another row"},
	{KindNotFound, 1201, "There is no such element, option, page tool, dialog or page in the history"},
	{KindAmbiguous, 1202, "Several elements match"},
	{KindCovered, 1203, "Another element is in the way"},
	{KindNotActionable, 1204, "The element is hidden, disabled or of the wrong kind for the op"},
	{KindValueRefused, 1205, "The field or page tool would reject the value, so nothing was typed or called"},
	{KindNotApplied, 1206, "The op ran, but the page does not show its effect"},
	{KindAssertFailed, 1207, "An `assert` op failed"},
	{KindScriptError, 1208, "A script or page tool threw"},
	{KindUnsupported, 1209, "This browser lacks a capability, which the message names"},
	{KindUploadRefused, 1300, "The file is missing, too large, or [not allowed](settings.md#uploads)"},
	{KindSiteDenied, 1301, "A site rule denies the page, or it is one of Tabwire's own"},
	{KindPaused, 1302, "The user has paused every agent, or those in this browser profile"},
	{KindSaveRefused, 1303, "The op's `path` is [not allowed](workbench.md#files), is taken, or cannot be written"},
	{KindNoBrowser, 1400, "No browser could be launched for a session"},
	{KindNoSession, 1401, "There is no such session"},
	{KindSessionClosed, 1402, "The session has closed. The message says why"},
	{KindSessionLimit, 1403, "Too many sessions are open"},
	{KindAddressRefused, 1404, "The gateway refused the page's address"},
	{KindProfileInUse, 1405, "Another session, or a `tabwire profile` command, has the [saved sign-in](sessions.md#saved-sign-ins)"},
	{KindProfileUnusable, 1406, "The saved sign-in's file is damaged, unreadable or from a newer Tabwire"},
}

// Error is a failure as callers see it. Message names the cause and the next step.
type Error struct {
	Message string
	Data    ErrorData
}

// ErrorData is the data member of a JSON-RPC error.
type ErrorData struct {
	Kind Kind `json:"kind"`
	// Text is the page, where there is one to show. It does not repeat the message.
	Text  string `json:"text,omitempty"`
	TabID int    `json:"tabId,omitempty"`
	// URL is the address that failed to load.
	URL   string `json:"url,omitempty"`
	Steps []Step `json:"steps,omitempty"`
}

// Errorf makes an Error of the given kind.
func Errorf(kind Kind, format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Data: ErrorData{Kind: kind}}
}

func (e *Error) Error() string { return e.Message }

// UnderWay is the same failure for a call that had begun, which would otherwise read as if nothing was done.
func (e *Error) UnderWay() *Error {
	return &Error{e.Message + ". This call was under way, so its outcome is unknown: check what it did before you repeat it", e.Data}
}

// Code is the error's JSON-RPC code.
func (e *Error) Code() int64 {
	if row, ok := first(Kinds, func(r KindRow) bool { return r.Kind == e.Data.Kind }); ok {
		return row.Code
	}
	return Errorf(KindInternal, "").Code()
}

// AsError is the one mapping from Go errors to what callers see. It returns nil for nil.
func AsError(err error) *Error {
	var known *Error
	switch {
	case err == nil:
		return nil
	case errors.As(err, &known):
		return known
	case errors.Is(err, context.Canceled):
		return Errorf(KindCancelled, "the call was cancelled; what it had already done stays done")
	case errors.Is(err, context.DeadlineExceeded):
		return Errorf(KindTimeout, "the call ran out of time; look at the page before you try again")
	default:
		return Errorf(KindInternal, "%v", err)
	}
}

// IsKind reports whether err is a failure of the given kind.
func IsKind(err error, kind Kind) bool {
	return err != nil && AsError(err).Data.Kind == kind
}
