package records

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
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
	file, err := os.Open(filepath.Join(s.Dir(id), actionsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var actions []Action
	for reader := bufio.NewReader(file); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return actions, nil
		} else if err != nil {
			return actions, err
		}
		var action Action
		if json.Unmarshal(line, &action) == nil {
			actions = append(actions, action)
		}
	}
}

func (s *Store) countActions(id string) int {
	file, err := os.Open(filepath.Join(s.Dir(id), actionsFile))
	if err != nil {
		return 0
	}
	defer func() { _ = file.Close() }()
	count := 0
	for buffer := make([]byte, 32<<10); err == nil; {
		var n int
		n, err = file.Read(buffer)
		count += bytes.Count(buffer[:n], []byte{'\n'})
	}
	return count
}
