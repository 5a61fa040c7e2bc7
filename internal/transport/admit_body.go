package transport

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/limit"
)

const (
	// Bodies and socket messages above the small size share this much memory.
	smallBody, largeBodies  = 16 << 10, 96 << 20
	userBodies, guestBodies = largeBodies / 2, 8 << 20
	// Room is taken in steps as the bytes arrive, so that merely announcing a body takes none.
	roomStep = 64 << 10
	// A form keeps no more than its files' allowance, and 10 MiB of fields, in memory.
	formMemory = uploadMemory + 10<<20

	// Text costs one for this many bytes, whether or not it turns out to be valid. A file is not parsed as it comes.
	bytesPerCost, fileBytesPerCost = 16, 256
)

// meter reads a body, paying for it once it proves large and making room for it as it comes.
type meter struct {
	io.ReadCloser
	ctx    context.Context
	h      *Handler
	client limit.Client
	// unpaid is the cost that falls due past the small size.
	unpaid     int
	read, held int64
	refusal    error
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.refusal == nil {
		n, err = m.ReadCloser.Read(p)
		if m.read += int64(n); m.read > smallBody {
			m.refusal = m.makeRoom()
		}
	}
	if m.refusal != nil {
		return 0, m.refusal
	}
	return n, err
}

func (m *meter) makeRoom() error {
	if err := m.pay(); err != nil {
		return err
	}
	for m.held < min(m.read, formMemory) {
		if err := m.h.capacity.bodies.Enter(m.ctx, m.client, roomStep); err != nil {
			return err
		}
		m.held += roomStep
	}
	return nil
}

func (m *meter) pay() error {
	cost := m.unpaid
	if m.unpaid = 0; cost == 0 {
		return nil
	}
	return m.h.limits.Spend(m.ctx, m.client, cost)
}

func (m *meter) leave() {
	if m.held > 0 {
		m.h.capacity.bodies.Leave(m.client, m.held)
	}
}

// admitBody refuses what it can before any of a body is read. Only someone who is signed in can send a large file.
func (h *Handler) admitBody(r *http.Request, client limit.Client) (leave func(), err error) {
	size := r.ContentLength
	if 0 <= size && size <= smallBody {
		return func() {}, nil
	}
	most, assumed, perCost := int64(maxBody), int64(maxBody), int64(bytesPerCost)
	if strings.HasPrefix(strings.ToLower(r.Header.Get("Content-Type")), "multipart/") {
		most, assumed, perCost = maxUploadBody, uploadMemory, fileBytesPerCost
	}
	m := &meter{ReadCloser: r.Body, ctx: r.Context(), h: h, client: client, unpaid: int(assumed / perCost)}
	switch {
	case size > most:
		return nil, malformed(&http.MaxBytesError{Limit: most})
	case size > maxBody && client.UserID == 0:
		return nil, authz.ErrSignedOut
	case size > 0:
		m.unpaid = int(size / perCost)
		if err := m.pay(); err != nil {
			return nil, err
		}
	case client.UserID == 0:
		m.ReadCloser = http.MaxBytesReader(nil, r.Body, maxBody)
	}
	r.Body = m
	return m.leave, nil
}
