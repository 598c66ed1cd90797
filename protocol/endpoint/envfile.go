package endpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// RunVariables are the settings that a client gives for itself alone.
var RunVariables = []string{
	"TABWIRE_UPLOAD_ROOTS", "PAWBROWSE_UPLOAD_ROOTS", "TABWIRE_BROWSER", "TABWIRE_ALLOW_SITES", "TABWIRE_DENY_SITES",
	"TABWIRE_ALLOW_EVAL", "TABWIRE_SESSION_ALLOW",
}

// Assignment is one NAME=value of the env file. Its name is in upper case.
type Assignment struct {
	Name, Value string
	Line        int
}

// ReadEnvFile returns the file's values by their names in upper case. A missing file has none.
func ReadEnvFile(path, home string) (map[string]string, error) {
	assignments, err := ReadAssignments(path, home)
	values := map[string]string{}
	for _, a := range assignments {
		values[a.Name] = a.Value
	}
	return values, err
}

// ReadAssignments returns all that the file assigns, in order. A missing file has nothing.
func ReadAssignments(path, home string) ([]Assignment, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save it as UTF-8", path, err)
	}
	expand := strings.NewReplacer("$HOME/", home+"/", "${HOME}", home)
	var all []Assignment
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00A0", " ").Replace(text), "\n") {
		assignments, err := parseLine(line)
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
		for _, a := range assignments {
			all = append(all, Assignment{a.Name, expand.Replace(a.Value), i + 1})
		}
	}
	return all, nil
}

var (
	// A name may hold spaces, so that `set TABWIRE_X=1` is refused as a setting's near miss.
	assigned = regexp.MustCompile(`^(?:export\s+)?([\pL\pN_.][\pL\pN_.\s]*)[=:]`)
	// nextAssignment tells `"a" B=1` from a command with a quoted program, such as `"a" b=1`.
	nextAssignment = regexp.MustCompile(`^(?:export\s+)?(?:[A-Z_][A-Z0-9_]*|(?i:tabwire_\w+))\s*=`)
)

func parseLine(line string) (assignments []Assignment, err error) {
	for line = strings.TrimSpace(line); !isComment(line); {
		if strings.ContainsAny(line, "\x00\uFFFD") {
			return nil, errors.New("this is not UTF-8 text; save the file as UTF-8")
		}
		name := assigned.FindStringSubmatch(line)
		if name == nil {
			start, _, _ := strings.Cut(line, "=")
			return nil, fmt.Errorf("expected NAME=value, not %+.40q; correct it, or put # before it", start)
		}
		a := Assignment{Name: strings.ToUpper(strings.TrimSpace(name[1]))}
		if a.Value, line, err = cutValue(line[len(name[0]):]); err != nil {
			return nil, err
		}
		assignments = append(assignments, a)
	}
	return assignments, nil
}

func isComment(text string) bool { return text == "" || text[0] == '#' }

// cutValue takes the quotes off a value that is all in one pair. Any other keeps its quotes, for its setting to read.
func cutValue(text string) (value, rest string, err error) {
	inside, rest, quoted := CutQuoted(strings.TrimSpace(text))
	if rest = strings.TrimSpace(rest); quoted && (isComment(rest) || nextAssignment.MatchString(rest)) {
		return strings.TrimSpace(inside), rest, nil
	}
	value = strings.TrimSpace(text[:commentStart(text)])
	if !quoted && OpensQuote(value) {
		return "", "", errors.New("the value's quote is never closed; close it on the same line")
	}
	return value, "", nil
}

// commentStart finds the first # that is outside quotes and has a space on both sides, as in `Track #1 # comment`,
// or else the first that has one before it.
func commentStart(text string) int {
	start := len(text)
	for i := 0; i < len(text); i++ {
		if i > 0 && !strings.ContainsRune(" \t=,:;", rune(text[i-1])) {
			continue
		}
		if _, rest, quoted := CutQuoted(text[i:]); quoted && start == len(text) {
			i = len(text) - len(rest) - 1
		} else if text[i] == '#' && i > 0 && isBlank(text[i-1]) {
			if after := strings.TrimLeft(text[i:], "#"); after == "" || isBlank(after[0]) || strings.TrimSpace(text[:i]) == "" {
				return i
			}
			start = min(start, i)
		}
	}
	return start
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
