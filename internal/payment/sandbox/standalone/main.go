// Command standalone serves a sandbox on a loopback port, for tests with other people's clients.
// It prints the address and the merchant's keys as a line of JSON, and runs until its input closes.
package main

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/pet-home/pethome/internal/payment/sandbox"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "pethome-sandbox-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	database, err := db.Open(ctx, db.Options{DataDir: folder, Clock: time.Now})
	if err != nil {
		return err
	}
	defer database.Close()

	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	defer server.Close()
	p := &platform.Platform{DB: database, Jobs: jobs.New(database, time.Now, slog.Default()), Clock: time.Now, Log: slog.Default()}
	box := sandbox.New(p, sandbox.Config{PublicURL: server.URL, Merchant: &http.Transport{}})
	mux.Handle(sandbox.Path, box)
	mux.Handle("/v3/", box.WechatAPI())

	if err := describe(ctx, box, server.URL); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func describe(ctx context.Context, box *sandbox.Sandbox, address string) error {
	keys, err := box.Keys(ctx)
	if err != nil {
		return err
	}
	public, err := x509.MarshalPKIXPublicKey(&keys.Gateway.PublicKey)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]string{
		"url": address, "alipayEndpoint": box.AlipayConfig().Endpoint, "alipayAppId": sandbox.AlipayAppID, "alipaySellerId": sandbox.AlipaySellerID,
		"wechatAppId": sandbox.WechatAppID, "wechatMerchantId": sandbox.WechatMerchantID, "wechatSerial": sandbox.WechatSerial,
		"wechatPublicKeyId": sandbox.WechatPublicKeyID, "apiV3Key": keys.APIv3,
		"privateKey": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(keys.Merchant)})),
		"publicKey":  string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public})),
	})
}
