package sandbox

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"errors"
	"sync"

	"github.com/pet-home/pethome/internal/platform/db"
)

const keysEntry = "keys"

// Keys are both sides' secrets. The two gateways share them.
type Keys struct {
	Merchant, Gateway *rsa.PrivateKey
	APIv3             string
}

type storedKeys struct {
	Merchant, Gateway []byte
	APIv3             string
}

// freshKeys is slow, so the many installations of one test process share its result.
var freshKeys = sync.OnceValues(func() ([]byte, error) {
	stored := storedKeys{APIv3: (rand.Text() + rand.Text())[:32]}
	for _, der := range []*[]byte{&stored.Merchant, &stored.Gateway} {
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		if err != nil {
			return nil, err
		}
		*der = x509.MarshalPKCS1PrivateKey(key)
	}
	return json.Marshal(stored)
})

// Keys returns the installation's keys, which the first caller makes. Do not call it in a transaction.
func (s *Sandbox) Keys(ctx context.Context) (*Keys, error) {
	if keys := s.keys.Load(); keys != nil {
		return keys, nil
	}
	content, err := s.storedKeys(ctx)
	if err != nil {
		return nil, err
	}
	var stored storedKeys
	if err := json.Unmarshal(content, &stored); err != nil {
		return nil, err
	}
	merchant, merchantErr := x509.ParsePKCS1PrivateKey(stored.Merchant)
	own, ownErr := x509.ParsePKCS1PrivateKey(stored.Gateway)
	if err := errors.Join(merchantErr, ownErr); err != nil {
		return nil, err
	}
	keys := &Keys{merchant, own, stored.APIv3}
	s.keys.Store(keys)
	return keys, nil
}

func (s *Sandbox) storedKeys(ctx context.Context) ([]byte, error) {
	content, err := lookUp(ctx, s.p.DB.SandboxEntry, keysEntry)
	if content != nil || err != nil {
		return content, err
	}
	fresh, err := freshKeys()
	if err != nil {
		return nil, err
	}
	return db.Get(ctx, s.p.DB, func(ctx context.Context, tx *db.Tx) ([]byte, error) {
		if content, err := lookUp(ctx, tx.SandboxEntry, keysEntry); content != nil || err != nil {
			return content, err
		}
		return fresh, insert(ctx, tx, tx.NewID(), keysEntry, fresh)
	})
}
