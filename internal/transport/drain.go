package transport

import (
	"sync"

	"github.com/gorilla/websocket"
)

// sockets tracks what http.Server.Shutdown cannot see.
type sockets struct {
	mu       sync.Mutex
	all      map[*socket]struct{}
	draining bool

	open, working sync.WaitGroup
}

func newSockets() *sockets { return &sockets{all: map[*socket]struct{}{}} }

func (ss *sockets) add(s *socket) bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if !ss.draining {
		ss.all[s] = struct{}{}
		ss.open.Add(1)
	}
	return !ss.draining
}

func (ss *sockets) remove(s *socket) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	delete(ss.all, s)
	ss.open.Done()
}

// beginWork admits a query or mutation on a socket. One that is turned away has not run, and its
// client, whose socket is about to close, sends it to another server.
func (ss *sockets) beginWork() bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if !ss.draining {
		ss.working.Add(1)
	}
	return !ss.draining
}

// Drain lets the queries and mutations on sockets finish, then closes each socket with 1001.
func (h *Handler) Drain() {
	ss := h.sockets
	ss.mu.Lock()
	ss.draining = true
	ss.mu.Unlock()
	ss.working.Wait()

	ss.mu.Lock()
	for s := range ss.all {
		s.close(websocket.CloseGoingAway, "The server is stopping")
	}
	ss.mu.Unlock()
	ss.open.Wait()
	h.responses.kept.StopAllGoroutines()
}
