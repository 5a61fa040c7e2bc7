package graph_test

import (
	"context"
	"strconv"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

func (a attempt) paid(buyer *apitest.Client) string { return buyer.Buy(a.product().Line(1)).OrderID() }

func (a attempt) received(buyer *apitest.Client) string {
	return buyer.Receive(a.paid(buyer)).OrderID()
}

func (a attempt) refundRequest(buyer *apitest.Client) string {
	return buyer.AskRefund(a.received(buyer), apitest.V{"amount": "1.00"}).RequestID()
}

func (a attempt) parcel() string {
	a.store().Deliver("1.00", "0.00")
	return a.shopper().BuyDelivered(a.product().Line(1)).OrderID()
}

func (a attempt) pickupCode() string {
	return a.shopper().Order(newest(a.shopper(), "orders"), "pickupCode").Get("pickupCode").String()
}

func (a attempt) application(person *apitest.Client) string {
	return person.ApplyFor(a.store().AddStray("Bean")).OK().Get("adoption.id").String()
}

func topUp(person *apitest.Client) string {
	started := person.TopUp("1.00", "ALIPAY")
	person.Scan(started)
	return started.OK().Get("payment.id").String()
}

// stuckRefund is a gateway's refund that has been given up on before it was sent.
func (a attempt) stuckRefund() string {
	started := a.shopper().Pay(a.shopper().Hold(a.product().Line(1)).OrderID(), "ALIPAY")
	a.shopper().Scan(started)
	a.RunJobs()
	id := a.shopper().Act(`orderCancel(id: $id)`, started.OrderID(), "refunds { id }").OK().Get("order.refunds.0.id").Int()
	require.NoError(a.t, a.DB.Tx(a.t.Context(), func(ctx context.Context, tx *db.Tx) error {
		return tx.Refund.UpdateOneID(id).SetStatus(refund.StatusStuck).Exec(ctx)
	}))
	return strconv.FormatInt(id, 10)
}

// returnable gives the owner an unspent top-up, and is its amount.
func (a attempt) returnable() string {
	topUp(a.owner)
	a.RunJobs()
	return "1.00"
}
