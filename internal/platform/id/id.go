// Package id makes Snowflake ids: 41 bits of milliseconds, 10 of node and 12 of sequence.
package id

import (
	"sync"
	"time"
)

const (
	sequenceBits = 12
	nodeBits     = 10

	// Nodes is how many processes can make ids at once.
	Nodes = 1 << nodeBits
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// Generator hands out ids that only grow, even when the clock steps back.
type Generator struct {
	mu   sync.Mutex
	node int64
	tick int64 // milliseconds and sequence of the last id, as one counter
}

// Assign gives the generator its node number, whose earlier holders made no id after since.
func (g *Generator) Assign(node int64, since time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.node = node
	g.tick = max(g.tick, tickAt(since)) | (1<<sequenceBits - 1)
}

// Next returns a new id.
func (g *Generator) Next(now time.Time) int64 {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tick = max(g.tick+1, tickAt(now))
	millis, sequence := g.tick>>sequenceBits, g.tick&(1<<sequenceBits-1)
	return millis<<(nodeBits+sequenceBits) | g.node<<sequenceBits | sequence
}

// Time is the moment written in an id.
func Time(id int64) time.Time {
	return epoch.Add(time.Duration(id>>(nodeBits+sequenceBits)) * time.Millisecond)
}

func tickAt(t time.Time) int64 {
	return max(t.Sub(epoch).Milliseconds(), 0) << sequenceBits
}
