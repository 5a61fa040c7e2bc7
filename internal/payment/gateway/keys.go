package gateway

import (
	"bytes"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
)

const minKeyBits = 2048

// ErrSignature reports a message that the holder of the expected key did not sign.
var ErrSignature = errors.New("the signature does not match the gateway's public key")

// Sign is SHA256 with RSA, in base64, as both gateways use it.
func Sign(key *rsa.PrivateKey, message string) (string, error) {
	digest := sha256.Sum256([]byte(message))
	signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	return base64.StdEncoding.EncodeToString(signature), err
}

// Verify checks what Sign made.
func Verify(key *rsa.PublicKey, message, signature string) error {
	digest := sha256.Sum256([]byte(message))
	decoded, err := base64.StdEncoding.DecodeString(signature)
	if err != nil || rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], decoded) != nil {
		return ErrSignature
	}
	return nil
}

// ParsePrivateKey reads PKCS #1 or PKCS #8, as PEM or bare base64.
func ParsePrivateKey(text []byte) (*rsa.PrivateKey, error) {
	for _, der := range blocks(text) {
		key, err := x509.ParsePKCS1PrivateKey(der)
		if err != nil {
			parsed, _ := x509.ParsePKCS8PrivateKey(der)
			key, _ = parsed.(*rsa.PrivateKey)
		}
		if key != nil {
			return key, checkSize(&key.PublicKey)
		}
	}
	return nil, errors.New("not an RSA private key without a passphrase, as PEM or base64")
}

// ParsePublicKey reads a public key or takes one from a certificate, as PEM or bare base64.
func ParsePublicKey(text []byte) (*rsa.PublicKey, error) {
	for _, der := range blocks(text) {
		parsed, _ := x509.ParsePKIXPublicKey(der)
		if certificate, err := x509.ParseCertificate(der); err == nil {
			parsed = certificate.PublicKey
		}
		key, ok := parsed.(*rsa.PublicKey)
		if !ok {
			key, _ = x509.ParsePKCS1PublicKey(der)
		}
		if key != nil {
			return key, checkSize(key)
		}
	}
	return nil, errors.New("not an RSA public key or certificate, as PEM or base64")
}

// ParseCertificates returns the key of each certificate, by its serial number in hexadecimal.
func ParseCertificates(text []byte) (map[string]*rsa.PublicKey, error) {
	invalid := errors.New("not an RSA certificate, as PEM or base64")
	keys := map[string]*rsa.PublicKey{}
	for _, der := range blocks(text) {
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			return nil, invalid
		}
		key, ok := certificate.PublicKey.(*rsa.PublicKey)
		if !ok {
			return nil, invalid
		}
		if err := checkSize(key); err != nil {
			return nil, err
		}
		keys[fmt.Sprintf("%X", certificate.SerialNumber)] = key
	}
	if len(keys) == 0 {
		return nil, invalid
	}
	return keys, nil
}

// blocks ignores PEM labels, which people often add by hand and get wrong.
func blocks(text []byte) (found [][]byte) {
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	for block, more := pem.Decode(text); block != nil; block, more = pem.Decode(more) {
		found = append(found, block.Bytes)
	}
	if der, err := base64.StdEncoding.DecodeString(string(bytes.Join(bytes.Fields(text), nil))); err == nil {
		found = append(found, der)
	}
	return found
}

func checkSize(key *rsa.PublicKey) error {
	if bits := key.N.BitLen(); bits < minKeyBits {
		return fmt.Errorf("the key has %d bits, and the gateways need %d", bits, minKeyBits)
	}
	return nil
}
