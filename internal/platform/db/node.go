package db

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/pet-home/pethome/ent"
	nodes "github.com/pet-home/pethome/ent/node"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/id"
)

const (
	leaseLength = 5 * time.Minute
	// A transaction starts only with this much lease left, which outlasts it.
	leaseMargin = 2 * time.Minute
	// A killed process's locks take a moment to be released.
	lockWait = time.Second
)

// namedLocks end with the process that holds them.
type namedLocks interface {
	take(ctx context.Context, name string, wait time.Duration) (release func(), err error)
	held(ctx context.Context, name string) (bool, error)
	io.Closer
}

var errLockHeld = errors.New("another process holds the lock")

// node is this process's Snowflake number. It makes ids only for times within its lease, and the
// next holder starts where that lease ended, so ids never repeat whatever the hosts' clocks do.
type node struct {
	ids id.Generator

	mu      sync.Mutex
	lease   *ent.Node
	release func() // of the lock that Join took
}

// renewLease extends the lease when it runs low, or takes a new number if it was lost.
func (d *DB) renewLease(ctx context.Context) error {
	d.node.mu.Lock()
	defer d.node.mu.Unlock()
	if lease := d.node.lease; lease != nil {
		if time.Until(lease.LeasedUntil) > leaseMargin {
			return nil
		}
		if err := d.claim(ctx, lease); !ent.IsNotFound(err) {
			return err
		}
	}
	for {
		free, err := d.freeNode(ctx)
		if err == nil {
			err = d.claim(ctx, free)
		}
		if err == nil {
			d.node.ids.Assign(free.ID, free.LeasedUntil)
		}
		if lostRace := ent.IsNotFound(err) || ent.IsConstraintError(err); !lostRace {
			return err
		}
	}
}

// claim fails with NotFound when someone else has claimed the number since it was read.
func (d *DB) claim(ctx context.Context, seen *ent.Node) error {
	lease, err := d.writer.Node.UpdateOneID(seen.ID).Where(nodes.Holder(seen.Holder)).
		SetHolder(rand.Text()).SetLeasedUntil(time.Now().Add(leaseLength).UTC()).Save(ctx)
	if err == nil {
		d.node.lease = lease
	}
	return err
}

func (d *DB) freeNode(ctx context.Context) (*ent.Node, error) {
	all, err := d.writer.Node.Query().All(ctx)
	if err != nil {
		return nil, err
	}
	for _, lease := range all {
		if lease.LeasedUntil.Before(time.Now()) {
			return lease, nil
		}
	}
	if len(all) == id.Nodes-1 {
		return nil, errors.New("every node number is leased; try again in a few minutes")
	}
	return d.writer.Node.Create().SetID(int64(len(all) + 1)).SetLeasedUntil(time.Unix(1, 0).UTC()).Save(ctx)
}

// ErrNeedsRedis refuses a second server or worker, which could not hear of the first one's changes.
var ErrNeedsRedis = errors.New("another server or worker is using this database; " +
	"to run several, give every one of them PETHOME_REDIS_URL, which keeps their caches and subscriptions in step")

// A server or worker holds one of these locks: alone without Redis, and otherwise that of its node.
const alone = "alone"

func lockOf(node int64) string { return fmt.Sprint("node-", node) }

// Join registers a server or worker for the life of the process. One without Redis must be alone.
// Each takes its own lock before looking at the others', so two that start together see each other.
func (d *DB) Join(ctx context.Context, hasRedis bool) error {
	d.node.mu.Lock()
	defer d.node.mu.Unlock()

	own := alone
	if hasRedis {
		own = lockOf(d.node.lease.ID)
	}
	release, err := d.engine.locks.take(ctx, own, lockWait)
	if errors.Is(err, errLockHeld) {
		return ErrNeedsRedis
	} else if err != nil {
		return err
	}
	d.node.release = release

	rivals := []string{alone}
	if !hasRedis {
		if rivals, err = nodeLocks(ctx, d.Node); err != nil {
			return err
		}
	}
	return d.engine.refuseIfHeld(ctx, rivals, ErrNeedsRedis)
}

func nodeLocks(ctx context.Context, leases *ent.NodeClient) ([]string, error) {
	numbers, err := leases.Query().IDs(ctx)
	return Map(numbers, lockOf), err
}

// refuseOthers fails while any server or worker is running.
func (d *DB) refuseOthers(ctx context.Context, refusal error) error {
	locks, err := nodeLocks(ctx, d.Node)
	if err != nil {
		return err
	}
	return d.engine.refuseIfHeld(ctx, append(locks, alone), refusal)
}

func (e *engine) refuseIfHeld(ctx context.Context, locks []string, refusal error) error {
	for _, name := range locks {
		if held, err := e.locks.held(ctx, name); err != nil {
			return err
		} else if held {
			return refusal
		}
	}
	return nil
}

// KeepLease renews the node number of a process that may go long without a transaction.
func (d *DB) KeepLease(ctx context.Context) {
	clock.Every(ctx, leaseMargin/2, func(ctx context.Context) {
		_ = d.renewLease(ctx) // the next transaction tries again, and reports a failure
	})
}

// leave ends the lease at the last id, so that short commands do not use the numbers up.
func (d *DB) leave() {
	d.node.mu.Lock()
	defer d.node.mu.Unlock()
	if d.node.release != nil {
		d.node.release()
	}
	if lease := d.node.lease; lease != nil {
		ctx, cancel := context.WithTimeout(context.Background(), lockWait)
		defer cancel()
		last := id.Time(d.node.ids.Next(time.Now()))
		// If this fails, the lease runs out by itself.
		_ = d.writer.Node.Update().Where(nodes.ID(lease.ID), nodes.Holder(lease.Holder)).SetLeasedUntil(last).Exec(ctx)
	}
}
