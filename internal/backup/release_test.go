package backup_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/payment"
)

func TestRelease_ACopyCallsNobodyUntilItIsComparedAndConfirmed(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.WithSandbox, apitest.LongSessions)
	store, buyer := shop.NewStore(), shop.Customer()
	order := buyer.Hold(store.AddProduct("Cat food", "10.00", 5).Line(1)).OrderID()
	buyer.Scan(buyer.Pay(order, "ALIPAY"))
	shop.RunJobs()
	store.Manager.Refund(order, "4.00").OK()
	topUp := buyer.TopUp("25.00", "WECHAT")
	buyer.PostPicture(2)
	file := backUp(t, shop)
	buyer.Scan(topUp)
	for range 3 {
		shop.Advance(10 * time.Second)
	}
	require.Equal(t, "25.00", buyer.Balance())

	copied := restored(t, file, apitest.WithSandbox, apitest.LongSessions)
	copied.Payments.Gateways = shop.Sandbox.Gateways() // which know what came after the backup
	copied.Payments.HoldGateways()
	back := signIn(copied, buyer)
	copied.Advance(25 * time.Hour)

	back.TopUp("1.00", "ALIPAY").Refused("GATEWAY_UNAVAILABLE")
	assert.Contains(t, signIn(copied, shop.Admin()).Do(`mutation { gatewayTest(method: ALIPAY) {`+apitest.Errors+`} }`).Refused("GATEWAY_UNAVAILABLE"), "restored")
	assert.Equal(t, "0.00", back.Balance())
	assert.Equal(t, 1, copied.DB.Picture.Query().CountX(t.Context()), "the original may have used it since")

	var said []string
	found, err := copied.Payments.Compare(t.Context(), apitest.Start, func(line string) { said = append(said, line) })
	require.NoError(t, err)
	assert.Equal(t, payment.Comparison{Payments: 3, Refunds: 1, Different: 2}, found)
	assert.Regexp(t, `^Refund \d+_1 of ¥4.00, from ALIPAY payment \d+ of ¥10.00 for order `+order+`, is PENDING here, but returned at the gateway.
WECHAT payment \d+ of ¥25.00 is PENDING here, but paid at the gateway.$`, strings.Join(said, "\n"))

	// The command has no gateway's settings, so it can only say what it could not find out.
	printed := mustRun(t, copied.Options.Settings, "release")
	assert.Contains(t, printed, "of ¥25.00 is PENDING here, and the gateway gave no answer")
	assert.Contains(t, printed, "cannot know of")
	copied.Advance(5 * time.Minute)
	assert.Equal(t, "0.00", back.Balance())

	assert.Contains(t, mustRun(t, copied.Options.Settings, "release", "--confirm"), "Released.")
	for range 3 {
		copied.Advance(5 * time.Minute)
	}
	assert.Contains(t, mustRun(t, copied.Options.Settings, "release"), "not held")
	assert.Equal(t, "25.00", back.Balance())
	assert.Equal(t, []string{"DONE"}, apitest.Strings(back.Order(order, `refunds { status }`).Get("refunds.#.status")))
}

func TestRelease_NamesMoneyThatTheOriginalHasReturned(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.WithSandbox, apitest.LongSessions)
	buyer := shop.Customer()
	buyer.Scan(buyer.TopUp("1.00", "ALIPAY"))
	buyer.Scan(buyer.TopUp("2.00", "WECHAT"))
	late := buyer.TopUp("4.00", "WECHAT")
	copied := restored(t, backUp(t, shop), apitest.WithSandbox)
	buyer.Scan(late)
	buyer.Do(`mutation { walletReturn(amount: "7.00", idempotencyKey: "k") {` + apitest.Errors + `} }`).OK()
	for range 3 {
		shop.Advance(10 * time.Second)
	}

	copied.Payments.Gateways = shop.Sandbox.Gateways()
	var said []string
	_, err := copied.Payments.Compare(t.Context(), apitest.Start, func(line string) { said = append(said, line) })

	require.NoError(t, err)
	assert.Regexp(t, `^ALIPAY payment \d+ of ¥1.00 is PAID here, but refunded at the gateway.
WECHAT payment \d+ of ¥2.00 is PAID here, but refunded at the gateway.
WECHAT payment \d+ of ¥4.00 is PENDING here, but paid, and refunded in whole or part at the gateway.$`, strings.Join(said, "\n"))
}

func TestRelease_ACopyRefundsNothingByItselfUntilThen(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	store, buyer := shop.NewStore(), shop.Buyer("310.00")
	food, staff := store.AddProduct("Cat food", "10.00", 31), store.Hire()
	request := func(quantity int) string {
		order := buyer.Buy(food.Line(quantity)).OrderID()
		buyer.Receive(order).OK()
		return buyer.AskRefund(order, apitest.V{"amount": fmt.Sprint(10 * quantity)}).RequestID()
	}
	buyer.Buy(food.Line(1)).OK()
	request(2)
	collected, declined, received := buyer.Buy(food.Line(4)).OrderID(), request(8), buyer.Buy(food.Line(16)).OrderID()
	copied := restored(t, backUp(t, shop), apitest.LongSessions)
	back, manager := signIn(copied, buyer), signIn(copied, store.Manager)

	copied.Advance(20 * 24 * time.Hour)
	assert.Equal(t, "0.00", back.Balance())
	back.Receive(received).OK()
	handOver := `orderHandOver(id: $id, code: "")`
	signIn(copied, staff).Change(handOver, collected).Refused("INVALID_INPUT", "code")
	store.Manager.Change(handOver, collected).Refused("INVALID_INPUT", "code")
	manager.Change(handOver, collected).OK()
	assert.Contains(t, signIn(copied, shop.Admin()).Do(`{ auditLog(first: 1) { nodes { detail } } }`).OK().Raw, "withoutCode")
	manager.Change(`refundRequestDecline(id: $id, reason: "Answered before")`, declined).OK()

	mustRun(t, copied.Options.Settings, "release", "--confirm")
	copied.Advance(5 * time.Minute)
	assert.Equal(t, "30.00", back.Balance())
}
