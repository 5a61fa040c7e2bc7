package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPet_AnUpdateChangesOnlyWhatItNames(t *testing.T) {
	s := newScene(t)
	id := create(s.manager, `petCreate(input: {storeId: $id, name: " 旺财 ", species: DOG, breed: "Shiba", sex: MALE, price: "3000",
		birthday: "2026-12-01", vaccinations: [{name: "Rabies", givenOn: "2027-03-10", expiresOn: "2028-03-10"}]})`, s.store.ID, "pet")

	s.manager.Change(`petUpdate(id: $id, input: {price: "2800", breed: null})`, id).OK()
	assert.JSONEq(t, `{"name": "旺财", "species": "DOG", "breed": "Shiba", "sex": "MALE", "price": "2800.00", "birthday": "2026-12-01",
		"available": true, "vaccinations": [{"name": "Rabies", "givenOn": "2027-03-10", "expiresOn": "2028-03-10"}]}`,
		read(s.Guest(), "pet", id, "name species breed sex price birthday available vaccinations { name givenOn expiresOn }").Raw)

	s.manager.Change(`petUpdate(id: $id, input: {vaccinations: [], clearBirthday: true})`, id).OK()
	assert.JSONEq(t, `{"vaccinations": [], "birthday": null}`, read(s.Guest(), "pet", id, "vaccinations { name } birthday").Raw)
}

func TestPet_ARefusalNamesItsFieldAndChangesNothing(t *testing.T) {
	s := newScene(t)
	for field, input := range map[string]string{
		"name":                     `name: "", price: "1"`,
		"price":                    `name: "Rex", price: "0"`,
		"birthday":                 `name: "Rex", price: "1", birthday: "2027-03-11"`,
		"vaccinations.0.givenOn":   `name: "Rex", price: "1", vaccinations: [{name: "Rabies", givenOn: "2027-03-11"}]`,
		"vaccinations.0.expiresOn": `name: "Rex", price: "1", vaccinations: [{name: "Rabies", givenOn: "2027-03-02", expiresOn: "2027-03-01"}]`,
	} {
		s.manager.Change(`petCreate(input: {storeId: $id, species: DOG, `+input+`})`, s.store.ID).Refused("INVALID_INPUT", "input."+field)
		s.manager.Change(`petUpdate(id: $id, input: {`+input+`})`, s.kitten).Refused("INVALID_INPUT", "input."+field)
	}

	s.lists(s.manager, "pets", V{"storeId": s.store.ID, "listing": "ANY"}, "Tangyuan")
}

func TestPet_AHeldPetCannotBeTakenOrDeleted(t *testing.T) {
	s := newScene(t)
	buyer := s.Buyer("50.00")
	order := buyer.Hold(V{"petId": s.kitten}).OrderID()

	assert.JSONEq(t, `{"status": "HELD", "available": false}`, read(s.Guest(), "pet", s.kitten, "status available").Raw)
	s.manager.Hold(V{"petId": s.kitten}).Refused("OUT_OF_STOCK", "input.lines.0.petId")
	s.manager.Change(`petDelete(id: $id)`, s.kitten).Refused("INVALID_STATE", "id")

	buyer.Change(`orderPay(id: $id, method: WALLET)`, order).OK()
	s.manager.Change(`petDelete(id: $id)`, s.kitten).OK()
	assert.JSONEq(t, `{"lines": [{"name": "Tangyuan", "pet": null}]}`, read(buyer, "order", order, "lines { name pet { id } }").Raw)
}
