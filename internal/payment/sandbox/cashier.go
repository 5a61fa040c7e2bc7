package sandbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	_ "embed" // the page and its style
	"encoding/base64"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strconv"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/db"
)

var (
	//go:embed cashier.html
	cashierHTML string
	//go:embed cashier.css
	cashierCSS string

	cashierPage = template.Must(template.New("cashier").Parse(cashierHTML))
	styleHash   = sha256.Sum256([]byte(cashierCSS))
	pagePolicy  = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) +
		"'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

	gatewayNames = map[payment.Method]string{payment.MethodAlipay: "支付宝 Alipay", payment.MethodWechat: "微信支付 WeChat Pay"}
)

type cashierView struct {
	Style                            template.CSS
	Gateway, Subject, Amount, Number string
	Paid, Payable                    bool
	Action, ReturnURL, Problem       string
}

func (s *Sandbox) serveCashier(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // no trade has the id 0
	t, err := s.findByID(r.Context(), id)
	switch {
	case err != nil:
		s.showProblem(w, r, err)
	case !t.exists() || subtle.ConstantTimeCompare([]byte(t.Secret), []byte(r.PathValue("secret"))) == 0:
		render(w, http.StatusNotFound, cashierView{Problem: "没有这笔交易 There is no such trade"})
	default:
		s.visit(w, r, t, r.Method == http.MethodPost)
	}
}

// visit is the payer at the cashier, looking or paying.
func (s *Sandbox) visit(w http.ResponseWriter, r *http.Request, t *trade, paying bool) {
	t, err := s.change(r.Context(), t.Method, t.Number, func(ctx context.Context, tx *db.Tx, t *trade) error {
		if paying {
			return s.pay(ctx, tx, t)
		}
		t.Seen = t.Seen || t.payable(tx.Now())
		return nil
	})
	if err != nil {
		s.showProblem(w, r, err)
		return
	}
	status := http.StatusOK
	if paying && !t.paid() {
		status = http.StatusConflict
	}
	render(w, status, cashierView{
		Gateway: gatewayNames[t.Method], Subject: t.Subject, Amount: t.Amount.String(), Number: t.Number,
		Paid: t.paid(), Payable: t.payable(s.p.Clock.Now(r.Context())),
		Action: s.actionFor(t), ReturnURL: cmp.Or(t.ReturnURL, gateway.ReturnURL(s.config.ReturnURL, t.Number)),
	})
}

// actionFor leaves out the host, since the page may have been opened under another of its names.
func (s *Sandbox) actionFor(t *trade) string {
	return BasePath(s.config.PublicURL) + t.cashierPath()
}

// BasePath is the part of a public URL that a proxy takes off before the server sees a request.
func BasePath(publicURL string) string {
	parsed, err := url.Parse(publicURL)
	if err != nil {
		return ""
	}
	return parsed.Path
}

func (s *Sandbox) showProblem(w http.ResponseWriter, r *http.Request, err error) {
	if denied, ok := errors.AsType[*denial](err); ok {
		render(w, http.StatusConflict, cashierView{Problem: denied.Error()})
		return
	}
	s.logFault(r.Context(), err)
	render(w, http.StatusInternalServerError, cashierView{Problem: "请稍后再试 Please try again later"})
}

func (s *Sandbox) logFault(ctx context.Context, err error) {
	if ctx.Err() == nil {
		s.p.Log.WarnContext(ctx, "the sandbox failed", "error", err)
	}
}

func render(w http.ResponseWriter, status int, view cashierView) {
	view.Style = template.CSS(cashierCSS)
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("Cache-Control", "no-store")
	// The link is the secret. With no-referrer, the form would be posted with a null origin.
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = cashierPage.Execute(w, view) // fails only when the payer has left
}
