package launcher

import (
	"os"
	"slices"
	"strings"

	"tabwire/protocol"
)

var commonFlags = []string{
	"--remote-debugging-pipe",
	// Older versions offer Extensions.loadUnpacked only with this.
	"--enable-unsafe-extension-debugging",
	// The pipe would otherwise set navigator.webdriver, which many sign-in pages refuse.
	"--disable-blink-features=AutomationControlled",
	"--no-first-run",
	"--no-default-browser-check",
	// An elevated Chrome, and an Edge under a compatibility layer, would start themselves again and lose the pipe.
	"--do-not-de-elevate",
	"--edge-skip-compat-layer-relaunch",
	// Edge would sign a new profile in to the Windows account.
	"--disable-features=msImplicitSignin,msForceBrowserSignIn",
}

var headlessFlags = []string{
	"--headless",
	"--window-size=1280,900",
	"--mute-audio",
	// It would report no pointer at all, and pages keep what shows on hover from such a device.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	// Nobody can see the debugging banner, and it would resize the page when it comes and goes.
	"--silent-debugger-extension-api",
}

var throwawayFlags = []string{
	"--disable-auto-reload",
	"--disable-background-networking",
	"--disable-breakpad",
	"--disable-component-extensions-with-background-pages",
	"--disable-component-update",
	"--disable-sync",
	"--password-store=basic",
	"--use-mock-keychain",
	"--gaia-url=https://" + protocol.OwnTrafficHost,
	"--component-updater=url-source=https://" + protocol.OwnTrafficHost + "/u",
	// These call the browser's maker in spite of --disable-background-networking.
	"--disable-features=NetworkTimeServiceQuerying,OptimizationHints,OptimizationGuideModelDownloading," +
		"AutofillServerCommunication,Translate,MediaRouter,AimEnabled,AimServerEligibilityEnabled,PreconnectToSearch",
	// On macOS a browser that is killed would leave a clone of its bundle on disk.
	"--disable-features=MacAppCodeSignClone",
	// Each of these starts a renderer that no page may ever use.
	"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess",
}

func (o Options) arguments() []string {
	flags := append(slices.Clone(commonFlags), "--user-data-dir="+o.ProfileDir)
	if o.Headless {
		flags = append(flags, headlessFlags...)
	}
	if o.Throwaway {
		flags = append(flags, throwawayFlags...)
	}
	if o.Throwaway && o.ExtensionDir != "" {
		// This also shuts out a packed extension, which a browser without the unpacked one relies on.
		flags = append(flags, "--disable-default-apps")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium's sandbox refuses to run as root.
	}
	flags = mergeLists(append(flags, o.Flags...))
	if o.URL != "" {
		flags = append(flags, "--", o.URL)
	}
	return flags
}

// mergeLists joins repeated feature lists, because the browser would heed only the last of each.
func mergeLists(flags []string) []string {
	lists := []string{
		"--enable-features", "--disable-features", "--enable-blink-features", "--disable-blink-features", "--blink-settings",
	}
	var merged []string
	position := map[string]int{}
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		if at, seen := position[name]; seen && slices.Contains(lists, name) {
			merged[at] += "," + value
			continue
		}
		position[name] = len(merged)
		merged = append(merged, flag)
	}
	return merged
}
