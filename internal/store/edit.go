package store

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/ent/role"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/wordfilter"
)

const (
	defaultZone     = "Asia/Shanghai"
	maxAddress      = 200
	maxStretches    = 7 * 6
	maxPickupDays   = 90
	highestUnitsCap = 1_000_000
)

// Details are the fields that both a new and an existing store can be given.
type Details struct {
	Address      *string        `json:"address,omitzero"`
	Phone        *string        `json:"phone,omitzero"`
	TimeZone     *string        `json:"timeZone,omitzero"`
	OpeningHours []stored.Hours `json:"openingHours,omitzero"`
}

// CreateInput describes a new store.
type CreateInput struct {
	Name      string `json:"name"`
	ManagerID int64  `json:"managerId,string"`
	Details
}

// UpdateInput changes the fields that are given.
type UpdateInput struct {
	Name             *string    `json:"name,omitzero"`
	MaxUnitsPerOrder *int       `json:"maxUnitsPerOrder,omitzero"`
	KeepBookings     *bool      `json:"keepBookings,omitzero"`
	Delivers         *bool      `json:"delivers,omitzero"`
	DeliveryFee      *money.Fen `json:"deliveryFeeFen,omitzero"`
	FreeDeliveryFrom *money.Fen `json:"freeDeliveryFromFen,omitzero"`
	PickupDays       *int       `json:"pickupDays,omitzero"`
	Details
}

func (s *Service) vet(ctx context.Context, check *input.Check, name *string, d *Details) error {
	check.Name("name", name, input.MaxName)
	check.Line("address", d.Address, maxAddress)
	check.Phone("phone", d.Phone)
	check.Line("timeZone", d.TimeZone, input.MaxName)
	_, known := clock.Zone(input.Or(d.TimeZone, defaultZone))
	check.That(known, "timeZone", "Name a time zone, such as Asia/Shanghai.", "请填写时区名称，例如 Asia/Shanghai。")
	CheckWeek(check, "openingHours", d.OpeningHours)
	return s.words.Vet(ctx, check, review.SubjectStore, wordfilter.Field(name, "name"), wordfilter.Field(d.Address, "address"))
}

var timeOfDay = regexp.MustCompile(`^(([01]\d|2[0-3]):[0-5]\d|24:00)$`)

// CheckWeek wants stretches that run forwards and do not overlap.
func CheckWeek(check *input.Check, field string, week []stored.Hours) {
	check.Count(field, len(week), 0, maxStretches)
	var earlier []stored.Hours
	input.Each(check, field, week, func(check *input.Check, h *stored.Hours) {
		const english, chinese = "Write the time as HH:MM, such as 09:00.", "请按 HH:MM 填写时间，例如 09:00。"
		check.That(timeOfDay.MatchString(h.From), "from", english, chinese)
		check.That(timeOfDay.MatchString(h.To), "to", english, chinese)
		check.That(h.From < h.To, "to", "This must be after the start. Split a night at 24:00.", "结束须晚于开始；跨夜请在 24:00 处分开。")
		overlaps := func(other stored.Hours) bool {
			return other.Weekday == h.Weekday && other.From < h.To && h.From < other.To
		}
		check.That(!slices.ContainsFunc(earlier, overlaps), "from", "This overlaps other hours of that day.", "与当天的其他时段重叠。")
		earlier = append(earlier, *h)
	})
}

// Create opens a store under its first manager.
func (s *Service) Create(ctx context.Context, in CreateInput) (*ent.Store, error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.StoreManage, authz.Platform))
	if err := s.vet(ctx, &check, &in.Name, &in.Details); err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Store, error) {
		if _, err := account.Lock(ctx, tx, in.ManagerID); err != nil {
			return nil, apperr.At(err, "managerId")
		}
		row, err := tx.Store.Create().SetID(tx.NewID()).SetName(in.Name).SetFoldedName(input.Fold(in.Name)).
			SetNillableAddress(in.Address).SetNillablePhone(in.Phone).SetTimeZone(input.Or(in.TimeZone, defaultZone)).
			SetOpeningHours(in.OpeningHours).SetCreatedAt(tx.Now()).Save(ctx)
		if err != nil {
			return nil, err
		}
		if err := s.accounts.SetRole(ctx, tx, in.ManagerID, row.ID, role.NameManager); err != nil {
			return nil, err
		}
		s.changed(tx, row.ID)
		return row, audit.Record(ctx, tx, "storeCreate", row.ID, row.ID, in)
	})
}

// Update edits a store, for its managers.
func (s *Service) Update(ctx context.Context, id int64, in UpdateInput) (*ent.Store, error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.StoreEdit, id))
	check.Between("maxUnitsPerOrder", in.MaxUnitsPerOrder, 0, highestUnitsCap)
	check.Fee("deliveryFee", in.DeliveryFee)
	check.Fee("freeDeliveryFrom", in.FreeDeliveryFrom)
	check.Between("pickupDays", in.PickupDays, 1, maxPickupDays)
	if in.Delivers == nil && in.DeliveryFee != nil {
		in.Delivers = new(true)
	}
	if err := s.vet(ctx, &check, in.Name, &in.Details); err != nil {
		return nil, err
	}
	return s.edit(ctx, "storeUpdate", id, in, func(_ context.Context, tx *db.Tx, update *ent.StoreUpdateOne) error {
		if in.OpeningHours != nil || in.TimeZone != nil {
			tx.BeforeCommit(func(ctx context.Context) error { return s.OnReplan(ctx, tx, id, input.Or(in.KeepBookings, false)) })
		}
		update.SetNillableName(in.Name).SetNillableFoldedName(input.Folded(in.Name)).SetNillableAddress(in.Address).
			SetNillablePhone(in.Phone).SetNillableTimeZone(in.TimeZone).SetNillableMaxUnitsPerOrder(in.MaxUnitsPerOrder).
			SetNillableDelivers(in.Delivers).SetNillableDeliveryFee(in.DeliveryFee).SetNillableFreeDeliveryFrom(in.FreeDeliveryFrom).
			SetNillablePickupDays(in.PickupDays)
		if in.OpeningHours != nil {
			update.SetOpeningHours(in.OpeningHours)
		}
		return nil
	})
}

// OnClose lets a higher package wind up its part of a closing store, or refuse.
// Packages are asked from the lowest up.
func (s *Service) OnClose(windUp func(ctx context.Context, tx *db.Tx, storeID int64) error) {
	s.onClose = append(s.onClose, windUp)
}

// Close ends a store's trade for good. Its records stay readable.
func (s *Service) Close(ctx context.Context, id int64) (*ent.Store, error) {
	if err := authz.Require(ctx, authz.StoreManage, authz.Platform); err != nil {
		return nil, err
	}
	return s.edit(ctx, "storeClose", id, nil, func(ctx context.Context, tx *db.Tx, update *ent.StoreUpdateOne) error {
		update.SetClosed(true)
		for _, windUp := range s.onClose {
			if err := windUp(ctx, tx, id); err != nil {
				return apperr.At(err, "id")
			}
		}
		return nil
	})
}

func (s *Service) edit(ctx context.Context, action string, id int64, detail any, change func(context.Context, *db.Tx, *ent.StoreUpdateOne) error) (*ent.Store, error) {
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Store, error) {
		row, err := LockOpen(ctx, tx, id)
		if err != nil {
			return nil, apperr.At(err, "id")
		}
		update := row.Update()
		if err := change(ctx, tx, update); err != nil {
			return nil, err
		}
		if row, err = update.Save(ctx); err != nil {
			return nil, err
		}
		s.changed(tx, id)
		return row, audit.Record(ctx, tx, action, id, id, detail)
	})
}

// StillOpen refuses to close a store over these unfinished things, if there are any, and names the first ten.
func StillOpen(what apperr.Phrase, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	named := strings.Join(db.Map(ids[:min(len(ids), 10)], func(id int64) string { return strconv.FormatInt(id, 10) }), ", ")
	return apperr.New(apperr.InvalidState, "This store has open %s (%d), starting with %s.", "该门店还有未完成的%s（%d 个），最早的是 %s。", what, len(ids), named)
}
