package installer

// family is what differs between Firefox and the browsers that are built on Chromium.
type family interface {
	// hasRun is false for a bare data folder, since other programs put their manifests there.
	hasRun(t target) bool
	isRunning(t target) bool
	// manifestPaths are where the browser may look for the host's manifest, likeliest first.
	manifestPaths(t target) []string
	// manifest lets every copy of the extension start the installed binary.
	manifest(r receipt) hostManifest
	// offers are the files of ours from which the browser takes the extension.
	offers(t target) []string
	// addingSteps and removalStep say what is left to the user.
	addingSteps(t target) string
	removalStep(t target) string
	// explainAbsence finds why a browser that is running has not connected.
	explainAbsence(t target, r receipt) Finding
}

func (m *Machine) family(t target) family {
	if t.isFirefox() {
		return firefoxFamily{m}
	}
	return chromiumFamily{m}
}
