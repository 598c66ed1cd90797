package installer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Firefox deletes an unsigned add-on that it does not admit, and leaves one that it finds in a profile turned off.
// Both are the user's to change, so these say how.

const (
	signaturesPreference = "xpinstall.signatures.required"
	// The lowest bit of autoDisablePreference stands for the profile's own folder.
	autoDisablePreference = "extensions.autoDisableScopes"
	unsignedEditions      = "Firefox ESR, Developer Edition and Nightly"
	quietDownloads        = "To keep an agent's downloads from taking your keyboard, set browser.download.alwaysOpenPanel to false in about:config."
	turnOn                = `open about:addons, choose "Extensions", and turn Tabwire on. Then open its popup, and allow it into sites.`
)

// TemporaryAddOnSteps is the way into any edition of Firefox, for the add-on in the file xpi.
func TemporaryAddOnSteps(xpi string) string {
	return `open about:debugging#/runtime/this-firefox, click "Load Temporary Add-on", and choose ` + xpi
}

// addByHand says how the edition takes the add-on for good, if it does. allowed is set once the preference admits it.
func (m firefoxFamily) addByHand(edition FirefoxEdition, known, allowed bool) string {
	temporary := "  To add it until Firefox quits, " + TemporaryAddOnSteps(m.xpiPath())
	if edition.SignedOnly {
		return fmt.Sprintf("%s takes only signed add-ons for good, whatever its preferences, and this one is unsigned. %s can keep it.\n%s",
			edition.Name, unsignedEditions, temporary)
	}
	// A file picker would not show the hidden folder that holds it.
	steps := `  Paste this into the address bar, press Enter, and click "Add": ` + m.xpiPath() + "\n  " + quietDownloads
	if !allowed {
		steps = fmt.Sprintf("  Open about:config and set %s to false. That admits any unsigned add-on, so it is left to you.\n%s",
			signaturesPreference, steps)
	}
	if !known {
		return fmt.Sprintf("The add-on is unsigned. %s can keep it:\n%s\nOther editions cannot.\n%s", unsignedEditions, steps, temporary)
	}
	return fmt.Sprintf("%s can keep the add-on, which is unsigned:\n%s", edition.Name, steps)
}

// prospect is what Firefox makes of the add-on in one profile. The obstacle is empty if it runs at the next start.
func (m firefoxFamily) prospect(p firefoxProfile) (obstacle, remedy string) {
	edition, known := p.edition()
	if !known {
		edition, known = m.onlyEdition()
	}
	allowed := p.preference(signaturesPreference) == "false"
	refused := !isSigned(p.xpiPath()) && (edition.SignedOnly || !allowed)
	state, takenIn := p.addOn()
	scopes, err := strconv.Atoi(p.preference(autoDisablePreference))
	switch byHand := m.addByHand(edition, known, allowed); {
	case !exists(p.xpiPath()) && refused:
		return "is not there, and Firefox deletes an unsigned one that it finds", byHand
	case !exists(p.xpiPath()):
		return "is not there", byHand
	case refused && !takenIn:
		return "is unsigned, so Firefox will delete it when it starts", byHand
	case refused && state.AppDisabled:
		return "is unsigned, so Firefox keeps it turned off", byHand
	case state.AppDisabled:
		return "is not accepted by this Firefox", "about:addons says why. It may need a newer Firefox, or a policy may forbid it."
	case state.UserDisabled:
		return "is turned off", "In Firefox, " + turnOn
	case !takenIn && (err != nil || scopes&1 != 0):
		return "will be turned off at first, like any that another program adds", "Start Firefox, or quit and start it again. Then " + turnOn
	}
	return "", ""
}

// onlyEdition is that of the installed programs, unless they differ in what they take.
func (m firefoxFamily) onlyEdition() (FirefoxEdition, bool) {
	var editions []FirefoxEdition
	for _, program := range m.FirefoxPrograms() {
		if edition, known := FirefoxEditionOf(program); known {
			editions = append(editions, edition)
		}
	}
	if len(editions) == 0 || slices.ContainsFunc(editions, func(e FirefoxEdition) bool { return e.SignedOnly != editions[0].SignedOnly }) {
		return FirefoxEdition{}, false
	}
	return editions[0], true
}

func (m firefoxFamily) addingSteps(t target) string {
	profiles := m.profiles(t)
	if len(profiles) == 0 {
		edition, known := m.onlyEdition()
		return "Firefox: add the add-on once. " + m.addByHand(edition, known, false)
	}
	// Profiles that need the same steps share them.
	var steps []string
	places := map[string][]string{}
	for _, p := range profiles {
		step := "start it, or quit and start it again. It adds or updates the add-on by itself."
		switch obstacle, remedy := m.prospect(p); {
		case !exists(p.xpiPath()):
			step = "add the add-on once.\n" + remedy
		case isSigned(p.xpiPath()):
			step = "it has a signed copy of the add-on, which was left as it is."
		case obstacle != "":
			step = fmt.Sprintf("the add-on %s.\n%s", obstacle, remedy)
		}
		if places[step] = append(places[step], string(p)); len(places[step]) == 1 {
			steps = append(steps, step)
		}
	}
	for i, step := range steps {
		steps[i] = fmt.Sprintf("Firefox (%s): %s", strings.Join(places[step], ", "), step)
	}
	return strings.Join(steps, "\n")
}

func (m firefoxFamily) removalStep(t target) string {
	if slices.ContainsFunc(m.profiles(t), func(p firefoxProfile) bool { return isSigned(p.xpiPath()) }) {
		return fmt.Sprintf("%s: open about:addons and remove the signed copy of Tabwire.", t)
	}
	return fmt.Sprintf("%s: it drops the add-on the next time it starts. If you set %s to false for it, reset that in about:config.",
		t, signaturesPreference)
}

// explainAbsence looks at the running profile that is nearest to working.
func (m firefoxFamily) explainAbsence(t target, _ receipt) Finding {
	running := slices.DeleteFunc(m.profiles(t), func(p firefoxProfile) bool { return !p.isRunning() })
	if len(running) == 0 {
		return broken("Start it, then run `tabwire doctor` again.", "%s has just quit", t)
	}
	p := running[max(0, slices.IndexFunc(running, func(p firefoxProfile) bool { return exists(p.xpiPath()) }))]
	if obstacle, remedy := m.prospect(p); obstacle != "" {
		return broken(remedy, "in Firefox's profile %s, the add-on %s", p, obstacle)
	}
	if _, takenIn := p.addOn(); !takenIn {
		return broken("Quit Firefox and start it again.", "the add-on was put in Firefox's profile %s after that started", p)
	}
	return broken("Click Tabwire's toolbar button to see why, or turn it off and on in about:addons.",
		"it is in Firefox's profile %s, but has not connected", p)
}
