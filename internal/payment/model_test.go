package payment_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/money"
)

var seeds = flag.Uint64("seeds", 3, "how many random histories to run")

var troubles = []faults{
	{}, {}, {Down: true}, {DropReplies: true}, {Silent: true}, {Silent: true, DropReplies: true}, {Repeat: true},
	{CloseRefunds: true}, {AbnormalRefunds: true}, {RefuseRefunds: true}, {UnconfirmedRefunds: true},
}

// history draws actions from its seed, and runs a few at the same moment.
type history struct {
	*market
	random *rand.Rand
	orders []string
	begun  []apitest.Reply
}

func pick[T any](h *history, from ...T) T { return from[h.random.IntN(len(from))] }

// recent favours what is still in play.
func recent[T any](h *history, from []T) T { return pick(h, from[max(len(from)-3, 0):]...) }

func (h *history) draw() func() apitest.Reply {
	method, scene := pick(h, alipay, wechat), pick(h, "QR", "DESKTOP_PAGE", "PHONE_PAGE")
	amount, id, begun := money.Fen(1+h.random.IntN(700)).String(), recent(h, h.orders), recent(h, h.begun)
	remedy, place := pick(h, retry, credit, settle), h.random.IntN(100)
	scan := func() apitest.Reply {
		h.buyer.Scan(begun)
		return apitest.Reply{}
	}
	refund := func() apitest.Reply { return h.store.Manager.Refund(id, amount) }
	return pick(h, scan, scan, scan, refund, refund,
		func() apitest.Reply { return h.place(V{"payWith": method, "scene": scene}) },
		func() apitest.Reply { return h.place(V{"payWith": method}) },
		func() apitest.Reply { return h.pay(id, method, scene, nil) },
		func() apitest.Reply { return h.buyer.Pay(id, "WALLET") },
		func() apitest.Reply { return h.cancel(id) },
		func() apitest.Reply { return h.topUp(amount, method, scene, nil) },
		func() apitest.Reply { return h.giveBack(amount, newKey()) },
		func() apitest.Reply {
			books, err := h.Sandbox.Books(h.t.Context())
			if entry := books[place%len(books)]; assert.NoError(h.t, err) && entry.Paid > 0 {
				assert.True(h.t, h.notify(string(entry.Method), entry.Number, nil))
			}
			return apitest.Reply{}
		},
		func() apitest.Reply {
			if queue := h.stuck(); len(queue) > 0 {
				return h.Admin().Change(remedy, queue[place%len(queue)].Get("id").String())
			}
			return apitest.Reply{}
		},
	)
}

func (h *history) note(reply apitest.Reply) {
	require.False(h.t, reply.Get("errors").Exists(), "%s", reply.Body)
	if id := reply.Get("data.orderPlace.order.id"); id.Exists() {
		h.orders = append(h.orders, id.String())
	}
	if reply.Get("data.@values.0.payment.cashierUrl").String() != "" {
		h.begun = append(h.begun, reply)
	}
}

func (h *history) round() {
	switch h.random.IntN(20) {
	case 0:
		h.Restart(func() {})
	case 1:
		h.MoveClock(pick(h, 15*time.Minute, 15*time.Minute, 25*time.Hour))
	case 2, 3, 4, 5, 6:
		h.Sandbox.SetFaults(pick(h, troubles...))
	}
	h.MoveClock(pick(h, 0, time.Second, 5*time.Second, time.Minute))
	runJobs := func() apitest.Reply {
		assert.NoError(h.t, h.Jobs.RunOverdue(h.t.Context(), 0))
		return apitest.Reply{}
	}
	actions := []func() apitest.Reply{h.draw(), h.draw(), h.draw(), runJobs, runJobs}[:3+h.random.IntN(3)]
	for _, reply := range apitest.Race(len(actions), func(i int) apitest.Reply { return actions[i]() }) {
		h.note(reply)
	}
}

// calm ends the faults, and lets the jobs and an admin finish what is left.
func (h *history) calm() {
	h.Sandbox.SetFaults(faults{})
	unfinished := func() bool {
		return len(h.stuck()) > 0 || h.DB.Job.Query().Where(job.KindHasPrefix("payment.")).ExistX(h.t.Context())
	}
	for round := 0; unfinished(); round++ {
		require.Less(h.t, round, 100, "the jobs never end")
		for _, r := range h.stuck() {
			h.note(h.Admin().Change(pick(h, retry, credit, settle), r.Get("id").String()))
		}
		h.Advance(30 * time.Minute)
	}
}

func TestMoney_RandomHistoriesEndWithTheGatewaysBooks(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{market: newMarket(t), random: rand.New(rand.NewPCG(seed, 0))}
			h.scan(h.buyer.TopUp("30.00", wechat))
			h.note(h.place(V{"payWith": alipay}))
			for range 50 {
				h.round()
			}
			h.calm()

			ctx := t.Context()
			h.balanced()
			assert.False(t, h.DB.Refund.Query().Where(refund.FinishedAtIsNil()).ExistX(ctx))
			paid := map[int64]bool{}
			for _, p := range h.DB.Payment.Query().Where(payment.OrderIDNEQ(0), payment.StatusEQ(payment.StatusPaid), payment.Stray(false)).AllX(ctx) {
				assert.False(t, paid[p.OrderID], "order %d was paid twice", p.OrderID)
				paid[p.OrderID] = true
			}
			t.Log(len(paid), "orders paid,", h.DB.Payment.Query().Where(payment.Stray(true)).CountX(ctx), "stray payments,", h.DB.Refund.Query().CountX(ctx), "refunds")
		})
	}
}
