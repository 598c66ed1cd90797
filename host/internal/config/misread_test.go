package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"tabwire/host/internal/must"
)

func TestALineDoesWhatWasMeant(t *testing.T) {
	home := t.TempDir()
	must.Do(os.Mkdir(filepath.Join(home, "a,"), 0o700))
	in := func(names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(home, name))
		}
		return paths
	}
	sites, roots := func(c Config) any { return c.Run.DenySites }, func(c Config) any { return c.Run.UploadRoots }
	command, retention := func(c Config) any { return c.AgentCommand }, func(c Config) any { return c.Retention }
	for _, c := range []struct {
		line string
		got  func(Config) any
		want any
	}{
		{"DENY_SITES=“bank.example”", sites, []string{"bank.example"}},
		{"DENY_SITES=„a.example, b.example“ # why", sites, []string{"a.example", "b.example"}},
		{`DENY_SITES=‘a.example’, "b.example"`, sites, []string{"a.example", "b.example"}},
		{"DENY_SITES=bank.example # see #12 # and more", sites, []string{"bank.example"}},
		{"DENY_SITES=bank.example #12 #13", sites, []string{"bank.example"}},
		{`BROWSER="work" TABWIRE_DENY_SITES=bank.example`, sites, []string{"bank.example"}},
		{"UPLOAD_ROOTS=~/Documents, ~/Downloads", roots, in("Documents", "Downloads")},
		{`UPLOAD_ROOTS="~/My files";"~/Downloads",`, roots, in("My files", "Downloads")},
		{"UPLOAD_ROOTS=~/a,", roots, in("a,")},
		{"UPLOAD_ROOTS=~/Smith, John", roots, in("Smith, John")},
		{"UPLOAD_ROOTS=~/Track #1 # comment", roots, in("Track #1")},
		{"UPLOAD_ROOTS=~/o'brien # it's mine", roots, in("o'brien")},
		{`AGENT_COMMAND="/opt/my agent/run" -p`, command, `"/opt/my agent/run" -p`},
		{`AGENT_COMMAND="/opt/my agent/run" say="a # b" # one # two`, command, `"/opt/my agent/run" say="a # b"`},
		{"AGENT_COMMAND=env TABWIRE_BROWSER=work agent", command, "env TABWIRE_BROWSER=work agent"},
		{"RETENTION=1H30M", retention, 90 * time.Minute},
		{"RETENTION=3m", retention, 3 * time.Minute},
		{"SESSION_SPARE=Off", func(c Config) any { return c.SessionSpare }, time.Duration(0)},
		{"SESSION_SPARE=0", func(c Config) any { return c.SessionSpare }, time.Duration(0)},
		{"SESSION_IDLE=3M", func(c Config) any { return c.SessionIdle }, 3 * time.Minute},
	} {
		if got, err := read(home, "TABWIRE_"+c.line, nil); err != nil || !reflect.DeepEqual(c.got(got), c.want) {
			t.Errorf("%s: got %q, %v", c.line, c.got(got), err)
		}
	}
	if got := must.Get(read(home, "", variables{"TABWIRE_DENY_SITES": "“bank.example”"})); got.Run.DenySites[0] != "bank.example" {
		t.Errorf("a real variable gave %q", got.Run.DenySites)
	}
}

func TestALineThatWouldBeMisreadIsRefusedWithItsNumberAndCure(t *testing.T) {
	home := t.TempDir()
	must.Do(os.Mkdir(filepath.Join(home, "Documents"), 0o700))
	for line, want := range (variables{
		"Environment=TABWIRE_DENY_SITES=bank.example":          "start a line with TABWIRE_DENY_SITES=",
		`Environment="LANG=C" "TABWIRE_DENY_SITES=a.example"`:  "start a line with TABWIRE_DENY_SITES=",
		"env:TABWIRE_DENY_SITES=bank.example":                  "start a line with TABWIRE_DENY_SITES=",
		"TABWIRE_BROWSER=work TABWIRE_DENY_SITES=bank.example": "start a line with TABWIRE_DENY_SITES=",
		"set TABWIRE_DENY_SITES=bank.example":                  `did you mean "TABWIRE_DENY_SITES"?`,
		"\u200BTABWIRE_DENY_SITES=bank.example":                `not "\u200bTABWIRE_DENY_SITES"`,
		"TABWIRE_DENY_SITES=“bank.example":                     "close it on the same line",
		"TABWIRE_DENY_SITES=bank.example”":                     "is not a host",
		"TABWIRE_DENY_SITES=«bank.example»":                    "is not a host",
		"TABWIRE_DENY_SITES=my–bank.example":                   "is not a host",
		"TABWIRE_DENY_SITES=a.example、b.example":               "put commas between hosts",
		"TABWIRE_DENY_SITES=192.168.001.5":                     "write all four numbers",
		"TABWIRE_RETENTION=3M":                                 "write 90d for months, or 0h3m for minutes",
		"TABWIRE_RETENTION=3 months":                           "such as 90s, 10m, 2h or 30d",
		"TABWIRE_UPLOAD_ROOTS=~/Documents ~/Downloads":         "write each in full",
		"TABWIRE_UPLOAD_ROOTS=~/Documents, Downloads":          "write each in full",
		"TABWIRE_UPLOAD_ROOTS=~/Documents/*":                   "write the folder's plain path",
		"TABWIRE_UPLOAD_ROOTS=~/$USER":                         "write the folder's plain path",
		`TABWIRE_CHROME="/opt/my chrome/run" --flag`:           "quote all of it, or none",
	}) {
		_, err := read(home, "# first\n"+line, nil)
		if got := fmt.Sprint(err); !strings.Contains(got, "env, line 2: ") || !strings.Contains(got, want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestAListThatRunsOnToTheNextLineIsRefused(t *testing.T) {
	for _, file := range []string{
		"TABWIRE_DENY_SITES=a.example,\n  https://bank.example", "TABWIRE_SESSION_ALLOW=localhost:3000,\r\nlocalhost:4000",
	} {
		_, err := read(t.TempDir(), file, nil)
		if got := fmt.Sprint(err); !strings.Contains(got, "env, line 2: ") || !strings.Contains(got, "put the whole list on one line") {
			t.Errorf("%q: got %v", file, err)
		}
	}
	must.Get(read(t.TempDir(), "TABWIRE_DENY_SITES=a.example,\n\nEDITOR=vi", nil))
}

func TestADoubtfulLineIsWarnedOf(t *testing.T) {
	for file, want := range (variables{
		"TABWIRE_RETENTION=3m":                                       "deletes recordings after 3 minutes",
		"TABWIRE_UPLOAD_ROOTS=~/Documnets":                           "there is no folder",
		"TABWIRE_DENY_SITES=a.example\nTABWIRE_DENY_SITES=b.example": "line 2 sets it again",
	}) {
		got := must.Get(read(t.TempDir(), file, nil)).Warnings
		if len(got) != 1 || !strings.Contains(got[0], "line 1: ") || !strings.Contains(got[0], want) {
			t.Errorf("%s: got %q, want %s", file, got, want)
		}
	}
}

func TestAClientsMisspeltVariableIsRefused(t *testing.T) {
	t.Setenv("TABWIRE_RUN", "r")
	t.Setenv("TABWIRE_BROWSER_PATH", "x")
	t.Setenv("TABWIRE_DENIED_SITES", "bank.example")
	_, err := RunSettings{}.Narrow(ClientHello().Settings, "", "")
	if want := `"TABWIRE_DENIED_SITES" is not a setting that a client can give; did you mean "TABWIRE_DENY_SITES"?`; fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}
