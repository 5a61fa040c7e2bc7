package apitest

import (
	"crypto/rand"
	"fmt"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/authz"
)

// Password is that of every person whom a fixture makes.
const Password = "correct horse"

// Selections that most mutations need.
const (
	Errors        = ` userErrors { code message field } `
	SessionFields = ` session { token refreshToken deviceToken expiresAt user { id nickname } } ` + Errors
	OrderFields   = ` order { id status total expiresAt lines { name unitPrice quantity } } ` + Errors
)

// Name returns a name that nothing else in the shop has.
func (s *Shop) Name(prefix string) string { return fmt.Sprint(prefix, "-", s.names.Add(1)) }

// Session is the client that a successful sign-up, sign-in or refresh gives.
func (c *Client) Session(reply Reply) *Client {
	c.t.Helper()
	session, signedIn := reply.OK().Get("session"), *c
	signedIn.ID, signedIn.Nickname = session.Get("user.id").String(), session.Get("user.nickname").String()
	signedIn.Token, signedIn.RefreshToken = session.Get("token").String(), session.Get("refreshToken").String()
	signedIn.DeviceToken = session.Get("deviceToken").String()
	return &signedIn
}

// SignUp makes an account with this nickname.
func (s *Shop) SignUp(nickname string) *Client {
	s.t.Helper()
	return s.Guest().Session(s.Guest().Do(`mutation($input: SignUpInput!) { signUp(input: $input) {`+SessionFields+`} }`,
		V{"input": V{"nickname": nickname, "password": Password}}))
}

// SignIn tries a password, from this client's device if it has one.
func (c *Client) SignIn(nickname, password string) Reply {
	c.t.Helper()
	return c.Do(`mutation($input: SignInInput!) { signIn(input: $input) {`+SessionFields+`} }`,
		V{"input": V{"nickname": nickname, "password": password, "deviceToken": c.DeviceToken}})
}

// Admin is the shop's admin.
func (s *Shop) Admin() *Client { return s.admin() }

func (s *Shop) newAdmin() *Client {
	s.t.Helper()
	admin, err := s.Accounts.CreateAdmin(authz.AsOperator(s.t.Context()), s.Name("admin"), Password)
	require.NoError(s.t, err)
	return s.Guest().Session(s.Guest().SignIn(admin.Nickname, Password))
}

// Customer makes a new person with an empty wallet.
func (s *Shop) Customer() *Client {
	s.t.Helper()
	return s.SignUp(s.Name("customer"))
}

// Buyer makes a new person with this many yuan in their wallet.
func (s *Shop) Buyer(balance string) *Client {
	s.t.Helper()
	buyer := s.Customer()
	s.Admin().Adjust(buyer, balance, rand.Text()).OK()
	return buyer
}

// Adjust changes someone's balance.
func (c *Client) Adjust(owner *Client, amount, key string) Reply {
	c.t.Helper()
	return c.Do(`mutation($id: ID!, $amount: Money!, $key: String!) {
		walletAdjust(userId: $id, amount: $amount, reason: "test", idempotencyKey: $key) {`+Errors+`} }`,
		V{"id": owner.ID, "amount": amount, "key": key})
}

// Balance is the client's own.
func (c *Client) Balance() string {
	c.t.Helper()
	return c.Do(`{ viewer { balance } }`).OK().Get("balance").String()
}

// Store is a store with its manager.
type Store struct {
	ID      string
	Manager *Client
	shop    *Shop
}

// NewStore opens a store under a new manager.
func (s *Shop) NewStore() Store {
	s.t.Helper()
	manager := s.SignUp(s.Name("manager"))
	created := s.Admin().Do(`mutation($input: StoreCreateInput!) { storeCreate(input: $input) { store { id } `+Errors+`} }`,
		V{"input": V{"name": s.Name("store"), "managerId": manager.ID}}).OK()
	return Store{created.Get("store.id").String(), manager, s}
}

// Hire makes a new staff member.
func (st Store) Hire() *Client {
	st.shop.t.Helper()
	staff := st.shop.SignUp(st.shop.Name("staff"))
	st.Manager.Do(`mutation($store: ID!, $user: ID!) { staffAdd(storeId: $store, userId: $user) {`+Errors+`} }`,
		V{"store": st.ID, "user": staff.ID}).OK()
	return staff
}

// Product is a product with its one variant.
type Product struct{ ID, VariantID string }

// AddProduct lists goods.
func (st Store) AddProduct(name, price string, stock int) Product {
	st.shop.t.Helper()
	created := st.Manager.Do(`mutation($input: ProductCreateInput!) { productCreate(input: $input) { product { id variants { id } } `+Errors+`} }`,
		V{"input": V{"storeId": st.ID, "name": name, "variants": []V{{"sku": st.shop.Name("sku"), "price": price, "stock": stock}}}}).OK()
	return Product{created.Get("product.id").String(), created.Get("product.variants.0.id").String()}
}

// Line is an order line for this many units.
func (p Product) Line(quantity int) V { return V{"variantId": p.VariantID, "quantity": quantity} }

// Stock is what the client sees of a product's first variant.
func (c *Client) Stock(p Product) int {
	c.t.Helper()
	return int(c.Do(`query($id: ID!) { product(id: $id) { variants { stock } } }`, V{"id": p.ID}).OK().Get("variants.0.stock").Int())
}

// AddPet lists a cat, and returns its id.
func (st Store) AddPet(name, price string) string {
	st.shop.t.Helper()
	return st.Manager.Do(`mutation($input: PetCreateInput!) { petCreate(input: $input) { pet { id } `+Errors+`} }`,
		V{"input": V{"storeId": st.ID, "name": name, "species": "CAT", "price": price}}).OK().Get("pet.id").String()
}

// Place sends orderPlace with this input.
func (c *Client) Place(input V) Reply {
	c.t.Helper()
	return c.Do(`mutation($input: OrderPlaceInput!) { orderPlace(input: $input) {`+OrderFields+`} }`, V{"input": input})
}

// Hold places an unpaid order.
func (c *Client) Hold(lines ...V) Reply {
	c.t.Helper()
	return c.Place(V{"lines": lines})
}

// Buy places an order and pays it from the wallet.
func (c *Client) Buy(lines ...V) Reply {
	c.t.Helper()
	return c.Place(V{"lines": lines, "payWith": "WALLET"})
}

// OrderID requires a success, and returns the id of its order.
func (r Reply) OrderID() string {
	r.t.Helper()
	return r.OK().Get("order.id").String()
}
