package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const peerName = "Vendure"

//go:embed peer/*.js peer/package.json
var peerFiles embed.FS

// vendure is the peer. It is GPL-licensed, so it is installed outside the repository and only run.
type vendure struct {
	*bench
	host   *host
	db     *database
	tokens []string
}

func (b *bench) newVendure(h *host, _ site) shop { return &vendure{bench: b, host: h} }

// install keeps the packages between runs, and puts this run's scripts beside a link to them.
func (v *vendure) install(ctx context.Context) error {
	scripts, err := fs.Sub(peerFiles, "peer")
	if err != nil {
		return err
	}
	manifest, err := fs.ReadFile(scripts, "package.json")
	if err != nil {
		return err
	}
	home := filepath.Join(v.scratch, "vendure")
	packages := filepath.Join(home, "node_modules")
	stamp := filepath.Join(packages, ".installed")
	if installed, _ := os.ReadFile(filepath.Clean(stamp)); !bytes.Equal(installed, manifest) {
		log.Printf("%s: installing into %s", peerName, home)
		if err := errors.Join(os.MkdirAll(home, 0o750), os.WriteFile(filepath.Join(home, "package.json"), manifest, 0o600)); err != nil {
			return err
		}
		if err := finish(command(ctx, home, nil, "npm", "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund")); err != nil {
			return err
		}
		if err := os.WriteFile(stamp, manifest, 0o600); err != nil {
			return err
		}
	}
	return errors.Join(os.CopyFS(v.host.dir, scripts), os.Symlink(packages, filepath.Join(v.host.dir, "node_modules")))
}

func (v *vendure) seed(ctx context.Context) (err error) {
	if err := v.install(ctx); err != nil {
		return err
	}
	if v.db, err = createDatabase(ctx, v.databaseURL); err != nil {
		return err
	}
	// Vendure's tables take the database's character set.
	if _, err := v.db.ExecContext(ctx, "ALTER DATABASE CHARACTER SET utf8mb4"); err != nil {
		return err
	}
	v.host.env = append(v.host.env, "PEER_ADDRESS="+v.host.address, "PEER_DATABASE_URL="+v.db.url)
	input, err := json.Marshal(object{
		"products": v.data.Products, "orders": v.data.Orders, "emails": times(dataset.Customers, email),
		"password": dataset.Password, "stock": dataset.Stock, "address": shippingAddress(),
	})
	if err != nil {
		return err
	}
	seeder := command(ctx, v.host.dir, v.host.env, "node", "seed.js")
	seeder.Stdin = bytes.NewReader(input)
	return finish(seeder)
}

// launch shows Vendure at its best: one API process starts soonest and is smallest, and more serve faster.
func (v *vendure) launch(ctx context.Context, lean bool) error {
	if lean || v.peerProcesses == 1 {
		return v.host.start(ctx, "node", "server.js", "1")
	}
	// Several API processes need a shared cache.
	const socket = "redis.sock"
	if err := v.host.start(ctx, "redis-server", "--port", "0", "--unixsocket", socket, "--save", ""); err != nil {
		return err
	}
	return v.host.start(ctx, "node", "server.js", fmt.Sprint(v.peerProcesses), socket)
}

func (v *vendure) signIn(ctx context.Context) error {
	v.tokens = make([]string, dataset.Customers)
	return inParallel(ctx, dataset.Customers, func(ctx context.Context, i int) error {
		header, err := v.endpoint().Call(ctx, load.Query{
			Document:  `mutation ($email: String!, $password: String!) { login(username: $email, password: $password) { __typename } }`,
			Variables: object{"email": email(i), "password": dataset.Password},
			Want:      counts{"CurrentUser": 1},
		}, nil)
		v.tokens[i] = header.Get("Vendure-Auth-Token")
		return err
	})
}

func (v *vendure) paidOrders(ctx context.Context) (paid int, err error) {
	err = v.db.value(ctx, "SELECT COUNT(*) FROM `order` WHERE state = 'PaymentSettled'", &paid)
	return paid, err
}

func (v *vendure) audit(context.Context) error { return nil }

func (v *vendure) discard(context.Context) error { return v.db.drop() }

func email(customer int) string { return fmt.Sprintf("customer%d@example.test", customer+1) }

func shippingAddress() object {
	return object{"fullName": "Pat Owner", "streetLine1": "1 Kennel Lane", "city": "Springfield", "postalCode": "12345"}
}
