package app

import (
	"context"
	"errors"
	"time"

	"github.com/pet-home/pethome/internal/backup"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

const unknowable = `A gateway can only be asked about numbers that this copy has. So it cannot know of:
  - payments and top-ups that began after %[1]s;
  - refunds that began after then, even of older payments, and stuck ones that an admin has settled since;
  - whatever was spent from wallets or taken at the counter since;
  - hand-overs, shipments, answers to refund requests and payouts since.
Find the first two in each gateway's merchant console, from %[1]s on.
Have the stores record the last again before the release, after which uncollected orders and unanswered requests are refunded.
Decline a request that the console shows as refunded: granting it again would pay it twice.`

type releaseCommand struct {
	Confirm  bool          `env:"-" help:"Lift the hold after comparing. Stop the original first."`
	LookBack time.Duration `env:"-" default:"48h" help:"Also compare the finished payments and refunds of this long before the backup."`
}

func (c releaseCommand) Run(in invocation) error {
	if c.LookBack < 0 {
		return errors.New("--look-back cannot be negative")
	}
	return in.besideExisting(func(a *App) error {
		if !a.DB.Home.Held {
			in.print("This installation is not held.")
			return nil
		}
		taken, err := backup.RestoredFrom(in.ctx, a.DB)
		if err != nil {
			return err
		}
		in.print("Asking the gateways about this copy's payments and refunds.")
		found, err := a.Payments.Compare(in.ctx, taken.Add(-c.LookBack), func(line string) { in.print("%s", line) })
		if err != nil {
			return err
		}
		in.print("Payments: %d. Refunds: %d. Different: %d. Unanswered: %d.", found.Payments, found.Refunds, found.Different, found.Unanswered)
		in.print(unknowable, taken.In(a.Zone).Format(time.RFC3339))
		if !c.Confirm {
			in.print("The copy is still held. Once the original is stopped and these are dealt with, run `pethome release --confirm`.")
			return nil
		}
		err = a.DB.Tx(authz.AsOperator(in.ctx), func(ctx context.Context, tx *db.Tx) error {
			if err := tx.Release(ctx); err != nil {
				return err
			}
			return audit.Record(ctx, tx, "release", authz.Platform, 0, found)
		})
		if err == nil {
			in.print("Released. Waiting refunds and messages go out within five minutes.")
		}
		return err
	})
}
