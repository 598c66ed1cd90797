package installer

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// target is one user data folder of one browser. Firefox's usual one lists its profiles, and a custom one is a profile.
type target struct {
	Browser string `json:"browser"`
	DataDir string `json:"user_data_dir"`
	// Custom marks a folder that the user named.
	Custom bool `json:"custom,omitempty"`
}

// row is the target's browser. A receipt's names are checked when it is read.
func (t target) row() browser {
	b, _ := browserNamed(t.Browser)
	return b
}

func (t target) isFirefox() bool { return t.Browser == firefoxID }

func (t target) String() string {
	if t.Custom {
		return fmt.Sprintf("%s (%s)", t.row().name, t.DataDir)
	}
	return t.row().name
}

func (m *Machine) usualTarget(b browser) target {
	data := b.on(m.OS).data
	if matches, _ := fs.Glob(os.DirFS(m.BrowsersDir), data); len(matches) > 0 {
		data = matches[0]
	}
	return target{Browser: b.id, DataDir: filepath.Join(m.BrowsersDir, data)}
}

// knownTargets are the usual folders of every browser that this system could have.
func (m *Machine) knownTargets() []target {
	var targets []target
	for _, b := range browsers {
		if b.on(m.OS).data != "" {
			targets = append(targets, m.usualTarget(b))
		}
	}
	return targets
}

// foundTargets are the browsers that have been run or are installed.
func (m *Machine) foundTargets() []target {
	return slices.DeleteFunc(m.knownTargets(), func(t target) bool {
		b := t.row()
		if slices.ContainsFunc(b.on(m.OS).programs, m.hasProgram) {
			return false
		}
		// Whoever has moved to a Snap or Flatpak usually still has the old folder.
		return !m.family(t).hasRun(t) || m.sandboxOf(b) != ""
	})
}

func (m *Machine) hasProgram(name string) bool {
	return slices.ContainsFunc(m.ProgramDirs, func(dir string) bool {
		path := filepath.Join(dir, name)
		return exists(path) && !startsSnap(path)
	})
}

// startsSnap recognises a Snap's own command, and scripts such as Ubuntu's chromium-browser that run one.
func startsSnap(program string) bool {
	return strings.HasSuffix(filepath.Dir(program), "/snap/bin") || bytes.Contains(scriptIn(program), []byte("/snap/bin/"))
}

// scriptIn is the start of a program's text, if it is a script.
func scriptIn(program string) []byte {
	file, err := os.Open(program)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	if head, _ := io.ReadAll(io.LimitReader(file, 8<<10)); bytes.HasPrefix(head, []byte("#!")) {
		return head
	}
	return nil
}

// sandboxOf is "Snap" or "Flatpak" if the browser is installed as one.
func (m *Machine) sandboxOf(b browser) string {
	switch {
	case m.OS != linux:
		return ""
	case b.snap != "" && (exists(filepath.Join(m.Root, "snap/bin", b.snap)) ||
		exists(filepath.Join(m.Root, "var/lib/snapd/snap/bin", b.snap))):
		return "Snap"
	case b.flatpak != "" && (exists(filepath.Join(m.Root, "var/lib/flatpak/app", b.flatpak)) ||
		exists(filepath.Join(m.Home, ".local/share/flatpak/app", b.flatpak))):
		return "Flatpak"
	}
	return ""
}

// sandboxed explains each browser that cannot work because of its packaging.
func (m *Machine) sandboxed() []string {
	var notes []string
	for _, b := range browsers {
		if sandbox := m.sandboxOf(b); sandbox != "" {
			notes = append(notes, fmt.Sprintf(
				"%s is installed as a %s, whose sandbox keeps it from Tabwire's program and socket", b.name, sandbox))
		}
	}
	return notes
}

const useOrdinaryPackage = "Install the browser from a .deb or .rpm package, then run `tabwire install`."
