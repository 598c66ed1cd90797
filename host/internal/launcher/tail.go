package launcher

import (
	"strings"
	"sync"
)

const tailBytes = 2048

// tail keeps the last of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
	// heard is given the tail after each write.
	heard func(text []byte)
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.heard(t.data)
	t.data = t.data[max(0, len(t.data)-tailBytes):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.data), ""))
}
