package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	adminNickname = "bench-owner"
	// openingBalance is the most that one adjustment can add: about 20,000 checkouts for each customer.
	openingBalance = "1000000.00"
)

type record struct{ ID string }

// payload holds what the seed reads from any mutation.
type payload struct {
	Session struct {
		Token string
		User  record
	}
	Store, Image, Service, Order, FlashSale record
	Payment                                 struct{ CashierURL string }
	Export                                  struct{ URL string }
	Conversation                            conversation
	Product                                 struct {
		ID       string
		Variants []record
	}
}

// seed goes through the public API, so the records are what the services themselves write.
func (p *petHome) seed(ctx context.Context) error {
	if err := p.install(ctx); err != nil {
		return err
	}
	defer p.host.stop()
	if err := p.launch(ctx, false); err != nil {
		return err
	}
	if err := p.host.await(ctx, p.endpoint(), load.Query{Document: `{ categories { id } }`}); err != nil {
		return err
	}
	admin, err := p.mutate(ctx, "", `($input: SignInInput!)`, `signIn(input: $input)`, `session { token user { id } }`,
		object{"input": object{"nickname": adminNickname, "password": dataset.Password}})
	if err != nil {
		return err
	}
	p.adminID, p.adminToken = admin.Session.User.ID, admin.Session.Token
	if err := p.seedProducts(ctx); err != nil {
		return err
	}
	if err := p.seedCustomers(ctx); err != nil {
		return err
	}
	return p.sendAll(ctx, len(p.data.Orders), func(i int) load.Query {
		order := p.data.Orders[i]
		return p.order(order.Customer, fmt.Sprint("seed-", i), order.Products[:]...)
	})
}

// openStore opens one that the admin manages.
func (p *petHome) openStore(ctx context.Context, name string) (id string, err error) {
	opened, err := p.mutate(ctx, p.adminToken, `($input: StoreCreateInput!)`, `storeCreate(input: $input)`, `store { id }`,
		object{"input": object{"name": name, "managerId": p.adminID, "timeZone": "UTC"}})
	return opened.Store.ID, err
}

func (p *petHome) seedProducts(ctx context.Context) (err error) {
	if p.storeID, err = p.openStore(ctx, "Bench Pets"); err != nil {
		return err
	}
	var picture bytes.Buffer
	if err := jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, 800, 600)), nil); err != nil {
		return err
	}
	uploaded, err := p.send(ctx, p.pictureUpload(picture.Bytes()))
	if err != nil {
		return fmt.Errorf("pictureUpload: %w", err)
	}
	p.pictureID = uploaded.Image.ID
	p.productIDs, p.variantIDs = make([]string, len(p.data.Products)), make([]string, len(p.data.Products))
	return inParallel(ctx, len(p.data.Products), func(ctx context.Context, i int) error {
		product := p.data.Products[i]
		made, err := p.mutate(ctx, p.adminToken, `($input: ProductCreateInput!)`, `productCreate(input: $input)`, `product { id variants { id } }`,
			object{"input": object{
				"storeId": p.storeID, "name": product.Name, "description": product.Description, "pictureIds": []string{p.pictureID},
				"variants": []object{{"sku": fmt.Sprint("SKU", i+1), "price": yuan(product.Cents), "stock": dataset.Stock}},
			}})
		if err == nil {
			p.productIDs[i], p.variantIDs[i] = made.Product.ID, made.Product.Variants[0].ID
		}
		return err
	})
}

func (p *petHome) seedCustomers(ctx context.Context) error {
	// Hashing their passwords is most of a small site's seeding, so each has only those that it uses.
	count := map[site]int{shopSite: dataset.Customers, demoSite: p.plan.Connections, largeSite: 2, crowdSite: dataset.Customers}[p.site]
	p.tokens, p.userIDs = make([]string, count), make([]string, count)
	return inParallel(ctx, count, func(ctx context.Context, i int) error {
		nickname := fmt.Sprint("customer", i+1)
		joined, err := p.mutate(ctx, "", `($input: SignUpInput!)`, `signUp(input: $input)`, `session { token user { id } }`,
			object{"input": object{"nickname": nickname, "password": dataset.Password}})
		if err != nil {
			return err
		}
		p.tokens[i], p.userIDs[i] = joined.Session.Token, joined.Session.User.ID
		_, err = p.mutate(ctx, p.adminToken, `($id: ID!, $amount: Money!, $key: String!)`,
			`walletAdjust(userId: $id, amount: $amount, reason: "Opening balance", idempotencyKey: $key)`, ``,
			object{"id": joined.Session.User.ID, "amount": openingBalance, "key": nickname})
		return err
	})
}

// mutation fails its check on any refusal.
func mutation(token, parameters, field, selection string, variables object) load.Query {
	return load.Query{
		Document:  fmt.Sprintf(`mutation %s { payload: %s { userErrors { code message field } %s } }`, parameters, field, selection),
		Variables: variables,
		Token:     token,
		Want:      counts{`"userErrors":[]`: 1},
	}
}

func (p *petHome) mutate(ctx context.Context, token, parameters, field, selection string, variables object) (payload, error) {
	made, err := p.send(ctx, mutation(token, parameters, field, selection, variables))
	if err != nil {
		err = fmt.Errorf("%s: %w", field, err)
	}
	return made, err
}

// send sends a mutation whose field is called payload.
func (p *petHome) send(ctx context.Context, q load.Query) (payload, error) {
	var reply struct{ Payload payload }
	_, err := p.endpoint().Call(ctx, q, &reply)
	return reply.Payload, err
}

func (p *petHome) sendAll(ctx context.Context, n int, query func(int) load.Query) error {
	return inParallel(ctx, n, func(ctx context.Context, i int) error {
		_, err := p.endpoint().Call(ctx, query(i), nil)
		return err
	})
}

func (p *petHome) pictureUpload(file []byte) load.Query {
	q := mutation(p.adminToken, `($file: Upload!)`, `pictureUpload(file: $file)`, `image { id }`, object{"file": nil})
	q.File = file
	return q
}
