// Package stored holds the small records that are stored as JSON inside a row.
package stored

import (
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/money"
)

// Image is an uploaded picture. It never changes, so the rows that show it carry a copy.
type Image struct {
	ID     int64  `json:"id"`
	File   string `json:"file"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Weekday is a value of the schema's Weekday, such as MONDAY.
type Weekday string

// Hours is a weekly stretch of local time, from HH:MM to HH:MM.
type Hours struct {
	Weekday Weekday `json:"weekday"`
	From    string  `json:"from"`
	To      string  `json:"to"`
}

// Vaccination is one shot that an animal was given.
type Vaccination struct {
	Name      string      `json:"name"`
	GivenOn   clock.Date  `json:"givenOn"`
	ExpiresOn *clock.Date `json:"expiresOn,omitempty"`
}

// CardKind is a value of the schema's CardKind.
type CardKind string

// Card is a product, pet or order as it was when someone sent it in a chat.
type Card struct {
	Kind   CardKind  `json:"kind"`
	ItemID int64     `json:"itemId"`
	Title  string    `json:"title"`
	Price  money.Fen `json:"price"`
}

// NotificationKind is a value of the schema's NotificationKind.
type NotificationKind string

// Channel is a value of the schema's Channel.
type Channel string

// Notice is what a notification or an announcement says.
type Notice struct {
	Kind NotificationKind `json:"kind"`
	// SenderID is zero for the system.
	SenderID  int64         `json:"senderId,omitzero"`
	SubjectID int64         `json:"subjectId,omitzero"`
	Title     apperr.Phrase `json:"title"`
	Body      apperr.Phrase `json:"body"`
	Channels  []Channel     `json:"channels"`
}
