package installer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"
)

func entryInTOML(data []byte) (*serverEntry, error) {
	var settings struct {
		Servers struct{ Tabwire *serverEntry } `toml:"mcp_servers"`
	}
	err := toml.Unmarshal(data, &settings)
	return settings.Servers.Tabwire, err
}

// readTOMLEntry gives nil if Codex's file lists no server of Tabwire's name.
func readTOMLEntry(path string) (*serverEntry, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entry, err := entryInTOML(data)
	if err != nil {
		return nil, leftAlone(path, err)
	}
	return entry, nil
}

var tomlCommand = regexp.MustCompile(`command["']?\s*=\s*("(?:[^"\\\n]|\\.)*"|'[^'\n]*')`)

// pointTOML changes the entry's command alone, where Codex's own command would drop the rest of the entry.
// The parser gives no positions, so it is asked which of the file's commands is the one.
func pointTOML(path, binary string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, at := range tomlCommand.FindAllSubmatchIndex(data, -1) {
		edited := slices.Concat(data[:at[2]], []byte(hujson.String(binary)), data[at[3]:])
		if entry, _ := entryInTOML(edited); entry != nil && entry.Command == binary {
			return writeFile(path, edited)
		}
	}
	return fmt.Errorf("%s is left as it is; set the command of %q there to %s", path, serverName, binary)
}
