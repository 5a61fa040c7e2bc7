package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"mime/multipart"
	"net/http"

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
	Store, Image record
	Conversation conversation
	Product      struct {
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
	p.adminToken = admin.Session.Token
	if err := p.seedProducts(ctx, admin.Session.User.ID); err != nil {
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

func (p *petHome) seedProducts(ctx context.Context, managerID string) error {
	opened, err := p.mutate(ctx, p.adminToken, `($input: StoreCreateInput!)`, `storeCreate(input: $input)`, `store { id }`,
		object{"input": object{"name": "Bench Pets", "managerId": managerID}})
	if err != nil {
		return err
	}
	pictureID, err := p.uploadPicture(ctx)
	if err != nil {
		return fmt.Errorf("pictureUpload: %w", err)
	}
	p.productIDs, p.variantIDs = make([]string, len(p.data.Products)), make([]string, len(p.data.Products))
	return inParallel(ctx, len(p.data.Products), func(ctx context.Context, i int) error {
		product := p.data.Products[i]
		made, err := p.mutate(ctx, p.adminToken, `($input: ProductCreateInput!)`, `productCreate(input: $input)`, `product { id variants { id } }`,
			object{"input": object{
				"storeId": opened.Store.ID, "name": product.Name, "description": product.Description, "pictureIds": []string{pictureID},
				"variants": []object{{"sku": fmt.Sprint("SKU", i+1), "price": yuan(product.Cents), "stock": dataset.Stock}},
			}})
		if err == nil {
			p.productIDs[i], p.variantIDs[i] = made.Product.ID, made.Product.Variants[0].ID
		}
		return err
	})
}

func (p *petHome) seedCustomers(ctx context.Context) error {
	p.tokens, p.userIDs = make([]string, dataset.Customers), make([]string, dataset.Customers)
	return inParallel(ctx, dataset.Customers, func(ctx context.Context, i int) error {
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
	var reply struct{ Payload payload }
	if _, err := p.endpoint().Call(ctx, mutation(token, parameters, field, selection, variables), &reply); err != nil {
		return payload{}, fmt.Errorf("%s: %w", field, err)
	}
	return reply.Payload, nil
}

func (p *petHome) sendAll(ctx context.Context, n int, query func(int) load.Query) error {
	return inParallel(ctx, n, func(ctx context.Context, i int) error {
		_, err := p.endpoint().Call(ctx, query(i), nil)
		return err
	})
}

func (p *petHome) uploadPicture(ctx context.Context) (id string, err error) {
	q := mutation(p.adminToken, `($file: Upload!)`, `pictureUpload(file: $file)`, `image { id }`, object{"file": nil})
	operations, err := json.Marshal(q)
	if err != nil {
		return "", err
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	if err := errors.Join(form.WriteField("operations", string(operations)), form.WriteField("map", `{"0":["variables.file"]}`)); err != nil {
		return "", err
	}
	file, err := form.CreateFormFile("0", "product.jpg")
	if err != nil {
		return "", err
	}
	if err := errors.Join(jpeg.Encode(file, image.NewGray(image.Rect(0, 0, 800, 600)), nil), form.Close()); err != nil {
		return "", err
	}
	var reply struct{ Payload payload }
	header := http.Header{"Content-Type": {form.FormDataContentType()}, "Apollo-Require-Preflight": {"true"}}
	_, err = p.endpoint().Post(ctx, q, header, body.Bytes(), &reply)
	return reply.Payload.Image.ID, err
}
