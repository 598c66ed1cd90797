// Package pixels holds the element table to screenshots, on generated layouts: a control is listed exactly when it is
// painted or can be scrolled to, and a click on its ref reaches it.
package pixels

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first layout's seed")
	layouts   = flag.Uint64("layouts", 3, "how many layouts to try")
)

// plainly is the number of pixels from which a control must be listed and clickable. With fewer it may be either.
const plainly = 60

// isPlain leaves out a strip of one pixel, which is how pages hide things from all but screen readers.
func isPlain(painted []image.Point) bool {
	var bounds image.Rectangle
	for _, pixel := range painted {
		bounds = bounds.Union(image.Rectangle{pixel, pixel.Add(image.Pt(1, 1))})
	}
	return len(painted) >= plainly && bounds.Dx() > 1 && bounds.Dy() > 1
}

func TestMain(m *testing.M) { harness.Main(m) }

func TestSightAgainstPixels(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*layouts; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			generated := generate(seed)
			tab := harness.Shared(t, harness.Options{}).Open(t, harness.Serve(t, generated.pages).URL("/"))
			tab.Await(`document.readyState === "complete"`)
			s := screen{t, tab, tab.Attach()}
			defer s.session.Detach()
			defer func() {
				if t.Failed() {
					for path, html := range generated.pages {
						if path != "/probe.js" {
							t.Logf("%s: %s", path, strings.Replace(html, sheet, "", 1))
						}
					}
				}
			}()
			s.checkView()
			s.checkReach()
		})
	}
}

type screen struct {
	t       *testing.T
	tab     *harness.Tab
	session *harness.Session
}

func (s screen) command(name string, argument any) (answer []int) {
	s.session.EvalInto(&answer, fmt.Sprintf("command(%q, %s)", name, harness.JS(argument)))
	return answer
}

// pixels finds each control's colour in a screenshot, and counts all the pixels that are not grey.
func (s screen) pixels() (places [controlsPerLayout][]image.Point, tinted int) {
	var shot struct{ Data []byte }
	s.session.Send("Page.captureScreenshot", harness.Args{"optimizeForSpeed": true}, &shot)
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	must.Pass(s.t, err)
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			pixel, _ := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
			if pixel.R == pixel.G && pixel.G == pixel.B {
				continue
			}
			tinted++
			for control := range places {
				if pixel == colourOf(control) {
					places[control] = append(places[control], image.Pt(x, y))
				}
			}
		}
	}
	return places, tinted
}

func rowOf(table harness.Reply, control int) (harness.Row, bool) {
	rows := table.Where(func(row harness.Row) bool { return row.Label == nameOf(control) })
	if len(rows) != 1 {
		return harness.Row{}, false
	}
	return rows[0], true
}

// checkView compares the table's rows in view with what is painted as the page stands.
func (s screen) checkView() {
	s.command("rest", nil)
	table := s.tab.Observe()
	places, _ := s.pixels()
	for control := range places {
		count := len(places[control])
		row, listed := rowOf(table, control)
		inView := listed && !strings.ContainsAny(row.Suffixes, "↑↓↕")
		if isPlain(places[control]) && !inView {
			s.t.Errorf("%s has %d pixels, and no row in view", nameOf(control), count)
		}
		if count == 0 && inView {
			s.command("only", []int{control})
			if _, tinted := s.pixels(); tinted == 0 {
				s.t.Errorf("%s has a row in view, and no pixels", nameOf(control))
			}
		}
	}
	s.command("only", everyControl())
}

func everyControl() (all []int) {
	for control := range controlsPerLayout {
		all = append(all, control)
	}
	return all
}

// checkReach clicks every control that is listed, and scrolls about in search of those that are not.
func (s screen) checkReach() {
	table := s.tab.Call("browser_observe", harness.Args{"find": "Control"})
	var unlisted []int
	for control := range controlsPerLayout {
		if row, listed := rowOf(table, control); listed {
			s.checkClick(control, row.Ref)
		} else {
			unlisted = append(unlisted, control)
		}
	}
	s.scrollAbout(unlisted, func(control int, painted []image.Point) {
		if isPlain(painted) {
			s.t.Fatalf("%s is not listed, and scrolling shows %d pixels of it", nameOf(control), len(painted))
		}
	})
}

func (s screen) checkClick(control int, ref string) {
	s.command("only", []int{control})
	s.command("rest", nil)
	reply := s.tab.TryAct(harness.Op("click", ref, "timeout_ms", 1000))
	clicks := s.command("clicks", nil)
	_, tinted := s.pixels()
	switch {
	case !reply.Failed && !slices.Equal(clicks, []int{control}), reply.Failed && len(clicks) > 0:
		s.t.Errorf("the click on %s (%d) went to %v, and the reply was: %s", nameOf(control), control, clicks, reply.Text)
	case !reply.Failed && tinted == 0:
		s.t.Errorf("%s was clicked, and has no pixels", nameOf(control))
	case reply.Failed:
		s.scrollAbout([]int{control}, func(_ int, painted []image.Point) {
			tinted += len(painted)
			// Chromium paints a few things that its own mouse cannot hit.
			if isPlain(painted) && s.mouseReaches(control, painted[len(painted)/2]) {
				s.t.Fatalf("a mouse reaches %s, and the click on its ref failed: %s", nameOf(control), reply.Message)
			}
		})
		if tinted == 0 {
			s.t.Errorf("%s is listed, and no scrolling shows it: %s", nameOf(control), reply.Message)
		}
	}
}

func (s screen) mouseReaches(control int, at image.Point) bool {
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		s.session.Send("Input.dispatchMouseEvent", harness.Args{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil)
	}
	return slices.Contains(s.command("clicks", nil), control)
}

// scrollAbout reports the pixels of the controls as the browser scrolls to each, and as all boxes scroll at random.
func (s screen) scrollAbout(controls []int, report func(control int, painted []image.Point)) {
	if len(controls) == 0 {
		return
	}
	s.command("only", controls)
	after := func(name string, argument int) {
		s.command(name, argument)
		places, _ := s.pixels()
		for _, control := range controls {
			report(control, places[control])
		}
	}
	for _, control := range controls {
		after("reveal", control)
	}
	for seed := range 4 {
		after("shuffle", 7919*(seed+1))
	}
}
