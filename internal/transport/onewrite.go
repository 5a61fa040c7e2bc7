package transport

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"sync"
)

// net/http sends a reply in two writes once it outgrows a 4 KB buffer. For a kept page, the second
// costs more than finding the page did. Bodies of these sizes are copied, with their headers, and sent in one.
const (
	leastJoined = 3800
	mostJoined  = 64 << 10
)

// Serve runs the server on connections that can send a page in one write.
func Serve(server *http.Server, listener *net.TCPListener) error {
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) }
	return server.Serve(joiningListener{listener})
}

type connKey struct{}

type joiningListener struct{ *net.TCPListener }

func (l joiningListener) Accept() (net.Conn, error) {
	c, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &joiningConn{TCPConn: c}, nil
}

type joiningConn struct {
	*net.TCPConn
	held *bytes.Buffer // nil unless writeBody is running
}

func (c *joiningConn) Write(p []byte) (int, error) {
	if c.held != nil {
		return c.held.Write(p)
	}
	return c.TCPConn.Write(p)
}

var heldBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// writeBody ignores errors, since a client that has gone needs no answer.
func writeBody(w http.ResponseWriter, r *http.Request, body []byte) {
	c, ok := r.Context().Value(connKey{}).(*joiningConn)
	if !ok || len(body) < leastJoined || len(body) > mostJoined {
		_, _ = w.Write(body)
		return
	}
	whole := heldBuffers.Get().(*bytes.Buffer)
	defer heldBuffers.Put(whole)
	whole.Reset()
	c.held = whole
	_, _ = w.Write(body)
	_ = http.NewResponseController(w).Flush()
	c.held = nil
	if _, err := c.Write(whole.Bytes()); err != nil {
		_ = c.Close() // net/http believes that it was sent, and would go on to the next request
	}
}
