package records

import (
	"encoding/json"
	"path/filepath"

	"tabwire/host/internal/disk"
)

// Append masks an action and adds it to a record. Pass the ops as the agent sent them.
func (s *Store) Append(id string, action Action) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.read(id)
	if err != nil {
		return err
	}
	known := s.passwords[id]
	action = masked(&known, action)
	if r.IsOpen() {
		s.passwords[id] = known
	}
	line, err := json.Marshal(action)
	if err != nil {
		return err
	}
	if err := disk.Append(filepath.Join(s.Dir(id), actionsFile), append(line, '\n')); err != nil {
		return err
	}
	firstPage := r.Title == "" && action.Title != "" && action.URL != "about:blank"
	if firstPage {
		r.URL, r.Title = action.URL, action.Title
	}
	if !r.IsOpen() {
		// The call was in flight when its record closed.
		r.Actions++
	} else if !firstPage {
		return nil
	}
	return s.write(r)
}

// Actions reads a record's actions in order, leaving out a line that a crash tore.
func (s *Store) Actions(id string) ([]Action, error) {
	if _, err := s.read(id); err != nil {
		return nil, err
	}
	var actions []Action
	err := disk.EachLine(filepath.Join(s.Dir(id), actionsFile), func(line []byte) error {
		var action Action
		if json.Unmarshal(line, &action) == nil {
			actions = append(actions, action)
		}
		return nil
	})
	return actions, err
}

func (s *Store) countActions(id string) (count int) {
	_ = disk.EachLine(filepath.Join(s.Dir(id), actionsFile), func([]byte) error {
		count++
		return nil
	})
	return count
}
