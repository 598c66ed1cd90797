package installer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// browser is one row of the browser table.
type browser struct {
	id, name string
	// scheme starts the address of its extensions page.
	scheme                string
	linux, macOS, windows place
	// takesCRX is set where a Linux user can add a packed extension without root.
	takesCRX bool
	// snap and flatpak name the Linux builds whose sandbox keeps them from the host.
	snap, flatpak string
	// policies is the Linux folder of its administrator's rules.
	policies string
}

// place is where a browser lives on one system. It is empty where there is no build.
type place struct {
	// data is the user data folder, below Machine.BrowsersDir. It may be a pattern.
	data string
	// programs are commands on Linux, applications on macOS, and paths below a program folder on Windows.
	programs []string
	// hosts are the registry keys that it reads on Windows. Elsewhere they are
	// the data folders that it reads manifests from, whatever folder it runs on.
	hosts []string
}

const (
	chromeOnLinux   = "google-chrome"
	chromeOnMacOS   = "Google/Chrome"
	chromeOnWindows = `Google\Chrome`
	chromePolicies  = "etc/opt/chrome/policies/managed"
)

var browsers = []browser{
	{
		id: "chromium", name: "Chromium", scheme: "chrome", takesCRX: true,
		linux:   place{data: "chromium", programs: []string{"chromium", "chromium-browser"}},
		macOS:   place{data: "Chromium", programs: []string{"Chromium.app"}},
		windows: place{"Chromium/User Data", []string{"Chromium/Application/chrome.exe"}, []string{"Chromium"}},
		snap:    "chromium", flatpak: "org.chromium.Chromium", policies: "etc/chromium/policies/managed",
	},
	{
		id: "chrome", name: "Chrome", scheme: "chrome",
		linux: place{data: chromeOnLinux, programs: []string{"google-chrome", "google-chrome-stable"}},
		macOS: place{data: chromeOnMacOS, programs: []string{"Google Chrome.app"}},
		windows: place{
			"Google/Chrome/User Data", []string{"Google/Chrome/Application/chrome.exe"}, []string{chromeOnWindows},
		},
		flatpak: "com.google.Chrome", policies: chromePolicies,
	},
	{
		id: "chrome-beta", name: "Chrome Beta", scheme: "chrome",
		linux:    place{data: "google-chrome-beta", programs: []string{"google-chrome-beta"}},
		macOS:    place{data: "Google/Chrome Beta", programs: []string{"Google Chrome Beta.app"}},
		windows:  place{data: "Google/Chrome Beta/User Data", hosts: []string{chromeOnWindows}},
		policies: chromePolicies,
	},
	{
		id: "chrome-dev", name: "Chrome Dev", scheme: "chrome",
		linux:   place{data: "google-chrome-unstable", programs: []string{"google-chrome-unstable"}},
		macOS:   place{data: "Google/Chrome Dev", programs: []string{"Google Chrome Dev.app"}},
		windows: place{data: "Google/Chrome Dev/User Data", hosts: []string{chromeOnWindows}},
		flatpak: "com.google.ChromeDev", policies: chromePolicies,
	},
	{
		id: "edge", name: "Edge", scheme: "edge",
		linux: place{data: "microsoft-edge", programs: []string{"microsoft-edge", "microsoft-edge-stable"}},
		macOS: place{data: "Microsoft Edge", programs: []string{"Microsoft Edge.app"}},
		windows: place{
			"Microsoft/Edge/User Data", []string{"Microsoft/Edge/Application/msedge.exe"}, []string{`Microsoft\Edge`},
		},
		flatpak: "com.microsoft.Edge", policies: "etc/opt/edge/policies/managed",
	},
	{
		id: "brave", name: "Brave", scheme: "brave",
		linux: place{"BraveSoftware/Brave-Browser", []string{"brave-browser", "brave"}, []string{"BraveSoftware/Brave-Browser"}},
		macOS: place{"BraveSoftware/Brave-Browser", []string{"Brave Browser.app"}, []string{chromeOnMacOS}},
		windows: place{
			"BraveSoftware/Brave-Browser/User Data",
			[]string{"BraveSoftware/Brave-Browser/Application/brave.exe"},
			[]string{chromeOnWindows},
		},
		snap: "brave", flatpak: "com.brave.Browser", policies: "etc/brave/policies/managed",
	},
	{
		id: "vivaldi", name: "Vivaldi", scheme: "vivaldi",
		linux:   place{data: "vivaldi", programs: []string{"vivaldi", "vivaldi-stable"}},
		macOS:   place{data: "Vivaldi", programs: []string{"Vivaldi.app"}},
		windows: place{"Vivaldi/User Data", []string{"Vivaldi/Application/vivaldi.exe"}, []string{chromeOnWindows}},
		snap:    "vivaldi", flatpak: "com.vivaldi.Vivaldi",
	},
	{
		id: "opera", name: "Opera", scheme: "opera",
		linux: place{"opera", []string{"opera"}, []string{chromeOnLinux}},
		macOS: place{"com.operasoftware.Opera", []string{"Opera.app"}, []string{chromeOnMacOS}},
		windows: place{
			"../Roaming/Opera Software/Opera Stable", []string{"Programs/Opera/opera.exe"}, []string{chromeOnWindows},
		},
		snap: "opera", flatpak: "com.opera.Opera",
	},
	{
		id: "arc", name: "Arc", scheme: "arc",
		macOS: place{data: "Arc/User Data", programs: []string{"Arc.app"}},
		// Arc does not say which key it reads, so it gets the two that Chromium's code tries.
		windows: place{
			data:  "Packages/TheBrowserCompany.Arc_*/LocalCache/Local/Arc/User Data",
			hosts: []string{"Chromium", chromeOnWindows},
		},
	},
	{
		id: firefoxID, name: "Firefox",
		linux:   place{data: "mozilla/firefox", programs: firefoxPrograms[linux]},
		macOS:   place{data: "Firefox", programs: firefoxPrograms[macOS]},
		windows: place{"../Roaming/Mozilla/Firefox", firefoxPrograms[windows], []string{"Mozilla"}},
		snap:    "firefox", flatpak: "org.mozilla.firefox",
	},
}

func (b browser) on(system string) place {
	switch system {
	case macOS:
		return b.macOS
	case windows:
		return b.windows
	default:
		return b.linux
	}
}

// isProgram also knows a browser's other channels, such as brave-browser-beta.
func (b browser) isProgram(system, executable string) bool {
	return slices.ContainsFunc(b.on(system).programs, func(name string) bool {
		return strings.HasPrefix(filepath.Base(executable), strings.TrimSuffix(name, ".app"))
	})
}

// BrowserNames lists what --browser accepts.
func BrowserNames() []string {
	names := make([]string, len(browsers))
	for i, b := range browsers {
		names[i] = b.id
	}
	return names
}

func browserNamed(name string) (browser, error) {
	for _, b := range browsers {
		if strings.EqualFold(strings.TrimSpace(name), b.id) {
			return b, nil
		}
	}
	return browser{}, fmt.Errorf("unknown browser %q; choose from %s", name, strings.Join(BrowserNames(), ", "))
}
