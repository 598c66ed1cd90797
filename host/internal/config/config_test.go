package config

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"tabwire/host/internal/egress"
	"tabwire/host/internal/must"
	"tabwire/protocol/endpoint"
)

type variables = map[string]string

func read(home, file string, env variables) (Config, error) {
	paths := endpoint.Paths{Home: home, EnvFile: filepath.Join(home, "env")}
	must.Do(os.WriteFile(paths.EnvFile, []byte(file), 0o600))
	return Read(paths, func(name string) string { return env[name] })
}

func TestDefaults(t *testing.T) {
	got := must.Get(Read(endpoint.Paths{EnvFile: filepath.Join(t.TempDir(), "missing")}, func(string) string { return "" }))
	want := Config{
		Paths: got.Paths, MaxSessions: 2, SessionIdle: 10 * time.Minute, SessionSpare: 5 * time.Minute, SessionMax: 30 * time.Minute,
		TraceMaxBytes: 100 << 20, Retention: 30 * day,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestTheEnvFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	home := t.TempDir()
	must.Do(os.Mkdir(filepath.Join(home, "Mes données"), 0o700))
	clean := `TABWIRE_DENY_SITES=bank.example,*.bücher.example
# Comment
TABWIRE_UPLOAD_ROOTS=~/Mes données
TABWIRE_ALLOW_EVAL=true
TABWIRE_SESSION_ALLOW=localhost:3000,[::1]:*
TABWIRE_RETENTION=1d12h
TABWIRE_HTTP_ADDR=:7331
TABWIRE_LOG_LEVEL=debug
`
	want := must.Get(read(home, "", nil))
	want.Run = RunSettings{
		DenySites: []string{"bank.example", "*.xn--bcher-kva.example"}, UploadRoots: []string{filepath.Join(home, "Mes données")},
		Eval: new(true), SessionAllow: []egress.Rule{egress.NewRule("localhost", 3000), egress.NewRule("::1", 0)},
	}
	want.Retention, want.HTTPAddr, want.LogLevel = 36*time.Hour, "127.0.0.1:7331", slog.LevelDebug
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16 := func(order unicode.Endianness) string {
		return must.Get(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(replace("\n", "\r\n")))
	}
	for name, file := range (variables{
		"clean":            clean,
		"BOM":              "\uFEFF" + clean,
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"no last newline":  strings.TrimSpace(clean),
		"spaces":           replace("=", " = ", "\n", " \t\n\n  ", ",", " , "),
		"no-break spaces":  replace("=", "\u00a0=\u00a0", "\n", "\u00a0\n"),
		"letter case":      replace("TABWIRE", "tabwire", "true", "TRUE", "bank", "Bank", "1d12h", "1D12H", "debug", "DEBUG", "local", "LOCAL"),
		"shell":            replace("TABWIRE", "export TABWIRE", "~/Mes données", `"$HOME/Mes données"`),
		"quotes":           replace("=", "='", "\n", "'\n"),
		"comments":         replace("\n", " # why\n", "Comment", "caf\xe9"),
		"a repeated name":  "TABWIRE_ALLOW_EVAL=false\n" + clean,
		"empty values":     clean + "TABWIRE_BROWSER=\nTABWIRE_CHROME= # none\n",
		"trailing commas":  replace("example\n", "example.,\n"),
		"a stated version": "TABWIRE_ENV_VERSION=1\n" + clean,
	}) {
		got, err := read(home, file, nil)
		if name == "a repeated name" {
			got.Warnings = nil
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestValuesKeepTheirBackslashesAndDollars(t *testing.T) {
	for line, want := range (variables{
		`C:\Program Files\new\chrome.exe`:   `C:\Program Files\new\chrome.exe`,
		`"C:\Program Files\new\chrome.exe"`: `C:\Program Files\new\chrome.exe`,
		`'agent --model $MODEL'`:            `agent --model $MODEL`,
		`agent --model $MODEL`:              `agent --model $MODEL`,
	}) {
		if got, err := read(t.TempDir(), "TABWIRE_AGENT_COMMAND="+line, nil); err != nil || got.AgentCommand != want {
			t.Errorf("%s was read as %s, %v", line, got.AgentCommand, err)
		}
	}
}

func TestARealVariableWins(t *testing.T) {
	home := t.TempDir()
	got := must.Get(read(home, "TABWIRE_MAX_SESSIONS=3\nTABWIRE_UPLOAD_ROOTS=~/a\nTABWIRE_SESSION_IDLE=90s",
		variables{"TABWIRE_MAX_SESSIONS": "4", "PAWBROWSE_UPLOAD_ROOTS": "~/b"}))
	if got.MaxSessions != 4 || got.Run.UploadRoots[0] != filepath.Join(home, "b") || got.SessionIdle != 90*time.Second {
		t.Errorf("got %+v", got)
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	for file, want := range (variables{
		"TABWIRE_MAX_SESSIONS=0":                  "TABWIRE_MAX_SESSIONS in ",
		"TABWIRE_TRACE_MAX_MB=1e99":               "TABWIRE_TRACE_MAX_MB in ",
		"TABWIRE_SESSION_IDLE=10":                 "such as 90s",
		"TABWIRE_SESSION_SPARE=on":                "30d, or off",
		"TABWIRE_RETENTION=999999999d":            "TABWIRE_RETENTION",
		"TABWIRE_SESSION_MAX=-1m":                 "TABWIRE_SESSION_MAX",
		"TABWIRE_ALLOW_EVAL=maybe":                "neither true nor false",
		"TABWIRE_DENY_SITES=https://bank.example": "leave out any scheme",
		"TABWIRE_DENY_SITES=a.example b.example":  "put commas between",
		"TABWIRE_ALLOW_SITES=,":                   "the list is empty",
		"TABWIRE_SESSION_ALLOW=localhost":         "localhost:3000",
		"TABWIRE_UPLOAD_ROOTS=docs":               "not an absolute path",
		"TABWIRE_HTTP_ADDR=7331":                  "127.0.0.1:7331",
		"TABWIRE_LOG_LEVEL=loud":                  "debug, info",
		"TABWIRE_DENY_SITE=bank.example":          `did you mean "TABWIRE_DENY_SITES"?`,
		"DENY_SITES=bank.example":                 `did you mean "TABWIRE_DENY_SITES"?`,
		"TABWIRE_BLOCKLIST=bank.example":          "use one of: ",
		"\nTABWIRE_ALLOW_EVAL":                    "line 2: expected NAME=value",
		"TABWIRE_BROWSER=\"work":                  "line 1",
		"TABWIRE_BROWSER=caf\xe9":                 "save the file as UTF-8",
		"TABWIRE_ENV_VERSION=2":                   "upgrade Tabwire",
	}) {
		if _, err := read(t.TempDir(), file, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}

func TestOtherProgramsVariablesAreIgnored(t *testing.T) {
	got := must.Get(read(t.TempDir(), "PATH=/bin\nHOME=/x\nftp_proxy=x\nTABWIRE_MAX_SESSIONS=3", nil))
	if got.MaxSessions != 3 || !slices.Equal(got.Ignored, []string{"FTP_PROXY", "HOME", "PATH"}) {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyTheUsualEnvFileMayBeMissing(t *testing.T) {
	dir := t.TempDir()
	must.Get(Load(filepath.Join(dir, "tabwire", "env")))
	if _, err := Load(filepath.Join(dir, "rules.env")); err == nil || !strings.Contains(err.Error(), "no env file") {
		t.Errorf("got %v", err)
	}
}

func rules(texts ...string) []egress.Rule { return must.Get(parseExceptions(strings.Join(texts, ","))) }

func TestExceptionsAreSpeltOneWayAndBadOnesNamed(t *testing.T) {
	got := fmt.Sprint(rules(" LocalHost.:03000 ", "bücher.example:*", "[0::1]:80", "[::ffff:10.0.0.1]:80"))
	if got != "[localhost:3000 xn--bcher-kva.example:* [::1]:80 10.0.0.1:80]" {
		t.Errorf("got %s", got)
	}
	for _, text := range strings.Fields("localhost * *:80 :80 a: a:0 a:65536 a:+1 http://a:80 ::1:80 [fe80::1%eth0]:1") {
		if _, err := parseExceptions(text); err == nil || !strings.Contains(err.Error(), `"`+text+`"`) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestAClientCanOnlyNarrow(t *testing.T) {
	home := must.Get(filepath.EvalSymlinks(t.TempDir()))
	in := func(name string) []string { return []string{filepath.Join(home, name)} }
	for _, folder := range []string{"root/inner", "root2"} {
		must.Do(os.MkdirAll(in(folder)[0], 0o700))
	}
	if err := os.Symlink(in("root2")[0], in("root/out")[0]); err != nil {
		t.Skip(err)
	}
	for _, c := range []struct {
		name, service, client string
		want                  RunSettings
	}{
		{"ALLOW_EVAL", "", "on", RunSettings{Eval: new(true)}},
		{"ALLOW_EVAL", "off", "on", RunSettings{Eval: new(false)}},
		{"ALLOW_EVAL", "on", "off", RunSettings{Eval: new(false)}},
		{"ALLOW_EVAL", "on", "", RunSettings{Eval: new(true)}},
		{"BROWSER", "", "work", RunSettings{Browser: "work"}},
		{"ALLOW_SITES", "*.a.test", "b.test", RunSettings{AllowSites: [][]string{{"*.a.test"}, {"b.test"}}}},
		{"DENY_SITES", "a.test", "b.test", RunSettings{DenySites: []string{"a.test", "b.test"}}},
		{"SESSION_ALLOW", "", "localhost:*", RunSettings{SessionAllow: rules("localhost:*")}},
		{"SESSION_ALLOW", "a:1,b:*,c:3", "a:*,b:2,c:4,d:5", RunSettings{SessionAllow: rules("a:1", "b:2")}},
		{"SESSION_ALLOW", "10.0.0.0/8,*.lan:*", "10.1.0.0/16:*,*.a.lan:1,b:1", RunSettings{SessionAllow: rules("10.1.0.0/16", "*.a.lan:1")}},
		{"SESSION_ALLOW", "a:1", "b:1", RunSettings{SessionAllow: []egress.Rule{}}},
		{"UPLOAD_ROOTS", "", "root2", RunSettings{UploadRoots: in("root2")}},
		{"UPLOAD_ROOTS", "~/root", "~/root/inner", RunSettings{UploadRoots: in("root/inner")}},
		{"UPLOAD_ROOTS", "~/root", "~", RunSettings{UploadRoots: in("root")}},
		{"UPLOAD_ROOTS", "~/root", "~/root2", RunSettings{UploadRoots: []string{}}},
		{"UPLOAD_ROOTS", "~/root", "~/root/out", RunSettings{UploadRoots: []string{}}},
	} {
		name := "TABWIRE_" + c.name
		service := must.Get(read(home, "", variables{name: c.service})).Run
		if got, err := service.Narrow(variables{name: c.client}, home, home); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s %q narrowed by %q: got %+v, %v", name, c.service, c.client, got, err)
		}
	}
	for _, refused := range []variables{{"TABWIRE_BROWSER": "home"}, {"TABWIRE_CHROME": "x"}, {"TABWIRE_ALLOW_EVAL": "?"}} {
		if _, err := (RunSettings{Browser: "work"}).Narrow(refused, home, home); err == nil {
			t.Errorf("%v was accepted", refused)
		}
	}
}

func TestNarrowedExceptionsAreExactlyWhatBothAllow(t *testing.T) {
	list := rapid.SliceOfN(rapid.StringMatching(`(a|ab|\[::1\]):(1|12|\*)`), 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		service, client := rules(list.Draw(t, "service")...), rules(list.Draw(t, "client")...)
		host, port := rapid.StringMatching(`a|ab|\[::1\]`).Draw(t, "host"), rapid.StringMatching(`1|12|3`).Draw(t, "port")
		allows := func(list []egress.Rule) bool {
			return slices.Contains(list, rules(host + ":" + port)[0]) || slices.Contains(list, rules(host + ":*")[0])
		}
		if both := intersect(service, client, egress.Common); allows(both) != (allows(service) && allows(client)) {
			t.Fatalf("got %v", both)
		}
	})
}

func FuzzSites(f *testing.F) {
	for _, seed := range []string{"Example.COM.", "*.bücher.example, ::1", "*", "a..b", "*.[::1]", "10.0.0.1", "caf\xe9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		sites, err := parseSites(text)
		if err != nil {
			return
		}
		if again, err := parseSites(strings.Join(sites, ",")); err != nil || !slices.Equal(again, sites) {
			t.Errorf("%q became %q, and then %q, %v", text, sites, again, err)
		}
	})
}

func FuzzExceptions(f *testing.F) {
	for _, seed := range []string{"localhost:3000", "[::1]:*", " A.b.:80", "[fe80::1%eth0]:1", "*:*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, _ := parseExceptions(text)
		for _, rule := range list {
			if again, err := parseExceptions(rule.String()); err != nil || again[0] != rule {
				t.Errorf("%q reads as %v, which reads as %v, %v", text, rule, again, err)
			}
		}
	})
}
