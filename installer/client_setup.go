package installer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// clientPatience is long, since a client's command starts the whole client.
const clientPatience = 2 * time.Minute

// registration is what an install did to one client.
type registration struct {
	Client string `json:"client"`
	// MadeFile and MadeList are set for what the client's settings lacked, and so lose again.
	MadeFile bool `json:"made_file,omitempty"`
	MadeList bool `json:"made_list,omitempty"`
	// Command is the binary that the client was given, and Skill the checksum of its skill as written.
	Command string `json:"command,omitempty"`
	Skill   string `json:"skill,omitempty"`
}

// serverEntry is what a client runs as its server of Tabwire's name.
type serverEntry struct {
	Command string
	Args    []string
}

// runsTabwire is false for no entry, and for a script of the user's that only has a like name.
func (e *serverEntry) runsTabwire(made registration) bool {
	return e != nil && slices.Contains(e.Args, "mcp") &&
		(made.Command != "" && e.Command == made.Command || strings.HasPrefix(strings.ToLower(filepath.Base(e.Command)), serverName))
}

// runClient runs one of a client's own commands.
func (m *Machine) runClient(command string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), clientPatience)
	defer cancel()
	words := append(strings.Fields(command), args...)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	// Away from any project, whose own settings a client would read too.
	cmd.Dir, cmd.WaitDelay = m.dir(), time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("`%s` failed: %w", strings.Join(words, " "), withOutput(err, output))
	}
	return nil
}

func withOutput(err error, output []byte) error {
	if output = bytes.TrimSpace(output); len(output) > 0 {
		return fmt.Errorf("%w: %s", err, output)
	}
	return err
}

// settingsPath follows a link, so that one into the user's own repository of settings stays a link.
func (m *Machine) settingsPath(c agentClient) string {
	if target, err := filepath.EvalSymlinks(c.settings(m)); err == nil {
		return target
	}
	return c.settings(m)
}

// entryIn gives nil if the client knows no server of Tabwire's name.
func (m *Machine) entryIn(c agentClient) (*serverEntry, error) {
	if c.readsTOML() {
		return readTOMLEntry(m.settingsPath(c))
	}
	file, err := readSettings(m.settingsPath(c))
	if err != nil {
		return nil, err
	}
	return file.entry(c.list), nil
}

func (m *Machine) register(made *registration, binary string, report *Report) error {
	c, _ := clientNamed(made.Client)
	entry, err := m.entryIn(c)
	switch {
	case err != nil:
	case entry == nil && c.add != "":
		err = m.addByCommand(c, binary)
	case entry != nil && entry.Command == binary && slices.Contains(entry.Args, "mcp"):
	case entry != nil && !entry.runsTabwire(*made):
		err = fmt.Errorf("%s has a server %q that does not run `tabwire mcp`; rename or remove that one", c.settings(m), serverName)
	case c.readsTOML():
		if err = pointTOML(m.settingsPath(c), binary); err == nil {
			report.wrote(m.settingsPath(c))
		}
	default:
		err = m.writeEntry(c, made, binary, report)
	}
	if err == nil {
		made.Command = binary
		err = m.writeSkill(c, made, report)
	}
	if err != nil {
		return fmt.Errorf("cannot set up %s: %w", c.name, err)
	}
	report.Notes = append(report.Notes, fmt.Sprintf("%s has Tabwire from its next start.", c.name))
	return nil
}

func (m *Machine) addByCommand(c agentClient, binary string) error {
	if err := m.runClient(c.add, binary, "mcp"); errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w; install it, or put it on your PATH", err)
	} else if err != nil {
		return err
	}
	entry, err := m.entryIn(c)
	if err == nil && entry == nil {
		return fmt.Errorf("`%s` did not add it to %s; look for it in the client's own list", c.add, c.settings(m))
	}
	return err
}

func (m *Machine) writeEntry(c agentClient, made *registration, binary string, report *Report) error {
	file, err := readSettings(m.settingsPath(c))
	if err != nil {
		return err
	}
	if file.entry(c.list) != nil {
		file.point(c.list, binary)
	} else if made.MadeList, err = file.insert(c.list, binary); err != nil {
		return err
	}
	made.MadeFile = made.MadeFile || file.fresh
	if err = file.save(); err == nil {
		report.wrote(file.path)
	}
	return err
}

func (m *Machine) unregisterClient(made registration, report *Report) error {
	c, _ := clientNamed(made.Client)
	entry, err := m.entryIn(c)
	if entry.runsTabwire(made) {
		if c.remove != "" {
			err = m.runClient(c.remove)
		} else {
			err = m.dropEntry(c, made)
		}
		if err == nil {
			report.Removed = append(report.Removed, "the server in "+c.name)
		}
	} else if entry != nil {
		report.Notes = append(report.Notes, fmt.Sprintf("Kept the server %q in %s, which does not run `tabwire mcp`.", serverName, c.settings(m)))
	}
	if errors.Is(err, exec.ErrNotFound) {
		report.Notes = append(report.Notes, fmt.Sprintf("%s is not on your PATH. If you still have it, run `%s`.", c.name, c.remove))
	} else if err != nil {
		return fmt.Errorf("cannot take Tabwire out of %s: %w", c.name, err)
	}
	return m.removeSkill(c, made, report)
}

func (m *Machine) dropEntry(c agentClient, made registration) error {
	file, err := readSettings(m.settingsPath(c))
	if err != nil {
		return err
	}
	if file.drop(c.list, made.MadeList); made.MadeFile && strings.TrimSpace(file.root.String()) == "{}" {
		return os.Remove(file.path)
	}
	return file.save()
}

// registerClients sets up the chosen clients, and leads the earlier ones to a binary that has moved.
func (m *Machine) registerClients(r *receipt, chosen []agentClient, report *Report) error {
	var failures []error
	for _, c := range agentClients {
		made, had := r.takeClient(c)
		asked := slices.ContainsFunc(chosen, func(other agentClient) bool { return other.id == c.id })
		if !asked && !had {
			continue
		}
		if !asked {
			if entry, err := m.entryIn(c); err == nil && !entry.runsTabwire(made) {
				failures = append(failures, m.unregisterClient(made, report)) // The user has taken it out, or over.
				continue
			}
		}
		err := m.register(&made, r.Binary, report)
		if failures = append(failures, err); err == nil || had {
			r.Clients = append(r.Clients, made)
		}
	}
	return errors.Join(append(failures, m.writeReceipt(*r))...)
}

// ShareWithPackagedApps moves an earlier release's Windows folder out of AppData, if one of the clients needs that.
func (m *Machine) ShareWithPackagedApps(ctx context.Context, clients []string) error {
	packaged := slices.ContainsFunc(clients, func(name string) bool { c, _ := clientNamed(name); return c.id == claudeDesktop })
	if m.OS != windows || !packaged || m.Data == m.SharedDir() {
		return nil
	}
	err := m.StopService(ctx)
	if err == nil {
		err = os.Rename(m.Data, m.SharedDir())
	}
	if err != nil {
		return fmt.Errorf("cannot move %s to %s, where Claude Desktop can reach it: %w; quit your browsers and agents, and try again",
			m.Data, m.SharedDir(), err)
	}
	old := m.Data
	for _, path := range []*string{&m.State, &m.Data, &m.Socket, &m.EnvFile} {
		if rest, inside := strings.CutPrefix(*path, old); inside {
			*path = m.SharedDir() + rest
		}
	}
	return nil
}

func (d *doctor) checkClients(context.Context) Finding {
	var names []string
	for _, made := range d.receipt.Clients {
		c, _ := clientNamed(made.Client)
		again := fmt.Sprintf("Run `tabwire install --client %s`.", c.id)
		switch entry, err := d.entryIn(c); {
		case err != nil:
			return broken("Mend that, then run `tabwire install`.", "%s cannot be checked: %v", c.name, err)
		case !entry.runsTabwire(made):
			return broken(again+" If you took it out on purpose, run `tabwire install`.", "%s no longer lists Tabwire", c.name)
		case !sameFile(entry.Command, d.receipt.Binary):
			return broken(again, "%s starts %q, not %s", c.name, entry.Command, d.receipt.Binary)
		}
		names = append(names, c.name)
	}
	if len(names) == 0 {
		return sound("none was set up with `tabwire install --client`")
	}
	return sound("registered with %s", strings.Join(names, ", "))
}
