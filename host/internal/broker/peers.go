package broker

import (
	"net"
	"sync"

	"tabwire/protocol"
	"tabwire/protocol/endpoint"
	"tabwire/protocol/wire"
)

// peers counts connections by the process that made them, so that a flood uses up only its sender's allowance.
type peers struct {
	mu          sync.Mutex
	connections int
	byPID       map[int]*peer
}

type peer struct {
	connections int
	share       wire.Share
}

// admit counts a connection until leave is called.
func (p *peers) admit(socket net.Conn) (share *wire.Share, leave func(), err error) {
	pid, unknown := endpoint.PeerPID(socket)
	p.mu.Lock()
	defer p.mu.Unlock()
	process := p.byPID[pid]
	switch {
	case p.connections >= protocol.MaxConnections:
		return nil, nil, protocol.Errorf(protocol.KindLimit,
			"the service has %d connections already; close some clients", protocol.MaxConnections)
	case process == nil:
		process = &peer{}
	case process.connections >= protocol.MaxProcessConnections:
		return nil, nil, protocol.Errorf(protocol.KindLimit,
			"a process may have %d connections; close some, or send several calls on one", protocol.MaxProcessConnections)
	}
	if unknown == nil {
		p.byPID[pid] = process
	}
	p.connections++
	process.connections++
	return &process.share, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.connections--
		if process.connections--; process.connections == 0 {
			delete(p.byPID, pid)
		}
	}, nil
}
