package protocol

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// source gives the arguments of what a session tool stands for, by their own names.
func source(m Method) []Arg {
	if rule, isOp := LookupOp(m.Op); isOp {
		return slices.DeleteFunc(slices.Clone(ArgsOf(reflect.TypeFor[Op]())), func(arg Arg) bool {
			return !slices.Contains(rule.Args(), arg.Name) && !slices.Contains(OpCommonArgs, arg.Name)
		})
	}
	tool, _ := Lookup(m.Tool)
	return tool.Args()
}

func TestAnArgumentOfOneFamilyIsInTheOther(t *testing.T) {
	// Every difference between the families stands here: what a session tool lacks (-), or has besides (+).
	differences := map[string]string{
		MethodSessionOpen:        "+profile +record_video +trace +view +viewport -new_tab -session -tabId",
		MethodSessionSnapshot:    "+ref +selector",
		MethodSessionFill:        "+value -text",
		MethodSessionTabs:        "-browser",
		MethodSessionExportTrace: "",
		MethodSessionClose:       "",
	}
	for _, m := range MethodsOf(FamilySessions) {
		want, has := append(ArgNames(source(m)), "session"), ArgNames(m.Args())
		if m.Op != "" {
			want = append(want, "max_chars")
		}
		var differs []string
		for _, name := range slices.Concat(want, has) {
			if !slices.Contains(has, name) {
				differs = append(differs, "-"+name)
			} else if !slices.Contains(want, name) {
				differs = append(differs, "+"+name)
			}
		}
		slices.Sort(differs)
		if expected, listed := differences[m.Name]; strings.Join(differs, " ") != expected || !listed && source(m) == nil {
			t.Errorf("%s differs from %q by %v", m.Name, m.Tool+m.Op, differs)
		}
	}
	for _, m := range MethodsOf(FamilyTabs) {
		// A session has no status to ask for, and asserts with the op.
		if SessionToolFor(m.Name) == m.Name && m.Name != MethodStatus && m.Name != MethodAssert {
			t.Errorf("no session tool stands for %s", m.Name)
		}
	}
}

func TestASessionToolAnswersAsItsTabTool(t *testing.T) {
	for _, m := range MethodsOf(FamilySessions) {
		if source(m) == nil {
			continue
		}
		tool, _ := Lookup(cmp.Or(m.Tool, MethodAct))
		want := append(ArgNames(ArgsOf(reflect.TypeOf(tool.Result))), "session", "refused")
		if got := ArgNames(ArgsOf(reflect.TypeOf(m.Result))); !slices.Equal(got, want) {
			t.Errorf("%s answers with %v, want %v", m.Name, got, want)
		}
	}
}

func TestEveryArgumentReachesTheTabTool(t *testing.T) {
	for _, m := range MethodsOf(FamilySessions) {
		for _, arg := range source(m) {
			if slices.Contains(m.Omits, arg.Name) {
				continue
			}
			rapid.Check(t, func(t *rapid.T) {
				var value any = []any{validOp(t)}
				if arg.Name != "ops" {
					value = validValue(t, arg)
				}
				params := reflect.New(reflect.TypeOf(m.Params)).Interface()
				unmarshal(t, map[string]any{cmp.Or(m.Renames[arg.Name], arg.Name): value}, params)
				tool, got := AsTabCall(m.Name, params)
				sent := map[string]any{arg.Name: value}
				if m.Op != "" {
					sent["op"] = m.Op
					sent = map[string]any{"ops": []any{sent}}
				}
				want := reflect.New(reflect.TypeOf(tabTool(tool).Params)).Interface()
				if unmarshal(t, sent, want); tool != cmp.Or(m.Tool, MethodAct) || !reflect.DeepEqual(got, want) {
					t.Fatalf("%s became %s %s, want %s", m.Name, tool, marshal(t, got), marshal(t, want))
				}
			})
		}
	}
}

func TestEachArgumentsDescriptionStandsAlone(t *testing.T) {
	leans := regexp.MustCompile(`browser[._]\w+|\b[aA]s (in )?\w+ does`)
	for _, m := range MethodsOf(FamilySessions) {
		for _, arg := range m.Args() {
			if other := leans.FindString(arg.Help); other != "" {
				t.Errorf("%s's %s leans on %q, which a client may not have", m.Name, arg.Name, other)
			}
		}
	}
}

func TestEveryArgumentIsDescribed(t *testing.T) {
	args := ArgsOf(reflect.TypeFor[Op]())[1:]
	for _, m := range slices.Concat(MethodsOf(FamilyTabs), MethodsOf(FamilySessions)) {
		args = slices.Concat(args, m.Args())
	}
	for _, arg := range args {
		if arg.Help == "" {
			t.Errorf("%s needs a doc or a help tag", arg.Name)
		}
	}
}

func TestEveryOpsRowIsFilledIn(t *testing.T) {
	for _, rule := range OpRules {
		_, isTool := Lookup("browser_" + rule.Name)
		if rule.Deed == "" || rule.Doc == "" || isTool != (rule.Short == "") {
			t.Errorf("%s needs a Deed and a Doc, and a Short unless a tab tool has its name", rule.Name)
		}
	}
}

func TestRefsAsModelsWriteThem(t *testing.T) {
	written := regexp.MustCompile(`(?i)^` + WrittenRefPattern + `$`)
	for text, number := range map[string]string{
		"e12": "12", "f2.e18": "18", "f2e18": "18", "@E3": "3", "[ref=e4]": "4", "aria-ref=f1e5": "5",
		"e": "", "e1x": "", "#e1": "", "text=e1": "", "f.e1": "", "e1234567890123456": "",
	} {
		if got := append(written.FindStringSubmatch(" "+text+" "), "", "")[1]; got != number {
			t.Errorf("%q has the number %q, want %q", text, got, number)
		}
	}
}
