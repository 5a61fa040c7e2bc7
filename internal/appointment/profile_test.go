package appointment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestRates_TheClosestOneSetsPriceAndLength(t *testing.T) {
	s := newSalon(t)
	groom := s.store.AddService("100.00", V{"rates": []V{
		{"upToGrams": 2000, "price": "10.00", "minutes": 10},
		{"species": "DOG", "price": "90.00", "minutes": 90},
		{"species": "DOG", "upToGrams": 20000, "price": "70.00", "minutes": 70},
		{"species": "DOG", "upToGrams": 5000, "price": "50.00", "minutes": 50},
	}})
	for i, c := range []struct {
		species        string
		grams, minutes int
		price          string
	}{
		{"DOG", 1000, 50, "50.00"}, {"DOG", 5000, 50, "50.00"}, {"DOG", 5001, 70, "70.00"},
		{"DOG", 20001, 90, "90.00"}, {"CAT", 2000, 10, "10.00"}, {"CAT", 2001, 60, "100.00"},
	} {
		animal, start := V{"species": c.species, "weightGrams": c.grams}, at(2*day+time.Duration(i)*4*hour)
		pet := V{"petProfileId": s.customer.AddProfile(animal)}
		assert.Equal(t, c.price, s.customer.Slots(groom, thursday, pet).OK().Get("0.price").String())
		assert.Equal(t, c.price, s.Guest().Slots(groom, thursday, animal).OK().Get("0.price").String())
		for _, reply := range []apitest.Reply{s.customer.Book(groom, start, pet), s.groomer.BookByPhone(groom, start.Add(2*hour), animal)} {
			a := reply.OK().Get("appointment")
			assert.Equal(t, c.price, a.Get("order.total").String())
			assert.Equal(t, time.Duration(c.minutes)*time.Minute, a.Get("endsAt").Time().Sub(a.Get("startsAt").Time()))
		}
	}
	s.customer.Book(groom, at(day)).Refused("INVALID_INPUT", "input.petProfileId")
	s.customer.Slots(groom, thursday).Refused("INVALID_INPUT", "petProfileId")
	assert.Contains(t, s.customer.Book(groom, at(day), V{"petProfileId": s.customer.AddProfile()}).Refused("INVALID_INPUT", "input.petProfileId"), "weight")
}

func TestVaccination_MustBeValidOnTheStoresDayOfTheVisit(t *testing.T) {
	s := newSalon(t)
	daycare := s.store.AddService("10.00", V{"vaccination": "Rabies"})
	pet := V{"petProfileId": s.customer.AddProfile(V{"vaccinations": []V{
		{"name": "rabies", "givenOn": "2026-03-11", "expiresOn": thursday}, {"name": "Parvo", "givenOn": "2026-03-11"},
	}})}
	friday := at(day + 12*hour) // still Thursday in UTC

	s.customer.Book(daycare, at(day)).Refused("INVALID_INPUT", "input.petProfileId")
	s.customer.Book(daycare, friday, pet).Refused("INVALID_INPUT", "input.petProfileId")
	s.customer.Slots(daycare, "2027-03-12", pet).Refused("INVALID_INPUT", "petProfileId")
	b := s.customer.Book(daycare, friday.Add(-hour), pet).Booking()
	s.customer.Reschedule(b, friday).Refused("INVALID_INPUT", "startsAt")
	s.groomer.Reschedule(b, friday).Refused("INVALID_INPUT", "startsAt")
}

func TestProfile_IsSeenByItsOwnerAndThroughABookingAtTheStore(t *testing.T) {
	s := newSalon(t)
	id, stranger := s.customer.AddProfile(V{"notes": "Bites"}), s.Buyer("200.00")
	pet, update := V{"petProfileId": id}, `petProfileUpdate(id: $id, input: {name: "Doudou", species: DOG, notes: "Calm"})`
	for _, other := range []*apitest.Client{stranger, s.manager} {
		other.Book(s.bath, at(day), pet).Refused("NOT_FOUND", "input.petProfileId")
		other.Slots(s.bath, thursday, pet).Refused("NOT_FOUND", "petProfileId")
		other.Change(update, id).Refused("NOT_FOUND")
		other.Change(`petProfileDelete(id: $id)`, id).Refused("NOT_FOUND")
		assert.JSONEq(t, `{"petProfiles": []}`, other.Do(`{ viewer { petProfiles { id } } }`).OK().Raw)
	}
	b, cancelled := s.book(day, pet), s.book(2*day, pet)
	const notes = `petProfile { notes }`
	s.shows(s.groomer, b, notes, `"petProfile": {"notes": "Bites"}`)
	for _, other := range []*apitest.Client{stranger, s.NewStore().Manager} {
		assert.Equal(t, "null", other.Appointment(b, notes).Raw)
	}

	do(s.customer, "Cancel", cancelled).OK()
	s.customer.Change(update, id).OK()
	s.shows(s.groomer, b, notes, `"petProfile": {"notes": "Calm"}`)
	s.shows(s.customer, cancelled, notes, `"petProfile": {"notes": "Calm"}`)
	s.shows(s.groomer, cancelled, notes, `"petProfile": null`)

	s.customer.Change(`petProfileDelete(id: $id)`, id).OK()
	s.shows(s.groomer, b, "status "+notes, `"status": "BOOKED", "petProfile": null`)
}

func TestProfile_RefusesWhatNoAnimalCouldBe(t *testing.T) {
	s := newSalon(t)
	id := s.customer.AddProfile()
	for field, in := range map[string]string{"name": `name: " "`, "weightGrams": `name: "A", weightGrams: 0`, "birthday": `name: "A", birthday: "2027-03-12"`} {
		s.customer.Change(`petProfileUpdate(id: $id, input: {species: CAT, `+in+`})`, id).Refused("INVALID_INPUT", "input."+field)
	}
	assert.JSONEq(t, `{"petProfiles": [{"name": "Doudou", "vaccinations": []}]}`, s.customer.Do(`{ viewer { petProfiles { name vaccinations { name } } } }`).OK().Raw)
}
