package installer

import (
	"context"
	"fmt"
	"html"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/kardianos/service"

	"tabwire/protocol/endpoint"
)

// The library's own unit is wanted by a target that user managers lack, and waits two minutes
// after a crash. Neither manager restarts a service that was asked to stop. KillMode leaves the browsers
// to the service, which finishes their recordings first, and OOMPolicy lets it outlive one that is killed.
const (
	systemdUnit = `[Unit]
Description=Tabwire, which lets local agents drive a browser

[Service]
ExecStart="%s" serve --env-file "%s"
Restart=on-failure
RestartSec=3
KillMode=mixed
OOMPolicy=continue

[Install]
WantedBy=default.target
`
	launchdAgent = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key>
	<string>` + endpoint.LaunchdLabel + `</string>
	<key>ProgramArguments</key>
	<array>
		<string>%s</string>
		<string>serve</string>
		<string>--env-file</string>
		<string>%s</string>
	</array>
	<key>RunAtLoad</key>
	<true/>
	<key>KeepAlive</key>
	<dict>
		<key>SuccessfulExit</key>
		<false/>
	</dict>
	<key>ProcessType</key>
	<string>Interactive</string>
</dict>
</plist>
`
)

const startsOnDemand = "the service starts when a browser or an agent needs it."

// unitPath is where the library puts the unit, whatever TABWIRE_SOCKET says. Windows has none.
func (m *Machine) unitPath() string { return endpoint.For(m.OS, m.Home).Unit() }

// unitText escapes braces too, since the library reads the text as a template.
func (m *Machine) unitText(binary string) string {
	if m.OS == macOS {
		escape := func(text string) string { return strings.ReplaceAll(html.EscapeString(text), "{", "&#123;") }
		return fmt.Sprintf(launchdAgent, escape(binary), escape(m.EnvFile))
	}
	escape := strings.NewReplacer("%", "%%", "{", `\x7b`, `\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	// systemd expands variables in arguments, but not in the program's path.
	return fmt.Sprintf(systemdUnit, escape(binary), strings.ReplaceAll(escape(m.EnvFile), "$", "$$"))
}

var unitCommand = regexp.MustCompile(`(?m)^ExecStart=.*|(?s)<array>.*</array>`)

// unitStarts passes over a unit's other lines, which an earlier release or the user may have written.
func (m *Machine) unitStarts(unit, binary string) bool {
	return unitCommand.FindString(unit) == unitCommand.FindString(m.unitText(binary))
}

// runningManager passes over a manager that serves another home, such as the
// desktop's while HOME points elsewhere: it would never see our unit.
func (m *Machine) runningManager() service.System {
	var name string
	switch m.OS {
	case macOS:
		if account, err := user.Current(); err == nil && sameFile(account.HomeDir, m.Home) {
			name = "darwin-launchd"
		}
	case linux:
		if sameFile(systemdHome(), m.Home) {
			name = "linux-systemd"
		}
	}
	for _, system := range service.AvailableSystems() {
		if system.String() == name {
			return system
		}
	}
	return nil
}

// systemdHome is the home folder of the user's systemd, or empty if none answers.
func systemdHome() string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	output, _ := exec.CommandContext(ctx, "systemctl", "--user", "show-environment").Output()
	for line := range strings.Lines(string(output)) {
		if home, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "HOME="); ok {
			if quoted, ok := strings.CutPrefix(home, "$'"); ok {
				return strings.ReplaceAll(strings.TrimSuffix(quoted, "'"), `\'`, "'")
			}
			return home
		}
	}
	return ""
}

// managed is the service as its manager sees it, or nil where no manager runs.
func (m *Machine) managed(binary string) (service.Service, error) {
	manager := m.Manager()
	if manager == nil {
		return nil, nil
	}
	name, template := endpoint.UnitName, "SystemdScript"
	if m.OS == macOS {
		name, template = endpoint.LaunchdLabel, "LaunchdConfig"
	}
	return manager.New(nil, &service.Config{
		Name:       name,
		Executable: binary,
		Option:     service.KeyValue{"UserService": true, template: m.unitText(binary)},
	})
}

func (m *Machine) installUnit(binary string, report *Report) error {
	if m.OS == linux && (strings.ContainsAny(binary, `"'\`) || strings.ContainsFunc(binary, unicode.IsControl)) {
		report.Notes = append(report.Notes, "systemd runs no path with a quote or backslash in it, so "+startsOnDemand)
		return m.removeUnit(report)
	}
	unit, err := m.managed(binary)
	if err != nil {
		return err
	}
	if unit == nil {
		report.Notes = append(report.Notes, "No systemd or launchd runs for this user, so "+startsOnDemand)
		return nil
	}
	if old, err := os.ReadFile(m.unitPath()); err == nil {
		// launchd keeps the definition that it loaded, whatever the file says later.
		if string(old) != m.unitText(binary) {
			_ = unit.Stop()
		}
		// The library refuses to replace a unit.
		if err := os.Remove(m.unitPath()); err != nil {
			return err
		}
	}
	if err := unit.Install(); err != nil {
		// The library leaves the file behind, and clients would try to start it.
		_ = os.Remove(m.unitPath())
		return fmt.Errorf("cannot install the service: %w; `tabwire install --no-service` does without", err)
	}
	report.wrote(m.unitPath())
	return nil
}

func (m *Machine) removeUnit(report *Report) error {
	path := m.unitPath()
	if !exists(path) {
		return nil
	}
	// The library neither stops the service nor removes the file after a failure, so its errors decide nothing.
	if unit, _ := m.managed(""); unit != nil {
		_ = unit.Stop()
		_ = unit.Uninstall()
	}
	wants := filepath.Join(filepath.Dir(path), "default.target.wants")
	for _, leftover := range []string{filepath.Join(wants, filepath.Base(path)), path} {
		if err := os.RemoveAll(leftover); err != nil {
			return err
		}
	}
	removeIfEmpty(wants)
	report.Removed = append(report.Removed, path)
	return nil
}

// stopUnit does nothing unless the service runs under its manager.
func (m *Machine) stopUnit() error {
	if !exists(m.Unit()) {
		return nil
	}
	unit, err := m.managed("")
	if unit == nil {
		return err
	}
	if status, _ := unit.Status(); status != service.StatusRunning {
		return nil
	}
	return unit.Stop()
}
