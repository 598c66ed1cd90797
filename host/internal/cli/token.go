package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tabwire/host/internal/profiles"
	"tabwire/host/internal/tokens"
	"tabwire/protocol/endpoint"
)

func tokenCommand() *cobra.Command {
	command := &cobra.Command{Use: "token", Short: "Manage the bearer tokens of MCP over HTTP"}
	command.AddCommand(
		&cobra.Command{
			Use: "create NAME", Short: "Make a token for a person and print it, once",
			Args: cobra.ExactArgs(1), RunE: withTokens(createToken),
		},
		&cobra.Command{
			Use: "list", Short: "List the tokens' names",
			Args: cobra.NoArgs, RunE: withTokens(listTokens),
		},
		&cobra.Command{
			Use: "revoke NAME", Short: "Make a token stop working at once, and delete its saved sign-ins",
			Args: cobra.ExactArgs(1), RunE: withTokens(revokeToken),
		},
	)
	return command
}

func withTokens(run func(*cobra.Command, *tokens.Store, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		paths, err := endpoint.Default()
		if err != nil {
			return err
		}
		return run(cmd, tokens.For(paths), args)
	}
}

func createToken(cmd *cobra.Command, store *tokens.Store, args []string) error {
	secret, err := store.Create(args[0])
	if err != nil {
		return err
	}
	// The token stands alone on standard output, for $(…).
	printNote(cmd, "This token is shown only once. Send it as `Authorization: Bearer <token>` to /mcp at TABWIRE_HTTP_ADDR.")
	return printResult(cmd, secret, map[string]string{"name": strings.TrimSpace(args[0]), "token": secret})
}

func listTokens(cmd *cobra.Command, store *tokens.Store, _ []string) error {
	list, err := store.List()
	if err != nil {
		return err
	}
	text := "No tokens. `tabwire token create NAME` makes one."
	if len(list) > 0 {
		rows := [][]string{{"NAME", "CREATED"}}
		for _, token := range list {
			rows = append(rows, []string{token.Name, token.Created.Local().Format(time.DateTime)})
		}
		text = alignColumns(rows)
	}
	return printResult(cmd, text, map[string]any{"tokens": list})
}

func revokeToken(cmd *cobra.Command, store *tokens.Store, args []string) error {
	token, err := store.Revoke(args[0])
	if err != nil {
		return err
	}
	paths, err := endpoint.Default()
	if err == nil {
		err = profiles.For(paths, token.ID).DeleteAll()
	}
	if err != nil {
		return fmt.Errorf("the token is revoked, but its saved sign-ins are left: %w", err)
	}
	return printResult(cmd, fmt.Sprintf("Revoked the token of %s.", token.Name), token)
}
