package dispute_test

import (
	"testing"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

// scene is a buyer with one order at a store.
type scene struct {
	*apitest.Shop
	home         apitest.Store
	buyer, staff *apitest.Client
	order        string
}

func newScene(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	shop := apitest.New(t)
	s := scene{Shop: shop, home: shop.NewStore(), buyer: shop.Customer()}
	s.staff, s.order = s.home.Hire(), buyAt(s.home, s.buyer)
	return s
}

func buyAt(store apitest.Store, buyer *apitest.Client) string {
	return buyer.Hold(store.AddProduct("Cat food", "12.00", 1).Line(1)).OrderID()
}

func invite(c *apitest.Client, chat apitest.Chat, orderID any, reason string) apitest.Reply {
	return c.Do(`mutation($id: ID!, $order: ID, $reason: String!) { disputeOpen(conversationId: $id, orderId: $order, reason: $reason) {`+
		apitest.Errors+`} }`, V{"id": chat.ID, "order": orderID, "reason": reason})
}

func disputeOrder(c *apitest.Client, orderID string) apitest.Reply {
	return c.Do(`mutation($id: ID!) { orderDisputeOpen(orderId: $id, reason: "Mouldy") { dispute { id conversation { id } } `+
		apitest.Errors+`} }`, V{"id": orderID})
}

// opened disputes an order, and returns the dispute's id with its conversation.
func opened(c *apitest.Client, orderID string) (string, apitest.Chat) {
	d := disputeOrder(c, orderID).OK().Get("dispute")
	return d.Get("id").String(), c.InChat(d.Get("conversation.id").String())
}

func rule(c *apitest.Client, id, ruling string) apitest.Reply {
	return c.Do(`mutation($id: ID!, $ruling: String!) { disputeRule(id: $id, ruling: $ruling) {
		dispute { status ruling ruler { id } conversation { id } } `+apitest.Errors+`} }`, V{"id": id, "ruling": ruling})
}

// act sends a mutation that takes only an id.
func act(c *apitest.Client, mutation, id string) apitest.Reply {
	return c.Do(`mutation($id: ID!) { `+mutation+`(id: $id) {`+apitest.Errors+`} }`, V{"id": id})
}

// told lists the bodies of a person's notifications of this kind about one thing, newest first.
func told(c *apitest.Client, kind, subjectID string) []string {
	all := c.Do(`{ viewer { notifications { nodes { kind subjectId body } } } }`).OK().Get("notifications.nodes")
	return apitest.Strings(all.Get(`#(kind=="` + kind + `")#|#(subjectId=="` + subjectID + `")#.body`))
}
