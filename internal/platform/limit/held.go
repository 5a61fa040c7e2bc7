package limit

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/metrics"
)

// These are each server's own.
const (
	maxSockets, maxAddressSockets, maxUserSockets                 = 50_000, 2_000, 50
	maxSubscriptions, maxGuestSubscriptions, maxUserSubscriptions = 200_000, 5_000, 1_000
)

var (
	errSockets       = apperr.Later(10*time.Second, "Too many sockets are open.", "连接数过多，")
	errSubscriptions = apperr.Later(10*time.Second, "Too many subscriptions are running.", "订阅数过多，")
)

// everyone is the client that a whole server's count is kept under.
var everyone = Client{UserID: -1}

// holdings say how much of something each client has.
type holdings struct {
	mu   sync.Mutex
	held map[Client]int64
}

// take adds to what a client has, unless that has reached most.
func (h *holdings) take(c Client, amount int64, most float64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if float64(h.held[c]) >= most {
		return false
	}
	if h.held == nil {
		h.held = map[Client]int64{}
	}
	h.held[c] += amount
	return true
}

func (h *holdings) give(c Client, amount int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.held[c] -= amount; h.held[c] == 0 {
		delete(h.held, c)
	}
}

// takeOne counts one more for a client and for the server, or returns nil.
func (h *holdings) takeOne(name string, c Client, most, mostInAll float64) (release func()) {
	if h.take(c, 1, most) {
		if h.take(everyone, 1, mostInAll) {
			return func() { h.give(everyone, 1); h.give(c, 1) }
		}
		h.give(c, 1)
	}
	metrics.Limited.WithLabelValues(name).Inc()
	return nil
}

// OpenSocket admits a connection from an address. Call release when it closes.
func (l *Limiter) OpenSocket(address netip.Addr) (release func(), err error) {
	if release = l.sockets.takeOne("sockets", Client{Address: address}.network(), maxAddressSockets*l.factor, maxSockets*l.factor); release == nil {
		return nil, errSockets
	}
	return release, nil
}

// ClaimSocket counts a connection as a person's, once it has said whose it is.
func (l *Limiter) ClaimSocket(userID int64) (release func(), err error) {
	owner := Client{UserID: userID}
	if !l.sockets.take(owner, 1, maxUserSockets*l.factor) {
		metrics.Limited.WithLabelValues("sockets").Inc()
		return nil, errSockets
	}
	return func() { l.sockets.give(owner, 1) }, nil
}

// Subscribe counts a subscription until ctx ends, or refuses it. Calling end first frees its place at once.
func (l *Limiter) Subscribe(ctx context.Context, c Client) (end func(), err error) {
	most := float64(maxUserSubscriptions)
	if c.UserID == 0 {
		most = maxGuestSubscriptions
	}
	release := l.subscriptions.takeOne("subscriptions", c.own(), most*l.factor, maxSubscriptions*l.factor)
	if release == nil {
		return nil, errSubscriptions
	}
	stop := context.AfterFunc(ctx, release)
	return func() {
		if stop() {
			release()
		}
	}, nil
}

// Room is a Capacity that no one client can fill.
type Room struct {
	all                   *Capacity
	userShare, guestShare float64
	shares                holdings
}

// NewRoom lets a person, or the guests at an address, take more only while they have less than their share.
func NewRoom(all *Capacity, userShare, guestShare float64) *Room {
	return &Room{all: all, userShare: userShare, guestShare: guestShare}
}

// Enter takes places for a client, which Leave gives back, or sheds the work.
func (r *Room) Enter(ctx context.Context, c Client, places int64) error {
	share := r.userShare
	if c.UserID == 0 {
		share = r.guestShare
	}
	if !r.shares.take(c.own(), places, share) {
		return r.all.shed()
	}
	err := r.all.Enter(ctx, places)
	if err != nil {
		r.shares.give(c.own(), places)
	}
	return err
}

// Leave gives a client's places back.
func (r *Room) Leave(c Client, places int64) {
	r.all.Leave(places)
	r.shares.give(c.own(), places)
}
