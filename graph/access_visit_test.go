package graph_test

import (
	"context"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

const visitMinutes = 5

// service is done by someone new for each store, since a person's bookings clash across stores.
func (a attempt) service() string {
	return a.store().AddService("1.00", apitest.V{"minutes": visitMinutes, "gridMinutes": visitMinutes, "staffIds": []string{a.diary().groomerID}})
}

// diary is a store's groomer, and how many of their times have been given out.
type diary struct {
	groomerID string
	taken     time.Duration
}

func (a attempt) diary() *diary {
	store := a.store()
	if a.diaries[store.ID] == nil {
		a.diaries[store.ID] = &diary{groomerID: store.HireGroomer().ID}
	}
	return a.diaries[store.ID]
}

// freeTime is near enough to check in for.
func (a attempt) freeTime() time.Time {
	a.diary().taken += visitMinutes * time.Minute
	return a.Now().Add(time.Hour + a.diary().taken)
}

func (a attempt) booking(customer *apitest.Client) string {
	return customer.Book(a.service(), a.freeTime()).Booking().ID
}

func (a attempt) overdueBooking() string {
	booked := a.booking(a.shopper())
	id, err := strconv.ParseInt(booked, 10, 64)
	require.NoError(a.t, err)
	require.NoError(a.t, a.DB.Tx(a.t.Context(), func(ctx context.Context, tx *db.Tx) error {
		return tx.Appointment.UpdateOneID(id).SetStatus(appointment.StatusOverdue).Exec(ctx)
	}))
	return booked
}

// export has the owner start one, in a store that takes them on for it.
func (a attempt) export() {
	store := a.NewStore()
	a.hire(store, a.owner)
	a.owner.Do(`mutation($id: ID) { orderExport(filter: {storeId: $id}) {`+apitest.Errors+`} }`, apitest.V{"id": store.ID}).OK()
	a.Admin().Change(`staffRemove(storeId: $id, userId: "`+a.owner.ID+`")`, store.ID).OK()
}
