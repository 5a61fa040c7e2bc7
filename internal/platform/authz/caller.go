package authz

import (
	"context"
	"slices"
	"sync"

	"github.com/pet-home/pethome/ent/role"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/reads"
)

// Refusals that stop an operation.
var (
	ErrSignedOut = apperr.New(apperr.Unauthenticated, "Sign in, or refresh your token.", "请先登录，或刷新令牌。")
	ErrForbidden = apperr.New(apperr.Forbidden, "You do not have permission to do this.", "你没有执行此操作的权限。")
)

// Caller is the person behind one operation.
type Caller struct {
	UserID, SessionID int64
	// AccessSeq differs whenever the person's roles do.
	AccessSeq int64
	Grants    []Grant
	// Reload, when set, reads the grants from the database. That happens once before anything is
	// refused, so that a role given on another server a moment ago already works here.
	Reload func(ctx context.Context, userID int64) ([]Grant, error)

	mu       sync.Mutex
	reloaded bool
	relied   []right
}

type right struct {
	permission Permission
	storeID    int64
}

type callerKey struct{}

// With makes caller the one behind everything under ctx.
func With(ctx context.Context, caller *Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// AsOperator acts with an admin's rights and no account, for the command line.
func AsOperator(ctx context.Context) context.Context {
	return With(ctx, &Caller{Grants: []Grant{{role.NameAdmin, Platform}}})
}

// From returns the caller, or nil when nobody is signed in. Asking makes the response private.
func From(ctx context.Context) *Caller {
	reads.From(ctx).Caller()
	caller, _ := ctx.Value(callerKey{}).(*Caller)
	return caller
}

// UserID is the caller's id, or zero when nobody is signed in.
func UserID(ctx context.Context) int64 {
	if caller := From(ctx); caller != nil {
		return caller.UserID
	}
	return 0
}

// Is reports that the caller is this person. Nobody is the person without an account, whose id is zero.
func Is(ctx context.Context, userID int64) bool { return userID != 0 && userID == UserID(ctx) }

// Require refuses a caller who lacks the permission in the store.
// A subscription that was let through here ends when the permission is lost.
func Require(ctx context.Context, permission Permission, storeID int64) error {
	c := From(ctx)
	if c == nil {
		return ErrSignedOut
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	wanted := right{permission, storeID}
	if !c.holds(wanted) && c.Reload != nil && !c.reloaded {
		grants, err := c.Reload(ctx, c.UserID)
		if err != nil {
			return err
		}
		c.Grants, c.reloaded = grants, true
	}
	if !c.holds(wanted) {
		return ErrForbidden
	}
	if !slices.Contains(c.relied, wanted) {
		c.relied = append(c.relied, wanted)
	}
	return nil
}

// Reveal returns a record that needs the permission, or nil for a caller who lacks it.
func Reveal[T any](ctx context.Context, record *T, permission Permission, storeID int64) (*T, error) {
	err := Require(ctx, permission, storeID)
	if err == nil {
		return record, nil
	}
	if apperr.Of(err) != nil {
		err = nil
	}
	return nil, err
}

// Holds answers from the cached roles alone, for fields that tell a client what it can offer.
func Holds(ctx context.Context, permission Permission, storeID int64) bool {
	c := From(ctx)
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.holds(right{permission, storeID})
}

// Stores lists the stores where the caller's own role gives the permission.
func Stores(ctx context.Context, permission Permission) (ids []int64) {
	c := From(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, grant := range c.Grants {
		if grant.allows(permission, grant.StoreID) {
			ids = append(ids, grant.StoreID)
		}
	}
	return ids
}

// Regrant gives a running operation new roles, and reports whether it keeps all that it relied on.
func (c *Caller) Regrant(grants []Grant) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Grants = grants
	return !slices.ContainsFunc(c.relied, func(r right) bool { return !c.holds(r) })
}

func (c *Caller) holds(r right) bool {
	allows := func(g Grant) bool { return g.allows(r.permission, r.storeID) }
	return allows(customer) || slices.ContainsFunc(c.Grants, allows)
}
