package apitest

import (
	"maps"
	"time"
)

// TrySale sends flashSaleCreate for one unit at ¥1.00, from now for an hour, unless the input says otherwise.
func (c *Client) TrySale(p Product, input V) Reply {
	c.t.Helper()
	now := c.server.shop.Now()
	whole := V{"variantId": p.VariantID, "price": "1.00", "quantity": 1, "startsAt": now, "endsAt": now.Add(time.Hour)}
	maps.Copy(whole, input)
	return c.Do(`mutation($input: FlashSaleCreateInput!) { flashSaleCreate(input: $input) { flashSale { id } `+Errors+`} }`, V{"input": whole})
}

// StartSale sells this many units at ¥1.00 for the next hour, and returns the sale's id.
func (st Store) StartSale(p Product, quantity int) string {
	st.shop.t.Helper()
	return st.Manager.TrySale(p, V{"quantity": quantity}).OK().Get("flashSale.id").String()
}

// Grab sends flashSaleBuy, with any of the arguments payWith and addressId.
func (c *Client) Grab(saleID string, arguments ...V) Reply {
	c.t.Helper()
	return c.Do(`mutation($id: ID!, $payWith: PaymentMethod, $addressId: ID) {
		flashSaleBuy(id: $id, payWith: $payWith, addressId: $addressId) {`+PaymentFields+OrderFields+`} }`, append([]V{{"id": saleID}}, arguments...)...)
}
