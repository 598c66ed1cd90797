package ui

import "net/http"

// Pauser stops every agent, and lets them go on.
type Pauser interface {
	Pause() error
	Resume() error
	Paused() bool
}

func (s *Site) servePause(change func(Pauser) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := change(s.Agents); err != nil {
			showFailure(w, s.door.home, err)
			return
		}
		http.Redirect(w, r, s.door.home, http.StatusSeeOther)
	}
}
