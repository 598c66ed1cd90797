package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

// commandVariable is the one setting whose value may set others, as in `env TABWIRE_BROWSER=work agent`.
const commandVariable = "TABWIRE_AGENT_COMMAND"

// source looks settings up, and collects what is wrong with them.
type source struct {
	real     func(string) string
	file     []endpoint.Assignment
	fileName string
	home     string
	// base is the folder that relative paths start from. Without one they are refused.
	base  string
	known []string
	// reading names the setting that is being parsed, and its line.
	reading  string
	errs     []error
	warnings []string
}

// assigned is the file's last word on a name.
func (s *source) assigned(name string) endpoint.Assignment {
	for _, a := range slices.Backward(s.file) {
		if a.Name == name {
			return a
		}
	}
	return endpoint.Assignment{}
}

func (s *source) place(a endpoint.Assignment) string {
	return fmt.Sprintf("%s in %s, line %d", a.Name, s.fileName, a.Line)
}

func (s *source) warn(format string, args ...any) {
	s.warnings = append(s.warnings, s.reading+": "+fmt.Sprintf(format, args...))
}

// setting parses the first of names that has a value. A real variable wins over the file, and empty means unset.
func setting[T any](s *source, fallback T, parse func(string) (T, error), names ...string) T {
	s.known = append(s.known, names...)
	for _, inFile := range []bool{false, true} {
		for _, name := range names {
			text, place := strings.TrimSpace(s.real(name)), name
			if a := s.assigned(name); inFile {
				text, place = a.Value, s.place(a)
			}
			if s.reading = place; text == "" {
				continue
			}
			value, err := parse(text)
			if err != nil {
				s.errs = append(s.errs, fmt.Errorf("%s: %w", place, err))
			}
			return value
		}
	}
	return fallback
}

var buriedSetting = regexp.MustCompile(`(?i)(?:^|[^\w$/{])((?:TABWIRE|PAWBROWSE)_\w+)\s*=`)

// sortOutUnknown refuses a line that may be meant for us, since it would leave a rule silently off.
// It returns the names of the others.
func (s *source) sortOutUnknown() (foreign []string) {
	for i, a := range s.file {
		s.reading = s.place(a)
		known, last := slices.Contains(s.known, a.Name), s.assigned(a.Name)
		switch buried := buriedSetting.FindStringSubmatch(a.Value); {
		case buried != nil && a.Name != commandVariable:
			s.errs = append(s.errs, fmt.Errorf("%s: %s is inside the value, where it sets nothing; start a line with %[2]s=",
				s.reading, buried[1]))
		case known && a.Value != "" && a.Value != last.Value:
			s.warn("this has no effect, since line %d sets it again; keep one line, with all the items of a list", last.Line)
		case known, slices.Contains(proxyVariables, a.Name):
		case strings.HasPrefix(a.Name, "TABWIRE") || protocol.Nearest(a.Name, s.known) != "":
			s.errs = append(s.errs, fmt.Errorf("%s: that is not a setting; %s", s.reading, protocol.Suggest(a.Name, s.known)))
		case i > 0 && s.runsOn(s.file[i-1]) && a.Line == s.file[i-1].Line+1:
			s.errs = append(s.errs, fmt.Errorf("%s: a value ends with its line, so this is no part of %s; put the whole list on one line",
				s.reading, s.file[i-1].Name))
		default:
			foreign = append(foreign, a.Name)
		}
	}
	slices.Sort(foreign)
	return slices.Compact(foreign)
}

// runsOn spots a list that may go on below, where an item such as localhost:4000 would pass for another program's setting.
func (s *source) runsOn(a endpoint.Assignment) bool {
	return slices.Contains(s.known, a.Name) && strings.HasSuffix(a.Value, ",")
}

// isMisspeltRunVariable spots a real variable such as TABWIRE_DENIED_SITES, where the right name is not set too.
func isMisspeltRunVariable(name string) bool {
	meant := protocol.Nearest(name, endpoint.RunVariables)
	return meant != "" && os.Getenv(meant) == "" && levenshtein.ComputeDistance(strings.ToUpper(name), meant) <= 3
}
