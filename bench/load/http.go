package load

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"sync/atomic"
)

// sent numbers the Fresh values, so that none repeats within a run of the benchmark.
var sent atomic.Uint64

// refresh overwrites the Fresh that text begins with.
func refresh(text []byte) {
	hex.Encode(text, binary.BigEndian.AppendUint64(make([]byte, 0, 8), sent.Add(1)))
}

// httpClient speaks just enough HTTP/1.1: net/http's client would cost more than a cached reply does.
type httpClient struct {
	net.Conn
	next       func() *Request
	in         *bufio.Reader
	wire, body []byte
}

// Connect opens a keep-alive connection that sends whichever request next returns.
func (e Endpoint) Connect(ctx context.Context, next func() *Request) (Client, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", e.Address)
	if err != nil {
		return nil, err
	}
	return &httpClient{Conn: conn, next: next, in: bufio.NewReaderSize(conn, 16<<10)}, nil
}

func (c *httpClient) Do() error {
	request := c.next()
	wire := request.wire
	if request.fresh >= 0 {
		c.wire = append(c.wire[:0], wire...)
		wire = c.wire
		refresh(wire[request.fresh:])
	}
	status, err := c.roundTrip(wire)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBroken, err)
	}
	if status != 200 {
		return fmt.Errorf("HTTP %d: %.400s", status, c.body)
	}
	return request.check(c.body)
}

func (c *httpClient) roundTrip(wire []byte) (status int, err error) {
	if _, err = c.Write(wire); err != nil {
		return 0, err
	}
	return c.receive()
}

func (c *httpClient) receive() (status int, err error) {
	line, err := c.readLine()
	if err != nil {
		return 0, err
	}
	if len(line) < len("HTTP/1.1 200") {
		return 0, fmt.Errorf("bad status line %q", line)
	}
	if status, err = strconv.Atoi(string(line[9:12])); err != nil {
		return 0, err
	}
	length, err := c.readHeaders()
	if err != nil {
		return 0, err
	}
	c.body = c.body[:0]
	if length < 0 {
		return status, c.readChunks()
	}
	return status, c.readBody(length)
}

// readHeaders returns the Content-Length, or -1 without one.
func (c *httpClient) readHeaders() (int, error) {
	const name = "content-length:"
	length := -1
	for {
		line, err := c.readLine()
		if err != nil || len(line) == 0 {
			return length, err
		}
		if len(line) > len(name) && bytes.EqualFold(line[:len(name)], []byte(name)) {
			if length, err = strconv.Atoi(string(bytes.TrimSpace(line[len(name):]))); err != nil {
				return 0, err
			}
		}
	}
}

func (c *httpClient) readChunks() error {
	for {
		line, err := c.readLine()
		if err != nil {
			return err
		}
		size, err := strconv.ParseUint(string(line), 16, 30)
		if err != nil {
			return err
		}
		if err := c.readBody(int(size)); err != nil {
			return err
		}
		if _, err := c.readLine(); err != nil || size == 0 {
			return err
		}
	}
}

func (c *httpClient) readBody(length int) error {
	start := len(c.body)
	c.body = slices.Grow(c.body, length)[:start+length]
	_, err := io.ReadFull(c.in, c.body[start:])
	return err
}

func (c *httpClient) readLine() ([]byte, error) {
	line, err := c.in.ReadSlice('\n')
	return bytes.TrimSpace(line), err
}
