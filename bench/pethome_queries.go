package main

import (
	"context"
	"fmt"

	"github.com/pet-home/pethome/bench/load"
)

// object is a JSON object, and counts is how often each fragment must occur in a reply.
type (
	object = map[string]any
	counts = map[string]int
)

const (
	petHomePage = `query ($filter: ProductFilter, $first: Int, $page: Int) {
  products(filter: $filter, first: $first, page: $page) { nodes { id name price inStock cover { thumbnailUrl } } }
}`
	petHomeDetail  = `query ($id: ID!) { product(id: $id) { id name description price inStock } }`
	petHomeHistory = `query ($first: Int) {
  viewer { orders(first: $first) { nodes { id status paidAt total lines { id quantity unitPrice name } } } }
}`
	petHomeCheckout = `mutation ($input: OrderPlaceInput!) {
  orderPlace(input: $input) { order { id status total } userErrors { code } }
}`
)

func (p *petHome) endpoint() load.Endpoint {
	return load.Endpoint{Address: p.host.address, Path: "/graphql"}
}

func (p *petHome) list(page int) load.Query {
	return load.Query{
		Document:  petHomePage,
		Variables: object{"first": pageSize, "page": page + 1},
		Want:      counts{`"inStock":true`: pageSize, `"thumbnailUrl":"`: pageSize},
	}
}

func (p *petHome) search(word string) load.Query {
	q := p.list(0)
	q.Variables["filter"], q.Want[word] = object{"search": word}, pageSize
	return q
}

func (p *petHome) detail(product int) load.Query {
	return load.Query{
		Document:  petHomeDetail,
		Variables: object{"id": p.productIDs[product]},
		Want:      counts{`"name":"` + p.data.Products[product].Name + `"`: 1, `"inStock":true`: 1},
	}
}

func (p *petHome) history(customer int) load.Query {
	return load.Query{
		Document:  petHomeHistory,
		Variables: object{"first": historySize},
		Token:     p.tokens[customer],
		Want:      counts{`"status":"PAID"`: historySize, `"quantity":1`: 2 * historySize},
	}
}

func (p *petHome) checkout(customer, product int) load.Query {
	return p.order(customer, load.Fresh, product)
}

// order buys one unit of each product from the wallet.
func (p *petHome) order(customer int, key string, products ...int) load.Query {
	lines := times(len(products), func(i int) object { return object{"variantId": p.variantIDs[products[i]], "quantity": 1} })
	total := 0
	for _, product := range products {
		total += p.data.Products[product].Cents
	}
	return load.Query{
		Document:  petHomeCheckout,
		Variables: object{"input": object{"lines": lines, "payWith": "WALLET", "idempotencyKey": key}},
		Token:     p.tokens[customer],
		Want:      counts{`"status":"PAID"`: 1, `"total":"` + yuan(total) + `"`: 1},
	}
}

func (p *petHome) paidOrders(ctx context.Context) (int, error) {
	var reply struct{ Orders struct{ TotalCount int } }
	q := load.Query{Document: `{ orders(filter: {status: PAID}, first: 1) { totalCount } }`, Token: p.adminToken}
	_, err := p.endpoint().Call(ctx, q, &reply)
	return reply.Orders.TotalCount, err
}

func yuan(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }
