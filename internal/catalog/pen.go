package catalog

import (
	"context"
	"maps"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
)

// Pen holds locked pets, as a Shelf holds goods.
type Pen struct {
	service *Service
	tx      *db.Tx
	pets    map[int64]*ent.Pet
	marked  []*ent.Pet
}

// LockPen locks these pets, deleted ones included.
func (s *Service) LockPen(ctx context.Context, tx *db.Tx, ids []int64) (*Pen, error) {
	rows, err := tx.Pet.Query().Where(pet.IDIn(ids...), db.ForUpdate).All(ctx)
	return &Pen{service: s, tx: tx, pets: db.Index(rows, petID)}, err
}

// ViewPen reads the same pets without locks. That pen is only for asking what is for sale.
func (s *Service) ViewPen(ctx context.Context, ids []int64) (*Pen, error) {
	pets, err := s.loadPets(ctx, ids)
	return &Pen{service: s, pets: pets}, err
}

// StoreIDs names the stores that the pets belong to.
func (pen *Pen) StoreIDs() []int64 {
	return db.Map(slices.Collect(maps.Values(pen.pets)), func(p *ent.Pet) int64 { return p.StoreID })
}

// ForAdoption reports that the pet costs nothing, and goes to the applicant whom its store approves.
func ForAdoption(p *ent.Pet) bool { return p.Price == 0 }

// Available reports whether the pet can be ordered, or applied for.
func Available(p *ent.Pet) bool { return p.Listed && p.Status == pet.StatusAvailable }

// ForSale returns a pet that can be ordered.
func (pen *Pen) ForSale(id int64) (*ent.Pet, error) {
	p := pen.pets[id]
	if p == nil || !p.Listed {
		return nil, ErrNoPet.At("petId")
	}
	if !Available(p) {
		return nil, apperr.New(apperr.OutOfStock, "%s has been taken.", "%s 已被预订或售出。", p.Name).At("petId")
	}
	return p, nil
}

// Mark sets a pet's status in memory.
func (pen *Pen) Mark(id int64, status pet.Status) {
	pen.pets[id].Status = status
	pen.marked = append(pen.marked, pen.pets[id])
}

// TakeBack records that a pet has come back. It stays delisted until its store has looked it over.
func (pen *Pen) TakeBack(id int64) {
	pen.pets[id].Listed = false
	pen.Mark(id, pet.StatusAvailable)
}

// Save writes the new statuses.
func (pen *Pen) Save(ctx context.Context) error {
	type standing struct {
		status pet.Status
		listed bool
	}
	for now, pets := range db.Group(pen.marked, func(p *ent.Pet) standing { return standing{p.Status, p.Listed} }) {
		if err := pen.tx.Pet.Update().Where(pet.IDIn(db.Map(pets, petID)...)).SetStatus(now.status).SetListed(now.listed).Exec(ctx); err != nil {
			return err
		}
	}
	for _, p := range pen.marked {
		pen.service.petsChanged(pen.tx, p.StoreID, p.ID)
	}
	return nil
}
