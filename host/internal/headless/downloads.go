package headless

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tabwire/host/internal/records"
	"tabwire/protocol"
)

const (
	downloadsCheck = time.Second
	// leastFileBytes is what even an empty file counts for, so that their number has a limit too.
	leastFileBytes = 4 << 10
)

func (m *Manager) downloadsDir(session string) string {
	return filepath.Join(m.Records.Dir(session), "downloads")
}

// watchDownloads looks at the disk, since a page can make a download that never passes the gateway.
func (s *Session) watchDownloads() {
	for folderBytes(s.manager.downloadsDir(s.ID)) <= protocol.MaxSessionDownloadBytes {
		select {
		case <-s.life.Done():
			return
		case <-time.After(downloadsCheck):
		}
	}
	s.beginClosing(records.ReasonDownloads, "")
}

func folderBytes(dir string) (total int64) {
	files, _ := os.ReadDir(dir) // There is no folder before the first download.
	for _, file := range files {
		// Not file.Info: on Windows a listing has a stale size for a file that is being written.
		if info, err := os.Lstat(filepath.Join(dir, file.Name())); err == nil {
			total += max(info.Size(), leastFileBytes)
		}
	}
	return total
}

// dropPartialDownloads must follow the browser's end, or the browser would write more.
func (s *Session) dropPartialDownloads() {
	dir := s.manager.downloadsDir(s.ID)
	files, err := os.ReadDir(dir)
	s.warn("list its downloads", err)
	for _, file := range files {
		// A download starts under a hidden name, which no finished one has.
		if name := file.Name(); strings.HasSuffix(name, ".crdownload") || strings.HasPrefix(name, ".") {
			s.warn("remove a partial download", os.Remove(filepath.Join(dir, name)))
		}
	}
	notice := fmt.Sprintf("Downloads passed %d GB, so the unfinished ones were removed.", protocol.MaxSessionDownloadBytes>>30)
	s.warn("record a notice", s.manager.Records.Notice(s.ID, notice))
}
