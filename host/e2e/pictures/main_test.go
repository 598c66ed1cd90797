// Package pictures tests what is copied out of a page: pictures, PDFs, an element's source, a script's value and a
// part's text. Files are judged by their own contents.
package pictures

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// stack is headed, so the tabs that it opens are in the background and have scroll bars, as a user's do.
func stack(t *testing.T) *harness.Stack {
	t.Helper()
	return harness.Shared(t, harness.Options{
		Headed: true, Packed: true, Flags: []string{"--window-size=700,900"},
		Env: []string{"TABWIRE_ALLOW_EVAL=1", "TABWIRE_DENY_SITES=denied.test"},
	})
}

const bare = `<style>body { margin: 0 } iframe { display: block; border: 0 }</style>`

func open(t *testing.T, html string) *harness.Tab {
	t.Helper()
	return stack(t).OpenHTML(t, bare+html)
}

func op(name string, pairs ...any) args { return harness.Op(name, "", pairs...) }

func stepsOf(reply harness.Reply) []protocol.Step {
	var result protocol.ActResult
	reply.Decode(&result)
	return result.Steps
}

// picture has its pixels named by the colours of the fixtures.
type picture struct {
	image.Image
	t *testing.T
}

func decode(t *testing.T, file []byte) picture {
	t.Helper()
	decoded, _, err := image.Decode(bytes.NewReader(file))
	must.Pass(t, err)
	if keep := os.Getenv("TABWIRE_TEST_PICTURES"); keep != "" {
		must.Pass(t, os.WriteFile(filepath.Join(keep, strings.ReplaceAll(t.Name(), "/", "-")+".png"), file, 0o600))
	}
	return picture{decoded, t}
}

// fileIn names a file that no other test saves.
func fileIn(t *testing.T, name string) string {
	return strings.ReplaceAll(t.Name(), "/", "-") + "/" + name
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(stack(t).Work, path))
	must.Pass(t, err)
	return content
}

// saved takes a picture by the op, and reads the PNG from the disk.
func saved(t *testing.T, tab *harness.Tab, element string, pairs ...any) (picture, harness.Reply) {
	t.Helper()
	path := fileIn(t, "page.png")
	reply := tab.Act(harness.Op("screenshot", element, append(pairs, "path", path)...))
	return decode(t, read(t, path)), reply
}

func shown(t *testing.T, reply harness.Reply) picture {
	t.Helper()
	var result protocol.ScreenshotResult
	reply.Decode(&result)
	return decode(t, result.Bytes())
}

var colours = map[[3]uint8]string{
	{0, 0, 0}: "black", {1, 0, 0}: "red", {0, 1, 0}: "lime", {0, 0, 1}: "blue",
	{1, 1, 0}: "yellow", {0, 1, 1}: "cyan", {1, 0, 1}: "magenta", {1, 1, 1}: "white",
}

func (p picture) colourAt(x, y int) string {
	c := color.NRGBAModel.Convert(p.At(x, y)).(color.NRGBA)
	var key [3]uint8
	for i, part := range []uint8{c.R, c.G, c.B} {
		if part > 50 && part < 205 {
			return "other"
		}
		key[i] = part >> 7
	}
	return colours[key]
}

// runs describes a line of pixels, such as "red 50, white 200".
func runs(length int, colourAt func(int) string) string {
	var parts []string
	for start, i := 0, 1; i <= length; i++ {
		if i == length || colourAt(i) != colourAt(start) {
			parts, start = append(parts, fmt.Sprint(colourAt(start), " ", i-start)), i
		}
	}
	return strings.Join(parts, ", ")
}

func (p picture) wantColumn(x int, want string) {
	p.t.Helper()
	if got := runs(p.Bounds().Dy(), func(y int) string { return p.colourAt(x, y) }); got != want {
		p.t.Errorf("column %d is\n%.600s, want\n%.600s", x, got, want)
	}
}

func (p picture) wantRow(y int, want string) {
	p.t.Helper()
	if got := runs(p.Bounds().Dx(), func(x int) string { return p.colourAt(x, y) }); got != want {
		p.t.Errorf("row %d is\n%.600s, want\n%.600s", y, got, want)
	}
}

func (p picture) count(colour string) (count int) {
	for y := range p.Bounds().Dy() {
		for x := range p.Bounds().Dx() {
			if p.colourAt(x, y) == colour {
				count++
			}
		}
	}
	return count
}

// bands turns a column's description into the markup that draws it.
func bands(column string) (html string) {
	for band := range strings.SplitSeq(column, ", ") {
		colour, height, _ := strings.Cut(band, " ")
		html += fmt.Sprintf(`<div style='background: %s; height: %spx'></div>`, colour, height)
	}
	return html
}
