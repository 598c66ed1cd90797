package recording_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// grey is a page that a video shows at one brightness.
func grey(level int, body string) string {
	return fmt.Sprintf(`<title>Grey %d</title><body style="background: rgb(%[1]d,%[1]d,%[1]d)">%s`, level, body)
}

func ffprobe(t *testing.T, path string, result any, arguments ...string) error {
	cmd := exec.CommandContext(t.Context(), "ffprobe", append([]string{"-of", "json"}, arguments...)...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr = filepath.Dir(path), &complaints
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("ffprobe on %s: %w: %s", path, err, &complaints)
	} else if complaints.Len() > 0 {
		return fmt.Errorf("ffprobe on %s: %s", path, &complaints)
	}
	return json.Unmarshal(output, result)
}

// probe has ffprobe decode a whole video without a warning, and gives its length.
func probe(t *testing.T, path string) time.Duration {
	t.Helper()
	var video struct {
		Format struct {
			Duration float64 `json:",string"`
		}
		Frames []struct {
			Time float64 `json:"pts_time,string"`
		}
	}
	must.Pass(t, ffprobe(t, path, &video, "-v", "warning", "-show_format", "-show_frames", filepath.Base(path)))
	if len(video.Frames) == 0 || math.Abs(video.Format.Duration-video.Frames[len(video.Frames)-1].Time) > 0.2 {
		t.Fatalf("the length of %s is not what its frames cover: %+v", path, video)
	}
	return time.Duration(video.Format.Duration * float64(time.Second))
}

// shows tells whether some frame of a video is that grey.
func shows(t *testing.T, path string, level int) (bool, error) {
	type frame struct {
		Tags struct {
			Brightness float64 `json:"lavfi.signalstats.YAVG,string"`
		}
	}
	var video struct{ Frames []frame }
	filters := "movie=" + filepath.Base(path) + ",scale=32:18,signalstats"
	err := ffprobe(t, path, &video, "-v", "error", "-show_frames", "-f", "lavfi", filters)
	return slices.ContainsFunc(video.Frames, func(f frame) bool {
		return math.Abs(f.Tags.Brightness-(16+float64(level)*219/255)) < 12
	}), err
}

// awaitFilmed waits until a video that is still being written shows that grey.
func awaitFilmed(t *testing.T, home *harness.Home, name string, level int) {
	t.Helper()
	path := filepath.Join(folder(t, home), name)
	harness.Eventually(t, fmt.Sprintf("%s to show grey %d", name, level), func() bool {
		shown, _ := shows(t, path, level)
		return shown
	})
}
