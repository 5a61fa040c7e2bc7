package sandbox_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/payment/sandbox"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/money"
)

const (
	shopURL           = "https://shop.example"
	number            = "trade_1"
	price   money.Fen = 1990
)

// rig is a merchant of one gateway, with a sandbox and a clock of its own.
type rig struct {
	gateway.Gateway
	t       testing.TB
	method  payment.Method
	p       *platform.Platform
	box     *sandbox.Sandbox
	elapsed atomic.Int64
	heard   []gateway.TradeState
	// trouble is what the merchant answers notifications with.
	trouble error
}

func newRig(t testing.TB, method payment.Method) *rig {
	r := &rig{t: t, method: method}
	options := db.Options{DataDir: t.TempDir(), Clock: r.now}
	if server := os.Getenv("PETHOME_DATABASE_URL"); server != "" {
		address, drop, err := db.CreateScratch(t.Context(), server)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, drop()) })
		options.URL = address
	}
	database, err := db.Open(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	log := slog.New(slog.DiscardHandler)
	r.p = &platform.Platform{DB: database, Jobs: jobs.New(database, r.now, log), Clock: r.now, Log: log}
	r.restart()
	return r
}

func (r *rig) restart() {
	merchant := http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		state, err := r.ReadNotification(request)
		require.NoError(r.t, err)
		r.heard = append(r.heard, state)
		r.Acknowledge(w, r.trouble)
	})
	r.box = sandbox.New(r.p, sandbox.Config{PublicURL: shopURL, ReturnURL: shopURL + "/paid", Merchant: sandbox.InProcess(merchant)})
	r.Gateway = r.box.Gateways()[r.method]
}

func both(t *testing.T, test func(*testing.T, *rig)) {
	t.Parallel()
	for _, method := range []payment.Method{payment.MethodAlipay, payment.MethodWechat} {
		t.Run(string(method), func(t *testing.T) {
			t.Parallel()
			test(t, newRig(t, method))
		})
	}
}

func (r *rig) now() time.Time { return time.Unix(1_800_000_000, r.elapsed.Load()) }

func (r *rig) advance(by time.Duration) {
	r.elapsed.Add(int64(by))
	require.NoError(r.t, r.p.Jobs.RunOverdue(r.t.Context(), 0))
}

func (r *rig) trade() gateway.Trade {
	return gateway.Trade{Number: number, Subject: "猫粮", Amount: price, Scene: gateway.QR, ExpiresAt: r.now().Add(15 * time.Minute), PayerAddress: "192.0.2.1"}
}

func (r *rig) create(trade gateway.Trade) string {
	link, err := r.Create(r.t.Context(), trade)
	require.NoError(r.t, err)
	return link
}

func (r *rig) visit(method, link string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	r.box.ServeHTTP(recorder, httptest.NewRequest(method, link, http.NoBody))
	return recorder
}

func (r *rig) pay(link string) int { return r.visit(http.MethodPost, link).Code }

func (r *rig) sell() { require.Equal(r.t, http.StatusOK, r.pay(r.create(r.trade()))) }

func (r *rig) state() gateway.TradeState {
	state, err := r.Query(r.t.Context(), number)
	require.NoError(r.t, err)
	return state
}

func (r *rig) close() bool {
	closed, err := r.Close(r.t.Context(), number)
	require.NoError(r.t, err)
	return closed
}

func refundOf(refundNumber string, amount money.Fen) gateway.Refund {
	return gateway.Refund{Number: refundNumber, TradeNumber: number, Amount: amount, TradeAmount: price, Reason: awkwardText}
}

// settle sends a refund, and returns how it has ended a moment later.
func (r *rig) settle(refund gateway.Refund) gateway.RefundState {
	_, err := r.Refund(r.t.Context(), refund)
	require.NoError(r.t, err)
	r.advance(sandbox.RefundDelay)
	state, err := r.QueryRefund(r.t.Context(), refund)
	require.NoError(r.t, err)
	return state
}

func (r *rig) entry() sandbox.Entry {
	books, err := r.box.Books(r.t.Context())
	require.NoError(r.t, err)
	require.Len(r.t, books, 1)
	return books[0]
}

func (r *rig) notification(change func(*sandbox.Notice)) *http.Request {
	request, err := r.box.Notification(r.t.Context(), r.method, number, change)
	require.NoError(r.t, err)
	return request
}

func (r *rig) read(body io.Reader) []byte {
	content, err := io.ReadAll(body)
	require.NoError(r.t, err)
	return content
}
