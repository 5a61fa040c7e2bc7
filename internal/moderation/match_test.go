package moderation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

func reviews(shop *apitest.Shop, status string) []gjson.Result {
	return shop.Admin().Do(`{ reviews(status: ` + status + `, first: 100) {
		nodes { id source subject subjectId author { id } reporter { id } text reason status } } }`).OK().Get("nodes").Array()
}

func banOf(shop *apitest.Shop, person *apitest.Client) gjson.Result {
	return shop.Admin().Do(`query($id: ID!) { account(userId: $id) { ban { reason until } } }`, V{"id": person.ID}).OK().Get("ban")
}

func TestMatch_EveryPublicTextIsRefusedAtItsFieldAndQueued(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	store, admin := shop.NewStore(), shop.Admin()
	manager, product := store.Manager, store.AddProduct("Hay", "1.00", 1)
	known := []string{
		"$store", store.ID, "$manager", manager.ID, "$product", product.ID, "$variant", product.VariantID,
		"$pet", store.AddPet("Bean", "1.00"), "$post", manager.Publish("Post"),
	}
	admin.EditWords("sensitiveWordsAdd", "Casino").OK()
	const (
		priced     = `price: "1.00", stock: 1`
		newProduct = `productCreate(input: {storeId: "$store", `
		newPet     = `petCreate(input: {storeId: "$store", species: CAT, price: "1.00", `
		jabs       = `vaccinations: [{name: "FVRCP", givenOn: "2027-01-01"}, {name: "$bad", givenOn: "2027-01-01"}]`
	)

	for i, c := range []struct {
		caller               *apitest.Client
		subject, field, call string
	}{
		{manager, "POST", "text", `postCreate(input: {text: "$bad"})`},
		{manager, "COMMENT", "text", `commentCreate(input: {postId: "$post", text: "$bad"})`},
		{shop.Guest(), "PROFILE", "nickname", `signUp(input: {nickname: "$bad", password: "correct horse"})`},
		{manager, "PROFILE", "nickname", `profileUpdate(input: {nickname: "$bad"})`},
		{manager, "PROFILE", "bio", `profileUpdate(input: {nickname: "Mei", bio: "$bad"})`},
		{admin, "STORE", "name", `storeCreate(input: {name: "$bad", managerId: "$manager"})`},
		{admin, "STORE", "address", `storeCreate(input: {name: "Paws", address: "$bad", managerId: "$manager"})`},
		{manager, "STORE", "name", `storeUpdate(id: "$store", input: {name: "$bad"})`},
		{manager, "STORE", "address", `storeUpdate(id: "$store", input: {address: "$bad"})`},
		{manager, "PRODUCT", "name", newProduct + `name: "$bad", variants: [{sku: "a", ` + priced + `}]})`},
		{manager, "PRODUCT", "description", newProduct + `name: "Hay", description: "$bad", variants: [{sku: "a", ` + priced + `}]})`},
		{manager, "PRODUCT", "variants.0.sku", newProduct + `name: "Hay", variants: [{sku: "$bad", ` + priced + `}]})`},
		{manager, "PRODUCT", "variants.1.name", newProduct + `name: "Hay", variants: [{sku: "a", ` + priced + `}, {sku: "b", name: "$bad", ` + priced + `}]})`},
		{manager, "PRODUCT", "name", `productUpdate(id: "$product", input: {name: "$bad"})`},
		{manager, "PRODUCT", "description", `productUpdate(id: "$product", input: {description: "$bad"})`},
		{manager, "PRODUCT", "sku", `variantCreate(productId: "$product", input: {sku: "$bad", ` + priced + `})`},
		{manager, "PRODUCT", "name", `variantCreate(productId: "$product", input: {sku: "a", name: "$bad", ` + priced + `})`},
		{manager, "PRODUCT", "sku", `variantUpdate(id: "$variant", input: {sku: "$bad"})`},
		{manager, "PRODUCT", "name", `variantUpdate(id: "$variant", input: {name: "$bad"})`},
		{manager, "PET", "name", newPet + `name: "$bad"})`},
		{manager, "PET", "description", newPet + `name: "Bean", description: "$bad"})`},
		{manager, "PET", "breed", newPet + `name: "Bean", breed: "$bad"})`},
		{manager, "PET", "vaccinations.1.name", newPet + `name: "Bean", ` + jabs + `})`},
		{manager, "PET", "name", `petUpdate(id: "$pet", input: {name: "$bad"})`},
		{manager, "PET", "description", `petUpdate(id: "$pet", input: {description: "$bad"})`},
		{manager, "PET", "breed", `petUpdate(id: "$pet", input: {breed: "$bad"})`},
		{manager, "PET", "vaccinations.1.name", `petUpdate(id: "$pet", input: {` + jabs + `})`},
	} {
		bad := fmt.Sprint("CASINO-", i)
		call := strings.NewReplacer(append([]string{"$bad", bad}, known...)...).Replace(c.call)
		c.caller.Do(`mutation { `+call+` {`+apitest.Errors+`} }`).Refused("SENSITIVE_CONTENT", "input."+c.field)

		queue := reviews(shop, "OPEN")
		require.Len(t, queue, i+1, call)
		assert.JSONEq(t, fmt.Sprintf(`["MATCH", %q, null, null, %q, "casino"]`, c.subject, bad), queue[i].Get("[source,subject,subjectId,reporter,text,reason]").Raw)
		assert.Equal(t, c.caller.ID, queue[i].Get("author.id").String(), call)
	}

	public := manager.Do(`{ viewer { user { nickname bio } } posts { nodes { text commentCount } } stores { nodes { name address } }
		products { nodes { name description variants { sku name } } } pets { nodes { name description breed vaccinations { name } } } }`)
	assert.Equal(t, manager.Nickname, public.OK().Get("user.nickname").String())
	assert.NotContains(t, string(public.Body), "CASINO")
}

func TestMatch_AloneNeverBansAndARepeatIsQueuedOnce(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author := shop.Customer()
	shop.Admin().EditWords("sensitiveWordsAdd", "赌博").OK()

	replies := apitest.Race(30, func(i int) apitest.Reply { return author.TryPost(V{"text": fmt.Sprint("赌博", i%10)}) })
	shop.RunJobs()

	assert.Equal(t, map[string]int{"SENSITIVE_CONTENT": 30}, apitest.Tally(replies))
	assert.Len(t, reviews(shop, "OPEN"), 10)
	assert.Nil(t, banOf(shop, author).Value())
	author.Publish("Sorry")
}

func TestMatch_LeavesPrivateWordsAlone(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	sender := shop.Customer()
	shop.Admin().EditWords("sensitiveWordsAdd", "casino").OK()
	started := sender.Do(`mutation($id: ID) { conversationStart(userId: $id) { conversation { id } } }`, V{"id": shop.Customer().ID}).OK()

	sender.Do(`mutation($id: ID!) { messageSend(conversationId: $id, text: "casino") {`+apitest.Errors+`} }`, V{"id": started.Get("conversation.id").String()}).OK()
	sender.Do(`mutation { feedbackSend(text: "Why is casino refused?") {` + apitest.Errors + `} }`).OK()

	assert.Empty(t, reviews(shop, "OPEN"))
}
