package report_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestRevenue_RefusesRangesThatItCannotReport(t *testing.T) {
	s := newScene(t)
	ask := func(from, to string) apitest.Reply {
		return s.Admin().Do(`query($from: Date!, $to: Date!) { revenue(period: DAY, from: $from, to: $to) { start } }`, V{"from": from, "to": to})
	}
	assert.Len(t, ask("2024-01-01", "2027-01-04").OK().Array(), 1100)
	ask("2024-01-01", "2027-01-05").Refused("INVALID_INPUT", "to")
	ask("2027-01-02", "2027-01-01").Refused("INVALID_INPUT", "to")
	ask("0001-01-01", "2027-01-01").Refused("INVALID_INPUT", "from")
	ask("9999-12-30", "9999-12-31").Refused("INVALID_INPUT", "to")
	s.Admin().Do(`{ revenue(storeId: "1", period: DAY, from: "2027-01-01", to: "2027-01-01") { start } }`).Refused("NOT_FOUND", "storeId")
}

func TestRevenue_HasItsSplitsHoweverTheyAreSelected(t *testing.T) {
	s := newScene(t)
	s.received(2)
	s.RunJobs()
	const days = `(period: DAY, from: "2027-03-10", to: "2027-03-10")`
	for query, path := range map[string]string{
		`{ revenue` + days + ` { split: goods { net } } }`:                                                        "0.split.net",
		`{ revenueTotal(period: WEEK, from: "2027-01-01", to: "2027-03-09") { net } }`:                            "net",
		`{ revenue` + days + ` { ...F } } fragment F on Revenue { ... { byMethod { net } } }`:                     "0.byMethod.0.net",
		`{ revenueByStore` + days + ` { nodes { total { net } } edges { node { periods { goods { net } } } } } }`: "edges.0.node.periods.0.goods.net",
		`{ revenue` + days + ` { net } revenue` + days + ` { goods { net } } }`:                                   "0.goods.net",
	} {
		assert.Equal(t, "20.00", s.Admin().Do(query).OK().Get(path).String(), query)
	}
}

func TestBestSellers_RanksByUnitsOrGrossUnderTheLatestName(t *testing.T) {
	s := newScene(t)
	s.store.HireGroomer()
	pet := s.store.AddPet("Tangyuan", "50.00")
	s.received(1)
	s.buyer.Receive(s.buyer.Buy(s.food.Line(2), V{"petId": pet}).OrderID()).OK()
	bath := s.store.AddService("20.00")
	s.buyer.Book(bath, s.Now().Add(time.Hour)).OK()
	s.buyer.Book(bath, s.Now().Add(3*time.Hour)).OK()
	s.store.Manager.Change(`productUpdate(id: $id, input: {name: "Kibble"})`, s.food.ID).OK()
	s.store.Manager.Change(`productDelete(id: $id)`, s.food.ID).OK()
	s.RunJobs()

	ask := func(more string) apitest.Reply {
		return s.store.Manager.Do(`query($id: ID) { bestSellers(storeId: $id, from: "2027-03-10", to: "2027-03-10"`+more+`) { name kind units gross } }`, V{"id": s.store.ID})
	}
	assert.JSONEq(t, `[{"name": "Kibble", "kind": "GOODS", "units": 3, "gross": "30.00"}, {"name": "Bath", "kind": "SERVICE", "units": 2, "gross": "40.00"},
		{"name": "Tangyuan", "kind": "PET", "units": 1, "gross": "50.00"}]`, ask("").OK().Raw)
	assert.Equal(t, []string{"Tangyuan", "Bath"}, apitest.Strings(ask(", sort: GROSS, first: 2").OK().Get("#.name")))
	ask(", first: 0").Refused("INVALID_INPUT", "first")
}
