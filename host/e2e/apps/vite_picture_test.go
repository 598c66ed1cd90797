package apps

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestViteOnADarkPhoneIsPicturedAndInspectedInOneCall(t *testing.T) {
	app := harness.StartVite(t)
	stack := harness.Shared(t, harness.Options{})
	tab := stack.Open(t, app.URL)
	tab.AwaitText("li", "Sencha")
	tab.Act(
		harness.Op("emulate", "", "device", "phone", "color_scheme", "dark"),
		harness.Op("screenshot", "", "full_page", true, "path", "phone.png"),
		harness.Op("inspect", "#order", "styles", []string{"background-color"}),
	).Has("background-color: rgb(255, 180, 0)")

	picture := must.Get(png.Decode(bytes.NewReader(must.Get(os.ReadFile(filepath.Join(stack.Work, "phone.png"))))))
	size := picture.Bounds().Size()
	tab.Want("[innerWidth, document.documentElement.scrollHeight, innerHeight < document.body.offsetHeight]", []any{size.X, size.Y, true})
	var at struct{ ButtonX, ButtonY, FooterX, FooterY int }
	tab.EvalInto(&at, `{const [button, footer] = ["#order", "footer"].map(s => document.querySelector(s).getBoundingClientRect());
		({ButtonX: button.left + 4 | 0, ButtonY: button.top + button.height / 2 | 0, FooterX: footer.right - 4 | 0, FooterY: footer.bottom - 4 | 0})}`)
	for name, c := range map[string]struct {
		x, y int
		want color.RGBA
	}{
		"background": {1, size.Y / 2, color.RGBA{18, 18, 18, 255}},
		"button":     {at.ButtonX, at.ButtonY, color.RGBA{255, 180, 0, 255}},
		"footer":     {at.FooterX, at.FooterY, color.RGBA{0, 128, 0, 255}},
	} {
		if got := color.RGBAModel.Convert(picture.At(c.x, c.y)); got != c.want || size.X > 430 {
			t.Errorf("in a picture of %v, the %s is %v", size, name, got)
		}
	}
}
