package harness

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tabwire/extension"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
	"tabwire/installer"
)

const bidiServerFile = "WebDriverBiDiServer.json"

// privilegedScript runs in Firefox's own window, for what WebDriver does not reach.
//
//go:embed testdata/firefox.js
var privilegedScript string

// firefoxPreferences leave the browser as a user has it, but for the network.
var firefoxPreferences = map[string]any{
	// WebDriver would turn off the popup blocker, and much else that the product has to live with.
	"remote.prefs.recommended": false,
	// Only localhost resolves, and the names that privilegedScript adds.
	"network.dns.disabled":                        true,
	"browser.fixup.alternate.enabled":             false,
	"browser.download.folderList":                 2,
	"browser.download.alwaysOpenPanel":            false,
	"browser.tabs.closeWindowWithLastTab":         false,
	"security.allow_parent_unrestricted_js_loads": true,
}

// BiDiFlags let a test judge a Firefox.
var BiDiFlags = []string{"--remote-debugging-port", "0", "--remote-allow-system-access"}

// SeedFirefoxProfile gives a profile that the test starts by itself what keeps it off the network, and these preferences.
func SeedFirefoxProfile(t testing.TB, dir string, preferences map[string]any) {
	t.Helper()
	all := maps.Clone(launcher.QuietFirefox)
	maps.Copy(all, firefoxPreferences)
	maps.Copy(all, preferences)
	WriteFile(t, filepath.Join(dir, "prefs.js"), must.Get(launcher.FirefoxPreferences(all)))
}

// FirefoxManifests is the folder where Firefox looks for native-messaging hosts.
func (h *Home) FirefoxManifests() string {
	if runtime.GOOS == "darwin" {
		return filepath.Join(h.Dir, "Library", "Application Support", "Mozilla", "NativeMessagingHosts")
	}
	return filepath.Join(h.Dir, ".mozilla", "native-messaging-hosts")
}

func (h *Home) launchFirefox(t testing.TB, b *Browser, o Options) {
	t.Helper()
	_, err := installer.WriteFirefoxHostManifest(h.FirefoxManifests(), Binary(t))
	must.Pass(t, err)
	options := launcher.Options{
		Executable:  os.Getenv("TABWIRE_FIREFOX"),
		ProfileDir:  b.ProfileDir,
		Headless:    !o.Headed,
		Throwaway:   true,
		URL:         "about:blank",
		Flags:       slices.Concat(BiDiFlags, windowSize(o.Flags)),
		Env:         slices.Concat(blankInherited(), h.Env),
		Preferences: map[string]any{"browser.download.dir": b.Downloads},
	}
	maps.Copy(options.Preferences, firefoxPreferences)
	maps.Copy(options.Preferences, o.FirefoxPreferences)
	if o.Headed && runtime.GOOS == "linux" {
		options.Env = append(options.Env, "DISPLAY="+o.display(t), "MOZ_ENABLE_WAYLAND=0")
	}
	must.Pass(t, os.MkdirAll(b.Downloads, 0o700))
	must.Pass(t, os.RemoveAll(filepath.Join(b.ProfileDir, bidiServerFile)))
	b.ExtensionID = extension.FirefoxID
	b.Browser, err = launcher.StartFirefox(options)
	must.Pass(t, err)
	t.Cleanup(b.Kill)
	b.BiDi = ConnectBiDi(t, b.ProfileDir)
	b.judge = b.BiDi
	b.BiDi.logErrorsOnFailure(t)
}

// windowSize is the size that Chromium's flags ask for, or one with the same viewport as Chromium has unasked.
func windowSize(flags []string) []string {
	width, height := "1280", "843"
	for _, flag := range flags {
		if size, found := strings.CutPrefix(flag, "--window-size="); found {
			width, height, _ = strings.Cut(size, ",")
		}
	}
	return []string{"--width", width, "--height", height}
}

// BiDi is a test's own connection to Firefox, for judging pages by their state.
type BiDi struct {
	*connection
	window string
}

// ConnectBiDi joins a Firefox that was started with BiDiFlags.
func ConnectBiDi(t testing.TB, profileDir string) *BiDi {
	t.Helper()
	var server struct {
		Port int `json:"ws_port"`
	}
	Eventually(t, "the WebDriver port", func() bool {
		data, _ := os.ReadFile(filepath.Join(profileDir, bidiServerFile))
		return json.Unmarshal(data, &server) == nil
	})
	d := &BiDi{connection: dial(context.Background(), t, fmt.Sprintf("ws://127.0.0.1:%d/session", server.Port))}
	prompts := Args{"default": "ignore", "beforeUnload": "ignore", "file": "ignore"}
	d.Command(t, "session.new", Args{"capabilities": Args{"alwaysMatch": Args{"unhandledPromptBehavior": prompts}}}, nil)
	var tree struct{ Contexts []struct{ Context string } }
	d.Command(t, "browsingContext.getTree", Args{"moz:scope": "chrome", "maxDepth": 0}, &tree)
	d.window = tree.Contexts[0].Context
	d.Privileged(t, nil, privilegedScript)
	return d
}

// Command sends a WebDriver BiDi command, and decodes the answer into result unless that is nil.
func (d *BiDi) Command(t testing.TB, method string, params Args, result any) {
	t.Helper()
	must.Pass(t, d.call("", method, params, result))
}

// Privileged evaluates an expression in the browser's own window, and decodes it into result unless that is nil.
func (d *BiDi) Privileged(t testing.TB, result any, expression string) {
	t.Helper()
	must.Pass(t, d.privileged(result, expression))
}

func (d *BiDi) privileged(result any, expression string) error {
	value, err := d.evaluate(d.window, expression, false)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(value, result)
}

// logErrorsOnFailure shows what the add-on threw, if the test fails.
func (d *BiDi) logErrorsOnFailure(t testing.TB) {
	t.Cleanup(func() {
		var thrown string
		if d.privileged(&thrown, "harness.takeErrors()") == nil && thrown != "" && t.Failed() {
			t.Log("Firefox's console:\n" + clip(thrown))
		}
	})
}

func (d *BiDi) targets() ([]*Target, error) {
	var targets []*Target
	err := d.privileged(&targets, "harness.targets()")
	return targets, err
}

func (d *BiDi) eval(target *Target, expression string, asGesture bool) (json.RawMessage, error) {
	if target.Type == "extension" {
		return d.evaluate(d.window, "harness.evalInExtension("+JS(target.ID)+", "+JS(expression)+")", false)
	}
	return d.evaluate(target.ID, expression, asGesture)
}

func (d *BiDi) evaluate(context, expression string, asGesture bool) (json.RawMessage, error) {
	var answer struct {
		Result           remoteValue
		ExceptionDetails *struct{ Text string }
	}
	params := Args{"expression": expression, "target": Args{"context": context}, "awaitPromise": true, "userActivation": asGesture}
	if err := d.call("", "script.evaluate", params, &answer); err != nil {
		return nil, err
	}
	if answer.ExceptionDetails != nil {
		return nil, fmt.Errorf("%s threw %s", clip(expression), answer.ExceptionDetails.Text)
	}
	return json.Marshal(answer.Result.plain(map[string]any{}))
}

func (d *BiDi) close(target *Target) { _ = d.privileged(nil, "harness.close("+JS(target.ID)+")") }

func (d *BiDi) crash(target *Target) error {
	var pid int
	err := d.privileged(&pid, "harness.processOf("+JS(target.ID)+")")
	if err == nil {
		kill(pid)
	}
	return err
}

// remoteValue is a value as WebDriver writes it. One that occurs again is given only by its id.
type remoteValue struct {
	Type, InternalID string
	Value            json.RawMessage
}

// plain gives what DevTools would: JSON, with an empty object for what has no form there.
func (v remoteValue) plain(seen map[string]any) (value any) {
	if known, found := seen[v.InternalID]; found {
		return known
	}
	if v.InternalID != "" {
		defer func() { seen[v.InternalID] = value }()
	}
	switch v.Type {
	case "undefined", "null":
		return nil
	case "string", "boolean", "number":
		if string(v.Value) == `"-0"` && v.Type == "number" {
			return 0
		}
		return v.Value
	case "array":
		var members []remoteValue
		_ = json.Unmarshal(v.Value, &members)
		list := make([]any, len(members))
		for i, member := range members {
			list[i] = member.plain(seen)
		}
		return list
	}
	object := map[string]any{}
	var entries [][2]json.RawMessage
	_ = json.Unmarshal(v.Value, &entries)
	for _, entry := range entries {
		var name string
		var member remoteValue
		if v.Type == "object" && json.Unmarshal(entry[0], &name) == nil && json.Unmarshal(entry[1], &member) == nil && member.Type != "undefined" {
			object[name] = member.plain(seen)
		}
	}
	return object
}
