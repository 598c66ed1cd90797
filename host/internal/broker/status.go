package broker

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"tabwire/protocol"
)

// statusWait is shorter than other calls' deadline, since the status is what one asks when those fail.
const statusWait = 10 * time.Second

// status answers browser_status from a live round trip. A missing browser is an answer here, not a failure.
func (b *Broker) status(ctx context.Context, call *Call) (protocol.StatusResult, error) {
	status := protocol.StatusResult{Version: protocol.Version, Browsers: []protocol.BrowserInfo{}, Paused: b.Paused()}
	var live protocol.LinkStatusResult
	browser, err := b.choose(ctx, call.Caller, "")
	if err == nil {
		live, err = browser.liveStatus(ctx, call)
	}
	if ctx.Err() != nil {
		return status, ctx.Err()
	}
	status.ExtensionConnected = browser != nil && !isSilence(err)
	status.TabAttached, status.Target = live.TabAttached, live.Target
	lines := []string{headline(status, live.Lost, err)}
	if status.Paused {
		lines = append(lines, "Paused: "+protocol.PausedAllMessage+".")
	} else if live.Paused {
		lines = append(lines, "Paused: the user has stopped every agent, and only they can resume, in the extension's popup.")
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	for _, other := range b.connected() {
		info := protocol.BrowserInfo{
			Name: other.shownName(), Product: plainName(other.link.hello.Product),
			ExtensionVersion: plainName(other.link.hello.Version), Outdated: other.link.outdated(), OtherBuild: other.link.otherBuild(),
			Paused: other.state.Paused, Current: other == browser,
			ImitatesInput: other.link.hello.ImitatesInput, Lacks: other.link.hello.Lacks, NoSiteAccess: other.state.NoSiteAccess,
		}
		if info.Current && err == nil {
			info.Paused = live.Paused
		}
		status.Browsers = append(status.Browsers, info)
		lines = append(lines, other.link.describe(info))
	}
	service := "service " + protocol.Version
	if status.HTTPAddr = b.httpAddr; b.httpAddr != "" {
		service += ", HTTP on " + b.httpAddr
	}
	status.Text = strings.Join(append(lines, fmt.Sprintf("%s, run %q", service, call.Run.Name)), "\n")
	return status, nil
}

func (br *Browser) liveStatus(ctx context.Context, call *Call) (protocol.LinkStatusResult, error) {
	ctx, cancel := context.WithTimeout(ctx, statusWait)
	defer cancel()
	var live protocol.LinkStatusResult
	raw, err := br.Forward(ctx, call, protocol.MethodStatus, call.Params, nil)
	if protocol.IsKind(err, protocol.KindOutcomeUnknown) { // Asking changes nothing, so it may be repeated.
		raw, err = br.Forward(ctx, call, protocol.MethodStatus, call.Params, nil)
	}
	if protocol.IsKind(err, protocol.KindTimeout) {
		return live, protocol.Errorf(protocol.KindTimeout,
			"the browser %q does not answer; restart it, or run `tabwire doctor`", br.Name())
	}
	if err == nil {
		err = json.Unmarshal(raw, &live)
	}
	return live, err
}

func isSilence(err error) bool {
	return protocol.IsKind(err, protocol.KindTimeout) || protocol.IsKind(err, protocol.KindOutcomeUnknown) ||
		protocol.IsKind(err, protocol.KindNoExtension)
}

func headline(status protocol.StatusResult, lost string, err error) string {
	const attach = "browser_observe attaches to %s; browser_tabs and browser_navigate pick or open another."
	switch target := status.Target; {
	case !status.ExtensionConnected:
		if rest, said := strings.CutPrefix(err.Error(), "no extension connected"); said {
			return "No extension connected" + rest + "."
		}
		return fmt.Sprintf("No extension connected for this run: %v.", err)
	case err != nil:
		return fmt.Sprintf("Extension connected, no tab attached: %v.", err)
	case lost != "":
		return fmt.Sprintf("Extension connected, no tab attached. The target was lost when %s; "+
			"select a tab with browser_tabs, or open one with browser_navigate.", lost)
	case target == nil:
		return "Extension connected, no tab attached. " + fmt.Sprintf(attach, "the active tab")
	case !status.TabAttached:
		return fmt.Sprintf("Extension connected, no tab attached. "+attach+"\ntarget: %s", "the target", describeTab(target))
	default:
		return "Extension connected, tab attached.\ntarget: " + describeTab(target)
	}
}

func describeTab(tab *protocol.Tab) string {
	if tab.URL == "" {
		return fmt.Sprintf("tab %d", tab.ID)
	}
	return fmt.Sprintf("tab %d %.200q %.500q", tab.ID, tab.Title, tab.URL)
}

func (l *link) describe(info protocol.BrowserInfo) string {
	line := fmt.Sprintf("browser %q: %s, extension %s", info.Name, info.Product, info.ExtensionVersion)
	if info.Current {
		line += " (current)"
	}
	if info.Paused {
		line += " (paused)"
	}
	if info.Outdated {
		line += "; " + l.mismatch()
	}
	if info.NoSiteAccess {
		line += "\n  " + protocol.NoSiteAccessMessage
	}
	if info.ImitatesInput {
		line += "\n  " + protocol.ImitatedInputMessage
	}
	var lacks []string
	for _, lack := range info.Lacks {
		lacks = append(lacks, fmt.Sprintf("%s (%q)", lack.Cannot, lack.Capability))
	}
	if len(lacks) > 0 {
		line += "\n  it cannot: " + strings.Join(lacks, "; ")
	}
	return line
}
