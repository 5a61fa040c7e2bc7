// Package idempotency makes a repeated mutation return its first result.
package idempotency

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/idempotencykey"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	lifetime  = 7 * 24 * time.Hour
	maxLength = 255
	field     = "idempotencyKey"
)

type digest = [sha256.Size]byte

// Key is one caller's key for one mutation, bound to its input. A nil Key remembers nothing.
type Key struct {
	userID       int64
	scope, input digest
}

// New binds the caller's key, if they gave one, to everything else that they sent.
func New(ctx context.Context, mutation string, key *string, input ...any) (*Key, error) {
	if key == nil {
		return nil, nil
	}
	if *key == "" || len(*key) > maxLength {
		return nil, apperr.Invalid(field, "A key is 1 to %d bytes long.", "幂等键的长度须为 1 至 %d 字节。", maxLength)
	}
	userID := authz.UserID(ctx)
	encoded, err := json.Marshal(input)
	return &Key{userID, sha256.Sum256(fmt.Appendf(nil, "%d %s %s", userID, mutation, *key)), sha256.Sum256(encoded)}, err
}

// Once runs effect and returns the id of its result, or returns the id from the first time.
// Call it before taking any lock: it locks the caller, so that a concurrent repeat waits.
func (k *Key) Once(ctx context.Context, tx *db.Tx, effect func() (int64, error)) (int64, error) {
	if k == nil {
		return effect()
	}
	if err := LockCaller(ctx, tx, k.userID); err != nil {
		return 0, err
	}
	book, err := Open(ctx, tx, k)
	if err != nil {
		return 0, err
	}
	result, err := book.Recall(k)
	if result != 0 || err != nil {
		return result, err
	}
	if result, err = effect(); err != nil {
		return 0, err
	}
	book.Remember(k, result)
	return result, book.Save(ctx)
}

// Result is what a key's mutation made, and when.
type Result struct {
	ID int64
	At time.Time
}

// First reads the key's first result, which is zero when the key is new. It takes no lock, so it lets a
// repeat past a check whose answer has changed since, and is no substitute for Once.
func (k *Key) First(ctx context.Context, d *db.DB, now time.Time) (Result, error) {
	if k == nil {
		return Result{}, nil
	}
	row, err := db.OrNil(d.IdempotencyKey.Query().Where(idempotencykey.Scope(k.scope[:]), idempotencykey.CreatedAtGTE(now.Add(-lifetime))).Only(ctx))
	if row == nil {
		return Result{}, err
	}
	id, err := k.resultIn(row)
	return Result{id, row.CreatedAt}, err
}

// Repeated answers a repeat whose subject has been deleted since, and gives anyone else the refusal.
// The read function returns the first result, and whether the caller may still see it.
func Repeated[T any](ctx context.Context, k *Key, d *db.DB, now time.Time, refusal error, read func(id int64) (*T, bool, error)) (*T, error) {
	first, err := k.First(ctx, d, now)
	if err != nil || first.ID == 0 {
		return nil, cmp.Or(err, refusal)
	}
	result, allowed, err := read(first.ID)
	if err != nil || !allowed {
		return nil, cmp.Or(err, refusal)
	}
	return result, nil
}

// LockCallers makes these people's other keyed mutations wait for tx. It returns those who closed their
// account while their request was on its way.
func LockCallers(ctx context.Context, tx *db.Tx, userIDs ...int64) (closed []int64, err error) {
	if len(userIDs) == 0 {
		return nil, nil
	}
	people, err := tx.User.Query().Where(user.IDIn(userIDs...), db.ForUpdate).Select(user.FieldClosed).All(ctx)
	for _, person := range people {
		if person.Closed {
			closed = append(closed, person.ID)
		}
	}
	return closed, err
}

// LockCaller is LockCallers for one person, and refuses them if they have closed their account.
func LockCaller(ctx context.Context, tx *db.Tx, userID int64) error {
	closed, err := LockCallers(ctx, tx, userID)
	if len(closed) > 0 {
		return authz.ErrSignedOut
	}
	return err
}

// Book holds the results of a batch of keys.
type Book struct {
	tx    *db.Tx
	known map[digest]*ent.IdempotencyKey
	added []*ent.IdempotencyKeyCreate
}

// Open reads the keys' earlier results. The transaction must have locked their callers.
func Open(ctx context.Context, tx *db.Tx, keys ...*Key) (*Book, error) {
	book := &Book{tx: tx, known: map[digest]*ent.IdempotencyKey{}}
	var scopes [][]byte
	for _, k := range keys {
		if k != nil {
			scopes = append(scopes, k.scope[:])
		}
	}
	if scopes == nil {
		return book, nil
	}
	rows, err := tx.IdempotencyKey.Query().Where(idempotencykey.ScopeIn(scopes...)).All(ctx)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if tx.Now().Sub(row.CreatedAt) <= lifetime {
			book.known[digest(row.Scope)] = row
		} else if _, err := tx.IdempotencyKey.Delete().Where(idempotencykey.ID(row.ID)).Exec(ctx); err != nil {
			return nil, err
		}
	}
	return book, nil
}

// Recall returns the key's first result, or zero when it is new.
func (b *Book) Recall(k *Key) (int64, error) {
	if k == nil || b.known[k.scope] == nil {
		return 0, nil
	}
	return k.resultIn(b.known[k.scope])
}

func (k *Key) resultIn(first *ent.IdempotencyKey) (int64, error) {
	if digest(first.Input) != k.input {
		return 0, apperr.New(apperr.KeyReused, "This key was already used with other input.", "该幂等键已用于不同的输入。").At(field)
	}
	return first.ResultID, nil
}

// Remember notes a result, which a repeat later in the same batch already gets.
func (b *Book) Remember(k *Key, result int64) {
	if k == nil {
		return
	}
	b.known[k.scope] = &ent.IdempotencyKey{Input: k.input[:], ResultID: result}
	b.added = append(b.added, b.tx.IdempotencyKey.Create().SetID(b.tx.NewID()).
		SetScope(k.scope[:]).SetInput(k.input[:]).SetResultID(result).SetCreatedAt(b.tx.Now()))
}

// Save writes what was remembered, to commit with its effects.
func (b *Book) Save(ctx context.Context) error {
	_, err := db.Insert(ctx, b.tx.IdempotencyKey.CreateBulk, b.added)
	return err
}

// Do runs effect once for the key, in a transaction of its own, and returns the id of its result.
func (k *Key) Do(ctx context.Context, d *db.DB, effect func(context.Context, *db.Tx) (int64, error)) (int64, error) {
	return db.Get(ctx, d, func(ctx context.Context, tx *db.Tx) (int64, error) {
		return k.Once(ctx, tx, func() (int64, error) { return effect(ctx, tx) })
	})
}

// Prune deletes the keys that have outlived their week. Ids follow time, so those are at the start of the table.
func Prune(ctx context.Context, d *db.DB, now time.Time) error {
	for {
		oldest, err := d.IdempotencyKey.Query().Order(idempotencykey.ByID()).Limit(db.PruneChunk).Select(idempotencykey.FieldCreatedAt).All(ctx)
		old := db.Filter(oldest, func(row *ent.IdempotencyKey) bool { return now.Sub(row.CreatedAt) > lifetime })
		if err != nil || len(old) == 0 {
			return err
		}
		err = d.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
			_, err := tx.IdempotencyKey.Delete().Where(idempotencykey.IDIn(db.Map(old, func(row *ent.IdempotencyKey) int64 { return row.ID })...)).Exec(ctx)
			return err
		})
		if err != nil {
			return err
		}
	}
}
