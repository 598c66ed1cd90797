package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/protocol"
)

// verb is what a tab tool's command has beyond its row in the table. Every other argument is a flag.
type verb struct {
	// words are the arguments given by position, as the help shows them.
	words string
	// byPosition are the table's names for them. They get no flag.
	byPosition []string
	args       cobra.PositionalArgs
	short      string
	example    string
	// run replaces the plain call.
	run func(cmd *cobra.Command, given arguments, words []string) error
}

var verbs = map[string]verb{
	protocol.MethodStatus: {short: "Show the connected browsers and the target tab"},
	protocol.MethodTabs: {
		words: "[list | new [URL] | select ID | close [ID]]", byPosition: []string{"action", "url"},
		args: cobra.MaximumNArgs(2), short: "List, open, select or close tabs", run: runTabs,
	},
	protocol.MethodNavigate: {
		words: "URL", byPosition: []string{"url"}, args: cobra.ExactArgs(1), short: "Load a page and show its controls",
		example: "  tabwire navigate example.com/help --read --find refund",
	},
	protocol.MethodObserve: {short: "Show the controls in view", example: "  tabwire observe --find checkout"},
	protocol.MethodRead:    {short: "Show the page as prose"},
	protocol.MethodAct: {
		words: "JSON|-", byPosition: []string{"ops"}, args: cobra.ExactArgs(1), short: "Run a batch of ops", run: runAct,
		example: `  tabwire act '[{"op":"type","ref":"e7","text":"teapot"},{"op":"key","key":"Enter"}]'`,
	},
	protocol.MethodScreenshot: {
		words: "FILE", args: cobra.ExactArgs(1), short: "Save a picture of the view, an element or the whole page", run: runScreenshot,
		example: "  tabwire screenshot page.jpg --labels=false\n  tabwire screenshot page.png --full-page",
	},
	protocol.MethodAssert: {
		short: "Check the page, and exit 1 if the check fails", example: "  tabwire assert --contains 'Order placed'",
	},
	protocol.MethodLogs: {
		words: "[KIND | REQUEST]", args: cobra.MaximumNArgs(1), short: "Show what the tab logged, fetched or downloaded",
		example: "  tabwire logs network --find /api/\n  tabwire logs r12", run: runLogs,
	},
}

func verbCommand(method protocol.Method, v verb) *cobra.Command {
	cmd := &cobra.Command{
		Use:               strings.TrimSpace(strings.TrimPrefix(method.Name, "browser_") + " " + v.words),
		Short:             v.short,
		Long:              method.Description,
		Example:           v.example,
		GroupID:           groupTabs,
		Args:              v.args,
		ValidArgsFunction: completeFirstWord(method, v),
	}
	if v.args == nil {
		cmd.Args = cobra.ExactArgs(0)
	}
	collect := addFlags(cmd, without(method.Args(), v.byPosition...))
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		given := collect()
		if v.run != nil {
			return v.run(cmd, given, words)
		}
		for i, word := range words {
			given[v.byPosition[i]] = word
		}
		return callAndPrint(cmd, method.Name, given)
	}
	return cmd
}

func completeFirstWord(method protocol.Method, v verb) cobra.CompletionFunc {
	return func(_ *cobra.Command, words []string, _ string) ([]string, cobra.ShellCompDirective) {
		for _, arg := range method.Args() {
			if len(words) == 0 && slices.Index(v.byPosition, arg.Name) == 0 {
				return arg.Enum, cobra.ShellCompDirectiveNoFileComp
			}
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
}

func runTabs(cmd *cobra.Command, given arguments, words []string) error {
	if len(words) > 0 {
		given["action"] = words[0]
	}
	if len(words) > 1 {
		subject := "tabId"
		if strings.EqualFold(words[0], "new") {
			subject = "url"
		} else if id, err := strconv.Atoi(words[1]); err != nil || id <= 0 {
			// An empty shell variable must not come to mean the target tab.
			return usageErrorf("%q is not a tab's id; `tabwire tabs` lists them", words[1])
		}
		if err := given.set(subject, words[1]); err != nil {
			return err
		}
	}
	return callAndPrint(cmd, protocol.MethodTabs, given)
}

func runLogs(cmd *cobra.Command, given arguments, words []string) error {
	for _, word := range words {
		name := "kind"
		if strings.ContainsAny(word, "0123456789") {
			name = "request"
		}
		if err := given.set(name, word); err != nil {
			return err
		}
	}
	return callAndPrint(cmd, protocol.MethodLogs, given)
}

// runAct takes a list of ops, one op, or the tool's whole params.
func runAct(cmd *cobra.Command, given arguments, words []string) error {
	raw, err := readJSON(cmd, words[0])
	if err != nil {
		return err
	}
	var params map[string]json.RawMessage
	if json.Unmarshal(raw, &params) != nil || params["ops"] == nil {
		params = map[string]json.RawMessage{"ops": raw}
	}
	for name, value := range params {
		if err := given.set(name, value); err != nil {
			return err
		}
	}
	return callAndPrint(cmd, protocol.MethodAct, given)
}

func runScreenshot(cmd *cobra.Command, given arguments, words []string) error {
	path := words[0]
	ending := strings.ToLower(filepath.Ext(path))
	if rule, _ := protocol.LookupOp("screenshot"); !slices.Contains(rule.Saves, ending) {
		return usageErrorf("a screenshot is a PNG or a JPEG, so give a file that ends in %s", strings.Join(rule.Saves, ", "))
	}
	// Only the op saves a picture that is too large for a reply, or a PNG.
	if ending == ".png" || given["full_page"] == "true" {
		call := arguments{"ops": []arguments{given}, "tabId": given["tabId"]}
		delete(given, "tabId")
		given["op"], given["path"] = "screenshot", path
		return callAndPrint(cmd, protocol.MethodAct, call)
	}
	raw, err := checkedCall(cmd, protocol.MethodScreenshot, given)
	if err != nil {
		return err
	}
	var result protocol.ScreenshotResult
	if err := json.Unmarshal(raw, &result); err != nil {
		return err
	}
	// The picture may show a signed-in account.
	if err := os.WriteFile(path, result.Bytes(), 0o600); err != nil {
		return fmt.Errorf("cannot save the screenshot: %w", err)
	}
	return printResult(cmd, result.Text+"\nsaved to "+path, raw)
}
