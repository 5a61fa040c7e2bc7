package wechat

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/pet-home/pethome/internal/payment/gateway"
)

type notification struct {
	Event    string `json:"event_type"`
	Resource struct {
		Ciphertext     []byte `json:"ciphertext"`
		Nonce          string `json:"nonce"`
		AssociatedData string `json:"associated_data"`
	} `json:"resource"`
}

// ReadNotification implements gateway.Gateway.
func (c *Client) ReadNotification(r *http.Request) (gateway.TradeState, error) {
	event, t, err := c.open(r)
	switch {
	case err != nil:
		return gateway.TradeState{}, fmt.Errorf("wechat notification: %w", err)
	case t.MerchantID != c.config.MerchantID:
		return gateway.TradeState{}, fmt.Errorf("wechat notification: it is for merchant %q", t.MerchantID)
	case event != "TRANSACTION.SUCCESS":
		return gateway.TradeState{Number: t.Number}, nil
	}
	return c.stateOf(t)
}

// open verifies before it parses or decrypts anything.
func (c *Client) open(r *http.Request) (event string, t transaction, err error) {
	body, err := gateway.ReadBody(r.Body)
	if err != nil {
		return "", t, err
	}
	keys, err := c.config.Keys(r.Context())
	if err != nil {
		return "", t, err
	}
	if err := c.verify(r.Context(), keys, r.Header, body); err != nil {
		return "", t, err
	}
	var n notification
	if err := json.Unmarshal(body, &n); err != nil {
		return "", t, err
	}
	plain, err := n.decrypt(keys.APIv3)
	if err != nil {
		return "", t, err
	}
	err = json.Unmarshal(plain, &t)
	return n.Event, t, err
}

func (n *notification) decrypt(key string) ([]byte, error) {
	block, err := aes.NewCipher([]byte(key))
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithNonceSize(block, len(n.Resource.Nonce))
	if err != nil {
		return nil, err
	}
	plain, err := aead.Open(nil, []byte(n.Resource.Nonce), n.Resource.Ciphertext, []byte(n.Resource.AssociatedData))
	if err != nil {
		return nil, errors.New("the APIv3 key does not open it")
	}
	return plain, nil
}

// Acknowledge gives no reason, since anyone may be asking.
func (*Client) Acknowledge(w http.ResponseWriter, err error) {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_, _ = io.WriteString(w, `{"code":"FAIL","message":"not accepted"}`)
}
