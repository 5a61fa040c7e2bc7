package payment

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

// A payment whose link never came is asked for again only this soon, while a gateway still finds its
// lifetime long enough.
const linkPatience = gateway.MinLifetime / 4

// Resume finds among an order's payments one that the payer can go on with in this way.
func Resume(payments []*ent.Payment, way Way, now time.Time) *ent.Payment {
	return db.Find(payments, func(p *ent.Payment) bool {
		return p.Status == payment.StatusPending && p.Method == way.Method && p.Trade.Scene == string(way.Scene) &&
			now.Before(p.Trade.Deadline) && (now.Sub(p.CreatedAt) < linkPatience || linkLasts(p, now))
	})
}

// linkLasts is false for a phone's link, which soon lapses. A desktop's page opens its trade only when
// it is visited, so that must still have the shortest lifetime ahead of it.
func linkLasts(p *ent.Payment, now time.Time) bool {
	openable := p.Trade.Scene == string(gateway.DesktopPage) && p.Trade.OpenUntil.Sub(now) >= gateway.MinLifetime-linkPatience
	return p.Trade.Link != "" && (ShowAsQR(p) || openable)
}

// Link returns a pending payment with the link that pays it, asking its gateway if nobody has yet.
// It calls outside, so it runs after the commit.
func (s *Service) Link(ctx context.Context, p *ent.Payment) (*ent.Payment, error) {
	if p.Status != payment.StatusPending || p.Trade.Link != "" || s.Clock.Reached(ctx, p.Trade.Deadline) {
		return p, nil
	}
	link, err := s.create(ctx, p)
	if err != nil {
		s.Log.WarnContext(ctx, "a gateway did not open a payment", "method", p.Method, "payment", p.ID, "error", err)
		return p, apperr.New(apperr.GatewayUnavailable, "%s did not open the payment, and nothing was charged. Try again, or pay another way.",
			"%s 未能发起支付，没有扣款。请重试或换一种支付方式。", p.Method)
	}
	linked := p
	err = s.change(ctx, p, func(ctx context.Context, tx *db.Tx, p *ent.Payment) error {
		linked, p.Trade.Link = p, cmp.Or(p.Trade.Link, link)
		return s.report(ctx, tx, p, nil)
	})
	return linked, err
}

func (s *Service) create(ctx context.Context, p *ent.Payment) (string, error) {
	through, err := s.gateway(p.Method)
	if err := cmp.Or(err, s.DB.Released(ctx)); err != nil {
		return "", err
	}
	return through.Create(ctx, gateway.Trade{
		Number: p.Trade.Number, Subject: p.Trade.Subject, Amount: p.Amount,
		Scene: gateway.Scene(p.Trade.Scene), ExpiresAt: p.Trade.OpenUntil, PayerAddress: p.Trade.PayerAddress,
	})
}

// gateway refuses a method whose settings were taken away while it had work in hand.
func (s *Service) gateway(method Method) (gateway.Gateway, error) {
	if s.Gateways[method] == nil {
		return nil, &gateway.Refusal{Code: "NOT_SET_UP", Message: fmt.Sprint("this process has no settings for ", method)}
	}
	return s.Gateways[method], nil
}

// CashierURL is where the payer, and nobody else, can pay while the money is wanted.
func (s *Service) CashierURL(ctx context.Context, p *ent.Payment) *string {
	if p.Status != payment.StatusPending || p.Trade.Link == "" || !authz.Is(ctx, p.PayerID) || s.Clock.Reached(ctx, p.Trade.Deadline) {
		return nil
	}
	return &p.Trade.Link
}

// ShowAsQR tells a link to scan from one to open. WeChat Pay has no page for desktops.
func ShowAsQR(p *ent.Payment) bool {
	return p.Trade != nil && (p.Trade.Scene == string(gateway.QR) || p.Trade.Scene == string(gateway.DesktopPage) && p.Method == payment.MethodWechat)
}

// TestKeys has a gateway answer a signed question, about a trade that does not exist, for admins.
func (s *Service) TestKeys(ctx context.Context, method Method) error {
	if err := authz.Require(ctx, authz.PaymentManage, authz.Platform); err != nil {
		return err
	}
	if s.Gateways[method] == nil {
		return apperr.Invalid("method", "%s is not a gateway with settings here.", "%s 不是已配置的支付渠道。", method)
	}
	if _, err := s.Gateways[method].Query(ctx, "keytest"+rand.Text()[:16]); err != nil {
		return apperr.New(apperr.GatewayUnavailable, "The test failed: %v.", "测试失败：%v。", err)
	}
	return nil
}
