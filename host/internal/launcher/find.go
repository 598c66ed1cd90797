package launcher

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// ErrNoBrowser says that the program is missing, or will not do.
var ErrNoBrowser = errors.New("no browser to launch")

// Find returns the browser to launch: the configured one (TABWIRE_CHROME) if there is one,
// or else the first of Chromium, Chrome, Edge and Brave that is installed.
func Find(configured string) (string, error) { return find(configured, false) }

// FindHeadless gives the one that a headless, throwaway browser is started from.
func FindHeadless(configured string) (string, error) { return find(configured, true) }

func find(configured string, headless bool) (string, error) {
	if configured != "" {
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", fmt.Errorf("%w: TABWIRE_CHROME is %q, which is not a program; correct or unset it",
				ErrNoBrowser, configured)
		}
		return path, nil
	}
	names := candidates(runtime.GOOS)
	if headless && runtime.GOOS == "darwin" {
		handlers, _ := exec.Command("defaults", "read", "com.apple.LaunchServices/com.apple.launchservices.secure", "LSHandlers").Output()
		names = strangersFirst(names, string(handlers))
	}
	return firstUsable(names)
}

const chromeForTesting = "Google Chrome for Testing"

type macApp struct{ name, id string }

// macApps are the applications to look for, with their bundles' ids.
var macApps = []macApp{
	{"Chromium", "org.chromium.chromium"}, {"Google Chrome", "com.google.chrome"}, {"Microsoft Edge", "com.microsoft.edgemac"},
	{"Brave Browser", "com.brave.browser"}, {chromeForTesting, "com.google.chrome.for.testing"},
}

var webHandler = regexp.MustCompile(`LSHandlerRoleAll = "([^"]+)";\s*LSHandlerURLScheme = https;`)

// strangersFirst prefers a browser that the user does not browse with, and puts the default one last:
// macOS may hand their links and Dock clicks to a headless copy of the same application.
func strangersFirst(paths []string, handlers string) []string {
	handler := webHandler.FindStringSubmatch(handlers)
	rank := func(path string) int {
		switch name := filepath.Base(path); {
		case handler != nil && slices.Contains(macApps, macApp{name, strings.ToLower(handler[1])}):
			return 2
		case name == chromeForTesting:
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return rank(a) - rank(b) })
}

func firstUsable(names []string) (string, error) {
	note := ""
	for _, name := range names {
		path, err := exec.LookPath(name)
		switch {
		case err != nil:
		case isSnap(path):
			note = fmt.Sprintf(" (%s is a Snap, whose sandbox keeps it from Tabwire)", path)
		default:
			return path, nil
		}
	}
	return "", fmt.Errorf("%w%s: install Chromium, Chrome, Edge or Brave (%s), or set TABWIRE_CHROME to one",
		ErrNoBrowser, note, installHint(runtime.GOOS))
}

// isSnap recognises snapd's launchers, which are links to the snap command.
func isSnap(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return err == nil && (filepath.Base(target) == "snap" || strings.HasPrefix(target, "/snap/"))
}

func candidates(goos string) []string {
	var paths []string
	switch goos {
	case "darwin":
		for _, app := range macApps {
			for _, root := range []string{"/", os.Getenv("HOME")} {
				paths = append(paths, filepath.Join(root, "Applications", app.name+".app", "Contents", "MacOS", app.name))
			}
		}
	case "windows":
		for _, program := range []string{
			`Chromium\Application\chrome.exe`,
			`Google\Chrome\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`,
			`BraveSoftware\Brave-Browser\Application\brave.exe`,
		} {
			for _, variable := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
				if root := os.Getenv(variable); root != "" {
					paths = append(paths, filepath.Join(root, program))
				}
			}
		}
	default:
		// On Ubuntu chromium-browser is a script that starts the Snap, so it comes last.
		paths = []string{
			"chromium", "google-chrome-stable", "google-chrome", "microsoft-edge-stable", "microsoft-edge",
			"brave-browser", "brave", "chromium-browser",
		}
	}
	return paths
}

func installHint(goos string) string {
	switch goos {
	case "darwin":
		return "brew install --cask google-chrome"
	case "windows":
		return "winget install Google.Chrome"
	default:
		return "on Debian: sudo apt install chromium"
	}
}
