package limit

import (
	"context"
	"net/netip"
	"time"

	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/origin"
)

// Rule is a bucket that holds Burst tokens, and fills again in the time Per.
type Rule struct {
	Name  string
	Burst float64
	Per   time.Duration
	// Exact rules ask Redis each time. The others are spent in the process, and settled in the background.
	Exact bool
}

// Every operation spends its cost. A signed-in caller spends their own budget and a far larger one for their
// address, so neither guests nor one neighbour can use up what the honest people behind an address need.
var (
	userCost    = &Rule{Name: "user", Burst: 300_000, Per: 15 * time.Second}
	guestCost   = &Rule{Name: "guests", Burst: 1_500_000, Per: 15 * time.Second}
	addressCost = &Rule{Name: "address", Burst: 15_000_000, Per: 15 * time.Second}
)

// leastCost keeps tiny operations from being free.
const leastCost = 100

// Window is a value of the schema's Window.
type Window string

// Each counts by person, or by address for a guest.
var windows = map[Window]*Rule{
	"SIGN_IN":  {Name: "sign_in", Burst: 600, Per: 5 * time.Minute, Exact: true},
	"SIGN_UP":  {Name: "sign_up", Burst: 600, Per: time.Hour},
	"CODES":    {Name: "codes", Burst: 60, Per: time.Hour, Exact: true},
	"POSTS":    {Name: "posts", Burst: 60, Per: 10 * time.Minute},
	"MESSAGES": {Name: "messages", Burst: 200, Per: time.Minute},
	"FILES":    {Name: "files", Burst: 300, Per: 30 * time.Minute},
}

// Accounts are free and texts are not, so the codes of all the accounts at an address count together too.
var addressCodes = &Rule{Name: "address_codes", Burst: 600, Per: time.Hour, Exact: true}

// Each token that is refused has cost a read of the database.
var badTokens = &Rule{Name: "bad_tokens", Burst: 600, Per: time.Minute}

// Client is who spends: a person, or whoever is at an address.
type Client struct {
	UserID  int64
	Address netip.Addr
}

// network is the address, or for IPv6 the /64 that one subscriber is given.
func (c Client) network() Client {
	if c.Address.Is6() {
		c.Address = netip.PrefixFrom(c.Address, 64).Masked().Addr()
	}
	return Client{Address: c.Address}
}

func (c Client) own() Client {
	if c.UserID == 0 {
		return c.network()
	}
	return Client{UserID: c.UserID}
}

// Spend charges an operation's cost, or refuses it.
func (l *Limiter) Spend(ctx context.Context, c Client, cost int) error {
	tokens := float64(max(cost, leastCost))
	if c.UserID == 0 {
		return l.take(ctx, key{guestCost, c.network()}, tokens)
	}
	if err := l.take(ctx, key{userCost, c.own()}, tokens); err != nil || !c.Address.IsValid() {
		return err
	}
	return l.take(ctx, key{addressCost, c.network()}, tokens)
}

// Count takes one of the caller's turns in a window, or refuses.
func (l *Limiter) Count(ctx context.Context, window Window) error {
	rule, c := windows[window], Client{authz.UserID(ctx), origin.Address(ctx)}
	if window == "SIGN_IN" || window == "SIGN_UP" {
		c.UserID = 0 // or each new account would bring a new allowance
	}
	if err := l.take(ctx, key{rule, c.own()}, 1); err != nil || window != "CODES" {
		return err
	}
	return l.take(ctx, key{addressCodes, c.network()}, 1)
}

// NoteBadToken counts a refused token against its address.
func (l *Limiter) NoteBadToken(ctx context.Context, address netip.Addr) {
	_ = l.take(ctx, key{badTokens, Client{Address: address}.network()}, 1) // Doubts reports an empty bucket
}

// Doubts reports that an address has been sending too many bad tokens.
func (l *Limiter) Doubts(address netip.Addr) bool {
	return l.empty(key{badTokens, Client{Address: address}.network()})
}
