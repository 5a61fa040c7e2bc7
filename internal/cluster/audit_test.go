package cluster_test

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/payment"
	refunds "github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
)

// A job whose worker died waits out a lease of a minute, and may have met that fate twice.
const settling = 3 * time.Minute

func (b *shopper) id() int64 {
	id, err := strconv.ParseInt(b.caller.ID, 10, 64)
	require.NoError(b.t, err)
	return id
}

// traded is the money of one payment at a gateway.
type traded struct{ Paid, Refunded money.Fen }

// awaitJobs waits for the cluster to do what is left. The shop's own server runs no job.
func (m *market) awaitJobs(shop *apitest.Shop) {
	ctx, calm, buyers := m.t.Context(), time.Now(), db.Map(m.shoppers, (*shopper).id)
	require.EventuallyWithT(m.t, func(t *assert.CollectT) {
		late, err := shop.DB.Job.Query().Where(job.Or(job.RunAtLTE(calm), job.Parked(true), job.FailuresGT(0))).All(ctx)
		require.NoError(t, err)
		require.Empty(t, late, "jobs that are due, failing or parked")
		unpaid, err := shop.DB.Order.Query().Where(order.BuyerIDIn(buyers...), order.StatusEQ(order.StatusUnpaid)).IDs(ctx)
		require.NoError(t, err)
		require.Empty(t, unpaid, "orders that have not expired")
		payments, err := shop.DB.Payment.Query().Where(payment.PayerIDIn(buyers...), payment.MethodIn(payment.MethodAlipay, payment.MethodWechat)).All(ctx)
		require.NoError(t, err)
		waiting, err := shop.DB.Refund.Query().Where(refunds.StatusEQ(refunds.StatusPending)).IDs(ctx)
		require.NoError(t, err)
		require.Empty(t, waiting, "refunds that are under way")

		books, err := shop.Sandbox.Books(ctx)
		require.NoError(t, err)
		theirs := map[string]traded{}
		for _, entry := range books {
			theirs[entry.Number] = traded{entry.Paid, entry.Refunded}
		}
		for _, p := range payments {
			require.Equal(t, theirs[p.Trade.Number], tradedIn(p), "the sandbox's books for payment %d", p.ID)
			delete(theirs, p.Trade.Number)
		}
		for number := range theirs {
			id, _ := strconv.ParseInt(number, 10, 64) // no payment has the id 0
			_, err := shop.DB.Payment.Get(ctx, id)
			require.NoError(t, err, "the sandbox's trade %s", number)
		}
	}, settling, 250*time.Millisecond)
}

func tradedIn(p *ent.Payment) traded {
	if p.Status != payment.StatusPaid {
		return traded{}
	}
	return traded{p.Amount, p.Refunded}
}

// audit compares the records with what each shopper was told.
func (m *market) audit(shop *apitest.Shop) {
	counts, winners := map[string]int{}, map[string]int{}
	for _, b := range m.shoppers {
		b.auditOrders(shop)
		b.auditPayments(shop)
		assert.Equal(m.t, b.balance.String(), b.caller.Balance(), "the wallet of %s", b.caller.Nickname)
		counts["gateway payments"] += len(b.scanned)
		for label, p := range b.orders {
			kind, _, _ := strings.Cut(label, " ")
			counts[kind+" orders"]++
			winners[label]++
			if p.refunded > 0 {
				counts["refunds"]++
			}
			if !p.paid {
				counts["expired orders"]++
			}
		}
	}
	for label, count := range winners {
		if strings.HasPrefix(label, "flash") {
			assert.LessOrEqual(m.t, count, flashUnits, label)
		} else if strings.HasPrefix(label, "booking") {
			assert.Equal(m.t, 1, count, label)
		}
	}
	m.t.Log(counts)
	for _, kind := range []string{"errand orders", "flash orders", "booking orders", "gateway payments", "refunds"} {
		assert.Positive(m.t, counts[kind], kind)
	}
}

func (b *shopper) auditOrders(shop *apitest.Shop) {
	ctx, seen := b.t.Context(), map[string]bool{}
	for _, o := range shop.DB.Order.Query().Where(order.BuyerID(b.id())).AllX(ctx) {
		var label string
		if o.Note != nil {
			label = *o.Note
		} else {
			label = fmt.Sprint("flash ", shop.DB.OrderLine.Query().Where(orderline.OrderID(o.ID)).OnlyX(ctx).ItemID)
		}
		p := b.orders[label]
		if !assert.NotNil(b.t, p, "%s was refused, yet is order %d", label, o.ID) || !assert.False(b.t, seen[label], "%s is doubled", label) {
			continue
		}
		seen[label] = true
		if p.unsure {
			p.paid = o.Status == order.StatusPaid
		}
		if p.id != "" {
			assert.Equal(b.t, p.id, strconv.FormatInt(o.ID, 10), label)
		}
		assert.Equal(b.t, map[bool]order.Status{true: order.StatusPaid, false: order.StatusExpired}[p.paid], o.Status, label)
		assert.Equal(b.t, p.refunded, o.Refunded, "the refunds of %s", label)
	}
	for label := range b.orders {
		assert.True(b.t, seen[label], "%s is lost", label)
	}
}

// auditPayments follows auditOrders, which settles the orders that the shopper was unsure of.
func (b *shopper) auditPayments(shop *apitest.Shop) {
	told, recorded := map[string]traded{}, map[string]traded{}
	for id, p := range b.scanned {
		if told[id] = (traded{price, p.refunded}); !p.paid {
			told[id] = traded{price, price} // it came after the order had expired
		}
	}
	for _, p := range shop.DB.Payment.Query().Where(payment.PayerID(b.id()), payment.StatusEQ(payment.StatusPaid),
		payment.MethodIn(payment.MethodAlipay, payment.MethodWechat)).AllX(b.t.Context()) {
		recorded[strconv.FormatInt(p.ID, 10)] = tradedIn(p)
	}
	assert.Equal(b.t, told, recorded, "the gateway payments of %s", b.caller.Nickname)
}
