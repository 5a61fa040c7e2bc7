package graph_test

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

// cast is a person in each role, and a stranger whose records they aim at.
type cast struct {
	*apitest.Shop
	t        *testing.T
	people   map[string]*apitest.Client
	stranger *apitest.Client
	// shopper is a second stranger, who stays signed in.
	shopper func() *apitest.Client
	home    apitest.Store
	phones  int
	diaries map[string]*diary
}

func newCast(t *testing.T) *cast {
	t.Helper()
	shop := apitest.New(t, apitest.LongSessions, apitest.WithSandbox, apitest.NewRelay(t).Route)
	home, other := shop.NewStore(), shop.NewStore()
	c := &cast{Shop: shop, t: t, home: home, diaries: map[string]*diary{}, stranger: shop.Buyer("1000.00"), people: map[string]*apitest.Client{
		"customer": shop.Customer(), "staff": home.Hire(), "manager": home.Manager, "admin": shop.Admin(),
		"otherStaff": other.Hire(), "otherManager": other.Manager,
	}}
	for _, person := range c.people {
		shop.Admin().Adjust(person, "1000.00", shop.Name("key")).OK()
	}
	c.shopper = sync.OnceValue(func() *apitest.Client { return shop.Buyer("1000.00") })
	c.people["guest"] = shop.Guest()
	return c
}

// newStore opens, when first asked, another store of the same manager and staff.
func (c *cast) newStore() func() apitest.Store {
	return sync.OnceValue(func() apitest.Store {
		store := c.home
		store.ID = c.asAdmin(`storeCreate(input: {name: "Store", managerId: "`+store.Manager.ID+`"})`, "store.id")
		c.hire(store, c.people["staff"])
		return store
	})
}

func (c *cast) hire(store apitest.Store, person *apitest.Client) string {
	c.asAdmin(`staffAdd(storeId: "`+store.ID+`", userId: "`+person.ID+`")`, "store.id")
	return person.ID
}

func (c *cast) asAdmin(call, path string) string { return mutate(c.Admin(), call, path) }

// mutate requires a mutation to succeed, and returns the value at a path such as "store.id".
func mutate(caller *apitest.Client, call, path string) string {
	object, field, _ := strings.Cut(path, ".")
	return caller.Do(`mutation { ` + call + ` { ` + object + ` { ` + field + ` } ` + apitest.Errors + `} }`).OK().Get(path).String()
}

// attempt is one role's try at one call.
type attempt struct {
	*cast
	// owner is the caller, or the stranger in place of a guest, who can own nothing.
	owner *apitest.Client
	store func() apitest.Store
	phone string
}

var placeholder = regexp.MustCompile(`\$\w+`)

func (c *cast) try(role string, store func() apitest.Store, field rootField, call string) apitest.Reply {
	caller := c.people[role]
	a := attempt{c, caller, store, c.newPhone()}
	if role == "guest" {
		a.owner = c.stranger
	}
	// Some calls end a session, or change a password.
	defer c.signInAgain(a.owner)
	defer c.signInAgain(c.stranger)

	body := "{" + placeholder.ReplaceAllStringFunc(call, func(name string) string {
		if name == "$file" {
			return name
		}
		require.Contains(c.t, samples, name)
		return strconv.Quote(samples[name](a))
	}) + field.selection + "}"

	switch {
	case fieldOf(call) == "productImport":
		return caller.Upload("mutation($file: Upload!)"+body, []byte("SKU,name,price,stock\nHAY,Hay,9.00,1\n"))
	case strings.Contains(call, "$file"):
		var picture bytes.Buffer
		require.NoError(c.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
		return caller.Upload("mutation($file: Upload!)"+body, picture.Bytes())
	case field.operation == ast.Subscription:
		socket := caller.Subscribe("subscription" + body)
		a.stir(fieldOf(call))
		return socket.Next()
	}
	return caller.Do(string(field.operation) + body)
}

func (c *cast) signInAgain(person *apitest.Client) {
	if person.Do(`{ viewer { __typename } }`).Code() != "" {
		*person = *person.Session(person.SignIn(person.Nickname, apitest.Password))
	}
}

// stir causes an event on a subscription, both the owner's and the store's.
func (a attempt) stir(subscription string) {
	switch subscription {
	case "appointmentUpdated":
		a.booking(a.owner)
		return
	case "transferUpdated":
		a.export()
		return
	}
	a.owner.Buy(a.product().Line(1)).OK()
	a.notify(a.owner)
	a.chat("userId", a.owner.ID)
	a.disputedChat()
}

func (a attempt) product() apitest.Product { return a.store().AddProduct("Cat food", "1.00", 5) }

func (a attempt) pet() string { return a.store().AddPet("Tangyuan", "1.00") }

func (a attempt) parkedJob() string {
	job, err := db.Get(a.t.Context(), a.DB, func(ctx context.Context, tx *db.Tx) (*ent.Job, error) {
		return tx.Job.Create().SetID(tx.NewID()).SetKind("sample").SetSubjectID(1).SetRunAt(tx.Now()).SetParked(true).Save(ctx)
	})
	require.NoError(a.t, err)
	return strconv.FormatInt(job.ID, 10)
}

func sessionOf(person *apitest.Client) string {
	return person.Do(`{ viewer { sessions { id } } }`).OK().Get("sessions.0.id").String()
}

// samples make what a call's $names stand for, anew for each attempt where it could be used up.
var samples = map[string]func(attempt) string{
	"$unique":       func(a attempt) string { return a.Name("unique") },
	"$password":     func(attempt) string { return apitest.Password },
	"$stranger":     func(a attempt) string { return a.stranger.ID },
	"$strangerName": func(a attempt) string { return a.stranger.Nickname },
	"$newcomer":     func(a attempt) string { return a.Customer().ID },
	"$refreshToken": func(a attempt) string { return a.Customer().RefreshToken },
	"$session":      func(a attempt) string { return sessionOf(a.stranger) },
	"$ownSession":   func(a attempt) string { return sessionOf(a.owner) },
	"$resetCode": func(a attempt) string {
		return a.asAdmin(`userResetCodeIssue(id: "`+a.stranger.ID+`")`, "resetCode.code")
	},

	"$store": func(a attempt) string { return a.store().ID },
	"$hired": func(a attempt) string { return a.hire(a.store(), a.Customer()) },
	"$category": func(a attempt) string {
		return a.asAdmin(`categoryCreate(input: {name: "`+a.Name("category")+`"})`, "category.id")
	},
	"$product": func(a attempt) string { return a.product().ID },
	"$delistedProduct": func(a attempt) string {
		return a.asAdmin(`productUpdate(id: "`+a.product().ID+`", input: {listed: false})`, "product.id")
	},
	"$variant": func(a attempt) string { return a.product().VariantID },
	"$secondVariant": func(a attempt) string {
		return a.asAdmin(`variantCreate(productId: "`+a.product().ID+`", input: {sku: "`+a.Name("sku")+`", price: "2.00", stock: 0})`, "variant.id")
	},
	"$pet": attempt.pet,
	"$delistedPet": func(a attempt) string {
		return a.asAdmin(`petUpdate(id: "`+a.pet()+`", input: {listed: false})`, "pet.id")
	},

	// One buyer could hold only five unpaid orders.
	"$order":     func(a attempt) string { return a.Buyer("1.00").Hold(a.product().Line(1)).OrderID() },
	"$ownOrder":  func(a attempt) string { return a.owner.Hold(a.product().Line(1)).OrderID() },
	"$parkedJob": attempt.parkedJob,

	"$paidOrder":        func(a attempt) string { return a.paid(a.shopper()) },
	"$ownPaidOrder":     func(a attempt) string { return a.paid(a.owner) },
	"$pickupCode":       attempt.pickupCode,
	"$parcel":           attempt.parcel,
	"$receivedOrder":    func(a attempt) string { return a.received(a.shopper()) },
	"$ownReceivedOrder": func(a attempt) string { return a.received(a.owner) },
	"$refundedOrder":    func(a attempt) string { return a.Admin().Refund(a.received(a.shopper()), "1.00").OrderID() },
	"$request":          func(a attempt) string { return a.refundRequest(a.shopper()) },
	"$ownRequest":       func(a attempt) string { return a.refundRequest(a.owner) },
	"$payment":          func(a attempt) string { return topUp(a.Customer()) },
	"$ownPayment":       func(a attempt) string { return topUp(a.owner) },
	"$stuckRefund":      attempt.stuckRefund,
	"$returnable":       attempt.returnable,
	"$address":          func(a attempt) string { return a.shopper().AddAddress("Home") },
	"$ownAddress":       func(a attempt) string { return a.owner.AddAddress("Home") },
	"$stray":            func(a attempt) string { return a.store().AddStray("Bean") },
	"$application":      func(a attempt) string { return a.application(a.Customer()) },
	"$ownApplication":   func(a attempt) string { return a.application(a.owner) },

	"$soon":            func(a attempt) string { return a.Now().Add(time.Hour).Format(time.RFC3339) },
	"$later":           func(a attempt) string { return a.freeTime().Format(time.RFC3339) },
	"$flashSale":       func(a attempt) string { return a.store().StartSale(a.store().AddProduct("Hay", "2.00", 1), 1) },
	"$service":         attempt.service,
	"$delistedService": func(a attempt) string { return a.store().AddService("1.00", apitest.V{"listed": false}) },
	"$groomer":         func(a attempt) string { return a.people["staff"].ID },
	"$booking":         func(a attempt) string { return a.booking(a.shopper()) },
	"$ownBooking":      func(a attempt) string { return a.booking(a.owner) },
	"$visit": func(a attempt) string {
		return a.asAdmin(`appointmentCheckIn(id: "`+a.booking(a.shopper())+`")`, "appointment.id")
	},
	"$overdueBooking": attempt.overdueBooking,
	"$profile":        func(a attempt) string { return a.shopper().AddProfile() },
	"$ownProfile":     func(a attempt) string { return a.owner.AddProfile() },
	"$payable": func(a attempt) string {
		a.received(a.shopper())
		return "1.00"
	},

	"$phone":           func(a attempt) string { return a.phone },
	"$phoneCode":       func(a attempt) string { return a.phoneCode(a.owner) },
	"$recoveryCode":    attempt.recoveryCode,
	"$notification":    func(a attempt) string { return a.notify(a.Customer()) },
	"$ownNotification": func(a attempt) string { return a.notify(a.owner) },

	"$ownChat":      func(a attempt) string { return a.chat("userId", a.owner.ID).id },
	"$privateChat":  func(a attempt) string { return a.chat("userId", a.stranger.ID).id },
	"$storeChat":    func(a attempt) string { return a.chat("storeId", a.store().ID).id },
	"$disputedChat": func(a attempt) string { return a.disputedChat().id },
	"$dispute":      func(a attempt) string { return newest(a.disputedChat().customer, "disputes") },
	"$feedback":     func(a attempt) string { return mutate(a.stranger, `feedbackSend(text: "Hello")`, "feedback.id") },

	"$post":             func(a attempt) string { return a.stranger.Publish("Hello") },
	"$ownPost":          func(a attempt) string { return a.owner.Publish("Hello") },
	"$ownComment":       func(a attempt) string { return a.owner.Comment(a.stranger.Publish("Hello"), "", "Hello") },
	"$commentOnOwnPost": func(a attempt) string { return a.stranger.Comment(a.owner.Publish("Hello"), "", "Hello") },
	"$review":           func(a attempt) string { return a.stranger.Report("POST", a.Customer().Publish("Hello")) },
}
