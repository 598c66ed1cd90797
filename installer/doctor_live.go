package installer

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tabwire/extension"
	"tabwire/protocol"
	"tabwire/protocol/client"
	"tabwire/protocol/wire"
)

// reconnectTime is how long an extension gets to find a service that has only just started.
const reconnectTime = 5 * time.Second

func (d *doctor) checkService(ctx context.Context) Finding {
	if unit, err := os.ReadFile(d.Unit()); err == nil && !d.unitStarts(string(unit), d.receipt.Binary) {
		return broken(runInstall, "%s is not the unit for %s", d.Unit(), d.receipt.Binary)
	}
	listening, err := d.listening(ctx)
	switch {
	case !listening && d.Stopped():
		return broken("Run `tabwire service start`.", "it was stopped with `tabwire service stop`")
	case err != nil || !listening && exists(d.Socket):
		return sound("set up, but not reached") // The socket's check says why.
	case !listening:
		if err := d.Start(ctx); err != nil {
			return broken("Mend that, then run `tabwire service start`.", "%v", err)
		}
	}
	status, err := d.ServiceStatus(ctx, d.running)
	if err != nil {
		return broken(runRestart, "it listens but does not answer: %v", err)
	}
	if status.Outdated {
		return broken(runRestart, "an old service is still %s", status)
	}
	return sound("%s", status)
}

func (d *doctor) checkSocket(ctx context.Context) Finding {
	listening, err := d.listening(ctx)
	if err != nil {
		return broken("Mend that, then run `tabwire doctor` again.", "%v", err)
	}
	if !listening {
		return broken("Run `tabwire service start`, which replaces it. "+d.Log()+" may say why the service ended.",
			"%s is stale: nothing listens on it", d.Socket)
	}
	if info, err := os.Stat(d.Socket); err == nil && d.OS != windows && info.Mode().Perm()&0o077 != 0 {
		return broken(runRestart, "%s is open to other users (mode %04o)", d.Socket, info.Mode().Perm())
	}
	return sound("%s", d.Socket)
}

func (d *doctor) checkRelay(ctx context.Context) Finding {
	if err := probeRelay(ctx, d.receipt.Binary); err != nil {
		return broken("Check that nothing keeps the binary from running, then run `tabwire install`.",
			"started as a browser starts it, %s did not reach the service: %v", d.receipt.Binary, err)
	}
	return sound("carries a message to the service and back")
}

// probeRelay calls a method that does not exist, since a hello would make it a browser. The refusal is the proof.
func probeRelay(ctx context.Context, binary string) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	relay := exec.CommandContext(ctx, binary, origin(extension.ID()))
	var stderr bytes.Buffer
	relay.Stderr, relay.WaitDelay = &stderr, time.Second
	input, inputErr := relay.StdinPipe()
	output, outputErr := relay.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return err
	}
	if err := relay.Start(); err != nil {
		return err
	}
	// A relay that has already exited shows in the read.
	_, _ = input.Write(wire.Chrome{}.Frame([]byte(`{"jsonrpc":"2.0","id":1,"method":"probe"}`)))
	frame, err := wire.Chrome{}.Read(bufio.NewReader(output))
	cancel()
	_ = relay.Wait()
	if err != nil {
		return errors.New(strings.TrimSpace(fmt.Sprintf("no answer (%v) %s", err, &stderr)))
	}
	var answer struct {
		ID     int
		Params protocol.LinkUnavailableParams
	}
	if err := json.Unmarshal(frame, &answer); err != nil || answer.ID == 1 {
		return err
	}
	return errors.New(answer.Params.Message)
}

func (d *doctor) checkExtension(ctx context.Context) Finding {
	if !d.current(d.receipt) {
		return broken(runInstall, "its files in %s are old or incomplete", d.dir())
	}
	service := d.connect("doctor")
	defer service.Close()
	status, err := awaitBrowser(ctx, service)
	if err != nil {
		return broken(runRestart, "the service cannot list its browsers: %v", err)
	}
	if len(status.Browsers) == 0 {
		return d.explainAbsence()
	}
	d.pausedAll = status.Paused
	var connected []string
	for _, b := range status.Browsers {
		if b.Outdated {
			return broken("Quit the browser and start it again. If it stays old, remove the extension and run `tabwire install`.",
				"%s runs an old extension (version %s, with another protocol)", b.Name, b.ExtensionVersion)
		}
		if b.NoSiteAccess {
			return broken(`Click Tabwire's toolbar button, then "Allow".`,
				"%s withholds its access to sites", b.Name)
		}
		d.paused = d.paused || b.Paused && b.Current
		if b.OtherBuild {
			b.Product += ", with another build of the extension, which works"
		}
		connected = append(connected, fmt.Sprintf("%s (%s)", b.Name, b.Product))
	}
	return sound("connected from %s", strings.Join(connected, ", "))
}

// explainAbsence finds why no browser is connected. The running ones are what the user is looking at.
func (d *doctor) explainAbsence() Finding {
	for _, t := range d.receipt.Targets {
		if _, err := fs.ReadDir(d.Folder(t.DataDir), "."); d.withheld(err) {
			return broken(grantDiskAccess+" Or check by hand:\n"+d.family(t).addingSteps(t),
				"no browser is connected, and macOS keeps this program from the folder of %s, which would say why", t)
		}
	}
	stopped := func(t target) bool { return !d.family(t).isRunning(t) }
	running := slices.DeleteFunc(slices.Clone(d.receipt.Targets), stopped)
	if len(running) == 0 {
		if others := slices.DeleteFunc(d.foundTargets(), stopped); len(others) > 0 {
			return broken("Run `tabwire install --browser "+others[0].Browser+"`.", "%s is running, but is not set up", others[0])
		}
		remedy := "Start the browser, then run `tabwire doctor` again."
		detail := "no browser is connected, and none of these is running: " + names(d.receipt.Targets)
		if sandboxed := d.sandboxed(); len(sandboxed) > 0 {
			remedy += " If you meant one in a sandbox: " + useOrdinaryPackage
			detail += "; " + strings.Join(sandboxed, "; ")
		}
		return broken(remedy, "%s", detail)
	}
	return d.family(running[0]).explainAbsence(running[0], d.receipt)
}

func awaitBrowser(ctx context.Context, service *client.Client) (protocol.StatusResult, error) {
	ctx, cancel := context.WithTimeout(ctx, reconnectTime+answerTimeout)
	defer cancel()
	for deadline := time.Now().Add(reconnectTime); ; time.Sleep(100 * time.Millisecond) {
		status, err := service.Status(ctx)
		if err != nil || len(status.Browsers) > 0 || time.Now().After(deadline) {
			return status, err
		}
	}
}

func (d *doctor) checkRoundTrip(ctx context.Context) Finding {
	if d.pausedAll {
		return broken("Run `tabwire resume`.", "every agent is paused")
	}
	if d.paused {
		return broken("Click Tabwire's toolbar button, then Resume.", "agents are paused in this browser")
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	service := d.connect("doctor")
	defer service.Close()
	began := time.Now()
	// Listing tabs goes all the way to the browser, and takes no tab from the user.
	result, err := service.Tabs(ctx, protocol.TabsParams{})
	if err != nil {
		return broken("Reload Tabwire on the browser's extensions page, or restart the browser.", "%v", err)
	}
	return sound("listed the open tabs (%d) in %d ms", len(result.Tabs), time.Since(began).Milliseconds())
}
