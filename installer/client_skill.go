package installer

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
)

// Skill teaches an agent that has a shell the command line.
//
//go:embed skill/tabwire/SKILL.md
var Skill string

func (m *Machine) skillPath(c agentClient) string {
	return filepath.Join(c.skills(m), serverName, "SKILL.md")
}

func skillSum(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// keepsOwnSkill reports a skill that the user wrote or edited, which is never replaced or removed.
func (m *Machine) keepsOwnSkill(c agentClient, made registration, report *Report) bool {
	text, err := os.ReadFile(m.skillPath(c))
	own := err == nil && string(text) != Skill && skillSum(text) != made.Skill
	if own {
		report.Notes = append(report.Notes, fmt.Sprintf("Kept your own %s. `tabwire skill` prints Tabwire's.", m.skillPath(c)))
	}
	return own
}

func (m *Machine) writeSkill(c agentClient, made *registration, report *Report) error {
	if c.skills == nil || m.keepsOwnSkill(c, *made, report) {
		return nil
	}
	if err := writeFile(m.skillPath(c), []byte(Skill)); err != nil {
		return err
	}
	made.Skill = skillSum([]byte(Skill))
	report.wrote(m.skillPath(c))
	return nil
}

func (m *Machine) removeSkill(c agentClient, made registration, report *Report) error {
	if c.skills == nil || m.keepsOwnSkill(c, made, report) {
		return nil
	}
	err := report.remove(m.skillPath(c))
	_ = removeIfEmpty(filepath.Dir(m.skillPath(c))) && removeIfEmpty(c.skills(m)) && removeIfEmpty(filepath.Dir(c.skills(m)))
	return err
}
