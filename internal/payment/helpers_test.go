package payment_test

import (
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/sandbox"
	"github.com/pet-home/pethome/internal/platform/money"
)

type (
	V      = apitest.V
	faults = sandbox.Faults
)

const alipay, wechat = "ALIPAY", "WECHAT"

// market is a shop with the sandbox, goods at ¥10 and a buyer with an empty wallet.
type market struct {
	*apitest.Shop
	t     *testing.T
	store apitest.Store
	food  apitest.Product
	buyer *apitest.Client
}

func newMarket(t *testing.T, configure ...func(*app.Options)) *market {
	t.Helper()
	m := &market{Shop: apitest.New(t, append(configure, apitest.WithSandbox, apitest.LongSessions)...), t: t}
	m.store, m.buyer = m.NewStore(), m.Customer()
	m.food = m.store.AddProduct("Cat food", "10.00", 1000)
	return m
}

func eachGateway(t *testing.T, test func(t *testing.T, method string)) {
	t.Helper()
	for _, method := range []string{alipay, wechat} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			test(t, method)
		})
	}
}

const started = ` payment { id status cashierUrl showAsQr expiresAt } `

func (m *market) place(input V) apitest.Reply {
	input["lines"] = []V{m.food.Line(1)}
	return m.buyer.Do(`mutation($input: OrderPlaceInput!) { orderPlace(input: $input) {`+started+apitest.OrderFields+`} }`, V{"input": input})
}

func (m *market) pay(id, method, scene string, key any) apitest.Reply {
	return m.buyer.Do(`mutation($id: ID!, $method: PaymentMethod!, $scene: PaymentScene, $key: String) {
		orderPay(id: $id, method: $method, scene: $scene, idempotencyKey: $key) {`+started+apitest.OrderFields+`} }`,
		V{"id": id, "method": method, "scene": scene, "key": key})
}

func (m *market) topUp(amount, method, scene string, key any) apitest.Reply {
	return m.buyer.Do(`mutation($amount: Money!, $method: PaymentMethod!, $scene: PaymentScene, $key: String) {
		walletTopUp(amount: $amount, method: $method, scene: $scene, idempotencyKey: $key) {`+started+apitest.Errors+`} }`,
		V{"amount": amount, "method": method, "scene": scene, "key": key})
}

func (m *market) scan(begun apitest.Reply) {
	m.t.Helper()
	require.Equal(m.t, http.StatusOK, m.buyer.Scan(begun).Status)
}

// paidOrder returns the id of an order for ¥10 that a gateway has paid.
func (m *market) paidOrder(method string) string {
	m.t.Helper()
	begun := m.place(V{"payWith": method})
	m.scan(begun)
	return begun.OrderID()
}

func (m *market) giveBack(amount, key string) apitest.Reply {
	return m.buyer.Do(`mutation($amount: Money!, $key: String!) { walletReturn(amount: $amount, idempotencyKey: $key) {`+apitest.Errors+`} }`,
		V{"amount": amount, "key": key})
}

func (m *market) cancel(id string) apitest.Reply { return m.buyer.Change(`orderCancel(id: $id)`, id) }
func (m *market) status(id string) string        { return m.buyer.Order(id, `status`).Get("status").String() }

// refunds lists one field of each of an order's refunds.
func (m *market) refunds(id, field string) []string {
	return apitest.Strings(m.Admin().Order(id, `refunds { `+field+` }`).Get("refunds.#." + field))
}

func (m *market) stuck() []gjson.Result {
	return m.Admin().Do(`{ stuckRefunds(first: 100) { nodes { id cause amount problem } } }`).OK().Get("nodes").Array()
}

func (m *market) told() []string {
	return apitest.Strings(m.buyer.Do(`{ viewer { notifications { nodes { title } } } }`).OK().Get("notifications.nodes.#.title"))
}

func paymentID(begun apitest.Reply) string { return begun.OK().Get("payment.id").String() }

func (m *market) payment(as *apitest.Client, id string) gjson.Result {
	return as.Do(`query($id: ID!) { payment(id: $id) { status stray refunded cashierUrl reference } }`, V{"id": id}).OK()
}

// wait lets jobs that poll run several times.
func (m *market) wait(rounds int, each time.Duration) {
	m.t.Helper()
	m.RunJobs()
	for range rounds {
		m.Advance(each)
	}
}

// notify posts a gateway's notification to the server, and reports whether it was acknowledged.
func (m *market) notify(method, number string, change func(*sandbox.Notice)) bool {
	request, err := m.Sandbox.Notification(m.t.Context(), payment.Method(method), number, change)
	if !assert.NoError(m.t, err) {
		return false
	}
	body, err := io.ReadAll(request.Body)
	assert.NoError(m.t, err)
	sender := m.Guest()
	sender.Header = request.Header
	reply := sender.Send(request.Method, request.URL.Path, "", body)
	return reply.Status < http.StatusMultipleChoices && (method == wechat || string(reply.Body) == "success")
}

// balanced requires each trade in the sandbox's books to equal its payment and the ledger's GATEWAY
// account, and returns what the gateways hold in all.
func (m *market) balanced() (held money.Fen) {
	m.t.Helper()
	type figures struct{ paid, returned, held money.Fen }
	ctx, theirs, ours := m.t.Context(), map[string]figures{}, map[string]figures{}
	books, err := m.Sandbox.Books(ctx)
	require.NoError(m.t, err)
	for _, e := range books {
		assert.Zero(m.t, e.Refunding, e.Number)
		if e.Paid > 0 {
			theirs[e.Number] = figures{e.Paid, e.Refunded, e.Paid - e.Refunded - e.Abnormal}
			held += theirs[e.Number].held
		}
	}
	for _, p := range m.DB.Payment.Query().AllX(ctx) {
		if p.Trade == nil || p.PaidAt == nil {
			continue
		}
		f := figures{paid: p.Amount}
		for _, r := range m.DB.Refund.Query().Where(refund.PaymentID(p.ID), refund.StatusEQ(refund.StatusDone)).AllX(ctx) {
			f.returned += r.Amount
		}
		for _, entry := range m.DB.Posting.Query().Where(posting.PaymentID(p.ID)).AllX(ctx) {
			if entry.Source == posting.SourceGateway {
				f.held += entry.Amount
			} else if entry.Target == posting.TargetGateway {
				f.held -= entry.Amount
			}
		}
		ours[p.Trade.Number] = f
	}
	require.Equal(m.t, theirs, ours)
	return held
}

func newKey() string { return rand.Text() }

// journal keeps the messages that a shop logs.
type journal struct {
	slog.Handler
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) listen(options *app.Options) {
	j.Handler, options.Log = options.Log.Handler(), slog.New(j)
}

func (j *journal) Handle(ctx context.Context, record slog.Record) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.text.WriteString(record.Message + "\n")
	return j.Handler.Handle(ctx, record)
}

func (j *journal) count(message string) int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Count(j.text.String(), message)
}
