package order_test

import (
	"fmt"
	"math/rand"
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
}

// step does one operation in both the shop and the model.
func (m *model) step(operation, pick uint8) {
	units := int(pick)%4 + 1
	switch operation % 8 {
	case 0, 1:
		m.place(units, "UNPAID", m.buyer.Hold, m.unpaid() >= 5, "TOO_MANY_UNPAID")
	case 2:
		m.place(units, "PAID", m.buyer.Buy, m.balance < unitPrice.Times(units), "INSUFFICIENT_BALANCE")
	case 3, 4:
		if len(m.orders) > 0 {
			m.settle(m.orders[len(m.orders)-1-int(pick)%min(len(m.orders), 4)], operation%8 == 3)
		}
	case 5:
		m.store.Manager.Change(fmt.Sprintf(`stockReceive(input: {variantId: $id, quantity: %d, reason: "Delivery"})`, units), m.toy.VariantID).OK()
		m.left += units
	case 6:
		amount := money.Fen(pick)*11 + 1
		m.Admin().Adjust(m.buyer, amount.String(), m.Name("key")).OK()
		m.balance += amount
	case 7:
		m.Advance(time.Duration(units) * 3 * time.Minute)
		for _, o := range m.orders {
			if o.status == "UNPAID" && !m.Now().Before(o.due) {
				m.become(o, "EXPIRED")
			}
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

func (m *model) settle(o *modelOrder, paying bool) {
	send, status := cancel, "CANCELLED"
	if paying {
		send, status = pay, "PAID"
	}
	switch reply := send(m.buyer, o.id); {
	case o.status != "UNPAID":
		reply.Refused("INVALID_STATE")
	case paying && m.balance < unitPrice.Times(o.units):
		reply.Refused("INSUFFICIENT_BALANCE")
	default:
		reply.OK()
		m.become(o, status)
	}
}

func (m *model) become(o *modelOrder, status string) {
	switch o.status = status; status {
	case "PAID":
		m.balance -= unitPrice.Times(o.units)
	case "CANCELLED", "EXPIRED":
		m.left += o.units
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
	agrees := func(steps [30][2]uint8) bool {
		m := &model{scene: s, toy: s.store.AddProduct("Toy", unitPrice.String(), 12), left: 12, balance: 30 * money.Yuan}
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
