package headless

import (
	"os"
	"path/filepath"
	"testing"

	"tabwire/host/internal/must"
)

func TestPartialAndEmptyDownloadsCount(t *testing.T) {
	dir := t.TempDir()
	for name, size := range map[string]int{"a.zip": 10_000, "b.zip.crdownload": 20_000, "empty": 0} {
		must.Do(os.WriteFile(filepath.Join(dir, name), make([]byte, size), 0o600))
	}
	if got := folderBytes(dir); got != 30_000+leastFileBytes {
		t.Errorf("counted %d bytes", got)
	}
	if got := folderBytes(filepath.Join(dir, "missing")); got != 0 {
		t.Errorf("counted %d bytes before any download", got)
	}
}
