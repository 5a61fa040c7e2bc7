// Package stored holds the small records that are stored as JSON inside a row.
package stored

import "github.com/pet-home/pethome/internal/platform/clock"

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
