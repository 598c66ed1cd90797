package launcher

import "bytes"

// troubles are what a browser prints when it cannot serve, some of which it survives in silence.
var troubles = []struct{ printed, meaning string }{
	{
		"remote debugging is disallowed by the system admin",
		"the policy RemoteDebuggingAllowed or DeveloperToolsAvailability forbids the pipe that loads the extension; " +
			"ask the administrator to allow it, or set TABWIRE_CHROME to a browser that the policy does not cover",
	},
	{
		"No usable sandbox",
		"the system denies it the user namespaces that its sandbox needs, as Ubuntu 23.10 and later do; " +
			"install the browser from its maker's .deb, which brings an AppArmor profile, or on Debian install chromium-sandbox",
	},
}

func troubleIn(output []byte) string {
	for _, trouble := range troubles {
		if bytes.Contains(output, []byte(trouble.printed)) {
			return trouble.meaning
		}
	}
	return ""
}
