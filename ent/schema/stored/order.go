package stored

import (
	"time"

	"github.com/pet-home/pethome/internal/platform/money"
)

// Fulfilment is a value of the schema's Fulfilment.
type Fulfilment string

// Contact is whom the store can call about an order.
type Contact struct {
	Name  string `json:"name"`
	Phone string `json:"phone"`
}

// Address is where an order goes, as it was when the order was placed.
type Address struct {
	Contact
	Region string `json:"region"`
	Detail string `json:"detail"`
}

// Shipment is the parcel that an order left in.
type Shipment struct {
	Carrier        string `json:"carrier"`
	TrackingNumber string `json:"trackingNumber"`
}

// Terms say what it costs a buyer to cancel.
type Terms struct {
	// Fees are in order of time. Cancelling is free until the first.
	Fees []Fee `json:"fees"`
	// Until is when the buyer can no longer cancel.
	Until time.Time `json:"until"`
}

// Fee is charged for cancelling at or after a moment.
type Fee struct {
	From    time.Time `json:"from"`
	Percent int       `json:"percent"`
	Amount  money.Fen `json:"amount"`
}

// EventKind is a value of the schema's OrderEventKind.
type EventKind string

// Event is one step in an order's timeline.
type Event struct {
	Kind EventKind `json:"kind"`
	// ActorID is zero for the system.
	ActorID int64      `json:"actorId,omitzero"`
	Text    string     `json:"text,omitzero"`
	Amount  *money.Fen `json:"amount,omitzero"`
	At      time.Time  `json:"at"`
}

// Units are some of one order line.
type Units struct {
	LineID   int64 `json:"lineId"`
	Quantity int   `json:"quantity"`
}

// Trade is the gateway's side of a payment.
type Trade struct {
	Number       string `json:"number"`
	Subject      string `json:"subject,omitzero"`
	Scene        string `json:"scene,omitzero"`
	PayerAddress string `json:"payerAddress,omitzero"`
	// Link is empty until the gateway has answered.
	Link      string `json:"link,omitzero"`
	Reference string `json:"reference,omitzero"`
	// Returned marks one that the gateway had taken and given back, in whole or in part, before we heard of it.
	Returned bool `json:"returned,omitzero"`
	// The money is wanted until Deadline. The gateway may take it until OpenUntil, which can be later.
	Deadline  time.Time `json:"deadline,omitzero"`
	OpenUntil time.Time `json:"openUntil,omitzero"`
}
