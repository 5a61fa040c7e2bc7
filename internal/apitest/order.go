package apitest

// Act sends a mutation that takes the variable $id and returns an order, and selects these fields of it.
func (c *Client) Act(call, id, fields string) Reply {
	c.t.Helper()
	return c.Do(`mutation($id: ID!) { `+call+` { order { id `+fields+` } `+Errors+`} }`, V{"id": id})
}

// AddAddress adds to the client's address book, and returns the entry's id.
func (c *Client) AddAddress(detail string) string {
	c.t.Helper()
	return c.Do(`mutation($input: AddressInput!) { addressCreate(input: $input) { address { id } `+Errors+`} }`,
		V{"input": V{"name": "Mei", "phone": "13800138000", "region": "Chengdu", "detail": detail}}).OK().Get("address.id").String()
}

// Deliver sets the store's delivery fee, and the worth of goods that it sends free.
func (st Store) Deliver(fee, freeFrom string) {
	st.shop.t.Helper()
	st.Manager.Change(`storeUpdate(id: $id, input: {deliveryFee: "`+fee+`", freeDeliveryFrom: "`+freeFrom+`"})`, st.ID).OK()
}

// BuyDelivered is Buy, to a new address.
func (c *Client) BuyDelivered(lines ...V) Reply {
	c.t.Helper()
	return c.Place(V{"lines": lines, "payWith": "WALLET", "addressId": c.AddAddress("52 Furong Street")})
}

// Ship sends orderShip.
func (c *Client) Ship(orderID, trackingNumber string) Reply {
	c.t.Helper()
	return c.Act(`orderShip(id: $id, carrier: "SF", trackingNumber: "`+trackingNumber+`")`, orderID, "status")
}

// Receive sends orderReceive.
func (c *Client) Receive(orderID string) Reply {
	c.t.Helper()
	return c.Act(`orderReceive(id: $id)`, orderID, "status")
}

// AskRefund sends orderRefundRequest, with a reason unless the input has one.
func (c *Client) AskRefund(orderID string, input V) Reply {
	c.t.Helper()
	if input["reason"] == nil {
		input["reason"] = "Torn"
	}
	return c.Do(`mutation($id: ID!, $input: RefundRequestInput!) { orderRefundRequest(id: $id, input: $input) {
		order { refundRequests { id } } `+Errors+`} }`, V{"id": orderID, "input": input})
}

// RequestID requires a success of AskRefund, and returns the id of the order's latest request.
func (r Reply) RequestID() string {
	r.t.Helper()
	return r.OK().Get("order.refundRequests.@reverse.0.id").String()
}

// ApplyFor sends adoptionApply.
func (c *Client) ApplyFor(petID string) Reply {
	c.t.Helper()
	return c.Do(`mutation($id: ID!) { adoptionApply(input: {petId: $id, message: "A quiet flat", contact: {name: "Mei", phone: "13800138000"}}) {
		adoption { id } `+Errors+`} }`, V{"id": petID})
}

// AddStray lists a cat for adoption, and returns its id.
func (st Store) AddStray(name string) string {
	st.shop.t.Helper()
	return st.Manager.Do(`mutation($input: PetCreateInput!) { petCreate(input: $input) { pet { id } `+Errors+`} }`,
		V{"input": V{"storeId": st.ID, "name": name, "species": "CAT", "price": "0.00", "forAdoption": true}}).OK().Get("pet.id").String()
}

// Notices lists the titles of the client's notifications about one thing, newest first.
func (c *Client) Notices(subjectID string) []string {
	c.t.Helper()
	all := c.Do(`{ viewer { notifications(first: 100) { nodes { subjectId title } } } }`).OK().Get("notifications.nodes")
	return Strings(all.Get(`#(subjectId=="` + subjectID + `")#.title`))
}
