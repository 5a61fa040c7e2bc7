package app

import (
	"fmt"

	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/adoption"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/cart"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/chat"
	"github.com/pet-home/pethome/internal/community"
	"github.com/pet-home/pethome/internal/demo"
	"github.com/pet-home/pethome/internal/dispute"
	"github.com/pet-home/pethome/internal/flashsale"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/moderation"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/report"
	"github.com/pet-home/pethome/internal/spreadsheet"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/takeout"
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
	files, err := o.files()
	if err != nil {
		return err
	}
	a.Media = media.New(p, files, o.PublicURL)
	a.Inboxes = inbox.New(p, relay, o.Demo)
	a.Words = wordfilter.New(p)
	a.Accounts = account.New(p, a.Media, a.Inboxes, a.Words, o.SessionTTL)
	a.Wallets = wallet.New(p, a.Accounts)
	a.Stores = store.New(p, a.Accounts, a.Words)
	a.Catalog = catalog.New(p, a.Stores, a.Media, a.Words)
	a.Payments = payment.New(p, a.Inboxes)
	if a.Payments.Gateways, a.Sandbox, err = openGateways(p, o.GatewaySettings, o.PublicURL, o.Demo || o.SandboxOnly, a.Payments); err != nil {
		return err
	}
	a.Payments.HoldGateways()
	waits := order.Waits{Payment: o.OrderTTL, Delivery: o.DeliveryWait, Answer: o.RefundAnswerWait}
	a.Orders = order.New(p, a.Accounts, a.Stores, a.Catalog, a.Payments, a.Media, a.Inboxes, waits)
	a.Carts = cart.New(p, a.Stores, a.Catalog, a.Orders)
	a.Adoptions = adoption.New(p, a.Stores, a.Catalog, a.Orders, a.Inboxes)
	a.FlashSales = flashsale.New(p, a.Stores, a.Catalog, a.Orders)
	a.Appointments = appointment.New(p, a.Accounts, a.Stores, a.Orders, a.Inboxes, a.Words, appointment.Rules{Tiers: o.CancellationFees, Grace: o.BookingGrace})
	a.Chats = chat.New(p, a.Accounts, a.Stores, a.Catalog, a.Orders, a.Media, a.Inboxes)
	a.Community = community.New(p, a.Accounts, a.Media, a.Inboxes, a.Words)
	a.Disputes = dispute.New(p, a.Stores, a.Chats, a.Orders, a.Inboxes)
	a.Moderation = moderation.New(p, a.Words, a.Accounts, a.Stores, a.Catalog, a.Community)
	a.Takeout = takeout.New(p, a.Accounts, a.Media, o.PublicURL)
	a.Accounts.OnClose(a.Orders.WindUp, a.Appointments.WindUp, a.Payments.WindUp, a.Adoptions.WindUp, a.Wallets.WindUp,
		a.Disputes.WindUp, a.Catalog.WindUp, a.Carts.WindUp, a.Community.WindUp, a.Moderation.WindUp)
	a.Reports = report.New(p, a.Stores)
	a.Sheets = spreadsheet.New(p, a.Stores, a.Catalog, a.Orders, a.Reports, a.Accounts, a.Words, o.PublicURL)
	return nil
}

// runStreams starts what feeds a server's subscriptions.
func (a *App) runStreams() {
	a.run(a.Orders.Feed.Run, a.Payments.Feed.Run, a.Chats.Feed.Run, a.Disputes.Feed.Run)
	a.run(a.FlashSales.Feed.Run, a.Appointments.Feed.Run, a.Sheets.Feed.Run)
	a.run(a.Chats.MessageLog.Run, a.Inboxes.Personal.Run, a.Inboxes.Announcements.Run)
}

func (a *App) demoShop() demo.Shop {
	return demo.Shop{
		Accounts: a.Accounts, Wallets: a.Wallets, Stores: a.Stores, Catalog: a.Catalog, Orders: a.Orders,
		Inboxes: a.Inboxes, Words: a.Words, Chats: a.Chats, Community: a.Community,
		Media: a.Media, Carts: a.Carts, Adoptions: a.Adoptions, FlashSales: a.FlashSales, Appointments: a.Appointments,
		Disputes: a.Disputes, Moderation: a.Moderation, Reports: a.Reports,
	}
}
