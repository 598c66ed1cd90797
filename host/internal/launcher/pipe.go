package launcher

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"
)

// ErrGone is the answer of a browser that has exited.
var ErrGone = errors.New("the browser closed its DevTools pipe")

// ends are one side's ends of the two pipes.
type ends struct{ in, out *os.File }

func (e ends) close() {
	_ = e.out.Close()
	_ = e.in.Close()
}

// Event is a DevTools event, of the browser itself or of a session that is attached to one of its targets.
type Event struct {
	Method    string
	SessionID string
	Params    json.RawMessage
}

// Refusal is the browser's answer to a command that it would not do.
type Refusal struct{ Message string }

func (r *Refusal) Error() string { return r.Message }

type message struct {
	Event
	ID     int
	Result json.RawMessage
	Error  *Refusal
}

// pipe speaks the DevTools protocol, as JSON that ends in a zero byte.
type pipe struct {
	ends
	closed chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan<- message
	hear    func(Event)
}

func newPipe() (*pipe, ends, error) {
	browserIn, out, err := os.Pipe()
	if err != nil {
		return nil, ends{}, err
	}
	in, browserOut, err := os.Pipe()
	if err != nil {
		ends{browserIn, out}.close()
		return nil, ends{}, err
	}
	p := &pipe{ends: ends{in, out}, closed: make(chan struct{}), waiting: map[int]chan<- message{}}
	go p.read()
	return p, ends{browserIn, browserOut}, nil
}

func (p *pipe) read() {
	defer close(p.closed)
	for reader := bufio.NewReader(p.in); ; {
		data, err := reader.ReadBytes(0)
		var m message
		if err != nil || json.Unmarshal(data[:len(data)-1], &m) != nil {
			return
		}
		p.mu.Lock()
		answer, hear := p.waiting[m.ID], p.hear
		p.mu.Unlock()
		if answer != nil {
			answer <- m
		} else if m.Method != "" && hear != nil {
			hear(m.Event)
		}
	}
}

// Listen sets who hears the browser's events, in their order. It must not wait for a Call.
func (b *Browser) Listen(hear func(Event)) {
	b.pipe.mu.Lock()
	defer b.pipe.mu.Unlock()
	b.pipe.hear = hear
}

// Call sends a DevTools command to a session, or with none to the browser itself. Params and result may be nil.
func (b *Browser) Call(ctx context.Context, session, method string, params, result any) error {
	p, answer := b.pipe, make(chan message, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.waiting[id] = answer
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.waiting, id)
	}()
	request, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  any    `json:"params,omitempty"`
	}{id, session, method, params})
	if err != nil {
		return err
	}
	// A browser that hangs takes nothing, and one that has gone is noticed by the reader.
	go func() { _, _ = p.out.Write(append(request, 0)) }()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-p.closed:
		return ErrGone
	case m := <-answer:
		if m.Error != nil {
			return m.Error
		} else if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	}
}
