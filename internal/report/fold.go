package report

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/total"
	"github.com/pet-home/pethome/ent/unfolded"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	foldInterval = 2 * time.Second
	// A round is short enough not to hold up SQLite's one writer.
	foldBatch = 1000
	// whole is the slice that is not split by subject or method.
	whole = "ALL"
)

// Fold adds the postings that are marked as unfolded to the totals, and unmarks them in the same transaction.
func (s *Service) Fold(ctx context.Context) error {
	for {
		if waiting, err := s.DB.Unfolded.Query().Exist(ctx); !waiting {
			return err
		}
		if folded, err := db.Get(ctx, s.DB, foldSome); folded < foldBatch {
			return err
		}
	}
}

func foldSome(ctx context.Context, tx *db.Tx) (int, error) {
	if _, err := tx.LockCounter(ctx, "fold"); err != nil {
		return 0, err
	}
	marks, err := tx.Unfolded.Query().Order(unfolded.ByID()).Limit(foldBatch).All(ctx)
	if err != nil || len(marks) == 0 {
		return 0, err
	}
	markOf := db.Index(marks, func(mark *ent.Unfolded) int64 { return mark.ID })
	ids := slices.Collect(maps.Keys(markOf))
	postings, err := tx.Posting.Query().Where(posting.IDIn(ids...)).Select(posting.FieldKind, posting.FieldAmount, posting.FieldMethod,
		posting.FieldSubject, posting.FieldStoreID, posting.FieldOrderID, posting.FieldLocalDate).All(ctx)
	if err != nil {
		return 0, err
	}
	leads := func(p *ent.Posting) bool { return markOf[p.ID].Leads }
	if err := foldTotals(ctx, tx, postings, leads); err != nil {
		return 0, err
	}
	if err := foldItems(ctx, tx, db.Filter(postings, leads)); err != nil {
		return 0, err
	}
	return tx.Unfolded.Delete().Where(unfolded.IDIn(ids...)).Exec(ctx)
}

type totalKey struct {
	storeID int64
	period  Period
	start   clock.Date
	slice   string
}

func add[K comparable](sums map[K]Takings, key K, more Takings) { sums[key] = sums[key].plus(more) }

func foldTotals(ctx context.Context, tx *db.Tx, postings []*ent.Posting, leads func(*ent.Posting) bool) error {
	days := map[totalKey]Takings{}
	for _, p := range postings {
		moved := Takings{Orders: 1, Gross: p.Amount}
		if p.Kind == posting.KindRefund {
			moved = Takings{Refunds: p.Amount}
		}
		// An order has one posting for each subject, and counts once in the other slices.
		if add(days, totalKey{storeID: p.StoreID, start: p.LocalDate, slice: p.Subject}, moved); !leads(p) {
			moved.Orders = 0
		}
		add(days, totalKey{storeID: p.StoreID, start: p.LocalDate, slice: p.Method}, moved)
		add(days, totalKey{storeID: p.StoreID, start: p.LocalDate, slice: whole}, moved)
	}
	sums := map[totalKey]Takings{}
	for day, moved := range days {
		for _, period := range periods {
			add(sums, totalKey{day.storeID, period, startOf(period, day.start), day.slice}, moved)
			add(sums, totalKey{authz.Platform, period, startOf(period, day.start), day.slice}, moved)
		}
	}
	rows := db.Rows{
		Table: total.Table, Key: []string{total.FieldStoreID, total.FieldPeriod, total.FieldStart, total.FieldSlice},
		Add: []string{total.FieldOrders, total.FieldGross, total.FieldRefunds}, Once: []string{total.FieldID},
	}
	for k, sum := range sums {
		rows.Values = append(rows.Values, []any{k.storeID, k.period, k.start, k.slice, sum.Orders, sum.Gross, sum.Refunds, tx.NewID()})
	}
	return tx.Upsert(ctx, rows)
}
