// Package cli is the tabwire command.
//
// Results go to standard output and failures to standard error, always through
// output.go, since both may hold page text. A command returns its error and never exits.
package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tabwire/protocol"
)

// The sections of the help.
const (
	groupTabs   = "tabs"
	groupOps    = "ops"
	groupManage = "manage"
)

// Main runs the command line and returns the exit status. A command's context ends on an interrupt or SIGTERM.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process the usual way.
	context.AfterFunc(ctx, stop)

	root := newRoot()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil {
		return report(cmd, err)
	}
	return exitOK
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "tabwire",
		Short:         "Let local AI agents see and drive a browser",
		Version:       protocol.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().Bool("json", false, "Print the whole result as JSON")
	root.AddGroup(
		&cobra.Group{ID: groupManage, Title: "Set up and manage:"},
		&cobra.Group{ID: groupTabs, Title: "See and drive a tab:"},
		&cobra.Group{ID: groupOps, Title: "Short forms of act:"},
	)
	root.SetHelpCommandGroupID(groupManage)
	root.SetCompletionCommandGroupID(groupManage)
	root.SetFlagErrorFunc(explainFlagError)
	for _, cmd := range []*cobra.Command{
		browserCommand(), callCommand(), doctorCommand(), flowCommand(), historyCommand(), installCommand(), mcpCommand(),
		runCommand(), serveCommand(), serviceCommand(), sessionsCommand(), tokenCommand(), uiCommand(), uninstallCommand(),
		pauseCommand(), profileCommand(), resumeCommand(), versionCommand(), skillCommand(),
	} {
		cmd.GroupID = cmp.Or(cmd.GroupID, groupManage)
		root.AddCommand(cmd)
	}
	for _, method := range protocol.MethodsOf(protocol.FamilyTabs) {
		root.AddCommand(verbCommand(method, verbs[method.Name]))
	}
	for _, rule := range protocol.OpRules {
		if rule.Short != "" {
			root.AddCommand(shortForm{rule}.command())
		}
	}
	root.InitDefaultCompletionCmd()
	markUsageErrors(root)
	return root
}
