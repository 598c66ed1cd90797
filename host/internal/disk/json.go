package disk

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/rogpeppe/go-internal/robustio"
)

// Why a file that exists cannot be used.
var (
	ErrNewer   = errors.New("was written by a newer Tabwire; upgrade to use it")
	ErrDamaged = errors.New("is damaged")
)

// ReadJSON reads an object whose "version" is at most the given one. A missing file is fs.ErrNotExist.
func ReadJSON(path string, version int, value any) error {
	data, err := robustio.ReadFile(path)
	if err != nil {
		return err
	}
	// A newer format may not fit our types, so its version is read alone.
	var format struct{ Version int }
	if json.Unmarshal(data, &format) == nil && format.Version > version {
		return fmt.Errorf("%s %w", path, ErrNewer)
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s %w (%w)", path, ErrDamaged, err)
	}
	return nil
}

// WriteJSON replaces a file in one step. A new file is private.
func WriteJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return Replace(path, data)
}
