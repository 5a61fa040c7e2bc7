package transport

import (
	"cmp"
	"context"
	"runtime"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/internal/platform/limit"
)

const (
	// Reads and writes have places of their own, so that a slow database write or gateway stops no browsing.
	readPlaces, writePlaces = 128, 1024
	// Writes have room to wait for a flash sale's whole crowd.
	readsWaiting, writesWaiting = 1024, 12_000
	doubtedPlaces               = 2
	// A core starts this many reads from one look at the network to the next.
	turnsPerCore = 16
)

// capacity is what the server can have in hand at once.
type capacity struct {
	turns, reads, writes, doubted *limit.Capacity
	bodies                        *limit.Room
}

func newCapacity() capacity {
	turns := turnsPerCore * int64(runtime.GOMAXPROCS(0))
	return capacity{
		turns:   limit.NewCapacity("cores", turns, readsWaiting).InOverload(2 * turns),
		reads:   limit.NewCapacity("reads", readPlaces, readsWaiting).InOverload(readPlaces / 4),
		writes:  limit.NewCapacity("writes", writePlaces, writesWaiting).InOverload(writePlaces),
		doubted: limit.NewCapacity("doubted", doubtedPlaces, writePlaces),
		bodies:  limit.NewRoom(limit.NewCapacity("bodies", largeBodies, writePlaces), userBodies, guestBodies),
	}
}

// enter takes a place for a query or a mutation, and returns where to leave it.
func (c capacity) enter(ctx context.Context, kind ast.Operation) (*limit.Capacity, error) {
	if kind == ast.Mutation {
		return c.writes, c.writes.Enter(ctx, 1)
	}
	// A read seldom blocks, so its backlog would otherwise grow in the scheduler, where nothing counts or sheds it.
	if err := c.turns.Enter(ctx, 1); err != nil {
		return nil, err
	}
	runtime.Gosched()
	c.turns.Leave(1)
	return c.reads, c.reads.Enter(ctx, 1)
}

// screenRead sheds a read that would find no room in line, before it is parsed.
func (c capacity) screenRead() error {
	return cmp.Or(c.turns.Screen(), c.reads.Screen())
}
