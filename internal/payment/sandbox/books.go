package sandbox

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/sandboxentry"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
)

const tradePrefix = "trade/"

// Entry is the money of one trade, as the gateway has it now.
type Entry struct {
	Method payment.Method
	Number string
	Paid   money.Fen
	// Refunded has reached the payer. Refunding is on its way, and Abnormal is stuck at the gateway.
	Refunded, Refunding, Abnormal money.Fen
}

// Books lists every trade, paid or not, oldest first.
func (s *Sandbox) Books(ctx context.Context) ([]Entry, error) {
	rows, err := s.p.DB.SandboxEntry.Query().Where(sandboxentry.NameHasPrefix(tradePrefix)).Order(sandboxentry.ByID()).All(ctx)
	if err != nil {
		return nil, err
	}
	entries, now := make([]Entry, len(rows)), s.p.Clock.Now(ctx)
	for i, row := range rows {
		var t trade
		if err := json.Unmarshal(row.Content, &t); err != nil {
			return nil, err
		}
		entries[i] = Entry{t.Method, t.Number, 0, t.refunded(now, succeeded), t.refunded(now, processing), t.refunded(now, abnormal)}
		if t.paid() {
			entries[i].Paid = t.Amount
		}
	}
	return entries, nil
}

func tradeName(method payment.Method, number string) string {
	return fmt.Sprint(tradePrefix, method, "/", number)
}

// readTrade returns one that does not exist when nothing matches.
func readTrade(ctx context.Context, entries *ent.SandboxEntryClient, where ...predicate.SandboxEntry) (*trade, error) {
	row, err := db.OrNil(entries.Query().Where(where...).Only(ctx))
	if row == nil {
		return &trade{}, err
	}
	t := &trade{id: row.ID}
	return t, json.Unmarshal(row.Content, t)
}

func (s *Sandbox) find(ctx context.Context, method payment.Method, number string) (*trade, error) {
	return readTrade(ctx, s.p.DB.SandboxEntry, sandboxentry.Name(tradeName(method, number)))
}

func (s *Sandbox) findByID(ctx context.Context, id int64) (*trade, error) {
	return readTrade(ctx, s.p.DB.SandboxEntry, sandboxentry.ID(id), sandboxentry.NameHasPrefix(tradePrefix))
}

// change locks a trade, which may not exist yet, and stores what edit makes of it.
func (s *Sandbox) change(ctx context.Context, method payment.Method, number string, edit func(context.Context, *db.Tx, *trade) error) (*trade, error) {
	name := tradeName(method, number)
	return db.Get(ctx, s.p.DB, func(ctx context.Context, tx *db.Tx) (*trade, error) {
		t, err := readTrade(ctx, tx.SandboxEntry, sandboxentry.Name(name), db.ForUpdate)
		if err != nil {
			return nil, err
		}
		stored := t.exists()
		if !stored {
			t.id, t.Method, t.Number = tx.NewID(), method, number
		}
		if err := edit(ctx, tx, t); err != nil || !t.exists() {
			return t, err
		}
		content, err := json.Marshal(t)
		if err != nil {
			return nil, err
		}
		if stored {
			return t, tx.SandboxEntry.Update().Where(sandboxentry.ID(t.id)).SetContent(content).Exec(ctx)
		}
		return t, insert(ctx, tx, t.id, name, content)
	})
}

// lookUp returns nil when there is no such entry.
func lookUp(ctx context.Context, entries *ent.SandboxEntryClient, name string) ([]byte, error) {
	row, err := db.OrNil(entries.Query().Where(sandboxentry.Name(name)).Only(ctx))
	if row == nil {
		return nil, err
	}
	return row.Content, nil
}

func insert(ctx context.Context, tx *db.Tx, id int64, name string, content []byte) error {
	err := tx.SandboxEntry.Create().SetID(id).SetName(name).SetContent(content).Exec(ctx)
	if ent.IsConstraintError(err) {
		return db.ErrLostRace
	}
	return err
}
