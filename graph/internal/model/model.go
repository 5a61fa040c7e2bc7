// Package model holds the few API types that no business package has: scalars, payloads and connections.
// It sits under internal/ because gqlgen hides the methods of an alias that would lead out of there.
package model

import (
	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/cart"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/report"
	"github.com/pet-home/pethome/internal/spreadsheet"
	"github.com/pet-home/pethome/internal/takeout"
)

// Viewer stands for the signed-in person.
type Viewer struct{ UserID int64 }

// Subscription is the root type, which gqlgen would otherwise generate a file for.
type Subscription struct{}

// Payload is a mutation's result or its refusal. gqlgen.yml gives Result its name in each.
type Payload[T any] struct {
	Result     *T
	UserErrors []*apperr.Error
}

// The schema's payloads.
type (
	DonePayload         = Payload[struct{}]
	SessionPayload      = Payload[account.Session]
	UserPayload         = Payload[account.User]
	ResetCodePayload    = Payload[account.ResetCode]
	ImagePayload        = Payload[stored.Image]
	StorePayload        = Payload[ent.Store]
	CategoryPayload     = Payload[ent.Category]
	ProductPayload      = Payload[catalog.Product]
	VariantPayload      = Payload[ent.Variant]
	PetPayload          = Payload[ent.Pet]
	FavouritePayload    = Payload[ent.Favourite]
	ConversationPayload = Payload[ent.Conversation]
	MessagePayload      = Payload[ent.Message]
	DisputePayload      = Payload[ent.Dispute]
	FeedbackPayload     = Payload[ent.Feedback]
	PostPayload         = Payload[ent.Post]
	CommentPayload      = Payload[ent.Comment]
	ReviewPayload       = Payload[ent.Review]
	QuotePayload        = Payload[order.Order]
	PaymentPayload      = Payload[ent.Payment]
	RefundPayload       = Payload[ent.Refund]
	CartPayload         = Payload[cart.Cart]
	AddressPayload      = Payload[ent.Address]
	AdoptionPayload     = Payload[ent.Adoption]
	FlashSalePayload    = Payload[ent.FlashSale]
	ServicePayload      = Payload[ent.Service]
	AppointmentPayload  = Payload[appointment.Appointment]
	PetProfilePayload   = Payload[ent.PetProfile]
	PayoutPayload       = Payload[ent.Payout]
	ExportPayload       = Payload[spreadsheet.Export]
	DataExportPayload   = Payload[takeout.Link]
	OrderPayload        = Payload[order.Order]
)

// The schema's connections.
type (
	StoreConnection          = page.Page[*ent.Store]
	StoreEdge                = page.Edge[*ent.Store]
	MembershipConnection     = page.Page[*ent.Role]
	MembershipEdge           = page.Edge[*ent.Role]
	ProductConnection        = page.Page[*catalog.Product]
	ProductEdge              = page.Edge[*catalog.Product]
	StockMovementConnection  = page.Page[*ent.StockMovement]
	StockMovementEdge        = page.Edge[*ent.StockMovement]
	PetConnection            = page.Page[*ent.Pet]
	PetEdge                  = page.Edge[*ent.Pet]
	FavouriteConnection      = page.Page[*ent.Favourite]
	FavouriteEdge            = page.Edge[*ent.Favourite]
	OrderConnection          = page.Page[*order.Order]
	OrderEdge                = page.Edge[*order.Order]
	WalletEntryConnection    = page.Page[*ent.Posting]
	WalletEntryEdge          = page.Edge[*ent.Posting]
	AuditEntryConnection     = page.Page[*ent.AuditEntry]
	AuditEntryEdge           = page.Edge[*ent.AuditEntry]
	JobConnection            = page.Page[*ent.Job]
	JobEdge                  = page.Edge[*ent.Job]
	NotificationConnection   = page.Page[*inbox.Item]
	NotificationEdge         = page.Edge[*inbox.Item]
	BlockConnection          = page.Page[*ent.Block]
	BlockEdge                = page.Edge[*ent.Block]
	DeliveryConnection       = page.Page[*ent.Delivery]
	DeliveryEdge             = page.Edge[*ent.Delivery]
	ConversationConnection   = page.Page[*ent.Conversation]
	ConversationEdge         = page.Edge[*ent.Conversation]
	MessageConnection        = page.Page[*ent.Message]
	MessageEdge              = page.Edge[*ent.Message]
	DisputeConnection        = page.Page[*ent.Dispute]
	DisputeEdge              = page.Edge[*ent.Dispute]
	FeedbackConnection       = page.Page[*ent.Feedback]
	FeedbackEdge             = page.Edge[*ent.Feedback]
	PostConnection           = page.Page[*ent.Post]
	PostEdge                 = page.Edge[*ent.Post]
	CommentConnection        = page.Page[*ent.Comment]
	CommentEdge              = page.Edge[*ent.Comment]
	PaymentConnection        = page.Page[*ent.Payment]
	PaymentEdge              = page.Edge[*ent.Payment]
	RefundConnection         = page.Page[*ent.Refund]
	RefundEdge               = page.Edge[*ent.Refund]
	RefundRequestConnection  = page.Page[*ent.RefundRequest]
	RefundRequestEdge        = page.Edge[*ent.RefundRequest]
	AdoptionConnection       = page.Page[*ent.Adoption]
	AdoptionEdge             = page.Edge[*ent.Adoption]
	FlashSaleConnection      = page.Page[*ent.FlashSale]
	FlashSaleEdge            = page.Edge[*ent.FlashSale]
	ServiceConnection        = page.Page[*ent.Service]
	ServiceEdge              = page.Edge[*ent.Service]
	VariantConnection        = page.Page[*ent.Variant]
	VariantEdge              = page.Edge[*ent.Variant]
	PayoutConnection         = page.Page[*ent.Payout]
	PayoutEdge               = page.Edge[*ent.Payout]
	TransferConnection       = page.Page[*ent.Transfer]
	TransferEdge             = page.Edge[*ent.Transfer]
	AppointmentConnection    = page.Page[*appointment.Appointment]
	AppointmentEdge          = page.Edge[*appointment.Appointment]
	AccountConnection        = page.Page[*account.Account]
	AccountEdge              = page.Edge[*account.Account]
	StoreRevenueConnection   = page.Page[*report.StoreRevenue]
	StoreRevenueEdge         = page.Edge[*report.StoreRevenue]
	StoreStatementConnection = page.Page[*report.Statement]
	StoreStatementEdge       = page.Edge[*report.Statement]
	WordConnection           = page.Page[*ent.Word]
	WordEdge                 = page.Edge[*ent.Word]
	ReviewConnection         = page.Page[*ent.Review]
	ReviewEdge               = page.Edge[*ent.Review]
)
