package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/pet-home/pethome/bench/load"
)

const flashBuyers, buyersPerUnit = 10_000, 10

// signedInUsers have a session and ¥100 each. Their tokens are laid out as in internal/account.
func (d *database) signedInUsers(count int) (tokens []string, statements phase) {
	now, id := d.now(), plus(firstUser, "n")
	sessions := times(count, func(i int) string {
		user := uint64(firstUser + i)
		secret := sha256.Sum256([]byte(rand.Text()))
		token := base64.RawURLEncoding.EncodeToString(append(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, user), user), secret[:]...))
		tokens = append(tokens, token)
		return fmt.Sprintf("%d, %[1]d, 0, X'%x', %s, %[3]s, %[3]s", user, sha256.Sum256([]byte(token)), now)
	})
	return tokens, append(append(d.users(count), insertRows("sessions (id, user_id, device_id, token, created_at, refreshed_at, last_used_at)", sessions)...),
		insert("wallets", firstNumbers(count), columns{"id": id, "balance": 10_000, "entries": 1}),
		insert("postings", firstNumbers(count), columns{
			"id": id, "kind": "'ADJUSTMENT'", "source": "'PLATFORM'", "target": "'WALLET'", "amount": 10_000,
			"wallet_id": id, "wallet_entry": 1, "wallet_balance": 10_000, "local_date": quoted(time.Now().Format(time.DateOnly)), "created_at": now,
		}))
}

func timeFlashSale(ctx context.Context, p *petHome) error {
	buyers := p.scaled(flashBuyers)
	units := buyers / buyersPerUnit
	tokens, statements := p.db.signedInUsers(buyers)
	if err := p.bulk(ctx, "buyers", buyers, statements); err != nil {
		return err
	}
	made, err := p.mutate(ctx, p.adminToken, `($input: FlashSaleCreateInput!)`, `flashSaleCreate(input: $input)`, `flashSale { id }`,
		object{"input": object{"variantId": p.variantIDs[1], "price": "1.00", "quantity": units, "startsAt": time.Now(), "endsAt": time.Now().Add(time.Hour)}})
	if err != nil {
		return err
	}
	sale := object{"id": made.FlashSale.ID}
	page := func(buyer, remaining int) load.Query {
		return load.Query{
			Document:  `query ($id: ID!) { flashSale(id: $id) { status price remaining endsAt hasBought product { name cover { url } } } }`,
			Variables: sale, Token: tokens[buyer], Want: counts{`"status":"RUNNING"`: 1, fmt.Sprintf(`"remaining":%d,`, remaining): 1},
		}
	}
	crowd, err := p.endpoint().Gather(ctx, times(buyers, func(i int) load.Query { return page(i, units) }))
	if err != nil {
		return err
	}
	defer crowd.Close()
	purchases := times(buyers, func(i int) *load.Request {
		return p.endpoint().Build(mutation(tokens[i], `($id: ID!)`, `flashSaleBuy(id: $id, payWith: WALLET)`, `order { id status total }`, sale))
	})
	end := p.timing(ctx, p.host)
	replies, took, err := crowd.Rush(purchases)
	end()
	if err != nil {
		return err
	}

	won, lost := load.Query{Want: counts{`"status":"PAID"`: 1, `"total":"1.00"`: 1}}, load.Query{Refusal: "OUT_OF_STOCK"}
	for _, reply := range replies {
		if _, err := won.Check(reply); err == nil {
			p.host.confirmed.Add(1)
		} else if _, err := lost.Check(reply); err != nil {
			return err
		}
	}
	if sold := int(p.host.confirmed.Load()); sold != units {
		return fmt.Errorf("%d of %d units were sold", sold, units)
	}
	p.record(fmt.Sprintf("%s buyers answered and exactly %s sold, ms", thousands(buyers), thousands(units)), atMost(1000), milliseconds(took))
	_, err = p.endpoint().Call(ctx, page(0, 0), nil)
	return err
}
