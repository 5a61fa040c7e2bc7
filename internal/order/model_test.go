package order_test

import (
	"fmt"
	"math/rand"
	"slices"
	"testing"
	"testing/quick"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/money"
)

const unitPrice = 7 * money.Yuan

// model is one buyer and one product, kept the obvious way.
type model struct {
	scene
	toy     apitest.Product
	left    int
	balance money.Fen
	orders  []*modelOrder
}

type modelOrder struct {
	id, status string
	units      int
	due        time.Time
	refundable money.Fen
	// awaited units were refunded, and are not back in stock.
	awaited int
}

// step does one operation in both the shop and the model.
func (m *model) step(operation, pick uint8) {
	units := int(pick)%4 + 1
	switch operation %= 14; operation {
	case 0:
		m.place(units, "UNPAID", m.buyer.Hold, m.unpaid() >= 5, "TOO_MANY_UNPAID")
	case 1, 2:
		m.place(units, "PAID", m.buyer.Buy, m.balance < unitPrice.Times(units), "INSUFFICIENT_BALANCE")
	case 3:
		m.store.Manager.Change(fmt.Sprintf(`stockReceive(input: {variantId: $id, quantity: %d, reason: "Delivery"})`, units), m.toy.VariantID).OK()
		m.left += units
	case 4:
		amount := money.Fen(pick)*11 + 1
		m.Admin().Adjust(m.buyer, amount.String(), m.Name("key")).OK()
		m.balance += amount
	case 12:
		m.wait(time.Duration(units) * 4 * time.Minute)
	case 13:
		m.wait(time.Duration(units) * day)
	default:
		if len(m.orders) > 0 {
			m.change(m.orders[len(m.orders)-1-int(pick)%min(len(m.orders), 2)], operation, pick)
		}
	}
}

func (m *model) place(units int, status string, send func(...V) apitest.Reply, refused bool, code string) {
	switch reply := send(m.toy.Line(units)); {
	case units > m.left:
		reply.Refused("OUT_OF_STOCK")
	case refused:
		reply.Refused(code)
	default:
		o := &modelOrder{id: reply.OrderID(), units: units, due: m.Now().Add(deadline)}
		m.orders, m.left = append(m.orders, o), m.left-units
		m.become(o, status)
	}
}

// act requires a reply to succeed exactly when the order has one of these statuses.
func (m *model) act(o *modelOrder, reply apitest.Reply, from ...string) bool {
	if !slices.Contains(from, o.status) {
		reply.Refused("INVALID_STATE")
		return false
	}
	reply.OK()
	return true
}

func (m *model) change(o *modelOrder, operation, pick uint8) {
	switch operation {
	case 5:
		if reply := pay(m.buyer, o.id); o.status == "UNPAID" && m.balance < unitPrice.Times(o.units) {
			reply.Refused("INSUFFICIENT_BALANCE")
		} else if m.act(o, reply, "UNPAID") {
			m.become(o, "PAID")
		}
	case 6:
		if m.act(o, cancel(m.buyer, o.id), "UNPAID", "PAID") {
			m.become(o, "CANCELLED")
		}
	case 7, 8:
		if m.act(o, m.buyer.Receive(o.id), "PAID") {
			m.become(o, "COMPLETED")
		}
	case 9:
		amount := max(min(money.Fen(pick)*9, o.refundable), 1)
		if m.act(o, m.refund(o.id, amount.String(), nil), "PAID", "COMPLETED") {
			m.giveBack(o, amount)
		}
	case 10:
		amount := max(min(money.Fen(pick)*9, o.refundable), 1)
		if reply := m.buyer.AskRefund(o.id, V{"amount": amount.String()}); m.act(o, reply, "COMPLETED") {
			m.store.Manager.Change(`refundRequestGrant(id: $id)`, reply.RequestID()).OK()
			m.giveBack(o, amount)
		}
	case 11:
		if reply := m.store.Manager.Change(`orderRestock(id: $id)`, o.id); o.awaited == 0 {
			reply.Refused("INVALID_STATE")
		} else {
			reply.OK()
			m.left, o.awaited = m.left+o.awaited, 0
		}
	}
}

func (m *model) giveBack(o *modelOrder, amount money.Fen) {
	if m.balance, o.refundable = m.balance+amount, o.refundable-amount; o.refundable > 0 {
		return
	}
	if o.status == "PAID" {
		m.left += o.units
	} else {
		o.awaited = o.units
	}
	o.status = "REFUNDED"
}

func (m *model) become(o *modelOrder, status string) {
	switch o.status = status; status {
	case "PAID":
		o.refundable, o.due = unitPrice.Times(o.units), m.Now().Add(pickupWait)
		m.balance -= o.refundable
	case "CANCELLED", "EXPIRED":
		m.left, m.balance, o.refundable = m.left+o.units, m.balance+o.refundable, 0
	}
}

func (m *model) wait(span time.Duration) {
	m.Advance(span)
	for _, o := range m.orders {
		if end := map[string]string{"UNPAID": "EXPIRED", "PAID": "CANCELLED"}[o.status]; end != "" && !m.Now().Before(o.due) {
			m.become(o, end)
		}
	}
}

func (m *model) unpaid() (count int) {
	for _, o := range m.orders {
		if o.status == "UNPAID" {
			count++
		}
	}
	return count
}

func TestModel_RandomOperationsAgreeWithIt(t *testing.T) {
	s := newScene(t)
	// A run is too short to earn its buyer a pause, which the model leaves out.
	agrees := func(steps [50][2]uint8) bool {
		m := &model{scene: s, toy: s.store.AddProduct("Toy", unitPrice.String(), 12), left: 12, balance: 60 * money.Yuan}
		m.buyer = s.Buyer(m.balance.String())
		for _, step := range steps {
			m.step(step[0], step[1])
			require.Equal(t, m.left, m.buyer.Stock(m.toy))
			require.Equal(t, m.balance.String(), m.buyer.Balance())
		}
		for _, o := range m.orders {
			require.Equal(t, o.status, status(m.buyer, o.id))
		}
		return assert.Empty(t, s.Findings())
	}
	assert.NoError(t, quick.Check(agrees, &quick.Config{MaxCount: 6, Rand: rand.New(rand.NewSource(1))}))
}
