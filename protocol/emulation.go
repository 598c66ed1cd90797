package protocol

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Emulation holds the arguments of the op emulate.
type Emulation struct {
	Width         int          `json:"width,omitempty" min:"100" max:"4000" help:"The viewport's, in CSS pixels"`
	Height        int          `json:"height,omitempty" min:"100" max:"4000" help:"The viewport's, in CSS pixels"`
	Device        string       `json:"device,omitempty" enum:"phone,tablet" help:"Its size, touch screen and user agent"`
	ColorScheme   string       `json:"color_scheme,omitempty" enum:"light,dark" help:"What the page is told that the user prefers"`
	ReducedMotion *bool        `json:"reduced_motion,omitempty" words:"reduce,no-preference" help:"Whether the user prefers less motion"`
	Locale        string       `json:"locale,omitempty" help:"A language tag, such as de-DE"`
	Timezone      string       `json:"timezone,omitempty" help:"An IANA name, such as Asia/Tokyo"`
	Geolocation   *Geolocation `json:"geolocation,omitempty" help:"In degrees, as JSON"`
	Offline       *bool        `json:"offline,omitempty" help:"Cuts the tab off from the network"`
	Permissions   []string     `json:"permissions,omitzero" help:"What a session grants: geolocation, notifications, camera, microphone, clipboard-read, clipboard-write"`
}

// Geolocation is a place on Earth.
type Geolocation struct {
	Latitude  float64 `json:"latitude" min:"-90" max:"90"`
	Longitude float64 `json:"longitude" min:"-180" max:"180"`
}

// Mock holds the arguments that say how the op mock answers.
type Mock struct {
	Status  int               `json:"status,omitempty" min:"200" max:"599" help:"The mock's HTTP status. Default 200"`
	Body    *string           `json:"body,omitempty" holds:"json" help:"The mock's text, or JSON as it stands"`
	Headers map[string]string `json:"headers,omitzero" help:"The mock's headers, as JSON"`
	Abort   bool              `json:"abort,omitempty" help:"Makes the requests fail"`
}

const (
	emulationArgs = "width/height/device/color_scheme/reduced_motion/locale/timezone/geolocation/offline/permissions"
	maxGlobBytes  = 2_000
)

var (
	permissions = []string{"geolocation", "notifications", "camera", "microphone", "clipboard-read", "clipboard-write"}
	headerName  = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")
)

// settlePermissions checks what an enum would, which every conversation would pay for in the schema.
func (e *Emulation) settlePermissions() error {
	if len(e.Permissions) > 0 {
		e.Permissions = strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(e.Permissions, " "), ",", " ")))
	}
	for _, name := range e.Permissions {
		if !slices.Contains(permissions, name) {
			return fmt.Errorf("permissions cannot hold %.*q; give some of %s", maxQuoted, name, strings.Join(permissions, ", "))
		}
	}
	return nil
}

func (m Mock) checkMock(glob string) error {
	switch {
	case strings.TrimSpace(glob) == "" && len(givenArgs(&m)) > 0:
		return errors.New(`mock needs url, a glob such as "*/api/orders*"`)
	case len(glob) > maxGlobBytes && len(givenArgs(&m)) > 0:
		return fmt.Errorf("the url of a mock is at most %d bytes; let * stand for a part of it", maxGlobBytes)
	}
	for name, value := range m.Headers {
		if !headerName.MatchString(name) || strings.ContainsAny(value, "\r\n\x00") {
			return fmt.Errorf("the header %.*q needs a name with no space or colon, and a value of one line", maxQuoted, name)
		}
	}
	return nil
}

// Opening is the op that decides how a batch begins: the first that does more than set its tab up.
func Opening(ops []Op) Op {
	op, _ := first(ops, func(op Op) bool { return !op.Is(SetsUp) })
	return op
}
