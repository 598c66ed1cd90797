package installer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/adrg/xdg"
	"github.com/kardianos/service"

	"tabwire/protocol/endpoint"
)

const (
	linux   = "linux"
	macOS   = "darwin"
	windows = "windows"
)

// Machine is all that the installer knows of the user's account, so that any system's install can run anywhere.
type Machine struct {
	// OS is a value of runtime.GOOS.
	OS string
	endpoint.Paths
	// Root is above the system's own folders.
	Root string
	// BrowsersDir is where browsers keep their user data folders.
	BrowsersDir string
	// ProgramDirs are searched for browsers.
	ProgramDirs []string
	// Registry is set on Windows.
	Registry Registry
	// Manager finds the user's service manager, or nil if none is running.
	Manager func() service.System
	// Getenv reads the variables that move a client's files.
	Getenv func(name string) string
	// Folder opens a browser's folder for reading.
	Folder func(dir string) fs.FS
}

// Registry holds the default values of keys under HKEY_CURRENT_USER. A missing key is fs.ErrNotExist.
type Registry interface {
	Get(key string) (string, error)
	Set(key, value string) error
	Delete(key string) error
}

// ThisMachine describes the account that this program runs in.
func ThisMachine() (*Machine, error) {
	paths, err := endpoint.Default()
	if err != nil {
		return nil, err
	}
	m := &Machine{
		OS: runtime.GOOS, Paths: paths, Root: "/", BrowsersDir: xdg.ConfigHome, Registry: systemRegistry(), Folder: os.DirFS,
		Getenv: os.Getenv,
	}
	m.Manager = m.runningManager
	switch m.OS {
	case macOS:
		// Browsers on macOS and Windows ignore the XDG variables.
		m.BrowsersDir = filepath.Join(m.Home, "Library", "Application Support")
		m.ProgramDirs = []string{"/Applications", filepath.Join(m.Home, "Applications")}
	case windows:
		m.BrowsersDir = os.Getenv("LOCALAPPDATA")
		m.ProgramDirs = []string{m.BrowsersDir, os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)")}
	default:
		m.ProgramDirs = filepath.SplitList(os.Getenv("PATH"))
	}
	return m, nil
}

const grantDiskAccess = "Give your terminal Full Disk Access in System Settings > Privacy & Security, and try again."

// withheld tells the privacy controls of macOS from a file's own permissions, which give EACCES.
func (m *Machine) withheld(err error) bool { return m.OS == macOS && errors.Is(err, syscall.EPERM) }

// dir holds the extension, its key and the receipt.
func (m *Machine) dir() string { return filepath.Join(m.Data, "install") }

func (m *Machine) extensionDir() string { return filepath.Join(m.dir(), "extension") }

func (m *Machine) xpiPath() string { return filepath.Join(m.dir(), "tabwire.xpi") }

func (m *Machine) fixedManifestDirs(b browser) []string {
	var dirs []string
	for _, fixed := range b.on(m.OS).hosts {
		dirs = append(dirs, filepath.Join(m.BrowsersDir, fixed))
	}
	return dirs
}
