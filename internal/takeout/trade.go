package takeout

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/adoption"
	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/ent/flashbuyer"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/ent/refundrequest"
	"github.com/pet-home/pethome/ent/schema/stored"
	payments "github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/wallet"
)

func (s *Service) trade(ctx context.Context, me int64) []section {
	ofOwnOrder := db.Among(orderline.FieldOrderID, order.Table, order.FieldID, order.BuyerID(me))
	return []section{
		named("orders", rows(s.DB.Order.Query().Where(order.BuyerID(me)), func(r *ent.Order) (int64, record) {
			return r.ID, record{
				"storeId": id(r.StoreID), "status": r.Status, "total": r.Total.String(), "refunded": r.Refunded.String(), "note": r.Note,
				"fulfilment": r.Fulfilment, "contact": r.Contact, "address": r.Address, "shipment": r.Shipment,
				"events": db.Map(r.Events, event), "createdAt": r.CreatedAt, "paidAt": r.PaidAt,
			}
		})),
		named("orderLines", rows(s.DB.OrderLine.Query().Where(ofOwnOrder), func(r *ent.OrderLine) (int64, record) {
			return r.ID, record{
				"orderId": id(r.OrderID), "kind": r.Kind, "name": r.Name, "variantName": r.VariantName, "sku": r.Sku,
				"unitPrice": r.UnitPrice.String(), "quantity": r.Quantity, "refunded": r.Refunded.String(),
			}
		})),
		named("refundRequests", rows(s.DB.RefundRequest.Query().Where(db.Among(refundrequest.FieldOrderID, order.Table, order.FieldID, order.BuyerID(me))),
			func(r *ent.RefundRequest) (int64, record) {
				return r.ID, record{
					"orderId": id(r.OrderID), "amount": r.Amount.String(), "reason": r.Reason, "pictures": s.links(ctx, r.Pictures),
					"status": r.Status, "answer": r.Answer, "createdAt": r.CreatedAt,
				}
			})),
		named("bookings", rows(s.DB.Appointment.Query().Where(appointment.CustomerID(me)), func(r *ent.Appointment) (int64, record) {
			return r.ID, record{
				"orderId": id(r.OrderID), "storeId": id(r.StoreID), "service": r.ServiceName, "petProfileId": id(r.PetProfileID),
				"status": r.Status, "startsAt": r.StartsAt, "endsAt": r.EndsAt,
			}
		})),
		named("adoptions", rows(s.DB.Adoption.Query().Where(adoption.ApplicantID(me)), func(r *ent.Adoption) (int64, record) {
			return r.ID, record{
				"storeId": id(r.StoreID), "petName": r.PetName, "message": r.Message, "contact": r.Contact, "status": r.Status,
				"answer": r.Answer, "orderId": id(r.OrderID), "createdAt": r.CreatedAt,
			}
		})),
		named("flashPurchases", rows(s.DB.FlashBuyer.Query().Where(flashbuyer.UserID(me)), func(r *ent.FlashBuyer) (int64, record) {
			return r.ID, record{"saleId": id(r.SaleID)}
		})),
	}
}

func event(e stored.Event) record {
	described := record{"kind": e.Kind, "text": e.Text, "at": e.At}
	if e.Amount != nil {
		described["amount"] = e.Amount.String()
	}
	return described
}

func (s *Service) money(me int64) []section {
	var paid, returned []list
	for _, own := range payments.PaidBy(me) {
		paid = append(paid, rows(s.DB.Payment.Query().Where(own), func(r *ent.Payment) (int64, record) {
			described := record{
				"orderId": id(r.OrderID), "method": r.Method, "status": r.Status, "amount": r.Amount.String(), "refunded": r.Refunded.String(),
				"createdAt": r.CreatedAt, "paidAt": r.PaidAt,
			}
			if r.Trade != nil {
				described["gatewayReference"], described["payerAddress"] = r.Trade.Reference, r.Trade.PayerAddress
			}
			return r.ID, described
		}))
		returned = append(returned, rows(s.DB.Refund.Query().Where(db.Among(refund.FieldPaymentID, payment.Table, payment.FieldID, own)),
			func(r *ent.Refund) (int64, record) {
				return r.ID, record{
					"paymentId": id(r.PaymentID), "orderId": id(r.OrderID), "cause": r.Cause, "status": r.Status, "amount": r.Amount.String(),
					"reason": r.Reason, "createdAt": r.CreatedAt, "finishedAt": r.FinishedAt,
				}
			}))
	}
	return []section{
		named("payments", paid...), named("refunds", returned...),
		named("wallet", rows(s.DB.Posting.Query().Where(posting.WalletID(me)), func(r *ent.Posting) (int64, record) {
			return r.ID, record{
				"entry": r.WalletEntry, "kind": r.Kind, "change": wallet.Change(r).String(), "balance": r.WalletBalance.String(),
				"orderId": id(r.OrderID), "note": r.Note, "createdAt": r.CreatedAt,
			}
		})),
	}
}
