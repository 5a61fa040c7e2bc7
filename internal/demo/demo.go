// Package demo fills a database with sample stores, through the same services that the API uses.
package demo

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/counter"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/adoption"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/cart"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/chat"
	"github.com/pet-home/pethome/internal/community"
	"github.com/pet-home/pethome/internal/dispute"
	"github.com/pet-home/pethome/internal/flashsale"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/moderation"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/report"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wallet"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// Password is the accounts' password while only this machine can reach the demo.
const Password = "pethome-demo"

// Accounts are the nicknames that a visitor can sign in with.
var Accounts = []string{"admin", "manager", "staff", "customer"}

// A counter under this prefix holds each account's id, once the samples are complete.
const accountCounter = "demo-account-"

// Shop is the services that the samples are made through.
type Shop struct {
	Accounts  *account.Service
	Wallets   *wallet.Service
	Stores    *store.Service
	Catalog   *catalog.Service
	Orders    *order.Service
	Inboxes   *inbox.Service
	Words     *wordfilter.Service
	Chats     *chat.Service
	Community *community.Service

	Media        *media.Service
	Carts        *cart.Service
	Adoptions    *adoption.Service
	FlashSales   *flashsale.Service
	Appointments *appointment.Service
	Disputes     *dispute.Service
	Moderation   *moderation.Service
	Reports      *report.Service
}

// Open adds the samples once, and gives the accounts this password each time. Every step passes over
// what is already there, so a start that was interrupted is finished by the next.
func (shop Shop) Open(ctx context.Context, password string) error {
	database := shop.Accounts.DB
	return database.Exclusively(ctx, "demo", func(ctx context.Context) error {
		noted, err := database.Counter.Query().Where(counter.NameHasPrefix(accountCounter)).All(ctx)
		if err != nil {
			return err
		}
		s := &seeder{Shop: shop, password: password, now: shop.Accounts.Clock.Now(ctx), used: len(noted) > 0, people: map[string]int64{}}
		for _, row := range noted {
			s.people[strings.TrimPrefix(row.Name, accountCounter)] = row.Value
		}
		if err := s.fill(ctx); err != nil {
			return err
		}
		// The public password must not live on in a demo that has since been exposed.
		for i := 0; i < len(Accounts) && err == nil; i++ {
			if !slices.Contains(s.signedUp, Accounts[i]) {
				err = s.Accounts.EnsurePassword(authz.AsOperator(ctx), s.people[Accounts[i]], password)
			}
		}
		return err
	})
}

type seeder struct {
	Shop
	password string
	now      time.Time
	// used says that the demo has been open to visitors.
	used bool
	// people holds ids by the nickname that each sample person started with. signedUp names those made by this start.
	people   map[string]int64
	signedUp []string
	branches []*branch
}

func (s *seeder) fill(ctx context.Context) error {
	if s.used {
		return s.liven(ctx)
	}
	if err := s.seed(ctx); err != nil {
		return err
	}
	if err := s.liven(ctx); err != nil {
		return err
	}
	return s.Accounts.DB.Tx(ctx, s.noteAccounts)
}

// noteAccounts keeps the accounts' ids, since visitors can rename them.
func (s *seeder) noteAccounts(ctx context.Context, tx *db.Tx) error {
	_, err := db.Insert(ctx, tx.Counter.CreateBulk, db.Map(Accounts, func(nickname string) *ent.CounterCreate {
		return tx.Counter.Create().SetID(tx.NewID()).SetName(accountCounter + nickname).SetValue(s.people[nickname])
	}))
	return err
}

// as acts as a sample person, who is created when first needed.
func (s *seeder) as(ctx context.Context, nickname string) (context.Context, error) {
	id, err := s.person(ctx, nickname)
	return authz.With(ctx, &authz.Caller{UserID: id, Reload: s.Accounts.Grants}), err
}

func (s *seeder) person(ctx context.Context, nickname string) (_ int64, err error) {
	if s.people[nickname] == 0 {
		s.people[nickname], err = s.findOrSignUp(ctx, nickname)
	}
	return s.people[nickname], err
}

func (s *seeder) findOrSignUp(ctx context.Context, nickname string) (int64, error) {
	password := s.password
	if !slices.Contains(Accounts, nickname) {
		password = rand.Text()
	}
	person, err := s.Accounts.ByNickname(ctx, nickname)
	switch {
	case err != nil:
		return 0, err
	case person != nil:
		return person.ID, nil
	}
	if s.signedUp = append(s.signedUp, nickname); nickname == "admin" {
		if person, err = s.Accounts.CreateAdmin(authz.AsOperator(ctx), nickname, password); err != nil {
			return 0, err
		}
		return person.ID, nil
	}
	session, err := s.Accounts.SignUp(ctx, account.SignUpInput{Nickname: nickname, Password: password}, "demo set-up")
	if err != nil {
		return 0, err
	}
	return session.UserID, nil
}
