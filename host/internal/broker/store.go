package broker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"tabwire/host/internal/disk"
)

const (
	stateVersion = 1
	// useInterval is how stale the saved times of last use may get.
	useInterval = 15 * time.Second
	// profileMemory is how long the name of a profile that never connects is kept for it.
	profileMemory = 180 * 24 * time.Hour
)

// store keeps named runs and browsers across a restart of the service.
type store struct {
	writing sync.Mutex
	written []byte

	// These two are guarded by the broker's lock.
	useChanged bool
	savedAt    time.Time
}

type savedState struct {
	Version   int                     `json:"version"`
	Runs      map[string]savedRun     `json:"runs"`
	Browsers  map[string]savedBrowser `json:"browsers"`
	Lapsed    map[string]time.Time    `json:"lapsed,omitempty"`
	Dismissed map[string]bool         `json:"dismissed,omitempty"`
}

type savedRun struct {
	Key      string    `json:"key"`
	Name     string    `json:"name"`
	Owned    bool      `json:"owned,omitempty"`
	OwnerPID int       `json:"owner_pid,omitempty"`
	Used     time.Time `json:"used"`
	Browser  string    `json:"browser,omitempty"`
	Lost     bool      `json:"lost,omitempty"`
	// Idled and Dismissed tell a loss by idling, or at the user's word, from one by a restart.
	Dismissed  bool `json:"dismissed,omitempty"`
	Idled      bool `json:"idled,omitempty"`
	RefCeiling int  `json:"ref_ceiling,omitempty"`
}

func (r savedRun) loss() string {
	switch {
	case r.Dismissed:
		return lostToUser
	case r.Idled:
		return lostByIdling
	case r.Lost:
		return lostWithService
	}
	return ""
}

type savedBrowser struct {
	Name      string            `json:"name"`
	TypedName string            `json:"typed_name,omitempty"`
	Epoch     string            `json:"epoch"`
	FocusedAt int64             `json:"focused_at"`
	Seen      time.Time         `json:"seen"`
	Connected bool              `json:"connected,omitempty"`
	Targets   map[string]int    `json:"targets,omitempty"`
	Holds     map[int]savedHold `json:"holds,omitempty"`
}

type savedHold struct {
	Run  string    `json:"run"`
	Used time.Time `json:"used"`
}

func (b *Broker) statePath() string { return filepath.Join(b.config.Paths.State, "runs.json") }

// save writes the state if it has changed. Times of use are rounded, so that they seldom make a change.
func (b *Broker) save() {
	b.store.writing.Lock()
	defer b.store.writing.Unlock()
	b.mu.Lock()
	state := b.snapshot()
	b.store.useChanged, b.store.savedAt = false, time.Now()
	b.mu.Unlock()
	data, err := json.Marshal(state)
	if err == nil && bytes.Equal(data, b.store.written) {
		return
	}
	// There is no fsync on this path of a call: the file need only outlast the process, as the browser's tabs do.
	path := b.statePath()
	if err == nil {
		err = os.WriteFile(path+".new", data, 0o600)
	}
	if err == nil {
		err = robustio.Rename(path+".new", path)
	}
	if b.store.written = data; err != nil {
		b.log.Error("cannot save the runs", "error", err)
		// An unreadable file makes runs lose their targets, where a stale one would send them to an earlier target.
		b.store.written, _ = nil, os.Truncate(path, 0)
	}
}

func (b *Broker) saveUse(now time.Time) {
	b.mu.Lock()
	due := b.store.useChanged && now.Sub(b.store.savedAt) >= useInterval
	b.mu.Unlock()
	if due {
		b.save()
	}
}

// snapshot needs b.mu.
func (b *Broker) snapshot() savedState {
	state := savedState{
		Version: stateVersion, Runs: map[string]savedRun{}, Browsers: map[string]savedBrowser{},
		Lapsed: maps.Clone(b.lapsed), Dismissed: maps.Clone(b.dismissed),
	}
	for id, run := range b.runs {
		if run.Key == "" {
			continue
		}
		saved := savedRun{
			Key: run.Key, Name: run.Name, Owned: run.owned, OwnerPID: run.ownerPID,
			Used: run.used.Truncate(useInterval), Lost: run.lost != "", Idled: run.lost == lostByIdling,
			Dismissed: run.lost == lostToUser, RefCeiling: run.refCeiling,
		}
		if run.browser != nil {
			saved.Browser = run.browser.key
		}
		state.Runs[id] = saved
	}
	for key, browser := range b.profiles {
		saved := savedBrowser{
			Name: browser.name, TypedName: browser.state.Name, Epoch: browser.epoch, FocusedAt: browser.state.FocusedAt,
			Seen: browser.seen, Targets: map[string]int{}, Holds: map[int]savedHold{},
			Connected: browser.link != nil || b.stopping && time.Now().Before(browser.expected),
		}
		for run, target := range browser.targets {
			if run.Key != "" {
				saved.Targets[run.ID] = target
			}
		}
		for tab, h := range browser.holds {
			if h.run.Key != "" {
				saved.Holds[tab] = savedHold{Run: h.run.ID, Used: h.used.Truncate(useInterval)}
			}
		}
		state.Browsers[key] = saved
	}
	return state
}

func (b *Broker) restore() error {
	var state savedState
	err := disk.ReadJSON(b.statePath(), stateVersion, &state)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	now := time.Now()
	if errors.Is(err, disk.ErrNewer) {
		return fmt.Errorf("%s was written by a newer Tabwire; upgrade this one, or delete that file", b.statePath())
	}
	if err != nil || state.Version < stateVersion {
		b.log.Warn("the saved runs are unreadable; each has lost its target", "error", err)
		b.lostUntil = now.Add(b.timing.RunIdle)
		return nil
	}
	maps.Copy(b.lapsed, state.Lapsed)
	maps.Copy(b.dismissed, state.Dismissed)
	for id, saved := range state.Runs {
		// An owner, like a run that the user has paused, gets a fresh spell to come back in.
		used := saved.Used.Add(useInterval)
		if saved.Owned || b.pause.on || used.After(now) {
			used = now
		}
		if now.Sub(used) < b.timing.RunIdle {
			b.addRun(&Run{
				ID: id, Key: saved.Key, Name: saved.Name, owned: saved.Owned, ownerPID: saved.OwnerPID,
				used: used, lost: saved.loss(), refCeiling: saved.RefCeiling,
			})
		} else if saved.Lost || state.Browsers[saved.Browser].Targets[id] != noTarget {
			b.noteLapse(saved.Key, used.Add(b.timing.RunIdle))
		}
	}
	for key, saved := range state.Browsers {
		if saved.Connected || now.Sub(saved.Seen) < profileMemory {
			b.restoreBrowser(key, saved, now)
		}
	}
	for id, run := range b.runs {
		if key := state.Runs[id].Browser; key != "" {
			run.browser = b.profiles[key]
		}
	}
	return nil
}

func (b *Broker) restoreBrowser(key string, saved savedBrowser, now time.Time) {
	browser := b.newBrowser(key)
	browser.name, browser.epoch, browser.seen = saved.Name, saved.Epoch, saved.Seen
	browser.state.Name, browser.state.FocusedAt = saved.TypedName, saved.FocusedAt
	if saved.Connected {
		browser.seen, browser.expected = now, now.Add(b.timing.Reconnect)
	}
	for id, target := range saved.Targets {
		if run := b.runs[id]; run != nil {
			browser.targets[run] = target
			browser.doubtKnowledge(run)
		}
	}
	for tab, h := range saved.Holds {
		if run := b.runs[h.Run]; run != nil {
			browser.holds[tab] = &hold{run: run, used: h.Used.Add(useInterval)}
		}
	}
	b.profiles[key] = browser
}
