package installer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tabwire/extension"
	"tabwire/protocol/endpoint"
)

// Finding is the state of one link in the chain from an agent to a tab.
type Finding struct {
	Link   string `json:"link"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

func (f Finding) String() string {
	if f.OK {
		return fmt.Sprintf("ok      %-10s  %s", f.Link, f.Detail)
	}
	return fmt.Sprintf("BROKEN  %-10s  %s\n\n%s", f.Link, f.Detail, f.Remedy)
}

func sound(format string, args ...any) Finding {
	return Finding{OK: true, Detail: fmt.Sprintf(format, args...)}
}

func broken(remedy, format string, args ...any) Finding {
	return Finding{Detail: fmt.Sprintf(format, args...), Remedy: remedy}
}

const (
	runInstall = "Run `tabwire install`."
	runRestart = "Run `tabwire service restart`."
)

// doctor holds what the earlier checks learned for the later ones.
type doctor struct {
	*Machine
	running string
	receipt receipt
	// paused is set if the browser that agents would use is paused.
	paused bool
	// pausedAll is set after `tabwire pause`.
	pausedAll bool
}

// Diagnose walks the chain for the binary that is running, and stops after the first broken link.
// Like any client, it starts a service that is merely not running. It repairs nothing.
func (m *Machine) Diagnose(ctx context.Context, running string, found func(Finding)) (ok bool) {
	d := &doctor{Machine: m, running: running}
	for _, link := range []struct {
		name  string
		check func(context.Context) Finding
	}{
		{"binary", d.checkBinary},
		{"manifest", d.checkManifests},
		{"clients", d.checkClients},
		{"service", d.checkService},
		{"socket", d.checkSocket},
		{"relay", d.checkRelay},
		{"extension", d.checkExtension},
		{"round trip", d.checkRoundTrip},
	} {
		finding := link.check(ctx)
		finding.Link = link.name
		if found(finding); !finding.OK {
			return false
		}
	}
	return true
}

func (d *doctor) checkBinary(context.Context) Finding {
	var err error
	if d.receipt, err = d.readReceipt(); err != nil {
		return broken("Nothing else can be checked until it can be read.", "%v", err)
	}
	if installed := d.receipt.Binary; installed != "" {
		if fault := d.programFault(installed); fault != "" {
			return broken("Run `tabwire install` from where the binary is now.", "it was installed as %s, which %s", installed, fault)
		}
		if !sameBuild(installed, d.running) {
			return broken("Run `tabwire install` with the one that you mean to keep.",
				"browsers start %s, which is another build than %s", installed, d.running)
		}
	}
	return sound("%s, version %s", d.running, extension.Version)
}

// programFault says why a browser could not start path, if it could not.
func (d *doctor) programFault(path string) string {
	info, err := os.Stat(path)
	switch {
	case !filepath.IsAbs(path):
		return "is not an absolute path"
	case err != nil:
		return "has been moved or deleted"
	case info.IsDir() || d.OS != windows && info.Mode()&0o111 == 0:
		return "is not executable"
	}
	return ""
}

func sameBuild(a, b string) bool {
	if sameFile(a, b) {
		return true
	}
	buildA, errA := endpoint.BuildOf(a)
	buildB, errB := endpoint.BuildOf(b)
	return errA == nil && errB == nil && buildA == buildB
}

func (d *doctor) checkManifests(context.Context) Finding {
	if len(d.receipt.Targets) == 0 {
		found, sandboxed := d.foundTargets(), d.sandboxed()
		switch {
		case len(found) > 0:
			return broken(runInstall, "there is no manifest for %s", names(found))
		case len(sandboxed) > 0:
			return broken(useOrdinaryPackage, "%s", strings.Join(sandboxed, "; "))
		default:
			return broken("Install Chrome, Chromium, Edge, Brave, Vivaldi, Opera, Arc or Firefox, then run `tabwire install`.",
				"no supported browser was found")
		}
	}
	for _, t := range d.receipt.Targets {
		if finding := d.checkManifest(t); !finding.OK {
			return finding
		}
	}
	return sound("registered with %s", names(d.receipt.Targets))
}

func (d *doctor) checkManifest(t target) Finding {
	paths, wanted := d.family(t).manifestPaths(t), d.family(t).manifest(d.receipt)
	for _, key := range d.registryKeys(t) {
		if value, err := d.Registry.Get(key); err != nil || value != paths[0] {
			return broken(runInstall, "%s does not lead %s to the manifest", keyLabel(key), t)
		}
	}
	for _, path := range paths {
		manifest, err := readHostManifest(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return broken(runInstall, "there is no manifest for %s at %s", t, path)
		case d.withheld(err):
			return broken(grantDiskAccess, "macOS keeps this program from %s", path)
		case err != nil:
			return broken(runInstall, "%s cannot be read: %v", path, err)
		}
		if fault := d.programFault(manifest.Path); fault != "" {
			return broken(runInstall, "%s names %s, which %s", path, manifest.Path, fault)
		}
		if manifest.Path != d.receipt.Binary {
			return broken(runInstall, "%s names %s, not %s", path, manifest.Path, d.receipt.Binary)
		}
		if caller := manifest.shutsOut(wanted); caller != "" {
			return broken(runInstall, "%s has the wrong extension id: it does not allow %s", path, caller)
		}
	}
	if file, policy := d.blockingPolicy(t.row()); policy != "" {
		return broken("Ask this computer's administrator to allow the host.",
			"the policy %s in %s keeps %s from starting the host", policy, file, t)
	}
	return Finding{OK: true}
}

func names(targets []target) string {
	list := make([]string, len(targets))
	for i, t := range targets {
		list[i] = t.String()
	}
	return strings.Join(list, ", ")
}
