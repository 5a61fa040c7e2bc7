package demo

import (
	"context"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	orders "github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/refundrequest"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/adoption"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/cart"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/flashsale"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/store"
)

const strayName = "小福 Lucky"

func (s *seeder) offerDelivery(manager context.Context, b *branch) error {
	if b.Delivers {
		return nil
	}
	_, err := s.Stores.Update(manager, b.ID, store.UpdateInput{DeliveryFee: new(8 * money.Yuan), FreeDeliveryFrom: new(99 * money.Yuan)})
	return err
}

// address is the caller's first, which is made if they have none.
func (s *seeder) address(buyer context.Context, name string) (*ent.Address, error) {
	saved, err := s.Carts.Addresses(buyer)
	if err != nil {
		return nil, err
	} else if len(saved) > 0 {
		return saved[0], nil
	}
	return s.Carts.SaveAddress(buyer, nil, cart.AddressInput{
		Contact: stored.Contact{Name: name, Phone: "021-5555 0199"}, Region: "上海市 静安区", Detail: "银杏路 36 号 502 室",
	})
}

func (s *seeder) equipCustomer(ctx context.Context) error {
	customer, err := s.as(ctx, "customer")
	if err != nil {
		return err
	}
	if _, err := s.address(customer, "陈晓 Chen Xiao"); err != nil {
		return err
	}
	if own, err := s.Appointments.OwnProfiles(customer); len(own) > 0 || err != nil {
		return err
	}
	today := clock.DateIn(s.now, store.Zone(s.branches[0].Store))
	_, err = s.Appointments.SaveProfile(customer, nil, appointment.ProfileInput{
		Name: "咪咪 Mimi", Species: "CAT", Breed: new("中华田园猫 Domestic Shorthair"), WeightGrams: new(4200), Birthday: new(today.Plus(-800)),
		Notes:        new("怕吹风机。Afraid of the dryer."),
		Vaccinations: []stored.Vaccination{{Name: catShot, GivenOn: today.Plus(-60), ExpiresOn: new(today.Plus(305))}},
	})
	return err
}

// waitingOrder is a regular's paid order in the first store. One with a complaint has been received.
type waitingOrder struct {
	sku                string
	delivered, shipped bool
	request, dispute   string
}

var waitingOrders = []waitingOrder{
	{sku: "KITTEN-MOUSSE-12", delivered: true, shipped: true, request: "有两罐压瘪了。Two tins came dented."},
	{sku: "WAND-FEATHER", delivered: true, shipped: true, request: "猫不喜欢。My cat ignores it."},
	{sku: "CHICKEN-100G", delivered: true, shipped: true, dispute: "包裹一直没有到。The parcel never came."},
	{sku: "CAT-SALMON-5KG", delivered: true},
	{sku: "LITTER-6L", delivered: true},
	{sku: "CHICKEN-100G", delivered: true},
	{sku: "WAND-FEATHER"},
}

func (s *seeder) leaveOrders(ctx context.Context) error {
	for i, sample := range waitingOrders {
		if err := s.leaveOrder(ctx, sample, regulars[i%len(regulars)], new(fmt.Sprint("demo-order-", i))); !s.passes(err) {
			return err
		}
	}
	return nil
}

// receive brings in what a sample is about to take, so that the goods keep their stock.
func (s *seeder) receive(manager context.Context, sku string, units int, key *string) (int64, error) {
	id, err := s.variantID(manager, sku)
	if err == nil {
		_, err = s.Catalog.ReceiveStock(manager, catalog.StockChangeInput{VariantID: id, Quantity: units, Reason: "到货 Delivery", IdempotencyKey: key})
	}
	return id, err
}

func (s *seeder) leaveOrder(ctx context.Context, sample waitingOrder, nickname string, key *string) error {
	manager, err := s.as(ctx, "manager")
	if err != nil {
		return err
	}
	buyer, err := s.as(ctx, nickname)
	if err != nil {
		return err
	}
	id, err := s.receive(manager, sample.sku, 1, key)
	if err != nil {
		return err
	}
	in := order.PlaceInput{Lines: []order.LineInput{{VariantID: &id}}, PayWith: new(payment.MethodWallet), IdempotencyKey: key}
	if sample.delivered {
		to, err := s.address(buyer, nickname)
		if err != nil {
			return err
		}
		in.AddressID = &to.ID
	}
	o, err := s.Orders.Place(buyer, in)
	if err == nil && sample.shipped && o.Status == orders.StatusPaid {
		o, err = s.Orders.Ship(manager, o.ID, stored.Shipment{Carrier: "同城快递 City Express", TrackingNumber: fmt.Sprint("CE", o.ID%1e10)})
	}
	if err != nil {
		return err
	}
	return s.complain(buyer, o, sample)
}

func (s *seeder) complain(buyer context.Context, o *order.Order, sample waitingOrder) error {
	if sample.dispute != "" {
		_, err := s.Disputes.OpenOnOrder(buyer, o.ID, sample.dispute)
		return err
	}
	asked, err := s.Stores.DB.RefundRequest.Query().Where(refundrequest.OrderID(o.ID)).Exist(buyer)
	if err == nil && !asked && sample.request != "" {
		_, err = s.Orders.Request(buyer, o.ID, order.RefundRequestInput{Amount: new(12 * money.Yuan), Reason: sample.request})
	}
	return err
}

func (s *seeder) holdFlashSales(ctx context.Context) error {
	manager, err := s.as(ctx, "manager")
	if err != nil {
		return err
	}
	for _, sale := range []struct {
		sku    string
		price  money.Fen
		starts time.Time
	}{{"CHICKEN-100G", 19_90, s.now}, {"KITTEN-MOUSSE-12", 39_00, s.at(s.branches[0], 2, 20)}} {
		in := flashsale.CreateInput{
			Price: sale.price, Quantity: 50, StartsAt: sale.starts, EndsAt: sale.starts.AddDate(0, 0, 14), IdempotencyKey: new("demo-sale-" + sale.sku),
		}
		if in.VariantID, err = s.receive(manager, sale.sku, in.Quantity, in.IdempotencyKey); err == nil {
			_, err = s.FlashSales.Create(manager, in)
		}
		if !s.passes(err) {
			return err
		}
	}
	return nil
}

func (s *seeder) offerStray(ctx context.Context) error {
	manager, err := s.as(ctx, "manager")
	if err != nil {
		return err
	}
	stray, err := s.Catalog.DB.Pet.Query().Where(pet.StoreID(s.branches[0].ID), pet.Name(strayName)).First(ctx)
	if ent.IsNotFound(err) {
		stray, err = s.Catalog.CreatePet(manager, catalog.PetCreateInput{
			StoreID: s.branches[0].ID, Name: strayName, Species: pet.SpeciesCat, PetDetails: catalog.PetDetails{
				ForAdoption: new(true), Breed: new("中华田园猫 Domestic Shorthair"), Sex: new(pet.SexMale),
				Description: new("在店门口捡到的，已绝育，等一个家。Found on our doorstep, neutered, and waiting for a home."),
			},
		})
	}
	if err != nil {
		return err
	}
	applicant, err := s.as(ctx, regulars[0])
	if err == nil {
		_, err = s.Adoptions.Apply(applicant, adoption.ApplyInput{
			PetID: stray.ID, Message: "家里已封窗，养过猫。Our windows are netted, and we have had cats.",
			Contact: stored.Contact{Name: regulars[0], Phone: "021-5555 0199"},
		})
	}
	return err
}

// fillQueues leaves a chat for the store to answer, and feedback and a report for the admins.
func (s *seeder) fillQueues(ctx context.Context) error {
	regular, err := s.as(ctx, regulars[1])
	if err != nil {
		return err
	}
	desk, err := s.Chats.Start(regular, nil, &s.branches[0].ID)
	if err != nil {
		return err
	}
	if _, err := s.Chats.SendText(regular, desk.ID, "米色猫爬架什么时候到货？When is the cream tower back in stock?", new("demo")); err != nil {
		return err
	}
	if _, err := s.Disputes.SendFeedback(regular, "希望在苏州也开一家店。Please open a store in Suzhou.", new("demo")); err != nil {
		return err
	}
	return s.Moderation.Report(regular, review.SubjectStore, s.branches[2].ID, "电话一直打不通。Nobody answers the phone.")
}
