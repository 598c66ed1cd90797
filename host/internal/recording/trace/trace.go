// Package trace writes Playwright traces (format 10), masked, as a run goes.
//
// A trace is a series of segments. Each is a folder that Pack turns into a zip, and
// stands alone: it holds the styles, images and fonts of every page that it shows.
package trace

import (
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

const maxHeld = 1000

// Writer turns a browser's messages into segments. It is not safe for concurrent use.
type Writer struct {
	masker    *mask.Masker
	assetMask *assetMask
	maxBytes  int64
	assets    *assets
	segment   *segment
	running   map[string]*runningAction
	// typing holds the start and end of each op that typed into a password field.
	typing [][2]float64
}

// NewWriter keeps the pages' assets in assetsDir, which the caller removes at the end.
// A segment may take maxBytes before it is packed. Call Start before Write.
func NewWriter(assetsDir string, maxBytes int64, masker *mask.Masker) *Writer {
	return &Writer{
		masker: masker, assetMask: &assetMask{masker: masker, numbers: map[digest]int{}},
		maxBytes: maxBytes, assets: newAssets(assetsDir, maxBytes), running: map[string]*runningAction{},
	}
}

// Start begins a segment in dir. Nothing more is written to the one before it.
func (w *Writer) Start(dir, title string) (err error) {
	w.segment, err = newSegment(dir, title, float64(time.Now().UnixMilli()), w.maxBytes)
	return err
}

// Write records a message. It gives ErrTooLarge once for a segment, and then discards until the next Start.
func (w *Writer) Write(m protocol.LinkRecordParams) error {
	for _, running := range w.running {
		// Only its end tells whether an op typed a password, which the page may repeat at once.
		if running.tab == m.Tab && m.Action == nil && m.Still == nil && mask.Typed(running.Op) != nil {
			if running.held = append(running.held, m); len(running.held) < maxHeld {
				return nil
			}
			return w.release(running, m.Time, true)
		}
	}
	return w.write(m)
}

func (w *Writer) write(m protocol.LinkRecordParams) error {
	switch {
	case m.Action != nil:
		return w.action(m.Tab, m.Time, *m.Action)
	case m.Snapshot != nil:
		return w.snapshot(m.Tab, m.Time, *m.Snapshot)
	case m.Request != nil:
		return w.request(m.Tab, m.Time, *m.Request)
	case m.Console != nil:
		return w.console(m.Tab, m.Time, *m.Console)
	case m.Still != nil:
		return w.still(m.Tab, m.Time, *m.Still)
	}
	return nil
}

// Abandon writes the actions that will never report their end.
func (w *Writer) Abandon() error {
	var err error
	for _, running := range w.running {
		running.Step = &protocol.Step{Text: "The recording ended before this action did.", Secret: true}
		err = errors.Join(err, w.action(running.tab, float64(time.Now().UnixMilli()), running.RecordedAction))
	}
	return err
}

func pageID(tab int) string { return fmt.Sprint("page@", tab) }

func (w *Writer) console(tab int, at float64, line protocol.RecordedConsole) error {
	if w.duringPassword(at) {
		line.Text = mask.Hidden
	}
	return w.segment.write(eventsFile, object{
		"type": "console", "time": at, "pageId": pageID(tab), "messageType": line.Level, "text": w.masker.Body(line.Text),
		"location": object{"url": w.masker.URL(line.URL), "lineNumber": line.Line, "columnNumber": line.Column},
	})
}

func (w *Writer) still(tab int, at float64, frame protocol.RecordedFrame) error {
	jpeg, err := base64.StdEncoding.DecodeString(frame.Data)
	if err != nil {
		return err
	}
	file, err := w.segment.blob(jpeg, ".jpeg")
	if err != nil {
		return err
	}
	at = max(at, w.segment.started)
	return w.segment.write(eventsFile, object{
		"type": "screencast-frame", "pageId": pageID(tab), "file": file,
		"width": frame.Width, "height": frame.Height, "timestamp": at, "frameSwapWallTime": at,
	})
}
