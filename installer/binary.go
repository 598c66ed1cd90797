package installer

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// StableBinary is the path of this program that is likeliest to outlast an upgrade.
func StableBinary() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(running, string(filepath.Separator)+"go-build") {
		return "", errors.New("`go run` does not keep its binary; run `make install` or `go install ./host/cmd/tabwire` first")
	}
	return stablePath(running, "tabwire", os.Args[0]), nil
}

// stablePath prefers a command that leads to the running file, because package
// managers keep each version in a folder of its own behind a link that stays.
func stablePath(running string, commands ...string) string {
	for _, command := range commands {
		path, err := exec.LookPath(command)
		if err != nil {
			continue
		}
		if path, err = filepath.Abs(path); err == nil && sameFile(path, running) {
			return path
		}
	}
	return running
}
