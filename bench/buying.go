package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	cartSize   = 5
	cartFields = `cart { units subtotal groups { store { name } items { variantId name quantity unitPrice availability } } }`

	walletRefunds, gatewayRefunds = 1000, 100
)

func (p *petHome) cartAddition(i int) load.Query {
	return mutation(p.tokens[i/cartSize], `($input: OrderLineInput!)`, `cartAdd(input: $input)`, cartFields,
		object{"input": object{"variantId": p.variantIDs[i], "quantity": 1}})
}

func (p *petHome) fillCarts(ctx context.Context) error {
	return p.once("carts", func() error { return p.sendAll(ctx, cartSize*dataset.Customers, p.cartAddition) })
}

func cartAdditions(ctx context.Context, p *petHome) ([]load.Query, error) {
	return times(cartSize*dataset.Customers, func(i int) load.Query {
		q := p.cartAddition(i)
		q.Want[`"AVAILABLE"`] = cartSize
		return q
	}), p.fillCarts(ctx)
}

func cartReads(ctx context.Context, p *petHome) ([]load.Query, error) {
	return times(dataset.Customers, func(i int) load.Query {
		return load.Query{
			Document: `{ viewer { ` + cartFields + ` } }`, Nonce: load.Fresh, Token: p.tokens[i],
			Want: counts{`"AVAILABLE"`: cartSize, `"variantId":"` + p.variantIDs[i*cartSize] + `"`: 1},
		}
	}), p.fillCarts(ctx)
}

func quotes(_ context.Context, p *petHome) ([]load.Query, error) {
	return times(len(p.data.Orders), func(i int) load.Query {
		q := p.order(p.data.Orders[i].Customer, load.Fresh, p.data.Orders[i].Products[:]...)
		q.Document = `query ($input: OrderPlaceInput!) { orderQuote(input: $input) { quote { lines { name unitPrice quantity } total } userErrors { code } } }`
		delete(q.Want, `"status":"PAID"`)
		q.Confirmed = nil
		return q
	}), nil
}

// payment takes an order for one unit from nothing to paid, and returns its id.
type payment func(ctx context.Context, customer, product int) (orderID string, err error)

func (p *petHome) payFromWallet(ctx context.Context, customer, product int) (string, error) {
	placed, err := p.send(ctx, p.checkout(customer, product))
	return placed.Order.ID, err
}

func (p *petHome) payAtCashier(ctx context.Context, customer, product int) (string, error) {
	placed, err := p.mutate(ctx, p.tokens[customer], `($input: OrderPlaceInput!)`, `orderPlace(input: $input)`, `order { id } payment { cashierUrl }`,
		object{"input": object{
			"lines": []object{{"variantId": p.variantIDs[product], "quantity": 1}}, "payWith": []string{"ALIPAY", "WECHAT"}[customer%2], "idempotencyKey": load.Fresh,
		}})
	if err != nil {
		return "", err
	}
	if err := p.follow(ctx, http.MethodPost, placed.Payment.CashierURL, io.Discard); err != nil {
		return "", err
	}
	return placed.Order.ID, p.host.await(ctx, p.endpoint(), load.Query{
		Document: `query ($id: ID!) { order(id: $id) { status } }`, Variables: object{"id": placed.Order.ID}, Token: p.tokens[customer],
		Want: counts{`"status":"PAID"`: 1}, Confirmed: &p.host.confirmed,
	})
}

// follow opens a link on the server under test, whatever host it names.
func (p *petHome) follow(ctx context.Context, method, link string, into io.Writer) error {
	parsed, err := url.Parse(link)
	if err != nil {
		return err
	}
	return load.Fetch(ctx, method, "http://"+p.host.address+parsed.RequestURI(), into)
}

func timeGatewayPayments(ctx context.Context, p *petHome) error {
	// The sandbox makes its keys when it is first used, which can outlast the warm-up.
	if _, err := p.payAtCashier(ctx, 0, 0); err != nil {
		return err
	}
	return p.timeLoad(ctx, p.host, p.plan, func(ctx context.Context, connection int) (load.Client, error) {
		return load.Steps(func() error {
			_, err := p.payAtCashier(ctx, connection, below(len(p.variantIDs)))
			if err != nil {
				err = fmt.Errorf("%w: %w", load.ErrBroken, err) // Its customer is left with an unpaid order.
			}
			return err
		}), nil
	})
}

func timeWalletRefunds(ctx context.Context, p *petHome) error {
	return p.timeRefunds(ctx, p.scaled(walletRefunds), p.payFromWallet)
}

func timeGatewayRefunds(ctx context.Context, p *petHome) error {
	return p.timeRefunds(ctx, p.scaled(gatewayRefunds), p.payAtCashier)
}

// timeRefunds pays for some orders, and then times refunding them in full, until the last has its money back.
func (p *petHome) timeRefunds(ctx context.Context, count int, pay payment) error {
	ids, products := make([]string, count), len(p.variantIDs)
	// A customer pays for one order before the next, since they may leave only a few unpaid.
	if err := inParallel(ctx, len(p.tokens), func(ctx context.Context, customer int) (err error) {
		for i := customer; i < count && err == nil; i += len(p.tokens) {
			ids[i], err = pay(ctx, customer, i%products)
		}
		return err
	}); err != nil {
		return err
	}
	defer p.timing(ctx, p.host)()
	began := time.Now()
	if err := atOnce(ctx, p.plan.Connections, count, func(ctx context.Context, i int) error {
		_, err := p.mutate(ctx, p.adminToken, `($id: ID!, $amount: Money!, $key: String!)`,
			`orderRefund(id: $id, amount: $amount, reason: "Damaged", idempotencyKey: $key)`, `order { status refunded }`,
			object{"id": ids[i], "amount": yuan(p.data.Products[i%products].Cents), "key": load.Fresh})
		return err
	}); err != nil {
		return err
	}
	finished := "SELECT COUNT(*) FROM refunds WHERE status = 'DONE' AND reason = 'Damaged' AND order_id IN (" + strings.Join(ids, ", ") + ")"
	for done := 0; ; time.Sleep(20 * time.Millisecond) {
		if err := p.db.value(ctx, finished, &done); err != nil {
			return err
		} else if done == count {
			p.recordRate(float64(count) / time.Since(began).Seconds())
			return nil
		} else if time.Since(began) > time.Minute {
			return fmt.Errorf("only %d of %d refunds arrived in a minute", done, count)
		}
	}
}

func (p *petHome) recordRate(perSecond float64) {
	p.figures[cell{p.host.workload, p.host.name}] = figure{value: perSecond}
	log.Printf("%s: %s: %s a second", p.host.name, p.host.workload, number(perSecond))
}
