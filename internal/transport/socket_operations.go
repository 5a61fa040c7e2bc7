package transport

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/99designs/gqlgen/graphql"
	"github.com/gorilla/websocket"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/logs"
	"github.com/pet-home/pethome/internal/platform/metrics"
	"github.com/pet-home/pethome/internal/platform/origin"
	"github.com/pet-home/pethome/internal/platform/reads"
	"github.com/pet-home/pethome/internal/platform/stream"
)

const maxOperations = 100

var errTooManyOperations = tooLarge("operations on one socket", "个操作（单个连接）", maxOperations)

// running is an operation on a socket.
type running struct {
	caller *authz.Caller
	cancel context.CancelFunc
	// leave frees a subscription's place.
	leave func()
}

// start sets a subscription up before the next message is read, so a client that has had its next
// ping answered knows that it will miss nothing.
func (s *socket) start(m message) {
	params, err := parseJSON(m.Payload)
	switch {
	case !s.ready:
		s.close(closeTooEarly, "Unauthorized")
		return
	case err != nil || m.ID == "":
		s.close(closeBadMessage, "Invalid message")
		return
	}
	op := new(running)
	if s.opener != nil {
		if op.caller, err = s.sessions.Resume(s.ctx, s.opener); err != nil {
			s.refuse(err)
			return
		}
	}
	ctx := stream.WithStop(callerContext(s.ctx, op.caller, s.language), func(err error) { s.interrupt(m.ID, op, err) })
	ctx, op.cancel = context.WithCancel(logs.WithRequestID(ctx, logs.NewRequestID("")))
	var prepared *operation
	client := clientOf(op.caller, origin.Address(ctx))
	if err = s.register(m.ID, op); err == nil {
		prepared, err = s.admit(ctx, client, params, s.headers)
	}
	if err == nil && prepared.Operation.Operation == ast.Subscription {
		s.mu.Lock()
		op.leave, err = s.limits.Subscribe(ctx, client)
		s.mu.Unlock()
	}
	if err != nil {
		s.turnAway(ctx, m.ID, op, err)
		return
	}
	if prepared.Operation.Operation == ast.Subscription {
		s.follow(ctx, m.ID, op, prepared)
	} else if s.sockets.beginWork() {
		go s.answerOnce(ctx, m.ID, op, prepared)
	}
}

// turnAway ends an operation that never ran.
func (s *socket) turnAway(ctx context.Context, id string, op *running, err error) {
	errs := s.explain(ctx, err)
	count("", errs)
	s.fail(id, op, errs)
}

func (s *socket) follow(ctx context.Context, id string, op *running, prepared *operation) {
	events := newTap(prepared.OperationContext)
	next, ctx := s.dispatch(ctx, prepared.OperationContext)
	if !events.source.IsValid() {
		s.relay(ctx, id, op, next) // its refusal
		return
	}
	count(prepared.field, nil)
	go func() {
		metrics.Subscriptions.Inc()
		defer metrics.Subscriptions.Dec()
		s.relayEvents(ctx, id, op, events, next)
	}()
}

func (s *socket) answerOnce(ctx context.Context, id string, op *running, prepared *operation) {
	defer s.sockets.working.Done()
	result, err := s.perform(ctx, prepared)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.turnAway(ctx, id, op, err)
	default:
		if s.send(s.next, id, result.body); s.finish(id, op) {
			s.send("complete", id, nil)
		}
	}
}

func (s *socket) register(id string, op *running) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.operations[id] != nil {
		s.close(closeDuplicateID, "Subscriber already exists")
		return errTooManyOperations // unsent, since the socket is closing
	}
	s.operations[id] = op
	if s.latest != nil && s.latest.AccessSeq > op.caller.AccessSeq {
		op.caller.Regrant(s.latest.Grants) // the roles changed while the caller was being let in
	}
	if len(s.operations) > maxOperations {
		return errTooManyOperations
	}
	return nil
}

// relay sends an operation's results until it has no more.
func (s *socket) relay(ctx context.Context, id string, op *running, next graphql.ResponseHandler) {
	for result := s.execute(ctx, id, op, next); result != nil; result = s.execute(ctx, id, op, next) {
		s.send(s.next, id, result.body)
	}
}

// execute returns an operation's next result, or ends the operation and returns nil.
func (s *socket) execute(ctx context.Context, id string, op *running, next graphql.ResponseHandler) *response {
	logged, log := reads.Start(ctx)
	result := next(logged)
	switch {
	case ctx.Err() != nil:
	case result == nil:
		if s.finish(id, op) {
			s.send("complete", id, nil)
		}
	case len(result.Data) == 0:
		s.fail(id, op, result.Errors)
	default:
		return newResponse(result, log)
	}
	return nil
}

// finish ends the operation with this id, and reports whether it was still running. When op is
// given, a later operation that has reused the id is left alone.
func (s *socket) finish(id string, op *running) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	current := s.operations[id]
	if current == nil || op != nil && op != current {
		return false
	}
	delete(s.operations, id)
	if current.leave != nil {
		current.leave() // before the next message, which may start its successor
	}
	current.cancel()
	return true
}

func (s *socket) fail(id string, op *running, errs gqlerror.List) {
	if !s.finish(id, op) {
		return
	}
	var payload any = errs
	if s.protocol == legacy {
		payload = errs[0]
	}
	encoded, _ := json.Marshal(payload) // errors always encode
	s.send("error", id, encoded)
}

// accessChanged closes the socket of an ended session, and ends operations that have lost a permission.
func (s *socket) accessChanged(current *authz.Caller) {
	if current == nil {
		s.close(closeSignedOut, "Forbidden")
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = current
	for id, op := range s.operations {
		if current.AccessSeq > op.caller.AccessSeq && !op.caller.Regrant(current.Grants) {
			s.interrupt(id, op, authz.ErrForbidden)
		}
	}
}

// interrupt ends a running operation from outside, without blocking. What a client can overcome by
// resuming closes the socket instead, since that is what makes it reconnect.
func (s *socket) interrupt(id string, op *running, err error) {
	switch {
	case errors.Is(err, context.Canceled):
	case errors.Is(err, stream.ErrTooSlow):
		s.close(websocket.CloseTryAgainLater, "Too slow")
	case apperr.Of(err) == nil:
		s.refuse(err)
	default:
		op.cancel()
		go s.fail(id, op, s.explain(apperr.WithLanguage(s.ctx, s.language), err))
	}
}
