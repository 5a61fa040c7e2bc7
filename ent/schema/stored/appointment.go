package stored

import (
	"time"

	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/money"
)

// Rate is a service's price and length for some animals.
type Rate struct {
	// Species is empty, and UpToGrams nil, for any.
	Species   *Species  `json:"species,omitzero"`
	UpToGrams *int      `json:"upToGrams,omitzero"`
	Price     money.Fen `json:"priceFen"`
	Minutes   int       `json:"minutes"`
}

// Species is a value of the schema's Species.
type Species string

// Days run from one date to another, both included.
type Days struct {
	From clock.Date `json:"from"`
	To   clock.Date `json:"to"`
}

// Tier is the share of the price that cancelling costs with less than this much time left.
type Tier struct {
	Within  time.Duration `json:"within"`
	Percent int           `json:"percent"`
}
