package gateway

import (
	"cmp"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/pet-home/pethome/ent/payment"
)

// Beijing is the zone of both gateways, whatever the host's.
var Beijing = time.FixedZone("GMT+8", 8*60*60)

// Fit makes users' text acceptable to both gateways: one line of at most maxBytes, never empty,
// without emoji or the characters that Alipay's signed strings give a meaning.
func Fit(text string, maxBytes int) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsPrint(r) || unicode.Is(unicode.Variation_Selector, r) || r >= utf8.RuneError || strings.ContainsRune(" /=&", r)
	}), " ")
	return cmp.Or(strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")), "Pet Home")
}

// NotifyURL is where the merchant at publicURL hears from a gateway.
func NotifyURL(publicURL string, method payment.Method) string {
	return publicURL + "/notify/" + strings.ToLower(string(method))
}

// ReturnURL is where a gateway's page sends the payer of a trade back to. Its number goes in the path, since
// Alipay adds a query of its own.
func ReturnURL(pattern, number string) string {
	return strings.ReplaceAll(pattern, "{id}", url.PathEscape(number))
}
