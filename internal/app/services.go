package app

import (
	"fmt"
	"path/filepath"

	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/chat"
	"github.com/pet-home/pethome/internal/community"
	"github.com/pet-home/pethome/internal/demo"
	"github.com/pet-home/pethome/internal/dispute"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/moderation"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wallet"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// wireServices builds the business packages, from the lowest up.
func (a *App) wireServices() (err error) {
	o, p := a.options, a.Platform
	var relay *inbox.Relay
	if o.RelayURL != "" {
		if relay, err = inbox.NewRelay(o.RelayURL, o.RelaySecret); err != nil {
			return fmt.Errorf("PETHOME_RELAY_SECRET: %w", err)
		}
	}
	a.Media = media.New(p, media.Folder(filepath.Join(o.DataDir, "uploads")), o.PublicURL)
	a.Inboxes = inbox.New(p, relay, o.Demo)
	a.Words = wordfilter.New(p)
	a.Accounts = account.New(p, a.Media, a.Inboxes, a.Words, o.SessionTTL)
	a.Wallets = wallet.New(p, a.Accounts)
	a.Stores = store.New(p, a.Accounts, a.Words)
	a.Catalog = catalog.New(p, a.Stores, a.Media, a.Words)
	a.Orders = order.New(p, a.Accounts, a.Stores, a.Catalog, a.Inboxes, o.OrderTTL)
	a.Chats = chat.New(p, a.Accounts, a.Stores, a.Catalog, a.Orders, a.Media, a.Inboxes)
	a.Community = community.New(p, a.Accounts, a.Media, a.Inboxes, a.Words)
	a.Disputes = dispute.New(p, a.Stores, a.Chats, a.Orders, a.Inboxes)
	a.Moderation = moderation.New(p, a.Words, a.Accounts, a.Stores, a.Catalog, a.Community)
	return nil
}

// runStreams starts what feeds a server's subscriptions.
func (a *App) runStreams() {
	a.run(a.Orders.Feed.Run, a.Chats.Feed.Run, a.Disputes.Feed.Run)
	a.run(a.Chats.MessageLog.Run, a.Inboxes.Personal.Run, a.Inboxes.Announcements.Run)
}

func (a *App) demoShop() demo.Shop {
	return demo.Shop{
		Accounts: a.Accounts, Wallets: a.Wallets, Stores: a.Stores, Catalog: a.Catalog, Orders: a.Orders,
		Inboxes: a.Inboxes, Words: a.Words, Chats: a.Chats, Community: a.Community,
	}
}
