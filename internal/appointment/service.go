package appointment

import (
	"cmp"
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/service"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/wordfilter"
)

const (
	maxMinutes, maxGapMinutes = 12 * 60, 4 * 60
	defaultGrid, leastGrid    = 30, 5
	defaultDays, maxDays      = 180, 366
	maxRates, maxStaff        = 50, 500
	maxServices               = 500
)

var errNoService = apperr.Missing("service", "服务")

func serviceID(offered *ent.Service) int64 { return offered.ID }

// Offered returns a service that the caller may see, or nil.
func (s *Service) Offered(ctx context.Context, id int64) (*ent.Service, error) {
	offered, err := s.Services.Get(ctx, id)
	if offered == nil || offered.Listed {
		return offered, err
	}
	return authz.Reveal(ctx, offered, authz.CatalogList, offered.StoreID)
}

// ListServices pages one store's services, or everyone's, oldest first.
func (s *Service) ListServices(ctx context.Context, storeID *int64, listing *catalog.Listing, r page.Request) (*page.Page[*ent.Service], error) {
	matches, err := catalog.Filter{StoreID: storeID, Listing: listing}.Predicate(ctx)
	if err != nil {
		return nil, err
	}
	return page.Records(ctx, r, s.DB.Service.Query().Where(matches), page.List[*ent.Service]{
		Records: s.Services, Sort: page.Oldest(serviceID), Lists: s.serviceLists, Owner: input.Or(storeID, cache.Everyone), Filter: []any{storeID, listing},
	})
}

// StaffOf lists who can be booked for a service.
func (s *Service) StaffOf(ctx context.Context, offered *ent.Service) ([]int64, error) {
	p, err := s.plan(ctx, offered.StoreID)
	return p.staffFor(offered), err
}

// ServiceDetails are the fields that a new service can do without.
type ServiceDetails struct {
	Description *string       `json:"description,omitzero"`
	GapMinutes  *int          `json:"gapMinutes,omitzero"`
	GridMinutes *int          `json:"gridMinutes,omitzero"`
	DaysAhead   *int          `json:"daysAhead,omitzero"`
	Rates       []stored.Rate `json:"rates,omitzero"`
	StaffIDs    []int64       `json:"staffIds,omitzero"`
	Vaccination *string       `json:"vaccination,omitzero"`
	Listed      *bool         `json:"listed,omitzero"`
}

// ServiceCreateInput describes a new service.
type ServiceCreateInput struct {
	StoreID int64
	Name    string
	Price   money.Fen
	Minutes int
	ServiceDetails
}

// ServiceUpdateInput changes the fields that are given. Bookings keep their price and length.
type ServiceUpdateInput struct {
	Name    *string    `json:"name,omitzero"`
	Price   *money.Fen `json:"priceFen,omitzero"`
	Minutes *int       `json:"minutes,omitzero"`
	ServiceDetails
	KeepBookings *bool `json:"keepBookings,omitzero"`
}

func (s *Service) vet(ctx context.Context, storeID int64, in *ServiceUpdateInput) error {
	var check input.Check
	check.Add(authz.Require(ctx, authz.ServiceEdit, storeID))
	check.Name("name", in.Name, input.MaxName)
	check.Prose("description", in.Description, input.MaxDescription)
	check.Price("price", in.Price)
	check.Between("minutes", in.Minutes, 1, maxMinutes)
	check.Between("gapMinutes", in.GapMinutes, 0, maxGapMinutes)
	check.Between("gridMinutes", in.GridMinutes, leastGrid, maxMinutes)
	check.Between("daysAhead", in.DaysAhead, 0, maxDays)
	check.Line("vaccination", in.Vaccination, input.MaxName)
	check.Count("staffIds", len(in.StaffIDs), 0, maxStaff)
	check.Count("rates", len(in.Rates), 0, maxRates)
	var earlier []stored.Rate
	input.Each(&check, "rates", in.Rates, func(check *input.Check, rate *stored.Rate) {
		check.That(rate.Species != nil || rate.UpToGrams != nil, "species", "Give a species, a weight or both.", "请填写种类或体重。")
		check.Between("upToGrams", rate.UpToGrams, 1, maxGrams)
		check.Price("price", &rate.Price)
		check.Between("minutes", &rate.Minutes, 1, maxMinutes)
		same := func(other stored.Rate) bool { return closestFirst(other, *rate) == 0 }
		check.That(!slices.ContainsFunc(earlier, same), "upToGrams", "An earlier rate is for the same animals.", "与前面的定价重复。")
		earlier = append(earlier, *rate)
	})
	slices.SortFunc(in.Rates, closestFirst)
	return s.words.Vet(ctx, &check, review.SubjectProduct,
		wordfilter.Field(in.Name, "name"), wordfilter.Field(in.Description, "description"), wordfilter.Field(in.Vaccination, "vaccination"))
}

// closestFirst puts a species' own rates before those for any, and lighter animals before heavier.
func closestFirst(a, b stored.Rate) int {
	return cmp.Or(cmp.Compare(input.Or(b.Species, ""), input.Or(a.Species, "")), cmp.Compare(input.Or(a.UpToGrams, maxGrams+1), input.Or(b.UpToGrams, maxGrams+1)))
}

// CreateService adds one, for the store's managers.
func (s *Service) CreateService(ctx context.Context, in ServiceCreateInput) (created *ent.Service, err error) {
	description := ServiceUpdateInput{Name: &in.Name, Price: &in.Price, Minutes: &in.Minutes, ServiceDetails: in.ServiceDetails}
	if err := s.vet(ctx, in.StoreID, &description); err != nil {
		return nil, err
	}
	err = s.editPlan(ctx, in.StoreID, false, func(ctx context.Context, tx *db.Tx) error {
		if count, err := tx.Service.Query().Where(service.StoreID(in.StoreID), service.Deleted(false)).Count(ctx); err != nil || count >= maxServices {
			return cmp.Or[error](err, apperr.New(apperr.InvalidState, "A store has at most %d services.", "每家门店最多有 %d 项服务。", maxServices))
		}
		blank, err := tx.Service.Create().SetID(tx.NewID()).SetStoreID(in.StoreID).SetFoldedName("").
			SetGridMinutes(defaultGrid).SetDaysAhead(defaultDays).SetListed(true).Save(ctx)
		if err == nil {
			created, err = s.describe(ctx, tx, "serviceCreate", blank, description)
		}
		return err
	})
	return created, err
}

// UpdateService edits one, for the store's managers.
func (s *Service) UpdateService(ctx context.Context, id int64, in ServiceUpdateInput) (updated *ent.Service, err error) {
	err = s.editService(ctx, id, &in, func(ctx context.Context, tx *db.Tx, offered *ent.Service) error {
		updated, err = s.describe(ctx, tx, "serviceUpdate", offered, in)
		return err
	})
	return updated, err
}

// DeleteService hides one for good. Its bookings keep its name.
func (s *Service) DeleteService(ctx context.Context, id int64, keepBookings *bool) error {
	return s.editService(ctx, id, &ServiceUpdateInput{KeepBookings: keepBookings}, func(ctx context.Context, tx *db.Tx, offered *ent.Service) error {
		s.servicesChanged(tx, offered.StoreID, id)
		return cmp.Or(offered.Update().SetDeleted(true).SetListed(false).Exec(ctx), audit.Record(ctx, tx, "serviceDelete", offered.StoreID, id, nil))
	})
}

func (s *Service) editService(ctx context.Context, id int64, in *ServiceUpdateInput, change func(context.Context, *db.Tx, *ent.Service) error) error {
	seen, err := s.Offered(ctx, id)
	if seen == nil {
		return cmp.Or[error](err, errNoService.At("id"))
	}
	if err := s.vet(ctx, seen.StoreID, in); err != nil {
		return err
	}
	return s.editPlan(ctx, seen.StoreID, input.Or(in.KeepBookings, false), func(ctx context.Context, tx *db.Tx) error {
		offered, err := tx.Service.Get(ctx, id)
		if err != nil || offered.Deleted {
			return cmp.Or[error](err, errNoService.At("id"))
		}
		return change(ctx, tx, offered)
	})
}

func (s *Service) describe(ctx context.Context, tx *db.Tx, action string, offered *ent.Service, in ServiceUpdateInput) (*ent.Service, error) {
	update := offered.Update().SetNillableName(in.Name).SetNillableFoldedName(input.Folded(in.Name)).SetNillableDescription(in.Description).
		SetNillablePrice(in.Price).SetNillableMinutes(in.Minutes).SetNillableGapMinutes(in.GapMinutes).SetNillableGridMinutes(in.GridMinutes).
		SetNillableDaysAhead(in.DaysAhead).SetNillableVaccination(in.Vaccination).SetNillableListed(in.Listed)
	if in.Rates != nil {
		update.SetRates(in.Rates)
	}
	if in.StaffIDs != nil {
		staffIDs := slices.Compact(slices.Sorted(slices.Values(in.StaffIDs)))
		if err := employed(ctx, tx, offered.StoreID, staffIDs...); err != nil {
			return nil, apperr.At(err, "staffIds")
		}
		update.SetStaffIds(staffIDs)
	}
	s.servicesChanged(tx, offered.StoreID, offered.ID)
	if err := audit.Record(ctx, tx, action, offered.StoreID, offered.ID, in); err != nil {
		return nil, err
	}
	return update.Save(ctx)
}

func (s *Service) servicesChanged(tx *db.Tx, storeID int64, ids ...int64) {
	s.Services.Changed(tx, ids...)
	s.serviceLists.Changed(tx, cache.Everyone, storeID)
}

func (s *Service) delistAll(ctx context.Context, tx *db.Tx, storeID int64) error {
	ids, err := tx.Service.Query().Where(service.StoreID(storeID)).IDs(ctx)
	s.servicesChanged(tx, storeID, ids...)
	return cmp.Or(err, tx.Service.Update().Where(service.StoreID(storeID)).SetListed(false).Exec(ctx))
}
