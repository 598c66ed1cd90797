package installer

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Skill teaches an agent that has a shell the command line.
//
//go:embed skill/tabwire/SKILL.md
var Skill string

// clientPatience is long, since a client's command starts the whole client.
const clientPatience = 2 * time.Minute

// registration is what an install did to one client.
type registration struct {
	Client string `json:"client"`
	// MadeFile and MadeList are set for what the client's settings lacked, and so lose again.
	MadeFile bool `json:"made_file,omitempty"`
	MadeList bool `json:"made_list,omitempty"`
}

// runClient runs one of a client's own commands.
func (m *Machine) runClient(command string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), clientPatience)
	defer cancel()
	words := append(strings.Fields(command), args...)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	var complaint bytes.Buffer
	// Away from any project, whose own settings a client would read too.
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = m.dir(), &complaint, time.Second
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("`%s` failed: %w %s", strings.Join(words, " "), err, bytes.TrimSpace(complaint.Bytes()))
	}
	return output, nil
}

// registeredCommand is what the client runs as Tabwire, and whether it knows a server of that name.
func (m *Machine) registeredCommand(c agentClient) (command string, listed bool, err error) {
	if c.show == "" {
		file, err := readSettings(c.settings(m))
		if err != nil {
			return "", false, err
		}
		command, listed = file.command(c.list)
		return command, listed, nil
	}
	output, err := m.runClient(c.show)
	if _, unknown := errors.AsType[*exec.ExitError](err); unknown {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	var entry struct{ Transport struct{ Command string } }
	err = json.Unmarshal(output, &entry)
	return entry.Transport.Command, true, err
}

func isTabwire(command string) bool {
	return strings.HasPrefix(strings.ToLower(filepath.Base(command)), serverName)
}

func (m *Machine) register(made *registration, binary string, report *Report) error {
	c, _ := clientNamed(made.Client)
	command, listed, err := m.registeredCommand(c)
	switch {
	case err != nil:
	case listed && command == binary:
	case listed && !isTabwire(command):
		err = fmt.Errorf("it has a server %q that is not this program; rename or remove that one", serverName)
	case c.show != "" || c.add != "" && !listed:
		_, err = m.runClient(c.add, binary, "mcp")
	default:
		err = m.writeEntry(c, made, binary, report)
	}
	if errors.Is(err, exec.ErrNotFound) {
		err = fmt.Errorf("%w; install it, or put it on your PATH", err)
	}
	if err == nil && c.skills != nil {
		err = writeFile(m.skillPath(c), []byte(Skill))
		report.wrote(m.skillPath(c))
	}
	if err != nil {
		return fmt.Errorf("cannot set up %s: %w", c.name, err)
	}
	report.Notes = append(report.Notes, fmt.Sprintf("%s has Tabwire from its next start.", c.name))
	return nil
}

func (m *Machine) writeEntry(c agentClient, made *registration, binary string, report *Report) error {
	file, err := readSettings(c.settings(m))
	if err != nil {
		return err
	}
	if _, listed := file.command(c.list); listed {
		file.point(c.list, binary)
	} else if made.MadeList, err = file.insert(c.list, binary); err != nil {
		return err
	}
	made.MadeFile = made.MadeFile || file.fresh
	report.wrote(file.path)
	return file.save()
}

func (m *Machine) skillPath(c agentClient) string {
	return filepath.Join(c.skills(m), serverName, "SKILL.md")
}

func (m *Machine) unregisterClient(made registration, report *Report) error {
	c, _ := clientNamed(made.Client)
	command, _, err := m.registeredCommand(c)
	if err == nil && isTabwire(command) {
		if c.remove != "" {
			_, err = m.runClient(c.remove)
		} else {
			err = m.dropEntry(c, made)
		}
		if err == nil {
			report.Removed = append(report.Removed, "the server in "+c.name)
		}
	}
	if errors.Is(err, exec.ErrNotFound) {
		report.Notes = append(report.Notes, fmt.Sprintf("%s is not on your PATH. If you still have it, run `%s`.", c.name, c.remove))
	} else if err != nil {
		return fmt.Errorf("cannot take Tabwire out of %s: %w", c.name, err)
	}
	if c.skills == nil {
		return nil
	}
	err = report.remove(m.skillPath(c))
	_ = removeIfEmpty(filepath.Dir(m.skillPath(c))) && removeIfEmpty(c.skills(m)) && removeIfEmpty(filepath.Dir(c.skills(m)))
	return err
}

func (m *Machine) dropEntry(c agentClient, made registration) error {
	file, err := readSettings(c.settings(m))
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
		i := slices.IndexFunc(r.Clients, func(made registration) bool { return made.Client == c.id })
		asked := slices.ContainsFunc(chosen, func(other agentClient) bool { return other.id == c.id })
		if !asked && i < 0 {
			continue
		}
		made := registration{Client: c.id}
		if i >= 0 {
			made = r.Clients[i]
			r.Clients = slices.Delete(r.Clients, i, i+1)
		}
		if !asked {
			if _, listed, err := m.registeredCommand(c); err == nil && !listed || errors.Is(err, exec.ErrNotFound) {
				failures = append(failures, m.unregisterClient(made, report)) // The user has taken it out.
				continue
			}
		}
		err := m.register(&made, r.Binary, report)
		if failures = append(failures, err); err == nil || i >= 0 {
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
		switch command, listed, err := d.registeredCommand(c); {
		case err != nil:
			return broken("Mend that, then run `tabwire install`.", "%s cannot be checked: %v", c.name, err)
		case !listed:
			return broken(again+" If you took it out on purpose, run `tabwire install`.", "%s no longer lists Tabwire", c.name)
		case !sameFile(command, d.receipt.Binary):
			return broken(again, "%s starts %q, not %s", c.name, command, d.receipt.Binary)
		}
		names = append(names, c.name)
	}
	if len(names) == 0 {
		return sound("none was set up with `tabwire install --client`")
	}
	return sound("registered with %s", strings.Join(names, ", "))
}
