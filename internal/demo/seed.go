package demo

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/schema/stored"
	stores "github.com/pet-home/pethome/ent/store"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/store"
)

func (s *seeder) seed(ctx context.Context) error {
	for _, nickname := range Accounts {
		if _, err := s.person(ctx, nickname); err != nil {
			return err
		}
	}
	admin, err := s.as(ctx, "admin")
	if err != nil {
		return err
	}
	for _, name := range categories {
		if _, err := s.Catalog.CreateCategory(admin, catalog.CategoryInput{Name: name}); !done(err) {
			return err
		}
	}
	for _, sample := range samples {
		if err := s.openStore(admin, sample); err != nil {
			return err
		}
	}
	return s.talk(admin)
}

// done also accepts what an earlier, interrupted start had made.
func done(err error) bool {
	return err == nil || apperr.Is(err, apperr.AlreadyExists) || apperr.Is(err, apperr.KeyReused)
}

func (s *seeder) openStore(admin context.Context, sample sampleStore) error {
	manager, err := s.as(admin, sample.manager)
	if err != nil {
		return err
	}
	row, err := s.Stores.DB.Store.Query().Where(stores.Name(sample.name)).First(admin)
	if ent.IsNotFound(err) {
		row, err = s.Stores.Create(admin, store.CreateInput{Name: sample.name, ManagerID: authz.UserID(manager), Details: store.Details{
			Address: &sample.address, Phone: &sample.phone,
			OpeningHours: everyDay("09:00", "21:00"),
		}})
	}
	if err != nil {
		return err
	}
	for _, nickname := range sample.staff {
		id, err := s.person(admin, nickname)
		if err == nil {
			_, err = s.Stores.AddStaff(manager, row.ID, id)
		}
		if !done(err) {
			return err
		}
	}
	if err := s.addGoods(manager, row, sample.goods); err != nil {
		return err
	}
	return s.addPets(manager, row, sample.pets)
}

func (s *seeder) addGoods(manager context.Context, home *ent.Store, goods []sampleProduct) error {
	all, err := s.Catalog.Categories(manager)
	if err != nil {
		return err
	}
	for _, p := range goods {
		category := all[slices.IndexFunc(all, func(c *ent.Category) bool { return c.Name == p.category })]
		_, err := s.Catalog.CreateProduct(manager, catalog.ProductCreateInput{
			StoreID: home.ID, Name: p.name, ProductDetails: catalog.ProductDetails{Description: &p.description, CategoryID: &category.ID},
			Variants: db.Map(p.variants, func(v sampleVariant) catalog.VariantInput {
				return catalog.VariantInput{Sku: v.sku, Name: &v.name, Price: v.price, Stock: v.stock}
			}),
		})
		if !done(err) {
			return err
		}
	}
	return nil
}

func (s *seeder) addPets(manager context.Context, home *ent.Store, pets []samplePet) error {
	weeksAgo := func(weeks int) clock.Date {
		return clock.DateIn(s.Catalog.Clock.Now(manager).AddDate(0, 0, -7*weeks), store.Zone(home))
	}
	added, err := s.Catalog.DB.Pet.Query().Where(pet.StoreID(home.ID)).Count(manager)
	for i := added; i < len(pets) && err == nil; i++ {
		p := pets[i]
		details := catalog.PetDetails{Description: &p.description, Breed: &p.breed, Sex: &p.sex, Birthday: new(weeksAgo(p.weeksOld))}
		if p.vaccine != "" {
			details.Vaccinations = []stored.Vaccination{{Name: p.vaccine, GivenOn: weeksAgo(3), ExpiresOn: new(weeksAgo(-49))}}
		}
		_, err = s.Catalog.CreatePet(manager, catalog.PetCreateInput{StoreID: home.ID, Name: p.name, Species: p.species, Price: p.price, PetDetails: details})
	}
	return err
}

// firstPurchase funds the customer, and gives the order lists something to show.
func (s *seeder) firstPurchase(ctx context.Context) error {
	if s.used {
		return nil // Every version has made it.
	}
	admin, err := s.as(ctx, "admin")
	if err != nil {
		return err
	}
	customer, err := s.as(admin, "customer")
	if err != nil {
		return err
	}
	if err := s.Wallets.Adjust(admin, authz.UserID(customer), 50_000*money.Yuan, "演示余额 Demo balance", "demo"); err != nil {
		return err
	}
	litter, err := s.variantID(admin, "LITTER-6L")
	if err != nil {
		return err
	}
	_, err = s.Orders.Place(customer, order.PlaceInput{
		Lines: []order.LineInput{{VariantID: &litter, Quantity: new(2)}}, PayWith: new(payment.MethodWallet), IdempotencyKey: new("demo"),
	})
	return err
}
