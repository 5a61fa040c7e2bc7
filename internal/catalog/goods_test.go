package catalog_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func (s scene) addCategory(input string) apitest.Reply {
	return s.Admin().Do(`mutation { categoryCreate(input: {` + input + `}) { category { id } ` + apitest.Errors + `} }`)
}

func TestCategories_AreOrderedUniqueAndKeptWhileInUse(t *testing.T) {
	s := newScene(t)
	id := s.addCategory(`name: "Food"`).OK().Get("category.id").String()
	s.addCategory(`name: "Toys"`).OK()
	s.addCategory(`name: "猫砂", position: 0`).OK()
	s.addCategory(`name: "ＦＯＯＤ"`).Refused("ALREADY_EXISTS", "input.name")
	s.addCategory(`name: " "`).Refused("INVALID_INPUT", "input.name")
	all := func() []string { return apitest.Strings(s.Guest().Do(`{ categories { name } }`).OK().Get("#.name")) }
	assert.Equal(t, []string{"猫砂", "Food", "Toys"}, all())

	s.manager.Change(`productUpdate(id: $id, input: {categoryId: "`+id+`"})`, s.food.ID).OK()
	s.lists(s.Guest(), "products", V{"categoryId": id}, "Cat food")
	s.Admin().Change(`categoryUpdate(id: $id, input: {name: "toys"})`, id).Refused("ALREADY_EXISTS", "input.name")
	s.Admin().Change(`categoryUpdate(id: $id, input: {name: "Meals", position: 9})`, id).OK()
	assert.Equal(t, []string{"猫砂", "Toys", "Meals"}, all())
	assert.Equal(t, "Meals", read(s.Guest(), "product", s.food.ID, "category { name }").Get("category.name").String())

	s.Admin().Change(`categoryDelete(id: $id)`, id).Refused("INVALID_STATE", "id")
	s.manager.Change(`productUpdate(id: $id, input: {categoryId: ""})`, s.food.ID).OK()
	s.Admin().Change(`categoryDelete(id: $id)`, id).OK()
	s.Admin().Change(`categoryDelete(id: $id)`, id).Refused("NOT_FOUND", "id")
	assert.Equal(t, []string{"猫砂", "Toys"}, all())
}

func TestVariants_SetTheProductsPriceAndAvailability(t *testing.T) {
	s := newScene(t)
	shows := func(want string) {
		t.Helper()
		assert.JSONEq(t, want, read(s.Guest(), "product", s.food.ID, "price inStock variants { stock }").Raw)
	}
	const addSmall = `variantCreate(productId: $id, input: {sku: "small", name: "1 kg", price: "9.90", stock: 0})`

	small := create(s.manager, addSmall, s.food.ID, "variant")
	shows(`{"price": "9.90", "inStock": true, "variants": [{"stock": 10}, {"stock": 0}]}`)
	s.manager.Change(addSmall, s.food.ID).Refused("ALREADY_EXISTS", "input.sku")
	s.manager.Change(`variantUpdate(id: $id, input: {sku: "small"})`, s.food.VariantID).Refused("ALREADY_EXISTS", "input.sku")

	s.manager.Change(`variantUpdate(id: $id, input: {price: "30"})`, small).OK()
	shows(`{"price": "19.90", "inStock": true, "variants": [{"stock": 10}, {"stock": 0}]}`)

	s.manager.Change(`variantDelete(id: $id)`, s.food.VariantID).OK()
	shows(`{"price": "30.00", "inStock": false, "variants": [{"stock": 0}]}`)
	s.manager.Hold(s.food.Line(1)).Refused("NOT_FOUND")
	s.manager.Change(`variantUpdate(id: $id, input: {price: "1"})`, s.food.VariantID).Refused("NOT_FOUND", "id")
	s.manager.Change(`variantDelete(id: $id)`, small).Refused("INVALID_STATE", "id")

	rival := s.NewStore()
	rival.Manager.Change(addSmall, rival.AddProduct("Litter", "1.00", 1).ID).OK() // a SKU is the store's own
	s.manager.Change(`productDelete(id: $id)`, s.food.ID).OK()
	s.manager.Change(addSmall, s.store.AddProduct("Kibble", "1.00", 1).ID).OK()
}

func TestProductCreate_ARefusalNamesItsFieldAndChangesNothing(t *testing.T) {
	s := newScene(t)
	const good = `{sku: "a", price: "1", stock: 1}`

	for _, c := range [][3]string{
		{`name: " ", variants: [` + good + `]`, "INVALID_INPUT", "name"},
		{`name: "a\nb", variants: [` + good + `]`, "INVALID_INPUT", "name"},
		{`name: "` + strings.Repeat("猫", 101) + `", variants: [` + good + `]`, "INVALID_INPUT", "name"},
		{`name: "Toy", variants: []`, "INVALID_INPUT", "variants"},
		{`name: "Toy", variants: [` + good + `, {sku: "b", price: "0", stock: 1}]`, "INVALID_INPUT", "variants.1.price"},
		{`name: "Toy", variants: [{sku: "b", price: "-1", stock: 1}]`, "INVALID_INPUT", "variants.0.price"},
		{`name: "Toy", variants: [{sku: "b", price: "1000000.01", stock: 1}]`, "INVALID_INPUT", "variants.0.price"},
		{`name: "Toy", variants: [{sku: "b", price: "1", stock: -1}]`, "INVALID_INPUT", "variants.0.stock"},
		{`name: "Toy", variants: [{sku: "", price: "1", stock: 1}]`, "INVALID_INPUT", "variants.0.sku"},
		{`name: "Toy", variants: [` + good + `, ` + good + `]`, "ALREADY_EXISTS", "variants.1.sku"},
		{`name: "Toy", categoryId: $id, variants: [` + good + `]`, "NOT_FOUND", "categoryId"},
		{`name: "Toy", pictureIds: [$id], variants: [` + good + `]`, "NOT_FOUND", "pictureIds.0"},
	} {
		s.manager.Change(`productCreate(input: {storeId: $id, `+c[0]+`})`, s.store.ID).Refused(c[1], "input."+c[2])
	}

	s.lists(s.manager, "products", V{"storeId": s.store.ID, "listing": "ANY"}, "Cat food")
}

func TestProductCreate_ARepeatGetsTheFirstProduct(t *testing.T) {
	s := newScene(t)
	const call = `productCreate(input: {storeId: $id, name: "Toy", variants: [{sku: "a", price: "1", stock: 1}], idempotencyKey: "k"})`

	assert.Equal(t, create(s.manager, call, s.store.ID, "product"), create(s.manager, call, s.store.ID, "product"))
	s.manager.Change(strings.Replace(call, "stock: 1", "stock: 2", 1), s.store.ID).Refused("KEY_REUSED", "input.idempotencyKey")
}
