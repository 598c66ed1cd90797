package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tabwire/host/internal/disk"
	"tabwire/host/internal/profiles"
	"tabwire/host/internal/tokens"
	"tabwire/protocol/endpoint"
)

const sitesListed = 4

func profileCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "profile", Short: "Manage the saved sign-ins of sessions", Args: knownSubcommand, RunE: listProfiles,
	}
	command.PersistentFlags().String("token", "", "Work on the profiles of the token with this `name`")
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List the profiles and their sites", Args: cobra.NoArgs, RunE: listProfiles},
		&cobra.Command{
			Use: "login NAME [URL]", Short: "Open a window in which you sign in, and keep that",
			Args: cobra.RangeArgs(1, 2), RunE: withProfile(holding(logIn)),
		},
		&cobra.Command{
			Use: "import NAME FILE", Short: "Make or replace a profile from Playwright's storageState",
			Args: cobra.ExactArgs(2), RunE: withProfile(holding(importProfile)),
		},
		&cobra.Command{
			Use: "export NAME FILE", Short: "Write a profile as Playwright's storageState",
			Args: cobra.ExactArgs(2), RunE: withProfile(exportProfile),
		},
		&cobra.Command{
			Use: "delete NAME", Short: "Delete a profile", Args: cobra.ExactArgs(1), RunE: withProfile(holding(deleteProfile)),
		},
	)
	return command
}

func profileStore(cmd *cobra.Command) (profiles.Store, error) {
	paths, err := endpoint.Default()
	if err != nil || !cmd.Flags().Changed("token") {
		return profiles.For(paths, ""), err
	}
	name, _ := cmd.Flags().GetString("token")
	token, err := tokens.For(paths).Named(name)
	return profiles.For(paths, token.ID), err
}

// profileWork gets the arguments that follow the name.
type profileWork func(cmd *cobra.Command, store profiles.Store, name profiles.Name, args []string) error

func withProfile(work profileWork) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		name, err := profiles.ParseName(args[0])
		if err != nil {
			return err
		}
		store, err := profileStore(cmd)
		if err != nil {
			return err
		}
		if err := work(cmd, store, name, args[1:]); err != nil {
			return fmt.Errorf("cannot %s %q: %w", cmd.Name(), name, err)
		}
		return nil
	}
}

func holding(work func(*cobra.Command, *profiles.Held, []string) error) profileWork {
	return func(cmd *cobra.Command, store profiles.Store, name profiles.Name, args []string) error {
		held, err := store.Hold(cmd.Context(), name)
		if err != nil {
			return err
		}
		defer held.Release()
		return work(cmd, held, args)
	}
}

// listedProfile holds nothing that would sign anyone in.
type listedProfile struct {
	Name    profiles.Name `json:"name"`
	Saved   time.Time     `json:"saved,omitzero"`
	Cookies int           `json:"cookies"`
	Sites   []string      `json:"sites"`
	Error   string        `json:"error,omitempty"`
}

func describeProfile(name profiles.Name, state profiles.State) listedProfile {
	return listedProfile{Name: name, Cookies: len(state.Cookies), Sites: state.Sites()}
}

func (p listedProfile) sites() string {
	switch more := len(p.Sites) - sitesListed; {
	case len(p.Sites) == 0:
		return "no site"
	case more > 0:
		return fmt.Sprintf("%s and %d more", strings.Join(p.Sites[:sitesListed], ", "), more)
	}
	return strings.Join(p.Sites, ", ")
}

func printProfile(cmd *cobra.Command, did string, name profiles.Name, state profiles.State) error {
	listed := describeProfile(name, state)
	return printResult(cmd, fmt.Sprintf("%s the profile %q, which has data of %s.", did, name, listed.sites()), listed)
}

func listProfiles(cmd *cobra.Command, _ []string) error {
	store, err := profileStore(cmd)
	if err != nil {
		return err
	}
	names, err := store.Names()
	if err != nil {
		return err
	}
	list, rows := []listedProfile{}, [][]string{{"NAME", "SAVED", "SITES"}}
	for _, name := range names {
		saved, err := store.Read(name)
		listed := describeProfile(name, saved.State)
		row := []string{string(name), saved.Saved.Local().Format(time.DateTime), listed.sites()}
		if listed.Saved = saved.Saved; err != nil {
			listed.Error = err.Error()
			row = []string{string(name), "-", listed.Error}
		}
		list, rows = append(list, listed), append(rows, row)
	}
	text := "No profiles. `tabwire profile login NAME URL` makes one, as does browser.open {profile: NAME}."
	if len(list) > 0 {
		text = alignColumns(rows)
	}
	return printResult(cmd, text, map[string]any{"profiles": list})
}

func importProfile(cmd *cobra.Command, held *profiles.Held, args []string) error {
	data, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	state, notes, err := profiles.Import(data, time.Now())
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	did := "Replaced"
	if _, err := held.Read(); errors.Is(err, profiles.ErrNotFound) {
		did = "Made"
	} else if errors.Is(err, disk.ErrNewer) {
		return err
	}
	if err := held.Write(state); err != nil {
		return err
	}
	for _, note := range notes {
		printNote(cmd, note)
	}
	return printProfile(cmd, did, held.Name, state)
}

func exportProfile(cmd *cobra.Command, store profiles.Store, name profiles.Name, args []string) error {
	saved, err := store.Read(name)
	if err != nil {
		return err
	}
	data, err := profiles.Export(saved.State)
	if err != nil {
		return err
	}
	if info, err := os.Stat(args[0]); err == nil && info.Mode().IsRegular() {
		if err := os.Chmod(args[0], 0o600); err != nil {
			return err
		}
	}
	if err := os.WriteFile(args[0], data, 0o600); err != nil {
		return err
	}
	printNote(cmd, "Whoever has "+args[0]+" is signed in as you. Keep it private.")
	return printProfile(cmd, "Exported", name, saved.State)
}

func deleteProfile(cmd *cobra.Command, held *profiles.Held, _ []string) error {
	if err := held.Delete(); err != nil {
		return err
	}
	return printResult(cmd, fmt.Sprintf("Deleted the profile %q.", held.Name), map[string]any{"name": held.Name})
}
