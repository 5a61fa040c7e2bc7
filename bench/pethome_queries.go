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
	// petHomeVaried shares nothing with the others but its root field.
	petHomeVaried = `query Shelf($size: Int!, $at: Int!, $order: ProductSort, $detailed: Boolean!) {
  shelf: products(sort: $order, first: $size, page: $at) { count: totalCount pageInfo { hasNextPage } edges { cursor item: node { ...card } } }
}
fragment card on Product { key: id title: name ... on Product { seller: store { name } } options: variants @include(if: $detailed) { ...option } }
fragment option on Variant { __typename code: sku cost: price }`
	petHomeDetail  = `query ($id: ID!) { product(id: $id) { id name description price inStock } }`
	petHomeHistory = `query ($first: Int) {
  viewer { orders(first: $first) { nodes { id status paidAt total lines { id quantity unitPrice name } } } }
}`
	petHomeCheckout = `mutation ($input: OrderPlaceInput!) {
  payload: orderPlace(input: $input) { order { id status total } userErrors { code } }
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

func variedLists(s *stage) []load.Query {
	return times(listPages, func(page int) load.Query {
		return load.Query{
			Document:  petHomeVaried,
			Variables: object{"size": pageSize, "at": page + 1, "order": []string{"NEWEST", "PRICE_ASC", "PRICE_DESC"}[page%3], "detailed": true},
			Want:      counts{`"title":"`: pageSize, `"code":"SKU`: pageSize, fmt.Sprintf(`"count":%d,`, len(s.data.Products)): 1},
		}
	})
}

func (p *petHome) search(word string) load.Query {
	q := p.list(0)
	q.Variables["filter"], q.Want[word] = object{"search": word}, pageSize
	return q
}

func (p *petHome) detail(product int) load.Query {
	return detailOf(p.productIDs[product], p.data.Products[product].Name)
}

func detailOf(id, name string) load.Query {
	return load.Query{
		Document:  petHomeDetail,
		Variables: object{"id": id},
		Want:      counts{`"name":"` + name + `"`: 1, `"inStock":true`: 1},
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
		Confirmed: &p.host.confirmed,
	}
}

// paidOrders asks the database, since a search would have the server start on its register of orders.
func (p *petHome) paidOrders(ctx context.Context) (paid int, err error) {
	err = p.db.value(ctx, fmt.Sprint("SELECT COUNT(paid_at) FROM orders WHERE id > ", lastBulkID), &paid)
	return paid, err
}

func yuan(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }
