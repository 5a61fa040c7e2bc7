package catalog

import (
	"context"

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

// Available reports whether the pet can be ordered.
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

// Save writes the new statuses.
func (pen *Pen) Save(ctx context.Context) error {
	for status, pets := range db.Group(pen.marked, func(p *ent.Pet) pet.Status { return p.Status }) {
		if err := pen.tx.Pet.Update().Where(pet.IDIn(db.Map(pets, petID)...)).SetStatus(status).Exec(ctx); err != nil {
			return err
		}
	}
	for _, p := range pen.marked {
		pen.service.petsChanged(pen.tx, p.StoreID, p.ID)
	}
	return nil
}
