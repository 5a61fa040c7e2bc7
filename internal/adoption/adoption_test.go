package adoption_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

// scene is a store with one cat that needs a home.
type scene struct {
	*apitest.Shop
	home apitest.Store
	cat  string
}

func newScene(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	home := shop.NewStore()
	return scene{shop, home, home.AddStray("Bean")}
}

func applied(c *apitest.Client, petID string) string {
	return c.ApplyFor(petID).OK().Get("adoption.id").String()
}

func approve(c *apitest.Client, id string) apitest.Reply {
	return c.Do(`mutation($id: ID!) { adoptionApprove(id: $id) { adoption { order { id } } `+apitest.Errors+`} }`, V{"id": id})
}

func statuses(c *apitest.Client) []string {
	return apitest.Strings(c.Do(`{ viewer { adoptions(first: 20) { nodes { status } } } }`).OK().Get("adoptions.nodes.#.status"))
}

func TestAdoption_GoesFreeToTheApprovedApplicant(t *testing.T) {
	s := newScene(t)
	chosen, other := s.Customer(), s.Customer()
	chosen.Buy(V{"petId": s.cat}).Refused("INVALID_STATE", "input.lines.0.petId")
	id, lost := applied(chosen, s.cat), applied(other, s.cat)
	assert.Len(t, s.home.Manager.Notices(id), 1)

	order := approve(s.home.Manager, id).OK().Get("adoption.order.id").String()

	assert.Equal(t, []string{"APPROVED", "DECLINED"}, append(statuses(chosen), statuses(other)...))
	assert.Len(t, other.Notices(lost), 1)
	assert.JSONEq(t, `{"status": "PAID", "total": "0.00", "payments": [], "contact": {"name": "Mei"}}`,
		chosen.Order(order, `status total payments { id } contact { name }`).Raw)
	other.ApplyFor(s.cat).Refused("OUT_OF_STOCK")
	chosen.ActOn("adoptionWithdraw", id).Refused("INVALID_STATE")
	code := chosen.Order(order, "pickupCode").Get("pickupCode").String()
	s.home.Manager.Change(`orderHandOver(id: $id, code: "`+code+`")`, order).OK()

	// It can come back as any animal does.
	s.home.Manager.Change(`orderRefund(id: $id, amount: "0.00", reason: "Allergy", restock: true, idempotencyKey: "k")`, order).OK()
	other.ApplyFor(s.cat).Refused("NOT_FOUND")
	s.home.Manager.Change(`petUpdate(id: $id, input: {listed: true})`, s.cat).OK()

	// The refund may also name its line.
	order = approve(s.home.Manager, applied(other, s.cat)).OK().Get("adoption.order.id").String()
	other.Receive(order).OK()
	line := other.Order(order, "lines { id }").Get("lines.0.id").String()
	s.home.Manager.Change(`orderRefund(id: $id, amount: "0.00", reason: "Allergy", lines: [{lineId: "`+line+`"}], restock: true, idempotencyKey: "l")`, order).OK()
	s.home.Manager.Change(`petUpdate(id: $id, input: {listed: true})`, s.cat).OK()
	chosen.ApplyFor(s.cat).OK()
}

func TestAdoption_APetThatIsNotPickedUpIsOfferedAgain(t *testing.T) {
	s := newScene(t)
	approve(s.home.Manager, applied(s.Customer(), s.cat)).OK()

	s.Advance(7 * 24 * time.Hour)

	s.Customer().ApplyFor(s.cat).OK()
}

func TestAdoption_IsNotForSomeoneWhoWasBannedMeanwhile(t *testing.T) {
	s := newScene(t)
	person := s.Customer()
	id := applied(person, s.cat)
	s.Admin().Change(`userBan(id: $id, reason: "Cruelty")`, person.ID).OK()

	assert.Contains(t, approve(s.home.Manager, id).Refused("INVALID_STATE", "id"), "banned")
}

func TestAdoption_RacingApprovalsGiveThePetOnce(t *testing.T) {
	s := newScene(t)
	managers := []*apitest.Client{s.home.Manager, s.home.Manager.On(s.Other())}
	var ids []string
	for range 5 {
		ids = append(ids, applied(s.Customer(), s.cat))
	}

	replies := apitest.Race(10, func(i int) apitest.Reply { return approve(managers[i%2], ids[i/2]) })

	assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 9}, apitest.Tally(replies))
	for status, want := range map[string]int64{"OPEN": 0, "APPROVED": 1, "DECLINED": 4} {
		list := s.home.Manager.Do(`query($id: ID!) { adoptions(storeId: $id, status: `+status+`) { totalCount } }`, V{"id": s.home.ID})
		assert.Equal(t, want, list.OK().Get("totalCount").Int(), status)
	}
}

func TestAdoption_AnApplicationEndsByEitherSideOrWithItsPet(t *testing.T) {
	s := newScene(t)
	person, manager := s.Customer(), s.home.Manager
	first := applied(person, s.cat)
	person.ApplyFor(s.cat).Refused("ALREADY_EXISTS")
	person.ApplyFor(s.home.AddPet("Tangyuan", "1.00")).Refused("INVALID_STATE")

	person.ActOn("adoptionWithdraw", first).OK()
	approve(manager, first).Refused("INVALID_STATE")
	manager.Change(`adoptionDecline(id: $id, reason: "No garden")`, applied(person, s.cat)).OK()
	applied(person, s.cat)
	manager.Change(`petUpdate(id: $id, input: {price: "9.00"})`, s.cat).OK()
	deleted := s.home.AddStray("Mochi")
	applied(person, deleted)
	manager.ActOn("petDelete", deleted).OK()
	assert.Equal(t, []string{"DECLINED", "DECLINED", "DECLINED", "WITHDRAWN"}, statuses(person))

	for range 10 {
		applied(person, s.home.AddStray("Stray"))
	}
	person.ApplyFor(s.home.AddStray("Stray")).Refused("INVALID_STATE")
	s.Admin().ActOn("storeClose", s.home.ID).OK()
	assert.NotContains(t, statuses(person), "OPEN")
}

func TestAdoption_SaysWhatEachCallerCanDo(t *testing.T) {
	s := newScene(t)
	applicant := s.Customer()
	id := applied(applicant, s.cat)
	const fields, both = `{ nodes { canWithdraw canDecide } }`, `nodes.0.[canWithdraw,canDecide]`
	own := func() string {
		return applicant.Do(`{ viewer { adoptions ` + fields + ` } }`).OK().Get("adoptions." + both).Raw
	}
	inStore := func(c *apitest.Client, status string) string {
		return c.Do(`query($id: ID!) { adoptions(storeId: $id, status: `+status+`) `+fields+` }`, V{"id": s.home.ID}).OK().Get(both).Raw
	}
	assert.Equal(t, []string{"[true,false]", "[false,true]", "[false,false]"}, []string{own(), inStore(s.home.Manager, "OPEN"), inStore(s.home.Hire(), "OPEN")})

	approve(s.home.Manager, id).OK()

	assert.Equal(t, []string{"[false,false]", "[false,false]"}, []string{own(), inStore(s.home.Manager, "APPROVED")})
}
