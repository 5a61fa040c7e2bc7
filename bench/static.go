package main

import (
	"context"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	staticName = "static"
	// staticCommand makes this program the static server, which needs a process of its own to be comparable.
	staticCommand = "serve-static"
)

// serveStatic answers with 3 KB shaped like a page of products: the most that net/http can do here.
func serveStatic(address string) error {
	const item = `{"id":"1234567890123456789","name":"Cozy Ferret Bed","price":"19.90","inStock":true,` +
		`"cover":{"thumbnailUrl":"/files/1234567890123456789-thumb.jpg"}}`
	reply := []byte(`{"data":{"products":{"nodes":[` + strings.Repeat(item+",", pageSize-1) + item + `]}}}`)
	contentType, length := []string{"application/json"}, []string{strconv.Itoa(len(reply))}
	server := &http.Server{Addr: address, ReadHeaderTimeout: time.Minute}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header()["Content-Type"], w.Header()["Content-Length"] = contentType, length
		_, _ = w.Write(reply)
	})
	return server.ListenAndServe()
}

func (b *bench) measureStatic(ctx context.Context) error {
	h, err := newHost(ctx, b.dir, staticName)
	if err != nil {
		return err
	}
	h.workload = staticName
	defer h.stop()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := h.start(ctx, self, staticCommand, h.address); err != nil {
		return err
	}
	// It is sent Pet Home's list requests, and its reply passes the same check.
	s := &stage{shop: &petHome{host: h}}
	if err := h.await(ctx, s.endpoint(), s.list(0)); err != nil {
		return err
	}
	return b.timeLoad(ctx, h, b.plan, overHTTP(reads(lists))(s))
}
