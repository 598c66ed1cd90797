package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

const barWidth = 24

// progressBar is redrawn in place on a terminal, and gets a line for each row anywhere else.
type progressBar struct {
	out                 io.Writer
	inPlace             bool
	started             time.Time
	total, done, failed int
	// drawn is the length of the bar that stands on the terminal's last line.
	drawn int
}

func newProgressBar(out io.Writer, total int) *progressBar {
	bar := &progressBar{out: out, total: total, started: time.Now()}
	if file, ok := out.(*os.File); ok {
		info, err := file.Stat()
		bar.inPlace = err == nil && info.Mode()&os.ModeCharDevice != 0
	}
	if total > 0 {
		bar.draw()
	}
	return bar
}

// advance counts one row. A failure, unless empty, is printed above the bar.
func (b *progressBar) advance(failure string) {
	b.erase()
	if b.done++; failure != "" {
		b.failed++
		_, _ = fmt.Fprintln(b.out, printable(failure))
	}
	b.draw()
}

func (b *progressBar) draw() {
	filled := barWidth * b.done / b.total
	text := fmt.Sprintf("[%s%s] %d/%d rows", strings.Repeat("#", filled), strings.Repeat("-", barWidth-filled), b.done, b.total)
	if b.failed > 0 {
		text += fmt.Sprintf(", %d not ok", b.failed)
	}
	if b.done > 0 && b.done < b.total {
		text += fmt.Sprintf(", %v left", (time.Since(b.started) / time.Duration(b.done) * time.Duration(b.total-b.done)).Round(time.Second))
	}
	if b.inPlace {
		b.drawn = len(text)
	} else {
		text += "\n"
	}
	_, _ = fmt.Fprint(b.out, text)
}

func (b *progressBar) erase() {
	if b.drawn > 0 {
		_, _ = fmt.Fprint(b.out, "\r"+strings.Repeat(" ", b.drawn)+"\r")
		b.drawn = 0
	}
}
