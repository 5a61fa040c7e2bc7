package main

import "github.com/pet-home/pethome/bench/load"

const (
	// Pages come from Vendure's search index, which is its fast path though it can lag.
	vendurePage = `query ($input: SearchInput!) {
  search(input: $input) {
    items { productId productName price { ... on SinglePrice { value } } inStock productAsset { preview } }
  }
}`
	vendureDetail  = `query ($id: ID!) { product(id: $id) { id name description variants { price stockLevel } } }`
	vendureHistory = `query ($take: Int) {
  activeCustomer {
    orders(options: { take: $take, sort: { orderPlacedAt: DESC } }) {
      items { id state orderPlacedAt totalWithTax lines { quantity unitPrice productVariant { id name } } }
    }
  }
}`
	// GraphQL runs mutations in order, so all five steps fit in one request.
	vendureCheckout = `mutation ($id: ID!, $address: CreateAddressInput!) {
  addItemToOrder(productVariantId: $id, quantity: 1) { ...failure }
  setOrderShippingAddress(input: $address) { ...failure }
  setOrderShippingMethod(shippingMethodId: [1]) { ...failure }
  transitionOrderToState(state: "ArrangingPayment") { ...failure }
  addPaymentToOrder(input: { method: "dummy", metadata: {} }) { ...failure ... on Order { id state totalWithTax } }
}
fragment failure on ErrorResult { errorCode }`
)

func (v *vendure) endpoint() load.Endpoint {
	return load.Endpoint{Address: v.host.address, Path: "/shop-api"}
}

func (v *vendure) list(page int) load.Query {
	return v.page(object{"take": pageSize, "skip": page * pageSize})
}

func (v *vendure) search(word string) load.Query {
	q := v.page(object{"take": pageSize, "term": word})
	q.Want[word] = pageSize
	return q
}

func (v *vendure) page(input object) load.Query {
	return load.Query{
		Document:  vendurePage,
		Variables: object{"input": input},
		Want:      counts{`"inStock":true`: pageSize, `"preview":"`: pageSize},
	}
}

func (v *vendure) detail(product int) load.Query {
	return load.Query{
		Document:  vendureDetail,
		Variables: object{"id": product + 1},
		Want:      counts{`"name":"` + v.data.Products[product].Name + `"`: 1, `"IN_STOCK"`: 1},
	}
}

func (v *vendure) history(customer int) load.Query {
	return load.Query{
		Document:  vendureHistory,
		Variables: object{"take": historySize},
		Token:     v.tokens[customer],
		Want:      counts{`"PaymentSettled"`: historySize, `"quantity":1`: 2 * historySize},
	}
}

func (v *vendure) checkout(customer, product int) load.Query {
	address := shippingAddress()
	address["countryCode"] = "US"
	return load.Query{
		Document:  vendureCheckout,
		Variables: object{"id": product + 1, "address": address},
		Token:     v.tokens[customer],
		Want:      counts{`"PaymentSettled"`: 1, `"errorCode"`: 0},
		Confirmed: &v.host.confirmed,
	}
}
