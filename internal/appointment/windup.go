package appointment

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/ent/petprofile"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/store"
)

// WindUp keeps an account open while it has a booking to come, and otherwise erases its animals and its contact details.
// It needs the person's orders locked.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	tx, own := c.Tx, appointment.CustomerID(c.UserID)
	open, err := tx.Appointment.Query().Where(own, appointment.StatusNotIn(appointment.StatusDone, appointment.StatusCancelled, appointment.StatusLapsed)).IDs(ctx)
	if c.RefuseOver("open bookings", "未完成的预约", open); err != nil || c.Refused() {
		return err
	}
	past, err := tx.Appointment.Query().Where(own).IDs(ctx)
	if err != nil {
		return err
	}
	s.Records.Changed(tx, past...)
	if err := tx.Appointment.Update().Where(own).SetFoldedName("").SetPhoneDigits("").SetPetProfileID(0).Exec(ctx); err != nil {
		return err
	}
	profiles, err := tx.PetProfile.Query().Where(petprofile.OwnerID(c.UserID)).IDs(ctx)
	if err != nil {
		return err
	}
	s.Profiles.Changed(tx, profiles...)
	_, err = tx.PetProfile.Delete().Where(petprofile.OwnerID(c.UserID)).Exec(ctx)
	return err
}

// refuseVisitsInProgress keeps a store open for those whose orders no longer do.
func refuseVisitsInProgress(ctx context.Context, tx *db.Tx, storeID int64) error {
	ids, err := tx.Appointment.Query().Where(appointment.StoreID(storeID), appointment.StatusEQ(appointment.StatusCheckedIn)).Order(appointment.ByID()).IDs(ctx)
	return cmp.Or(err, store.StillOpen(apperr.Say("appointments", "预约"), ids))
}
