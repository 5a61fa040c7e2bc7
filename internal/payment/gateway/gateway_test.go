package gateway_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/payment/gateway"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	key         = must(rsa.GenerateKey(rand.Reader, 2048))
	blank       = &x509.Certificate{SerialNumber: big.NewInt(0x0ABC)}
	certificate = must(x509.CreateCertificate(rand.Reader, blank, blank, &key.PublicKey, key))
	private     = spellings(x509.MarshalPKCS1PrivateKey(key), must(x509.MarshalPKCS8PrivateKey(key)))
	public      = spellings(x509.MarshalPKCS1PublicKey(&key.PublicKey), must(x509.MarshalPKIXPublicKey(&key.PublicKey)), certificate)
)

func spellings(encodings ...[]byte) (texts [][]byte) {
	for _, der := range encodings {
		for _, text := range []string{string(pem.EncodeToMemory(&pem.Block{Type: "KEY", Bytes: der})), base64.StdEncoding.EncodeToString(der)} {
			texts = append(texts, []byte(text), []byte("\uFEFF"+strings.ReplaceAll(text+"\n", "\n", "\r\n")))
		}
	}
	return texts
}

func TestKeys_AreReadInEverySpellingAndNeverAsTheOtherHalf(t *testing.T) {
	for _, text := range private {
		assert.True(t, key.Equal(must(gateway.ParsePrivateKey(text))))
		_, err := gateway.ParsePublicKey(text)
		assert.Error(t, err)
	}
	for _, text := range public {
		assert.True(t, key.PublicKey.Equal(must(gateway.ParsePublicKey(text))))
		_, err := gateway.ParsePrivateKey(text)
		assert.Error(t, err)
	}
	assert.True(t, key.PublicKey.Equal(must(gateway.ParseCertificates(spellings(certificate)[0]))["ABC"]))
	_, err := gateway.ParsePrivateKey(spellings(x509.MarshalPKCS1PrivateKey(must(rsa.GenerateKey(rand.Reader, 1024))))[0])
	assert.ErrorContains(t, err, "1024 bits")
}

func FuzzKeys(f *testing.F) {
	for _, seed := range [][]byte{nil, private[0], private[7], public[0], public[11], private[0][:500]} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		_, privateErr := gateway.ParsePrivateKey(text)
		parsed, publicErr := gateway.ParsePublicKey(text)
		if _, err := gateway.ParseCertificates(text); err == nil {
			require.NoError(t, publicErr)
		}
		if publicErr == nil {
			assert.GreaterOrEqual(t, parsed.Size(), 256)
		}
		if privateErr != nil && len(text) > 100 {
			assert.NotContains(t, privateErr.Error(), string(text[50:100]))
		}
	})
}

func TestFit_KeepsWholeCharactersThatBothGatewaysTake(t *testing.T) {
	for text, want := range map[string]string{"a&b=c/d": "a b c d", "🐱": "Pet Home", "猫猫猫猫": "猫猫猫", "\ta\n\xffb\t": "a b"} {
		assert.Equal(t, want, gateway.Fit(text, 10))
	}
}

func TestCaller_FollowsNoRedirectAndBoundsTheReply(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/moved", http.RedirectHandler("/long", http.StatusFound))
	mux.HandleFunc("/long", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<20)) })
	server := httptest.NewServer(mux)
	defer server.Close()
	get := func(path string) error {
		return gateway.NewCaller(nil).Do(must(http.NewRequest(http.MethodGet, server.URL+path, http.NoBody)), func(reply gateway.Reply) error {
			assert.Equal(t, http.StatusFound, reply.Status)
			return nil
		})
	}
	assert.NoError(t, get("/moved"))
	assert.ErrorContains(t, get("/long"), "longer than")
}
