package flow

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/host/internal/must"
	"tabwire/protocol"
)

const signUp = `vars:
  first_name:
  site: shop.example
  password: hunter22
  news: no
steps:
  - tool: browser.open
    with: { url: "https://{{ vars.site }}/" }
  - tool: browser.act
    with:
      ops:
        - { op: type, ref: e1, text: "{{ vars.first_name }} {{ vars.password }}" }
        - { op: click, selector: 'text="{{ vars.news }}"' }
`

func TestAMistakeInAVariableHasItsLineAndCure(t *testing.T) {
	for _, c := range []struct{ right, wrong, want string }{
		{"vars.site", "vars.stie", `8: {{ vars.stie }}: the flow has no variable "stie"; did you mean "site"?`},
		{"vars.site", "site", `8: {{ site }}: nothing is called "site"; did you mean "vars.site"?`},
		{"  news:", "  FirstName: a\n  news:", `5: a header could not tell the variable "FirstName" from "first_name" on line 2`},
		{"  news:", "  last name: a\n  news:", "5: the variable \"last name\" must be one word"},
		{"shop.example", "[a, b]", "3: the default of site must be a single value"},
		{"shop.example", `"{{ env.SHOP_URL }}"`, "3: a default is plain text"},
		{`'text="{{ vars.news }}"'`, `"#{{ vars.news }}"`, "13: {{ vars.news }} could change what this selector means"},
	} {
		if _, err := parse("f.yaml", []byte(strings.Replace(signUp, c.right, c.wrong, 1)), testSetting()); !strings.HasPrefix(fmt.Sprint(err), "f.yaml:"+c.want) {
			t.Errorf("with %q: got %v, want %s", c.wrong, err, c.want)
		}
	}
	for given, want := range map[string]string{
		"site=a":                    "f.yaml:2: first_name has no default; give it with --var first_name=VALUE",
		"first_name=a frist_name=a": `did you mean "first_name"?`,
		"first_name=a First-Name=b": "is given twice",
		"first_name":                "--var takes NAME=VALUE",
		"FIRST_NAME=a=b news=":      "f.yaml:9: {{ vars.news }} is blank",
	} {
		vars, err := ParseVars(strings.Fields(given))
		if err == nil {
			_, err = mustParse(t, signUp).Bind(vars)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", given, err, want)
		}
	}
	if got := mustParse(t, strings.Replace(signUp, "{{ vars.site }}", "a", 1)).Warnings; !strings.Contains(fmt.Sprint(got), "3: no step uses {{ vars.site }}") {
		t.Errorf("got %q", got)
	}
}

// job is a folder with a flow's data and results.
type job struct {
	flow   *Flow
	dir    string
	shared Vars
	// during is called while a row runs.
	during func(name string)
}

func newJob(t *testing.T) *job {
	return &job{flow: mustParse(t, signUp), dir: t.TempDir(), during: func(string) {}}
}

func (j *job) path(name string) string { return filepath.Join(j.dir, name) }

func (j *job) results() string { return string(must.Get(os.ReadFile(j.path("out.csv")))) }

func (j *job) edit(pairs ...string) {
	must.Do(os.WriteFile(j.path("out.csv"), []byte(strings.NewReplacer(pairs...).Replace(j.results())), 0o600))
}

func (j *job) load(csv string) (*Data, error) {
	must.Do(os.WriteFile(j.path("rows.csv"), []byte(csv), 0o600))
	return j.flow.LoadData(j.path("rows.csv"), j.shared)
}

// run returns the names of the rows that ran. Those in failures end so.
func (j *job) run(t *testing.T, csv string, failures map[string]Failure) (ran []string, err error) {
	data := must.Get(j.load(csv))
	results, err := j.flow.OpenResults(j.path("out.csv"), data, j.dir)
	if err != nil {
		return nil, err
	}
	defer results.Close()
	_, err = runRows(t.Context(), data, results, func(Ending) {}, func(vars Vars) (Report, error) {
		ran = append(ran, vars["first_name"])
		j.during(vars["first_name"])
		failure, fails := failures[vars["first_name"]]
		return Report{OK: !fails, Steps: []Outcome{{Key: "save", Error: &failure}}}, nil
	})
	return ran, err
}

func (j *job) wantRan(t *testing.T, csv string, failures map[string]Failure, want ...string) {
	t.Helper()
	if ran, err := j.run(t, csv, failures); err != nil || !slices.Equal(ran, want) {
		t.Fatalf("%q ran, want %q; %v", ran, want, err)
	}
}

func TestColumnsMeetVariables(t *testing.T) {
	j := newJob(t)
	data := must.Get(j.load("\uFEFFNote;FIRST NAME;Site\r\nx;Ada;\r\n;;\r\ntotal;;\r\n;1,23E+15;b\r\n"))
	if got := fmt.Sprint(data.Rows[0].Vars, data.Rows[1].Line, len(data.Rows)); got != "map[first_name:Ada news:no password:hunter22 site:] 5 2" {
		t.Errorf("got %s", got)
	}
	for _, want := range []string{"1: news has no column", "4: this row has no value", `5: first_name will be "1,23E+15"`} {
		if !strings.Contains(fmt.Sprint(data.Warnings), want) {
			t.Errorf("%q is missing from %q", want, data.Warnings)
		}
	}
	j.shared = Vars{"News": "yes"}
	for csv, want := range map[string]string{
		"Ada,a\nBo,b":                  "rows.csv:1: no column is named after a variable",
		"first_name,stie\nAda,a":       `rows.csv:1: the column "stie" is not quite the variable site`,
		"site\na":                      "first_name has no column and no default",
		"first_name,FirstName\nAda,Bo": "two columns give",
		"first_name,news\nAda,no":      "both a column and --var",
		"first_name,n\nAda,1\nTotal,1": "rows.csv:3: this looks like a row of totals",
		"first_name,n\n,(kg)\nAda,1":   "rows.csv:2: this looks like a row of units",
		"first_name\n":                 "no rows under its header",
		"first_name\nAda\nfirst_name":  "rows.csv:3: this row repeats the header",
		"first_name,site\nAda,a,b":     "rows.csv:2: this row has 3 cells",
	} {
		if _, err := j.load(csv); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", csv, err, want)
		}
	}
}

func TestASecondRunTakesOnlyWhatFailedOrIsNew(t *testing.T) {
	j := newJob(t)
	j.wantRan(t, "first_name,password,news\n=Ada,s3cret,a\nBo,,a\nCy,,a\nDi,,\n", map[string]Failure{
		"Bo": {Kind: protocol.KindAssertFailed, Message: "=no\nway"}, "Cy": {Kind: protocol.KindPageCrashed, inDoubt: true},
	}, "=Ada", "Bo", "Cy")
	for _, want := range []string{
		"row,status,vars.first_name,vars.password,vars.news,step,message,time,run,flow,id,version\n2,ok,'=Ada,(hidden),a,,,",
		"\n3,failed,Bo,,a,save,'=no way,", "\n4,unknown,Cy,", "\n5,failed,Di,,,,\"f.yaml:9: {{ vars.news }} is blank",
	} {
		if !strings.Contains(j.results(), want) {
			t.Errorf("%q is missing from:\n%s", want, j.results())
		}
	}
	const sorted = "news,first_name,password\na,Eve,\na,Di,\na,Cy,\na,Bo,\na,=Ada,s3cret\n"
	j.wantRan(t, sorted, nil, "Eve", "Di", "Bo")
	j.edit("unknown", "Failed", ",", ";", "version\n", "Version;my note\r\n", "\n", ";seen\r\n")
	j.wantRan(t, sorted, nil, "Cy")
	if strings.Count(j.results(), ";ok;") != 5 || strings.Count(j.results(), ";seen\n") != 5 {
		t.Errorf("the results are:\n%s", j.results())
	}
}

func TestAnInterruptionStopsTheRows(t *testing.T) {
	j := newJob(t)
	const csv = "first_name\nAda\nBo\nCy\n"
	if ran, err := j.run(t, csv, map[string]Failure{"Bo": {Kind: protocol.KindPaused}}); len(ran) != 2 || !protocol.IsKind(err, protocol.KindPaused) {
		t.Fatalf("%q ran; %v", ran, err)
	}
	j.during = func(string) {
		if _, err := j.run(t, csv, nil); !strings.Contains(fmt.Sprint(err), "another run is writing") {
			t.Errorf("a run beside it got %v", err)
		}
	}
	j.wantRan(t, csv, nil, "Bo", "Cy")
}

func TestResultsThatCouldMisleadAreRefusedAndLeftAlone(t *testing.T) {
	const csv = "first_name\n007\nBo\nBo\n"
	for _, c := range []struct {
		csv, want string
		edit      []string
		shared    Vars
	}{
		{csv: "first_name\n7\nBo\nBo\n", want: "out.csv:2: this row has run and is no longer in"},
		{csv: csv, shared: Vars{"site": "other.example"}, want: "so it could run twice"},
		{csv: "first_name\n007\nBo\n", edit: []string{"4,ok", "4,failed"}, want: "out.csv:4: "},
		{csv: csv, edit: []string{",1\n", ",2\n"}, want: "upgrade Tabwire"},
		{csv: csv, edit: []string{"f.yaml", "g.yaml"}, want: `this is a result of "g.yaml"`},
		{csv: csv, edit: []string{"3,ok", "3,faild"}, want: `out.csv:3: the status cannot be "faild"; did you mean "failed"?`},
		{csv: csv, edit: []string{"-2,1\n", ""}, want: "out.csv:4: this row has only"},
		{csv: csv, edit: []string{"id,version", "a,b"}, want: "this is not a file of results"},
	} {
		j := newJob(t)
		j.wantRan(t, csv, nil, "007", "Bo", "Bo")
		j.edit(c.edit...)
		before := j.results()
		j.shared = c.shared
		if ran, err := j.run(t, c.csv, nil); ran != nil || !strings.Contains(fmt.Sprint(err), c.want) || j.results() != before {
			t.Errorf("%q ran; got %v, want %s", ran, err, c.want)
		}
	}
}

func TestARowDoesNotRunUnlessThatCanBeRecorded(t *testing.T) {
	j := newJob(t)
	data := must.Get(j.load("first_name\nAda\n"))
	results := must.Get(j.flow.OpenResults(j.path("absent/out.csv"), data, j.dir))
	defer results.Close()
	if _, err := runRows(t.Context(), data, results, nil, nil); !strings.Contains(fmt.Sprint(err), "cannot write") {
		t.Errorf("got %v", err)
	}
}

func TestVersionOneOfTheResultsStillCounts(t *testing.T) {
	j := newJob(t)
	must.Do(os.WriteFile(j.path("out.csv"), []byte(`row,status,vars.first_name,step,message,time,run,flow,id,version
2,ok,Ada,,,2026-01-02T03:04:05Z,a,f.yaml,r311c5821dcf542ff-1,1
`), 0o600))
	j.wantRan(t, "first_name\nAda\nBo\n", nil, "Bo")
}

func TestNoRowRunsTwiceWhereverTheRunIsKilled(outer *testing.T) {
	j := newJob(outer)
	rapid.Check(outer, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "-c"}), 1, 3).Draw(t, "names")
		killedAt, started := rapid.IntRange(1, len(names)).Draw(t, "killed at"), 0
		var left string
		j.during = func(string) {
			if started++; started == killedAt {
				left = j.results()
			}
		}
		_ = os.Remove(j.path("out.csv"))
		first := must.Get(j.run(outer, "first_name\n"+strings.Join(names, "\n"), nil))[:killedAt]
		must.Do(os.WriteFile(j.path("out.csv"), []byte(left), 0o600))
		second := must.Get(j.run(outer, "first_name\n"+strings.Join(rapid.Permutation(names).Draw(t, "sorted"), "\n"), nil))
		if ran := slices.Sorted(slices.Values(append(first, second...))); !slices.Equal(ran, slices.Sorted(slices.Values(names))) {
			t.Fatalf("of %q, %q ran", names, ran)
		}
	})
}

func TestWhichFailuresLeaveDoubt(t *testing.T) {
	for _, c := range []struct {
		kind        protocol.Kind
		op          string
		first, want bool
	}{
		{protocol.KindAssertFailed, "assert", false, false},
		{protocol.KindNotFound, "click", false, false},
		{protocol.KindTimeout, "wait", false, false},
		{protocol.KindNotApplied, "type", false, false},
		{protocol.KindLoadFailed, "navigate", false, false},
		{protocol.KindNoBrowser, "", true, false},
		{protocol.KindNoExtension, "", false, true},
		{protocol.KindTimeout, "", false, true},
		{protocol.KindLoadFailed, "click", false, true},
		{protocol.KindNotApplied, "click", false, true},
		{protocol.KindCancelled, "wait", false, true},
		{protocol.KindOutcomeUnknown, "", true, true},
	} {
		failure := protocol.ErrorData{Kind: c.kind}
		if c.op != "" {
			failure.Steps = []protocol.Step{{Op: c.op}}
		}
		if leavesDoubt(Step{Kind: KindTool}, failure, c.first) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
