package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"tabwire/host/internal/records"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

func sessionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "sessions", Short: "List open and past sessions and recorded runs",
		Args: knownSubcommand, RunE: listSessions,
	}
	command.AddCommand(
		&cobra.Command{
			Use: "show ID", Short: "Show one's actions, refusals and recordings",
			Args: cobra.ExactArgs(1), RunE: showSession,
		},
		&cobra.Command{
			Use: "close ID", Short: "Close an open session, whoever owns it",
			Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				return callAndPrint(cmd, protocol.MethodSessionsClose, protocol.SessionsCloseParams{Session: args[0]})
			},
		},
	)
	return command
}

// listedRecord is a record with the folder that its recordings are in.
type listedRecord struct {
	records.Record
	Folder string `json:"folder"`
}

func readRecords(cmd *cobra.Command) (*records.Store, []records.Record, error) {
	paths, err := endpoint.Default()
	if err != nil {
		return nil, nil, err
	}
	store := records.For(paths)
	list, err := store.List()
	if err == nil && slices.ContainsFunc(list, records.Record.IsOpen) {
		// They may be a killed service's, which the next one closes as it starts.
		if err = callService(cmd, protocol.MethodServiceInfo, protocol.Empty{}, new(protocol.ServiceInfo)); err == nil {
			list, err = store.List()
		}
	}
	return store, list, err
}

func listSessions(cmd *cobra.Command, _ []string) error {
	store, list, err := readRecords(cmd)
	if err != nil {
		return err
	}
	listed := make([]listedRecord, len(list))
	rows := [][]string{{"ID", "OWNER", "OPENED", "LASTED", "STATE", "ACTIONS", "REFUSED", "VIDEOS", "TRACES", "PAGE"}}
	for i, r := range list {
		listed[i] = listedRecord{r, store.Dir(r.ID)}
		rows = append(rows, []string{
			r.ID, r.Owner, r.Opened.Local().Format(time.DateTime), lasted(r), stateOf(r), strconv.Itoa(r.Actions),
			strconv.Itoa(len(r.Refused)), strconv.Itoa(len(r.Videos)), strconv.Itoa(len(r.Traces)),
			fmt.Sprintf("%.60s", cmp.Or(r.Title, r.URL, "-")),
		})
	}
	text := "No sessions yet. An agent starts one with browser.open."
	if len(list) > 0 {
		text = alignColumns(rows)
	}
	return printResult(cmd, text, map[string]any{"sessions": listed})
}

func showSession(cmd *cobra.Command, args []string) error {
	store, _, err := readRecords(cmd)
	if err != nil {
		return err
	}
	r, actions, err := store.Read(args[0])
	if errors.Is(err, records.ErrNotFound) {
		return fmt.Errorf("there is no session %q; `tabwire sessions` lists them", args[0])
	} else if err != nil {
		return err
	}
	rows := [][]string{
		{"session", r.ID}, {"owner", r.Owner}, {"run", r.Run}, {"opened", r.Opened.Local().Format(time.DateTime)},
		{"lasted", lasted(r)}, {"state", stateOf(r)}, {"folder", store.Dir(r.ID)},
	}
	linked := protocol.RunEndResult{Recordings: []protocol.RunRecording{}}
	if len(r.Videos)+len(r.Traces) > 0 {
		if err := callService(cmd, protocol.MethodSessionsLinks, protocol.SessionsCloseParams{Session: r.ID}, &linked); err != nil {
			printNote(cmd, "There are no links to its recordings: "+err.Error())
		}
	}
	for _, file := range slices.Concat(r.Videos, r.Traces) {
		rows = append(rows, []string{"recording", file.Name})
		for _, recording := range linked.Recordings {
			if recording.Path == filepath.Join(store.Dir(r.ID), file.Name) {
				rows = append(rows, []string{"", recording.URL})
			}
		}
	}
	for _, refusal := range r.Refused {
		rows = append(rows, []string{"refused", refusal.Address + ": " + refusal.Reason})
	}
	for _, notice := range r.Notices {
		rows = append(rows, []string{"notice", notice.Text})
	}
	return printResult(cmd, alignColumns(rows)+"\n"+alignColumns(actionRows(actions)), map[string]any{
		"session": listedRecord{r, store.Dir(r.ID)}, "actions": append([]records.Action{}, actions...), "recordings": linked.Recordings,
	})
}

func lasted(r records.Record) string { return r.Lasted().Round(time.Second).String() }

func stateOf(r records.Record) string {
	if r.IsOpen() {
		return "open"
	}
	return r.Ending()
}

// actionRows has a row for each line of each action, and one for its error.
func actionRows(actions []records.Action) (rows [][]string) {
	for _, action := range records.Fold(actions) {
		if action.IsLost() {
			rows = append(rows, []string{"", "", "missing", "the record has lost actions here"})
			continue
		}
		lines := action.Lines()
		if len(action.Ops) == 0 {
			if len(lines) == 0 || len(action.Steps) == 0 && action.URL != "" {
				lines = slices.Insert(lines, 0, records.Line{Text: action.URL})
			}
			lines[0].Outcome = action.Outcome
		}
		if action.Error != "" {
			lines = append(lines, records.Line{Text: action.Error})
		}
		when, tool := action.Started.Local().Format(time.TimeOnly), action.Tool
		for _, line := range lines {
			if line.Script != "" {
				line.Text += "; script: " + line.Script
			}
			rows = append(rows, []string{when, tool, line.Outcome.Words(), fmt.Sprintf("%.300s", line.Text)})
			when, tool = "", ""
		}
	}
	return rows
}
