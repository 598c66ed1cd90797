//go:build linux

package released

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

// listed gives the words of each line of one kind in the release's interface.
func listed(t *testing.T, kind string) (lines [][]string) {
	for line := range strings.Lines(read("testdata/interface.txt")) {
		if words := strings.Fields(line); words[0] == kind {
			lines = append(lines, words[1:])
		}
	}
	if lines == nil {
		t.Fatalf("no %s is listed", kind)
	}
	return lines
}

// wantWords matches whole words, so that --dialog-text does not pass for --dialog.
func wantWords(t *testing.T, subject, text string, words []string) {
	t.Helper()
	has := regexp.MustCompile(`[\w-]+`).FindAllString(text, -1)
	for _, word := range words {
		if !slices.Contains(has, word) {
			t.Errorf("%s no longer takes %s", subject, word)
		}
	}
}

func TestEveryCommandAndFlagIsAccepted(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	for _, words := range listed(t, "command") {
		split := slices.IndexFunc(words, func(word string) bool { return word[0] == '-' })
		command := strings.Join(append([]string{"tabwire"}, words[:split]...), " ")
		help := string(must.Get(home.Command(t, slices.Concat(words[:split], []string{"--help"})...).Output()))
		_, flags, _ := strings.Cut(help, "Flags:")
		harness.TextReply(t, help).Matches(`Usage:\s+` + command + `\s`)
		wantWords(t, command, flags, words[split:])
	}
}

type argument struct {
	kind     string
	required bool
	values   []any
}

func flatten(schema *jsonschema.Schema, prefix string, into map[string]argument) {
	for name, property := range schema.Properties {
		list := ""
		if property.Items != nil {
			property, list = property.Items, "[]"
		}
		into[prefix+name] = argument{property.Type + list, slices.Contains(schema.Required, name), property.Enum}
		flatten(property, prefix+name+".", into)
	}
}

func TestEveryToolAndArgumentIsAccepted(t *testing.T) {
	t.Parallel()
	tools := map[string]map[string]argument{}
	for _, tool := range harness.NewHome(t).MCP(t).Tools {
		var schema jsonschema.Schema
		must.Pass(t, json.Unmarshal([]byte(harness.JS(tool.InputSchema)), &schema))
		tools[tool.Name] = map[string]argument{}
		flatten(&schema, "", tools[tool.Name])
	}
	written := regexp.MustCompile(`^([\w.]+):([\w\[\]]+)(!?)=?(.*)$`)
	for _, words := range listed(t, "tool") {
		now := tools[words[0]]
		for _, word := range words[1:] {
			was := written.FindStringSubmatch(word)
			arg := now[was[1]]
			if arg.kind != was[2] || arg.required && was[3] == "" || arg.values != nil && was[4] == "" {
				t.Errorf("%s took %s, which is now %+v", words[0], word, arg)
			} else if arg.values != nil {
				wantWords(t, words[0]+" "+was[1], harness.JS(arg.values), strings.Split(was[4], ","))
			}
			delete(now, was[1])
		}
		for name, added := range now {
			// A member of a new object is required only of those who give that.
			dot := strings.LastIndex(name, ".")
			object, isMember := name[:max(dot, 0)], dot >= 0
			if _, isNew := now[object]; added.required && (!isMember || !isNew) {
				t.Errorf("%s now requires %s", words[0], name)
			}
		}
	}
}

func TestEveryMethodOpAndVariableIsAccepted(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	paths := must.Get(endpoint.For("linux", home.Dir).WithSocket(home.Socket))
	variables := strings.Join(slices.Concat(listed(t, "variable")...), "\n")
	harness.WriteFile(t, paths.EnvFile, strings.ReplaceAll(variables, "<socket>", home.Socket))
	// The service refuses to start on an unknown name of ours, and logs any other.
	home.Serve(t)
	for _, words := range listed(t, "method") {
		_, takes, _ := strings.Cut(home.Connect(t).Try(words[0], args{"qqqqqqqq": 1}).Refused("invalid_params").Message, ";")
		wantWords(t, words[0], takes, words[1:])
	}
	harness.TextReply(t, read(paths.Log())).Has("started").Lacks("no settings")
	agent := home.Dial(t)
	for _, words := range listed(t, "op") {
		_, takes, _ := strings.Cut(agent.TryAct(args{"op": words[0], "script": "1", "x": 1}).Refused("invalid_params").Message, "; it takes")
		wantWords(t, words[0], takes, words[1:])
	}
}

func TestEveryRouteAnswersAsItDid(t *testing.T) {
	a := restore(t)
	origin := a.serveHTTP(t)
	var link protocol.UILinkResult
	a.Dial(t).Call("ui.link", nil).Decode(&link)
	signedIn, _ := fetch(t, http.MethodGet, link.URL, nil)
	cookie := signedIn.Cookies()[0]
	header := http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}, "Origin": {origin}}
	fill := strings.NewReplacer("<ui>", must.Get(url.Parse(link.URL)).Path, "<id>", a.closed.Session)
	for _, route := range listed(t, "route") {
		if response, body := fetch(t, route[0], origin+fill.Replace(route[1]), header); strconv.Itoa(response.StatusCode) != route[2] {
			t.Errorf("%v now answers %s: %.100q", route, response.Status, body)
		}
	}
}
